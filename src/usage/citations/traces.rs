//! The facts that an article's sentences share with trackers' earlier output.

use std::cmp::{Ordering, Reverse};
use std::ops::Range;

use super::facts::{Fact, FactKind};
use super::holders::Claim;
use super::parsed::Parsed;
use super::prose::Role;
use super::provenance::{Earlier, Sightings};
use super::targets;
use crate::formats::language::{Class, Figure, Token};
use crate::usage::marks::{Mark, MarkKind, exact, leads_to_an_item, names_file};

/// A title of fewer words, with no capitals and no quotes, may be an ordinary phrase.
const LONG_TITLE: usize = 5;
/// How many sentences on each side, within a passage, can back up a keyword.
const NEIGHBOURS: usize = 2;
/// What is left of the credit for a fact that came to the tracker with another job's figure or link, or
/// from its instructions.
const REPEATED: f32 = 0.2;
/// A figure of fewer significant digits may be a target or a forecast, though another job measures the thing.
const DIGITS_OF_A_READING: u32 = 3;

#[derive(Debug)]
pub struct Trace {
    pub sentence: usize,
    pub fact: Fact,
    pub claim: Claim,
}

impl Trace {
    pub fn weight(&self) -> f32 {
        self.fact.kind.weight() * self.claim.credit
    }

    /// Of equals the earliest is first, and then the longest, so that no word counts both in a fact and beside it.
    pub fn strongest_first(&self, other: &Self) -> Ordering {
        let place = |trace: &Self| (trace.fact.span.start, Reverse(trace.fact.span.end));
        other.weight().total_cmp(&self.weight()).then(place(self).cmp(&place(other)))
    }

    pub fn figure(&self, parsed: &Parsed) -> Option<Figure> {
        parsed.tokens[parsed.tokens_in(&(self.fact.anchor..self.fact.anchor + 1))].first()?.figure()
    }

    /// Whether both are of one tracker and one sentence.
    fn is_beside(&self, other: &Self) -> bool {
        (self.claim.subject, self.sentence) == (other.claim.subject, other.sentence)
    }
}

/// Sorted by tracker, then by sentence.
pub struct Traces(Vec<Trace>);

impl Traces {
    /// `instructions` are those of each tracker.
    pub fn find(parsed: &Parsed, earlier: Earlier, instructions: &[&str]) -> Self {
        let mut finder = Finder { parsed, earlier, traces: Vec::new() };
        for (index, sentence) in parsed.sentences.iter().enumerate() {
            if sentence.role == Role::Body {
                finder.facts_of(index);
            }
        }
        finder.titles();
        let text = &parsed.prose.text;
        exact(text).into_iter().chain(targets::find(text)).for_each(|mark| finder.mark(&text[mark.span.clone()], mark));
        for (span, address) in &parsed.prose.links {
            for mark in exact(address) {
                finder.mark(&address[mark.span.clone()], Mark { span: span.clone(), ..mark });
            }
        }
        let mut traces = finder.traces;
        traces.sort_by_key(|trace| (trace.claim.subject, trace.sentence, trace.fact.id));
        traces.dedup_by_key(|trace| (trace.claim.subject, trace.sentence, trace.fact.id));
        traces.chunk_by_mut(Trace::is_beside).for_each(|group| discount_repeats(group, parsed));
        traces.retain(|trace| trace.claim.credit > 0.0);
        for Trace { fact, claim, .. } in traces.iter_mut().filter(|trace| can_be_given(trace.fact.kind)) {
            claim.is_given = stands_in(instructions[claim.subject], parsed.address_at(&fact.span));
            claim.credit *= if claim.is_given { REPEATED } else { 1.0 };
        }
        Self(traces)
    }

    /// The traces of one tracker in one sentence at a time.
    pub fn groups(&self) -> impl Iterator<Item = &[Trace]> {
        self.0.chunk_by(Trace::is_beside)
    }

    pub fn within(&self, subject: usize, sentences: Range<usize>) -> &[Trace] {
        let position = |sentence| self.0.partition_point(|it| (it.claim.subject, it.sentence) < (subject, sentence));
        &self.0[position(sentences.start)..position(sentences.end)]
    }

    /// Those in a sentence and in its neighbours.
    pub fn around(&self, subject: usize, sentence: usize, parsed: &Parsed) -> &[Trace] {
        let all = &parsed.sentences;
        let in_passage = |other: &usize| all.get(*other).is_some_and(|other| other.passage == all[sentence].passage);
        let first = (sentence.saturating_sub(NEIGHBOURS)..sentence).find(in_passage).unwrap_or(sentence);
        let last = (sentence..=sentence + NEIGHBOURS).rfind(in_passage).unwrap_or(sentence);
        self.within(subject, first..last + 1)
    }
}

struct Finder<'a> {
    parsed: &'a Parsed,
    earlier: Earlier<'a>,
    traces: Vec<Trace>,
}

