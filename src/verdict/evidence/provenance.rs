//! Who had a fact before an article did, and how much of the credit is a tracker's.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::digest::Digest;
use super::language::Id;
use super::writings::Moment;
use super::{LEAD_DAYS, TRACE_DAYS};
use crate::date::days_before;

/// A fact that stands in more writings than this is common knowledge, and is not looked into.
const MOST_WRITINGS: usize = 150;
/// What is left of the credit for each skill that had the fact before the tracker.
const SECOND_HAND: f32 = 0.5;
/// How fast the credit falls with each other skill that has the fact, and each further day that the tracker repeats it.
const PER_OTHER_SKILL: f32 = 0.2;
const PER_REPEAT: f32 = 0.1;

pub struct Provenance<'a> {
    digests: &'a [Digest<'a>],
    /// Sorted by fact, then oldest first, and once for each writing.
    sightings: Vec<Sighting>,
    by_fact: FxHashMap<Id, Range<usize>>,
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
        let of_trackers = Sieve::of(digests.iter().filter(|digest| digest.subject.is_some()), |_| true);
        let wanted = Sieve::of(digests.iter().filter(|digest| digest.reading.is_some()), |id| of_trackers.holds(id));
        let mut sightings = Vec::new();
        for (digest, Digest { facts, .. }) in (0..).zip(digests) {
            let kept = (0..).zip(facts).filter(|(_, fact)| wanted.holds(**fact));
            sightings.extend(kept.map(|(index, &fact)| Sighting { fact, digest, index }));
        }
        sightings.sort_unstable();
        sightings.dedup_by_key(|sighting| (sighting.fact, sighting.digest));
        let (mut by_fact, mut start) = (FxHashMap::default(), 0);
        for run in sightings.chunk_by(|a, b| a.fact == b.fact) {
            by_fact.insert(run[0].fact, start..start + run.len());
            start += run.len();
        }
        Self { digests, sightings, by_fact }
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
        Past { provenance: self, known: first_of(LEAD_DAYS)..end, fresh_from: first_of(TRACE_DAYS) }
    }
}

pub struct Past<'a> {
    pub provenance: &'a Provenance<'a>,
    known: Range<u32>,
    fresh_from: u32,
}

impl Past<'_> {
    /// The claims of the trackers that had `fact` lately, and before any outward article.
    pub fn claims(&self, fact: Id) -> Vec<Claim> {
        let Some(range) = self.provenance.by_fact.get(&fact) else { return Vec::new() };
        let all = &self.provenance.sightings[range.clone()];
        let position = |digest: u32| all.partition_point(|sighting| sighting.digest < digest);
        let sightings = &all[position(self.known.start)..position(self.known.end)];
        if sightings.len() > MOST_WRITINGS {
            return Vec::new();
        }
        let (mut authors, mut claims, mut published) = (Vec::new(), Vec::new(), false);
        for sighting in sightings {
            let digest = self.provenance.digest(sighting);
            published |= digest.is_outward();
            if !authors.contains(&digest.writing.author) {
                let credit = SECOND_HAND.powi(authors.len() as i32);
                let subject = digest.subject.filter(|_| !published);
                claims.extend(subject.map(|subject| (Claim { subject, credit, others: 0, latest: *sighting }, 0.0)));
                authors.push(digest.writing.author);
            } else if let Some((claim, repeats)) = claims.iter_mut().find(|(c, _)| Some(c.subject) == digest.subject) {
                *repeats += f32::from(self.provenance.digest(&claim.latest).moment.date < digest.moment.date);
                claim.latest = *sighting;
            }
        }
        let others = authors.len().saturating_sub(1);
        let fresh = claims.into_iter().filter(|(claim, _)| claim.latest.digest >= self.fresh_from);
        let shared_out = |(claim, repeats): (Claim, f32)| {
            let credit = claim.credit / (1.0 + PER_OTHER_SKILL * others as f32) / (1.0 + PER_REPEAT * repeats);
            Claim { credit, others, ..claim }
        };
        fresh.map(shared_out).collect()
    }
}

/// A set of facts that may also hold a few which were never put in.
struct Sieve(Vec<u64>);

impl Sieve {
    fn of<'a>(digests: impl Iterator<Item = &'a Digest<'a>> + Clone, keep: impl Fn(Id) -> bool) -> Self {
        let facts: usize = digests.clone().map(|digest| digest.facts.len()).sum();
        let mut sieve = Self(vec![0; (facts / 4).next_power_of_two()]);
        for &id in digests.flat_map(|digest| &digest.facts).filter(|id| keep(**id)) {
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
