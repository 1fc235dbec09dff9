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
    /// For each extract, those of its facts that a tracker had lately, with their earlier sightings.
    /// Listing these in one pass is quicker than a search of all sightings for each fact.
    traceable: Vec<Vec<(Id, Range<u32>)>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
                let facts = sorted(sightings_of_facts(extracts));
                (traceable(&facts, extracts, &bylines), facts)
            },
            || (sorted(sightings_of_marks(extracts)), Titles::of(extracts)),
        );
        Self { extracts, titles, bylines, facts, marks, traceable }
    }

    pub fn extract_at(&self, place: Place) -> &'a Extract<'a> {
        &self.extracts[place.extract as usize]
    }

    /// The writings that the article at `index` of the extracts can have drawn on.
    pub fn before(&self, index: usize) -> Earlier<'_> {
        let within = |days| window(&self.bylines, self.bylines[index].moment, days);
        Earlier {
            provenance: self,
            facts: self.traceable[index].iter().cloned().collect(),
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

fn sorted(mut sightings: Vec<Sighting>) -> Vec<Sighting> {
    // The standard library's sort is twice as quick as rayon's.
    let key = |it: &Sighting| u128::from(it.fact) << 64 | u128::from(it.extract) << 32 | u128::from(it.offset);
    let middle = sightings.len() / 2;
    if middle > 0 {
        let (low, _, high) = sightings.select_nth_unstable_by_key(middle, key);
        rayon::join(|| low.sort_unstable_by_key(key), || high.sort_unstable_by_key(key));
    }
    sightings.dedup_by_key(|sighting| (sighting.fact, sighting.extract));
    sightings
}

/// The indexes of those of one fact's sightings that are in `extracts`.
fn among(sightings: &[Sighting], extracts: &Range<u32>) -> Range<usize> {
    let first_from = |extract| sightings.partition_point(|sighting| sighting.extract < extract);
    first_from(extracts.start)..first_from(extracts.end)
}

fn traceable(facts: &[Sighting], extracts: &[Extract], bylines: &[Byline]) -> Vec<Vec<(Id, Range<u32>)>> {
    let recent = |extract: &Extract| extract.parsed.is_some().then(|| window(bylines, extract.moment, RECENT_DAYS));
    let windows: Vec<_> = extracts.iter().map(recent).collect();
    let (mut found, mut first) = (vec![Vec::new(); extracts.len()], 0);
    for sightings in facts.chunk_by(|a, b| a.fact == b.fact) {
        let mut last_of_a_tracker = None;
        for (index, &Sighting { fact, extract, .. }) in sightings.iter().enumerate() {
            if bylines[extract as usize].subject.is_some() {
                last_of_a_tracker = Some(extract);
            } else if let Some(window) = &windows[extract as usize]
                && last_of_a_tracker >= Some(window.start)
            {
                let earlier = among(&sightings[..index], window);
                found[extract as usize].push((fact, (first + earlier.start) as u32..(first + earlier.end) as u32));
            }
        }
        first += sightings.len();
    }
    found
}

/// Of the facts that both a tracker and an article yet to be judged have.
fn sightings_of_facts(extracts: &[Extract]) -> Vec<Sighting> {
    let filter = |is_source: fn(&&Extract) -> bool, within: Option<&Filter>| {
        let facts = || extracts.iter().filter(is_source).map(|extract| &extract.words.facts);
        let kept = facts().flatten().copied().filter(|id| within.is_none_or(|filter| filter.holds(*id)));
        Filter::of(kept, facts().map(Vec::len).sum())
    };
    let of_trackers = filter(|extract| extract.subject.is_some(), None);
    let wanted = &filter(|extract| extract.parsed.is_some(), Some(&of_trackers));
    let in_extracts =
        extracts.par_iter().enumerate().flat_map_iter(|(extract, Extract { words, .. })| {
            words.facts.iter().enumerate().filter(|(_, fact)| wanted.holds(**fact)).map(move |(index, &fact)| {
                Sighting { fact, extract: extract as u32, offset: words.offsets.get(index).copied().unwrap_or(0) }
            })
        });
    in_extracts.collect()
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
    facts: FxHashMap<Id, Range<u32>>,
    all: Range<u32>,
    recent: u32,
    fresh: u32,
    /// Of the fact at hand, and kept only to save allocations.
    holders: Holders,
}

impl<'a> Earlier<'a> {
    /// The recent writings with a fact, if a tracker's is among them.
    pub fn of_fact(&self, id: Id) -> Option<Sightings<'a>> {
        self.facts.get(&id).map(|range| Sightings(&self.provenance.facts[range.start as usize..range.end as usize]))
    }

    pub fn of_mark(&self, id: Id, kind: FactKind) -> Sightings<'a> {
        let marks = &self.provenance.marks;
        let from = &marks[marks.partition_point(|sighting| sighting.fact < id)..];
        let own = &from[..from.partition_point(|sighting| sighting.fact == id)];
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
            || !lately.any(|sighting| byline(sighting).subject.is_some())
        {
            return;
        }
        self.holders.clear();
        for sighting in sightings {
            self.holders.add(byline(sighting), sighting.place());
        }
        self.holders.claims(kind, is_item).filter(|claim| claim.latest.extract >= fresh).for_each(found);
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
