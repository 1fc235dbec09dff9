//! Where each fact and mark stood before an article had it.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::extract::{Extract, Place};
use super::facts::FactKind;
use super::filter::Filter;
use super::holders::{Byline, Claim, Holders};
use super::titles::Titles;
use super::writings::Moment;
use super::{LEAD_DAYS, RECENT_DAYS};
use crate::formats::date::days_before;
use crate::formats::language::Id;
use crate::usage::marks::path_id;

/// A fact that stands in more writings than this is common knowledge, and is not looked into.
const MOST_WRITINGS: usize = 150;
const MOST_WRITINGS_OF_PHRASE: usize = 32;
/// Figures and phrases recur by chance, so the tracker must have had one this many days before the article at most.
const FRESH_DAYS: u64 = 7;

pub struct Provenance<'a> {
    pub extracts: &'a [Extract<'a>],
    pub titles: Titles,
    /// One for each extract.
    bylines: Vec<Byline>,
    /// Both are sorted by id, then oldest first, with one sighting for each writing.
    facts: Vec<Sighting>,
    marks: Vec<Sighting>,
    by_mark: FxHashMap<Id, Range<usize>>,
    /// For each extract, those of its facts that a tracker had lately, with their earlier sightings.
    /// Listing these in one pass is quicker than a search of all sightings for each fact.
    traceable: Vec<Vec<Traceable>>,
}

#[derive(Clone)]
struct Traceable {
    fact: Id,
    /// Indexes into the sightings of facts.
    earlier: Range<u32>,
    /// A [`bit`] for each tracker that may be among them.
    trackers: u64,
}

#[derive(Debug, Clone, Copy, Default)]
struct Sighting {
    fact: Id,
    extract: u32,
    offset: u32,
}

impl<'a> Provenance<'a> {
    /// `extracts` are oldest first.
    pub fn new(extracts: &'a [Extract<'a>]) -> Self {
        let bylines = bylines(extracts);
        let ((traceable, facts), (marks, titles)) = rayon::join(
            || {
                let facts = sorted(&sightings_of_facts(extracts));
                (traceable(&facts, extracts, &bylines), facts)
            },
            || (sorted(&[sightings_of_marks(extracts)]), Titles::of(extracts)),
        );
        let (mut by_mark, mut end) = (FxHashMap::default(), 0);
        for own in marks.chunk_by(|a, b| a.fact == b.fact) {
            by_mark.insert(own[0].fact, end..end + own.len());
            end += own.len();
        }
        Self { extracts, titles, bylines, facts, marks, by_mark, traceable }
    }

    pub fn extract_at(&self, place: Place) -> &'a Extract<'a> {
        &self.extracts[place.extract as usize]
    }

    /// The writings that the article at `index` of the extracts can have drawn on. Only `open` trackers have claims.
    pub fn before<'s>(&'s self, index: usize, open: &'s [bool]) -> Earlier<'s> {
        let within = |days| window(&self.bylines, self.bylines[index].moment, days);
        let of_open = (0..).zip(open).filter(|(_, is_open)| **is_open).fold(0, |all, (subject, _)| all | bit(subject));
        let facts = self.traceable[index].iter().filter(|it| it.trackers & of_open != 0);
        Earlier {
            provenance: self,
            open,
            facts: facts.map(|it| (it.fact, &self.facts[it.earlier.start as usize..it.earlier.end as usize])).collect(),
            all: within(LEAD_DAYS),
            recent: within(RECENT_DAYS).start,
            fresh: within(FRESH_DAYS).start,
            holders: Holders::default(),
        }
    }
}

/// The indexes of the extracts from `days` before `moment` up to it.
fn window(bylines: &[Byline], moment: Moment, days: u64) -> Range<u32> {
    let first_day = days_before(moment.date, days);
    let start = bylines.partition_point(|byline| byline.moment.date < first_day);
    start as u32..bylines.partition_point(|byline| byline.moment < moment) as u32
}

