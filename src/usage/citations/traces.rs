//! The facts that an article's sentences share with trackers' earlier output.

use std::ops::Range;

use super::facts::{Fact, Shape, facts};
use super::prose::Role;
use super::provenance::{Claim, Past};
use super::reading::Reading;

/// How many sentences on each side, within a passage, can back up a keyword.
const NEIGHBOURS: usize = 2;

#[derive(Debug)]
pub struct Trace {
    pub sentence: usize,
    pub fact: Fact,
    pub claim: Claim,
}

impl Trace {
    pub fn weight(&self) -> f32 {
        self.fact.shape.weight() * self.claim.credit
    }
}

/// Sorted by tracker, then by sentence.
pub struct Traces(Vec<Trace>);

impl Traces {
    pub fn find(reading: &Reading, mut past: Past) -> Self {
        let mut traces: Vec<Trace> = Vec::new();
        let mut note = |sentence: usize, fact: Fact| {
            let claims = past.claims(fact.id);
            traces.extend(claims.map(|claim| Trace { sentence, fact: fact.clone(), claim }));
        };
        let is_body = |index: &usize| reading.sentences[*index].role == Role::Body;
        for index in (0..reading.sentences.len()).filter(is_body) {
            let tokens = &reading.tokens[reading.sentences[index].tokens.clone()];
            facts(&reading.prose.text, tokens, |fact| {
                // The account in an address that is written out would count that link twice.
                if fact.shape != Shape::Handle || reading.prose.text[..fact.span.start].ends_with('@') {
                    note(index, fact);
                }
            });
        }
        for link in &reading.links {
            if let Some(index) = reading.sentence_at(link.span.start).filter(is_body) {
                note(index, Fact { id: link.id, shape: Shape::Link, span: link.span.clone() });
            }
        }
        traces.sort_by_key(|trace| (trace.claim.subject, trace.sentence, trace.fact.id));
        traces.dedup_by_key(|trace| (trace.claim.subject, trace.sentence, trace.fact.id));
        Self(traces)
    }

    /// The traces of one tracker in one sentence at a time.
    pub fn groups(&self) -> impl Iterator<Item = &[Trace]> {
        self.0.chunk_by(|a, b| (a.claim.subject, a.sentence) == (b.claim.subject, b.sentence))
    }

    pub fn within(&self, subject: usize, sentences: Range<usize>) -> &[Trace] {
        let position = |sentence| self.0.partition_point(|it| (it.claim.subject, it.sentence) < (subject, sentence));
        &self.0[position(sentences.start)..position(sentences.end)]
    }

    /// Those in a sentence and in its neighbours.
    pub fn around(&self, subject: usize, sentence: usize, reading: &Reading) -> &[Trace] {
        let all = &reading.sentences;
        let in_passage = |other: &usize| all.get(*other).is_some_and(|other| other.passage == all[sentence].passage);
        let first = (sentence.saturating_sub(NEIGHBOURS)..sentence).find(in_passage).unwrap_or(sentence);
        let last = (sentence..=sentence + NEIGHBOURS).rfind(in_passage).unwrap_or(sentence);
        self.within(subject, first..last + 1)
    }
}

pub fn weight_of(traces: &[Trace]) -> f32 {
    traces.iter().map(Trace::weight).sum()
}

pub fn strongest(traces: &[Trace]) -> Option<&Trace> {
    traces.iter().max_by(|a, b| a.weight().total_cmp(&b.weight()).then(b.fact.span.start.cmp(&a.fact.span.start)))
}
