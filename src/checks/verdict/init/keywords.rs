//! Keywords for a tracker: what its output says run after run, and the other skills seldom do.
//!
//! One false hit keeps a dead tracker alive, while tracing finds much of what a missing keyword would. So a term
//! must name a topic, and few are better than many.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::cues::known;
use super::english::{is_about_the_run, is_everyday};
use super::inventory::Inventory;
use super::terms::{Term, Terms};
use crate::formats::language::{Id, is_no_noun, word_id};
use crate::formats::name::JobName;
use crate::formats::text::slug;

const MOST: usize = 5;
/// Below this, the description makes up the number.
const FEWEST: usize = 2;
/// A term must be in this share of the outputs, or in half of that if the description has it too.
const LEAST_SHARE_OF_OUTPUTS: f64 = 0.5;
/// A term of fewer outputs is the news of one day, and a rarer one is what any long text has.
const FEWEST_OUTPUTS: usize = 3;
const LEAST_RATE: f64 = 0.002;
/// How many times more often than all other skills together the tracker must use a term.
const LEAST_LIFT: f64 = 4.0;
/// Past this, a term is merely private to the tracker, which makes it no better.
const AMPLE_LIFT: f64 = 30.0;
/// For each sign of a topic: the description has it, it is counted, it is a symbol, the essays use it.
const BONUS: f64 = 1.5;
/// What more of the essays say, with no figure beside it in the tracker's output, is the writers' own vocabulary.
const MOST_SHARE_OF_ESSAYS: f64 = 0.15;
const FEWEST_ESSAYS: usize = 10;

#[derive(Debug, Clone, Serialize)]
pub struct Keyword {
    pub keyword: String,
    pub reason: String,
}

/// The terms of every skill's output.
pub struct KeywordFinder<'a> {
    inventory: &'a Inventory<'a>,
    outputs: BTreeMap<&'a JobName, Terms>,
    counts: FxHashMap<Id, usize>,
    words: usize,
    essays: Terms,
    claims: FxHashMap<Id, Claims<'a>>,
}

/// The trackers that keep using one term.
struct Claims<'a> {
    strongest: (Claim, &'a JobName),
    count: usize,
}

/// The greater one gets the term.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Claim {
    /// With the term's share of the tracker's words.
    Used(f64),
    /// With the number of times that it stands beside a figure, as such a share.
    Described(f64),
    Named,
}

struct Candidate<'a> {
    term: &'a Term,
    score: f64,
    reason: String,
}

impl<'a> KeywordFinder<'a> {
    pub fn new(inventory: &'a Inventory<'a>, trackers: &[&'a JobName], essays: &[String]) -> Self {
        let outputs: BTreeMap<_, _> =
            inventory.outputs.par_iter().map(|(name, output)| (name, Terms::of(output.texts()))).collect();
        let (mut counts, mut claims) = (FxHashMap::default(), FxHashMap::default());
        for (id, term) in outputs.values().flat_map(|terms| &terms.by_id) {
            *counts.entry(*id).or_default() += term.count;
        }
        for &name in trackers {
            for (id, claim) in claims_of(name, outputs.get(name), &description_of(inventory, name)) {
                let known = claims.entry(id).or_insert(Claims { strongest: (claim, name), count: 0 });
                known.count += 1;
                if claim > known.strongest.0 {
                    known.strongest = (claim, name);
                }
            }
        }
        let words = outputs.values().map(|terms| terms.words).sum();
        Self { inventory, outputs, counts, words, essays: Terms::of(essays.iter().map(String::as_str)), claims }
    }

    /// The topic in its name, and then the best of its terms.
    pub fn keywords(&self, name: &JobName) -> Vec<Keyword> {
        let topic = topic_in(name);
        let described = description_of(self.inventory, name);
        let is_free = |candidate: &Candidate<'_>| !repeats_name(candidate.term, name, &topic);
        let mut chosen = Vec::new();
        take_best(&mut chosen, self.distinctive(name, &described).into_iter().filter(is_free).collect(), MOST);
        take_best(&mut chosen, self.described(&described).into_iter().filter(is_free).collect(), FEWEST);
        let terms =
            chosen.into_iter().map(|chosen| Keyword { keyword: chosen.term.spelling.clone(), reason: chosen.reason });
        std::iter::once(Keyword { keyword: self.singular(&topic, name), reason: "from its name".to_owned() })
            .chain(terms)
            .collect()
    }

    /// A keyword matches its plural and not the other way round, so the singular serves where anyone uses it.
    fn singular(&self, topic: &str, name: &JobName) -> String {
        let known = self
            .outputs
            .get(name)
            .into_iter()
            .chain([&self.essays])
            .filter_map(|terms| terms.by_id.get(&word_id(topic)));
        let mut spellings = known.map(|term| term.spelling.to_lowercase());
        spellings
            .find(|word| topic.strip_suffix('s') == Some(word) && !is_no_noun(word))
            .unwrap_or_else(|| topic.to_owned())
    }

    fn distinctive(&self, name: &JobName, described: &Terms) -> Vec<Candidate<'_>> {
        let Some(own) = self.outputs.get(name) else { return Vec::new() };
        let (mut found, modifiers) = (Vec::new(), own.modifiers());
        for (&id, term) in &own.by_id {
            // A ticker that several trackers quote tells none of them from the others.
            let is_held = |claims: &Claims<'_>| {
                claims.strongest.1 == name && (claims.count == 1 || !term.spelling.starts_with('$'))
            };
            if !self.claims.get(&id).is_some_and(is_held) || !term.is_pair() && modifiers.contains(&id) {
                continue;
            }
            let (share, is_described) = (term.texts as f64 / own.texts as f64, described.count(id) > 0);
            let elsewhere = self.counts.get(&id).map_or(0, |count| count - term.count);
            let lift = match elsewhere {
                0 => f64::INFINITY,
                _ => own.rate(id) * (self.words - own.words) as f64 / elsewhere as f64,
            };
            if !(lift >= LEAST_LIFT && self.is_topic(id, term, is_described)) {
                continue;
            }
            let signs = [is_described, term.is_quantity(), term.is_symbol(), self.essays.count(id) > 0];
            let bonus: f64 = signs.into_iter().map(|sign| if sign { BONUS } else { 1.0 }).product();
            let compared = match elsewhere {
                0 => "and in no other skill's".to_owned(),
                _ => format!("{lift:.0} times as often as in other skills'"),
            };
            let reason = format!("in {} of its {} outputs, {compared}", term.texts, own.texts);
            found.push(Candidate { term, score: share * lift.min(AMPLE_LIFT).ln() * bonus, reason });
        }
        found
    }

    /// An everyday word serves only if it is what the tracker says that it counts.
    fn is_topic(&self, id: Id, term: &Term, is_described: bool) -> bool {
        if !term.is_noun() || term.is_pair() && self.inventory.fleet.jobs.named(&slug(&term.spelling)).is_some() {
            return false;
        }
        let is_plain = !term.is_pair() && !term.spelling.starts_with('$') && is_everyday(term.words[0]);
        let is_work = known(&term.spelling.to_lowercase()).is_some();
        let is_counted_in_essays = is_described && self.essays.by_id.get(&id).is_some_and(Term::is_quantity);
        match (is_described, term.is_quantity() || is_counted_in_essays) {
            (true, true) => true,
            _ if is_plain || is_work => false,
            (_, true) => true,
            _ => !self.is_writers_own(id),
        }
    }

    fn is_writers_own(&self, id: Id) -> bool {
        let essays = self.essays.by_id.get(&id).map_or(0, |term| term.texts);
        essays as f64 > MOST_SHARE_OF_ESSAYS * self.essays.texts.max(FEWEST_ESSAYS) as f64
    }

    /// For a tracker with little or no output: the topics of its description, the first named first.
    fn described<'t>(&self, described: &'t Terms) -> Vec<Candidate<'t>> {
        let is_topic = |(id, term): &(&Id, &Term)| {
            let lower = term.spelling.to_lowercase();
            let names_work = lower.split([' ', '-']).any(|word| known(word).is_some());
            let is_telling = term.is_pair() || term.is_symbol();
            is_telling
                && !names_work
                && term.is_noun()
                && !self.is_writers_own(**id)
                && !term.words.into_iter().all(is_everyday)
        };
        let candidate = |(_, term): (_, &'t Term)| Candidate {
            term,
            score: -(term.order as f64),
            reason: "from its description".to_owned(),
        };
        described.by_id.iter().filter(is_topic).map(candidate).collect()
    }
}