/// `parts` are oldest first, so once they are dealt out by the top bits of their ids there is little left to sort.
fn sorted(parts: &[Vec<Sighting>]) -> Vec<Sighting> {
    let count: usize = parts.iter().map(Vec::len).sum();
    let bits = (count / 2).max(2).ilog2();
    let heap = |sighting: &Sighting| (sighting.fact >> (Id::BITS - bits)) as usize;
    let mut next = vec![0_u32; 1 << bits];
    parts.iter().flatten().for_each(|sighting| next[heap(sighting)] += 1);
    next.iter_mut().fold(0, |start, next| start + std::mem::replace(next, start));
    let mut sightings = vec![Sighting::default(); count];
    parts.iter().flatten().for_each(|sighting| {
        let next = &mut next[heap(sighting)];
        sightings[*next as usize] = *sighting;
        *next += 1;
    });
    let key = |it: &Sighting| u128::from(it.fact) << 64 | u128::from(it.extract) << 32 | u128::from(it.offset);
    sightings.chunk_by_mut(|a, b| heap(a) == heap(b)).for_each(|heap| heap.sort_unstable_by_key(key));
    sightings.dedup_by_key(|sighting| (sighting.fact, sighting.extract));
    sightings
}

/// The indexes of those of one fact's sightings that are in `extracts`.
fn among(sightings: &[Sighting], extracts: &Range<u32>) -> Range<usize> {
    let first_from = |extract| sightings.partition_point(|sighting| sighting.extract < extract);
    first_from(extracts.start)..first_from(extracts.end)
}

fn traceable(facts: &[Sighting], extracts: &[Extract], bylines: &[Byline]) -> Vec<Vec<Traceable>> {
    let recent = |extract: &Extract| extract.parsed.is_some().then(|| window(bylines, extract.moment, RECENT_DAYS));
    let windows: Vec<_> = extracts.iter().map(recent).collect();
    let (mut found, mut first) = (vec![Vec::new(); extracts.len()], 0);
    for sightings in facts.chunk_by(|a, b| a.fact == b.fact) {
        // The window only moves on, and so do the bounds of the sightings in it.
        let (mut last_of_a_tracker, mut trackers, mut oldest, mut end) = (None, 0, 0, 0);
        for (index, &Sighting { fact, extract, .. }) in sightings.iter().enumerate() {
            if let Some(subject) = bylines[extract as usize].subject {
                (last_of_a_tracker, trackers) = (Some(extract), trackers | bit(subject));
            } else if let Some(window) = &windows[extract as usize]
                && last_of_a_tracker >= Some(window.start)
            {
                oldest += sightings[oldest..index].iter().take_while(|it| it.extract < window.start).count();
                end += sightings[end..index].iter().take_while(|it| it.extract < window.end).count();
                let earlier = (first + oldest) as u32..(first + end) as u32;
                found[extract as usize].extend((earlier.len() <= MOST_WRITINGS).then_some(Traceable {
                    fact,
                    earlier,
                    trackers,
                }));
            }
        }
        first += sightings.len();
    }
    found
}

/// Trackers may share one.
fn bit(subject: u32) -> u64 {
    1 << (subject % u64::BITS)
}

/// Of the facts that both a tracker and an article yet to be judged have.
fn sightings_of_facts(extracts: &[Extract]) -> Vec<Vec<Sighting>> {
    let room = extracts.iter().map(|extract| extract.words.facts.len()).sum::<usize>() / 2;
    let filter = |is_source: fn(&&Extract) -> bool| {
        Filter::of(extracts.iter().filter(is_source).flat_map(|extract| &extract.words.facts).copied(), room)
    };
    let wanted = &filter(|extract| extract.subject.is_some()).and(&filter(|extract| extract.parsed.is_some()));
    let in_extract = |(extract, Extract { words, .. }): (usize, &Extract)| {
        let (mut found, mut count) = (vec![Sighting::default(); words.facts.len()], 0);
        // Each is written and perhaps kept, since a branch would often be mispredicted.
        for (index, &fact) in words.facts.iter().enumerate() {
            found[count] =
                Sighting { fact, extract: extract as u32, offset: words.offsets.get(index).copied().unwrap_or(0) };
            count += usize::from(wanted.holds(fact));
        }
        found[..count].to_vec()
    };
    extracts.par_iter().enumerate().map(in_extract).collect()
}

