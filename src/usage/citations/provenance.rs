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
use crate::usage::marks::{MarkKind, path_id};

/// A fact that stands in more writings than this is common knowledge, and is not looked into.
const MOST_WRITINGS: usize = 150;
/// Figures and phrases recur by chance, so the tracker must have had one this many days before the article at most.
const FRESH_DAYS: u64 = 7;

pub struct Provenance<'a> {
    pub extracts: &'a [Extract<'a>],
    pub titles: Titles,
    /// One for each extract.
    bylines: Vec<Byline>,
    /// The keys of `by_fact`. Most facts are not among them, and this says so without leaving the cache.
    traceable: Filter,
    /// Sorted by fact, then oldest first, and once for each writing.
    sightings: Vec<Sighting>,
    by_fact: FxHashMap<Id, Range<u32>>,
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
        let (mut sightings, (marks, titles)) =
            rayon::join(|| sightings_of_facts(extracts), || (sightings_of_marks(extracts), Titles::of(extracts)));
        sightings.extend(marks);
        sightings.par_sort_unstable();
        sightings.dedup_by_key(|sighting| (sighting.fact, sighting.extract));
        let (mut by_fact, mut start) = (FxHashMap::default(), 0);
        for run in sightings.chunk_by(|a, b| a.fact == b.fact) {
            by_fact.insert(run[0].fact, start..start + run.len() as u32);
            start += run.len() as u32;
        }
        let traceable = Filter::of(by_fact.keys().copied(), 4 * by_fact.len());
        Self { extracts, titles, bylines: bylines(extracts), traceable, sightings, by_fact }
    }

    pub fn extract_at(&self, place: Place) -> &'a Extract<'a> {
        &self.extracts[place.extract as usize]
    }

    /// The writings that an article of `moment` can have drawn on.
    pub fn before(&self, moment: Moment) -> Earlier<'_> {
        let first_of = |days| {
            let date = days_before(moment.date, days);
            self.bylines.partition_point(|byline| byline.moment.date < date) as u32
        };
        Earlier {
            provenance: self,
            oldest: first_of(LEAD_DAYS),
            recent: first_of(RECENT_DAYS),
            fresh: first_of(FRESH_DAYS),
            end: self.bylines.partition_point(|byline| byline.moment < moment) as u32,
            holders: Holders::default(),
        }
    }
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
        let marks = extract.marks.iter().filter(|mark| mark.kind != MarkKind::Path && wanted.holds(mark.id));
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
    oldest: u32,
    recent: u32,
    fresh: u32,
    end: u32,
    /// Of the fact at hand, and kept only to save allocations.
    holders: Holders,
}

impl<'a> Earlier<'a> {
    /// Calls `found` with the claim of each tracker that had the fact lately enough.
    pub fn claims(&mut self, fact: Id, kind: FactKind, is_item: bool, found: impl FnMut(Claim)) {
        let (known, fresh) = match kind {
            FactKind::Mark(_) => (self.oldest, self.oldest),
            FactKind::DatedFigure | FactKind::Handle | FactKind::Name => (self.recent, self.recent),
            _ => (self.recent, self.fresh),
        };
        let (sightings, bylines) = (self.sightings(fact, known), &self.provenance.bylines);
        let byline = |sighting: &Sighting| bylines[sighting.extract as usize];
        let mut lately = sightings.iter().rev().take_while(|sighting| sighting.extract >= fresh);
        if sightings.len() > MOST_WRITINGS
            || !kind.is_figure() && sightings.first().is_some_and(|first| byline(first).is_outward)
            || !lately.any(|sighting| byline(sighting).subject.is_some())
        {
            return;
        }
        self.holders.clear();
        for sighting in sightings {
            self.holders.add(byline(sighting), Place { extract: sighting.extract, offset: sighting.offset });
        }
        self.holders.claims(kind, is_item).filter(|claim| claim.latest.extract >= fresh).for_each(found);
    }

    /// The trackers' files that have the name which `id` stands for.
    pub fn files(&self, id: Id) -> impl Iterator<Item = Place> + use<'a> {
        self.sightings(id, self.oldest).iter().map(|sighting| Place { extract: sighting.extract, offset: 0 })
    }

    fn sightings(&self, fact: Id, from: u32) -> &'a [Sighting] {
        let Provenance { traceable, by_fact, sightings, .. } = self.provenance;
        let Some(range) = traceable.holds(fact).then(|| by_fact.get(&fact)).flatten() else { return &[] };
        let all = &sightings[range.start as usize..range.end as usize];
        let earlier = &all[..all.partition_point(|sighting| sighting.extract < self.end)];
        &earlier[earlier.partition_point(|sighting| sighting.extract < from)..]
    }
}