impl Finder<'_> {
    fn note_mark(&mut self, sentence: usize, fact: Fact, is_item: bool) {
        self.note(sentence, self.earlier.of_mark(fact.id, fact.kind), fact, is_item);
    }

    fn note(&mut self, sentence: usize, sightings: Sightings, fact: Fact, is_item: bool) {
        let Self { earlier, traces, .. } = self;
        earlier.claims(sightings, fact.kind, is_item, |claim| {
            // A measure comes in two bands of size, and counts once.
            let alike =
                traces.iter_mut().rev().take_while(|it| fact.kind == FactKind::Measure && it.fact.span == fact.span);
            let mut twins = alike.filter(|it| it.fact.kind == FactKind::Measure);
            match twins.find(|twin| twin.claim.subject == claim.subject) {
                Some(twin) if twin.claim.credit < claim.credit => twin.claim = claim,
                Some(_) => {}
                None => traces.push(Trace { sentence, fact: fact.clone(), claim }),
            }
        });
    }

    fn facts_of(&mut self, sentence: usize) {
        let (parsed, text) = (self.parsed, &self.parsed.prose.text);
        for fact in &parsed.facts[parsed.sentences[sentence].facts.clone()] {
            // The account in an address that is written out would count that link twice.
            let is_mention = || text[..fact.span.start].ends_with('@') && !parsed.is_in_credits(sentence);
            if let Some(sightings) = self.earlier.of_fact(fact.id)
                && (fact.kind != FactKind::Handle || is_mention())
            {
                self.note(sentence, sightings, fact.clone(), false);
            }
        }
    }

    fn titles(&mut self) {
        let (parsed, provenance) = (self.parsed, self.earlier.provenance);
        for (id, tokens) in provenance.titles.find(&parsed.tokens) {
            let span = tokens[0].start()..tokens[tokens.len() - 1].end();
            let is_set_off = parsed.prose.text[..span.start].ends_with(['"', '“', '《', '「'])
                || tokens.iter().all(|token| token.class != Class::Word);
            if let Some(sentence) = parsed.sentence_for_marks(span.start)
                && span.end <= parsed.tokens[parsed.sentences[sentence].passage.end - 1].end()
            {
                let is_title = is_set_off || tokens.iter().filter(|token| Token::is_word(token)).count() >= LONG_TITLE;
                let kind = if is_title { FactKind::Mark(MarkKind::Title) } else { FactKind::Quotation };
                self.note_mark(sentence, Fact::new(id, kind, span), false);
            }
        }
    }

    fn mark(&mut self, typed: &str, Mark { id, kind, span }: Mark) {
        let Some(sentence) = self.parsed.sentence_for_marks(span.start) else { return };
        let fact = Fact::new(id, FactKind::Mark(kind), span);
        match kind {
            MarkKind::Title => {}
            MarkKind::Identifier | MarkKind::Target => self.note_mark(sentence, fact, true),
            MarkKind::Link => self.note_mark(sentence, fact, leads_to_an_item(typed)),
            MarkKind::Path => {
                for latest in self.earlier.of_mark(id, fact.kind).places() {
                    let file = self.earlier.provenance.extract_at(latest);
                    if let Some(subject) = file.subject.filter(|_| names_file(typed, file.writing.path())) {
                        let claim = Claim {
                            is_anothers: false,
                            is_given: false,
                            subject,
                            credit: 1.0,
                            earlier: 0,
                            others: 0,
                            first: latest,
                            latest,
                        };
                        self.traces.push(Trace { sentence, fact: fact.clone(), claim });
                    }
                }
            }
        }
    }
}

/// Another job's figure does not become the tracker's through the words that it puts beside it, and nor does what it
/// copied along with another job's link.
fn discount_repeats(group: &mut [Trace], parsed: &Parsed) {
    let is_reading = |trace: &&Trace| trace.figure(parsed).is_some_and(|it| it.precision() >= DIGITS_OF_A_READING);
    let others = || group.iter().filter(|trace| trace.claim.is_anothers);
    let has_item = others().any(|trace| matches!(trace.fact.kind, FactKind::Mark(_)));
    let figures: Vec<usize> = others().filter(is_reading).map(|trace| trace.fact.anchor).collect();
    for Trace { fact, claim, .. } in group {
        if fact.kind.is_figure() && figures.contains(&fact.anchor) || has_item && claim.others > 0 {
            claim.credit *= REPEATED;
        }
    }
}

/// Instructions name the tracker's own files and the accounts that it watches, and give round figures as examples.
fn can_be_given(kind: FactKind) -> bool {
    !matches!(kind, FactKind::Mark(MarkKind::Path) | FactKind::Handle | FactKind::RoundFigure | FactKind::Measure)
}

/// Whether `typed` stands in `text`, and not as a part of a longer word, figure or address.
fn stands_in(text: &str, typed: &str) -> bool {
    let joins = ['.', ',', '/'];
    memchr::memmem::find_iter(text.as_bytes(), typed).any(|at| {
        !text[..at].trim_end_matches(joins).ends_with(char::is_alphanumeric)
            && !text[at + typed.len()..].trim_start_matches(joins).starts_with(char::is_alphanumeric)
    })
}

pub fn weight_of(traces: &[Trace]) -> f32 {
    traces.iter().map(Trace::weight).sum()
}

pub fn strongest(traces: &[Trace]) -> Option<&Trace> {
    traces.iter().min_by(|a, b| a.strongest_first(b))
}