/// Of the marks that a tracker has. A file's path is seen only in that file, since no one else can have had it first.
fn sightings_of_marks(extracts: &[Extract]) -> Vec<Sighting> {
    let of_trackers = || extracts.iter().filter(|extract| extract.subject.is_some()).flat_map(|it| &it.marks);
    let wanted = Filter::of(of_trackers().map(|mark| mark.id), 4 * of_trackers().count());
    let mut found = Vec::new();
    for (index, extract) in (0..).zip(extracts) {
        let marks = extract.marks.iter().filter(|mark| wanted.holds(mark.id));
        found.extend(marks.map(|mark| Sighting { fact: mark.id, extract: index, offset: mark.span.start as u32 }));
        let file = extract.writing.own_file().filter(|_| extract.subject.is_some());
        found.extend(file.map(|file| Sighting { fact: path_id(file), extract: index, offset: 0 }));
    }
    found
}

fn bylines(extracts: &[Extract]) -> Vec<Byline> {
    let mut authors = FxHashMap::default();
    let byline = |extract: &Extract| (extract.moment, extract.is_outward(), extract.subject.map(|it| it as u32));
    let bylines = extracts.iter().map(|extract| {
        let ((moment, is_outward, subject), next) = (byline(extract), authors.len() as u32);
        let author = *authors.entry((!is_outward).then_some(extract.writing.author)).or_insert(next);
        Byline { author, subject, moment, is_outward, is_recap: extract.writing.is_recap && !is_outward }
    });
    bylines.collect()
}

/// The bounds are indexes into the extracts.
pub struct Earlier<'a> {
    pub provenance: &'a Provenance<'a>,
    open: &'a [bool],
    facts: FxHashMap<Id, &'a [Sighting]>,
    all: Range<u32>,
    recent: u32,
    fresh: u32,
    /// Of the fact at hand, and kept only to save allocations.
    holders: Holders,
}

impl<'a> Earlier<'a> {
    /// The recent writings with a fact, if a tracker's is among them.
    pub fn of_fact(&self, id: Id) -> Option<Sightings<'a>> {
        self.facts.get(&id).copied().map(Sightings)
    }

    pub fn of_mark(&self, id: Id, kind: FactKind) -> Sightings<'a> {
        let marks = &self.provenance.marks;
        let own = self.provenance.by_mark.get(&id).map_or(&[][..], |range| &marks[range.clone()]);
        let start = if matches!(kind, FactKind::Mark(_)) { self.all.start } else { self.recent };
        Sightings(&own[among(own, &(start..self.all.end))])
    }

    /// Calls `found` with the claim of each tracker that had the fact lately enough.
    pub fn claims(&mut self, Sightings(sightings): Sightings, kind: FactKind, is_item: bool, found: impl FnMut(Claim)) {
        let fresh = match kind {
            FactKind::Mark(_) => self.all.start,
            FactKind::DatedFigure | FactKind::Handle | FactKind::Name => self.recent,
            _ => self.fresh,
        };
        let byline = |sighting: &Sighting| self.provenance.bylines[sighting.extract as usize];
        let mut lately = sightings.iter().rev().take_while(|sighting| sighting.extract >= fresh);
        if sightings.len() > if kind.is_slight() { MOST_WRITINGS_OF_PHRASE } else { MOST_WRITINGS }
            || !kind.is_figure() && sightings.first().is_some_and(|first| byline(first).is_outward)
            || !lately.any(|sighting| byline(sighting).is_of_any(self.open))
        {
            return;
        }
        self.holders.clear();
        for sighting in sightings {
            self.holders.add(byline(sighting), sighting.place());
        }
        self.holders.claims(kind, is_item, self.open).filter(|claim| claim.latest.extract >= fresh).for_each(found);
    }
}

/// Where one fact stood, oldest first.
#[derive(Clone, Copy)]
pub struct Sightings<'a>(&'a [Sighting]);

impl Sightings<'_> {
    pub fn places(self) -> impl Iterator<Item = Place> {
        self.0.iter().map(Sighting::place)
    }
}

impl Sighting {
    fn place(&self) -> Place {
        Place { extract: self.extract, offset: self.offset }
    }
}
