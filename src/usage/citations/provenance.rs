//! Who had a fact before an article did, and how much of the credit is a tracker's.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::digest::Digest;
use super::writings::Moment;
use super::{LEAD_DAYS, TRACE_DAYS};
use crate::formats::date::{Date, days_before};
use crate::formats::language::Id;

/// A fact that stands in more writings than this is common knowledge, and is not looked into.
const MOST_WRITINGS: usize = 150;
/// What is left of the credit for each skill that had the fact before the tracker.
const SECOND_HAND: f32 = 0.5;
/// How fast the credit falls with each other skill that has the fact, and each further day that the tracker repeats it.
const PER_OTHER_SKILL: f32 = 0.2;
const PER_REPEAT: f32 = 0.1;

pub struct Provenance<'a> {
    digests: &'a [Digest<'a>],
    /// One for each digest.
    bylines: Vec<Byline>,
    /// The keys of `by_fact`. Most facts are not among them, and this says so without leaving the cache.
    traceable: Sieve,
    /// Sorted by fact, then oldest first, and once for each writing.
    sightings: Vec<Sighting>,
    by_fact: FxHashMap<Id, Range<usize>>,
}

/// What a claim needs of a digest, small enough that all of them stay in the processor's cache.
#[derive(Clone, Copy)]
struct Byline {
    author: u32,
    subject: Option<u32>,
    date: Date,
    is_outward: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sighting {
    fact: Id,
    /// An index into the digests.
    pub digest: u32,
    /// An index into that digest's facts.
    pub index: u32,
}

/// A tracker's claim to be where an article got a fact.
#[derive(Debug, Clone, Copy)]
pub struct Claim {
    pub subject: usize,
    /// From 0 to 1.
    pub credit: f32,
    /// How many other skills have the fact too.
    pub others: usize,
    /// The tracker's last output with it.
    pub latest: Sighting,
}

impl<'a> Provenance<'a> {
    /// `digests` are oldest first. Only facts that both a tracker and an article yet to be judged have are kept.
    pub fn new(digests: &'a [Digest<'a>]) -> Self {
        let sieve = |is_source: fn(&&Digest) -> bool, within: Option<&Sieve>| {
            let facts = || digests.iter().filter(is_source).map(|digest| &digest.facts);
            let kept = facts().flatten().copied().filter(|id| within.is_none_or(|sieve| sieve.holds(*id)));
            Sieve::of(kept, facts().map(Vec::len).sum())
        };
        let of_trackers = sieve(|digest| digest.subject.is_some(), None);
        let wanted = sieve(|digest| digest.reading.is_some(), Some(&of_trackers));
        let in_digest = |(digest, Digest { facts, .. }): (usize, &'a Digest)| {
            let kept = (0..).zip(facts).filter(|(_, fact)| wanted.holds(**fact));
            kept.map(move |(index, &fact)| Sighting { fact, digest: digest as u32, index })
        };
        let mut sightings: Vec<_> = digests.par_iter().enumerate().flat_map_iter(in_digest).collect();
        sightings.par_sort_unstable();
        sightings.dedup_by_key(|sighting| (sighting.fact, sighting.digest));
        let mut authors = FxHashMap::default();
        let byline = |digest: &Digest<'a>| {
            let next = authors.len() as u32;
            Byline {
                author: *authors.entry(digest.writing.author).or_insert(next),
                subject: digest.subject.map(|subject| subject as u32),
                date: digest.moment.date,
                is_outward: digest.is_outward(),
            }
        };
        let bylines: Vec<Byline> = digests.iter().map(byline).collect();
        let (mut by_fact, mut start) = (FxHashMap::default(), 0);
        for run in sightings.chunk_by(|a, b| a.fact == b.fact) {
            by_fact.extend(may_be_traced(run, &bylines).then(|| (run[0].fact, start..start + run.len())));
            start += run.len();
        }
        let traceable = Sieve::of(by_fact.keys().copied(), 4 * by_fact.len());
        Self { digests, bylines, traceable, sightings, by_fact }
    }

    pub fn digest(&self, sighting: &Sighting) -> &'a Digest<'a> {
        &self.digests[sighting.digest as usize]
    }

    /// The writings that an article of `moment` can have drawn on.
    pub fn before(&self, moment: Moment) -> Past<'_> {
        let first_of = |days| {
            let date = days_before(moment.date, days);
            self.digests.partition_point(|digest| digest.moment.date < date) as u32
        };
        let end = self.digests.partition_point(|digest| digest.moment < moment) as u32;
        Past {
            provenance: self,
            known: first_of(LEAD_DAYS)..end,
            fresh_from: first_of(TRACE_DAYS),
            authors: Vec::new(),
            claims: Vec::new(),
        }
    }
}

