//! Keywords for a tracker: what it measures run after run, by a word that its description or the essays use too.
//!
//! One false hit keeps a dead tracker alive, while tracing finds most of what a missing keyword would. So few are
//! better than many, and a tracker whose output can be traced may get none.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::inventory::Inventory;
use super::terms::{Term, Terms, source_names};
use super::words::{is_about_the_run, is_everyday, is_poor_alone, known};
use crate::formats::language::{Id, fold, is_no_noun, word_id};
use crate::formats::name::JobName;
use crate::formats::text::slug;
use crate::usage::citations;

const MOST: usize = 5;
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
/// The essays must give a figure for a term this often, if the description lacks it.
const FEWEST_FIGURES: usize = 2;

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
    /// In lower case, and with spaces for hyphens.
    essay_text: String,
    claims: FxHashMap<Id, Claims<'a>>,
    sources: FxHashSet<Id>,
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
        Self {
            inventory,
            outputs,
            counts,
            words,
            essays: Terms::of(essays.iter().map(String::as_str)),
            essay_text: fold(&essays.join("\n")),
            claims,
            sources: source_names(inventory),
        }
    }

    /// The topic in its name, and then the best of its terms.
    pub fn keywords(&self, name: &JobName) -> Vec<Keyword> {
        let (topic, described) = (topic_in(name), description_of(self.inventory, name));
        let own = self.outputs.get(name).filter(|own| own.texts > 0);
        let mut candidates =
            own.map_or_else(|| self.described(&described), |own| self.distinctive(name, own, &described));
        candidates.retain(|candidate| !repeats_name(candidate.term, name, &topic));
        // With too little output to trace, the name is all that there is to go by.
        let is_used = |own: &Terms| match topic.contains(' ') {
            true => self.essay_text.contains(&topic),
            false => {
                own.count(word_id(&topic)) + described.count(word_id(&topic)) > 0 || self.essay_text.contains(&topic)
            }
        };
        let named = own
            .filter(|own| own.texts >= citations::FEWEST_OUTPUTS)
            .is_none_or(is_used)
            .then(|| Keyword { keyword: self.singular(&topic, name), reason: "from its name".to_owned() });
        let terms = best(candidates)
            .into_iter()
            .map(|best| Keyword { keyword: best.term.spelling.clone(), reason: best.reason });
        named.into_iter().chain(terms).take(MOST).collect()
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

    fn distinctive<'t>(&self, name: &JobName, own: &'t Terms, described: &Terms) -> Vec<Candidate<'t>> {
        let (mut found, modifiers) = (Vec::new(), own.modifiers());
        for (&id, term) in &own.by_id {
            // A ticker that several trackers quote tells none of them from the others.
            let is_held = |claims: &Claims<'_>| claims.strongest.1 == name && (claims.count == 1 || !term.is_ticker());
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

    /// Logs are full of words that recur and mean nothing to a reader, so a second witness is needed.
    fn is_topic(&self, id: Id, term: &Term, is_described: bool) -> bool {
        if !term.is_noun() || is_poor_alone(&term.spelling) || self.names_a_source_or_job(term) {
            return false;
        }
        let is_everyday = !term.is_ticker() && term.words.into_iter().all(is_everyday);
        let is_vague = is_everyday && !term.is_pair() || known(&term.spelling.to_lowercase()).is_some();
        let in_essays = self.essays.by_id.get(&id);
        let is_counted_in_essays = in_essays.is_some_and(|term| term.is_quantity() && term.measured >= FEWEST_FIGURES);
        match (is_described, is_vague) {
            (true, true) => is_counted_in_essays,
            (true, false) => {
                term.is_quantity() || is_counted_in_essays || in_essays.is_some() && !self.is_writers_own(id)
            }
            (false, true) => false,
            (false, false) => term.is_quantity() && is_counted_in_essays,
        }
    }

    fn names_a_source_or_job(&self, term: &Term) -> bool {
        !term.is_ticker() && term.words.iter().any(|word| self.sources.contains(word))
            || term.is_pair() && self.inventory.jobs.named(&slug(&term.spelling)).is_some()
    }

    fn is_writers_own(&self, id: Id) -> bool {
        let essays = self.essays.by_id.get(&id).map_or(0, |term| term.texts);
        essays as f64 > MOST_SHARE_OF_ESSAYS * self.essays.texts.max(FEWEST_ESSAYS) as f64
    }

    /// For a tracker with no output: the symbols of its description, and those of its phrases that the essays use.
    fn described<'t>(&self, described: &'t Terms) -> Vec<Candidate<'t>> {
        let is_topic = |(id, term): &(&Id, &Term)| {
            let names_work = term.spelling.to_lowercase().split([' ', '-']).any(|word| known(word).is_some());
            let is_phrase = term.is_pair() && self.essays.count(**id) > 0 && !term.words.into_iter().all(is_everyday);
            (is_phrase || term.is_symbol())
                && !names_work
                && term.is_noun()
                && !self.is_writers_own(**id)
                && !self.names_a_source_or_job(term)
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
    Terms::of([inventory.jobs.get(name).map_or("", |job| &job.description)])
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
        _ if words.len() > 2 && words.last().is_some_and(|word| known(word).is_some()) => {
            words[..words.len() - 1].join(" ")
        }
        _ => words.join(" "),
    }
}

/// The candidates that share no word with a better one, the best first.
fn best(mut candidates: Vec<Candidate<'_>>) -> Vec<Candidate<'_>> {
    candidates.sort_by(|a, b| {
        let by_use = (b.term.count, b.term.is_pair()).cmp(&(a.term.count, a.term.is_pair()));
        b.score.total_cmp(&a.score).then(by_use).then(a.term.order.cmp(&b.term.order))
    });
    let mut chosen = Vec::new();
    for candidate in candidates {
        let overlaps = |other: &Candidate<'_>| other.term.words.iter().any(|word| candidate.term.words.contains(word));
        if chosen.len() < MOST && !chosen.iter().any(overlaps) {
            chosen.push(candidate);
        }
    }
    chosen
}