fn description_of(inventory: &Inventory<'_>, name: &JobName) -> Terms {
    Terms::of([inventory.fleet.jobs.get(name).map_or("", |job| &job.description)])
}

/// The topic in a tracker's name, and the terms that recur in its output.
fn claims_of(name: &JobName, own: Option<&Terms>, described: &Terms) -> Vec<(Id, Claim)> {
    let topic = topic_in(name);
    let claim = |own: &Terms, id: Id, term: &Term| {
        let (share, rate) = (term.texts as f64 / own.texts as f64, own.rate(id));
        let claim = match described.count(id) {
            0 => (share >= LEAST_SHARE_OF_OUTPUTS && term.texts >= FEWEST_OUTPUTS && rate >= LEAST_RATE)
                .then_some(Claim::Used(rate)),
            _ => (share >= LEAST_SHARE_OF_OUTPUTS / 2.0)
                .then_some(Claim::Described(term.measured as f64 / own.words as f64)),
        };
        Some((id, claim.filter(|_| !repeats_name(term, name, &topic))?))
    };
    let used = own.into_iter().flat_map(|own| own.by_id.iter().filter_map(move |(id, term)| claim(own, *id, term)));
    used.chain([(word_id(&topic), Claim::Named)]).collect()
}

/// The words of a tracker's name have had their turn in its topic.
fn repeats_name(term: &Term, name: &JobName, topic: &str) -> bool {
    let is_named = |id: &Id| name.as_str().split(['-', '_']).any(|word| word_id(word) == *id);
    term.words.contains(&word_id(topic)) || term.words.iter().all(is_named)
}

/// `tide` for tide-watch, but `price watch` for price-watch, since `price` alone could be about anything.
fn topic_in(name: &JobName) -> String {
    let words: Vec<&str> = name.as_str().split(['-', '_']).collect();
    match words.iter().filter(|word| known(word).is_none()).collect::<Vec<_>>()[..] {
        [word] if word.len() > 3 && !is_everyday(word_id(word)) && !is_about_the_run(word_id(word)) => {
            (*word).to_owned()
        }
        _ => words.join(" "),
    }
}

/// Fills `chosen` up to `most` with the best candidates that share no word.
fn take_best<'a>(chosen: &mut Vec<Candidate<'a>>, mut candidates: Vec<Candidate<'a>>, most: usize) {
    candidates.sort_by(|a, b| {
        let by_use = (b.term.count, b.term.is_pair()).cmp(&(a.term.count, a.term.is_pair()));
        b.score.total_cmp(&a.score).then(by_use).then(a.term.order.cmp(&b.term.order))
    });
    for candidate in candidates {
        let overlaps = |other: &Candidate<'_>| other.term.words.iter().any(|word| candidate.term.words.contains(word));
        if chosen.len() < most && !chosen.iter().any(overlaps) {
            chosen.push(candidate);
        }
    }
}