/// Whether an article has the fact soon enough after a tracker.
fn may_be_traced(sightings: &[Sighting], bylines: &[Byline]) -> bool {
    let mut tracked_on = None;
    sightings.iter().map(|sighting| bylines[sighting.digest as usize]).any(|byline| {
        tracked_on = byline.subject.map(|_| byline.date).or(tracked_on);
        byline.is_outward && tracked_on.is_some_and(|date| date >= days_before(byline.date, TRACE_DAYS))
    })
}

pub struct Past<'a> {
    provenance: &'a Provenance<'a>,
    known: Range<u32>,
    fresh_from: u32,
    /// Of the fact at hand, and kept only to save allocations. Each claim has the days on which it was repeated.
    authors: Vec<u32>,
    claims: Vec<(Claim, f32)>,
}

impl<'a> Past<'a> {
    /// The claims of the trackers that had `fact` lately, and before any outward article.
    pub fn claims(&mut self, fact: Id) -> impl Iterator<Item = Claim> {
        self.authors.clear();
        self.claims.clear();
        let mut is_published = false;
        for sighting in self.sightings(fact) {
            let byline = self.provenance.bylines[sighting.digest as usize];
            is_published |= byline.is_outward;
            if is_published && self.claims.is_empty() {
                break;
            }
            self.take_in(*sighting, byline, is_published);
        }
        let (others, fresh_from) = (self.authors.len().saturating_sub(1), self.fresh_from);
        let fresh = self.claims.iter().filter(move |(claim, _)| claim.latest.digest >= fresh_from);
        fresh.map(move |&(claim, repeats)| {
            let credit = claim.credit / (1.0 + PER_OTHER_SKILL * others as f32) / (1.0 + PER_REPEAT * repeats);
            Claim { credit, others, ..claim }
        })
    }

    fn sightings(&self, fact: Id) -> &'a [Sighting] {
        let Provenance { traceable, by_fact, sightings, .. } = self.provenance;
        let Some(range) = traceable.holds(fact).then(|| by_fact.get(&fact)).flatten() else { return &[] };
        let all = &sightings[range.clone()];
        let position = |digest: u32| all.partition_point(|sighting| sighting.digest < digest);
        Some(&all[position(self.known.start)..position(self.known.end)])
            .filter(|known| known.len() <= MOST_WRITINGS)
            .unwrap_or_default()
    }

    fn take_in(&mut self, sighting: Sighting, byline: Byline, is_published: bool) {
        let subject = byline.subject.map(|subject| subject as usize);
        if !self.authors.contains(&byline.author) {
            let credit = SECOND_HAND.powi(self.authors.len() as i32);
            let subject = subject.filter(|_| !is_published);
            self.claims.extend(subject.map(|subject| (Claim { subject, credit, others: 0, latest: sighting }, 0.0)));
            self.authors.push(byline.author);
        } else if let Some((claim, repeats)) = self.claims.iter_mut().find(|(it, _)| Some(it.subject) == subject) {
            *repeats += f32::from(self.provenance.bylines[claim.latest.digest as usize].date < byline.date);
            claim.latest = sighting;
        }
    }
}

/// A set of facts that may also hold a few which were never put in.
struct Sieve(Vec<u64>);

impl Sieve {
    fn of(ids: impl Iterator<Item = Id>, room: usize) -> Self {
        let mut sieve = Self(vec![0; (room / 4).next_power_of_two()]);
        for id in ids {
            let (word, bit) = sieve.place(id);
            sieve.0[word] |= bit;
        }
        sieve
    }

    fn holds(&self, id: Id) -> bool {
        let (word, bit) = self.place(id);
        self.0[word] & bit != 0
    }

    fn place(&self, id: Id) -> (usize, u64) {
        ((id >> 6) as usize & (self.0.len() - 1), 1 << (id & 63))
    }
}
