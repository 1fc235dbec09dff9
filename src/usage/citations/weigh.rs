//! Weighing every passage of one article for every tracker.

use std::ops::Range;

use super::context::{Context, Flaw, Names};
use super::keywords::{Keywords, Mention};
use super::reading::Reading;
use super::score::{KeywordSignals, LEAST_TRACE, Signals, WEIGHTS};
use super::terms::terms;
use super::traces::{Trace, Traces, strongest, weight_of};
use super::vocabulary::Vocabulary;
use crate::formats::language::{Class, Id, Token};

/// How many tokens on each side of a match are compared with the tracker's output.
const REACH: usize = 10;

pub struct Weigher<'a> {
    pub keywords: &'a Keywords,
    pub names: &'a Names<'a>,
    pub vocabulary: &'a Vocabulary,
    pub reading: &'a Reading,
    pub traces: &'a Traces,
}

/// A passage that may be a citation of one tracker.
pub struct Candidate<'a> {
    pub subject: usize,
    pub sentence: usize,
    /// The keyword, or else the strongest fact.
    pub span: Range<usize>,
    /// An index into the tracker's keywords.
    pub keyword: Option<usize>,
    pub traces: &'a [Trace],
    pub signals: Signals,
    pub log_odds: f32,
}

impl Candidate<'_> {
    pub fn counts(&self) -> bool {
        self.log_odds > 0.0
    }
}

impl<'a> Weigher<'a> {
    /// Sorted by tracker, then strongest first.
    pub fn candidates(&self) -> Vec<Candidate<'a>> {
        let mentions = self.keywords.find(&self.reading.folded).into_iter();
        let mut found: Vec<Candidate> = mentions.filter_map(|mention| self.mentioned(mention)).collect();
        // A sentence in which a keyword was weighed has had its facts weighed with it.
        let weighed = found.iter().filter(|found| !found.signals.flaw.is_some_and(Flaw::is_fatal));
        let mut weighed: Vec<_> = weighed.map(|found| (found.subject, found.sentence)).collect();
        weighed.sort_unstable();
        let is_new = |group: &&[Trace]| weighed.binary_search(&(group[0].claim.subject, group[0].sentence)).is_err();
        found.extend(self.traces.groups().filter(is_new).filter_map(|group| self.traced(group)));
        found.sort_by(|a, b| a.subject.cmp(&b.subject).then(b.log_odds.total_cmp(&a.log_odds)));
        found
    }

    fn mentioned(&self, Mention { subject, keyword, span }: Mention) -> Option<Candidate<'a>> {
        let sentence = self.reading.sentence_at(span.start)?;
        let context = Context::new(self.reading, sentence, span.clone(), self.names, subject);
        if !(self.keywords.is_listed(subject, keyword) || context.credits_tracker()) {
            return None;
        }
        let mut signals = Signals { flaw: context.flaw(), ..Signals::default() };
        let mut traces = &[][..];
        if !signals.flaw.is_some_and(Flaw::is_fatal) {
            traces = self.traces.around(subject, sentence, self.reading);
            let own = self.traces.within(subject, sentence..sentence + 1);
            let keyword = KeywordSignals {
                measure: context.measures().map(|figure| self.vocabulary.size_lean(subject, figure)).reduce(f32::max),
                dated: context.near(REACH).any(|token| token.class == Class::Day),
                credited: context.credits_tracker(),
                traced_nearby: weight_of(traces),
                commonness: match context.own() {
                    [word] if word.is_word() => self.vocabulary.commonness(subject, word.id),
                    _ => 0.0,
                },
                rarity: self.rarity(subject, keyword, context.own()),
            };
            signals =
                Signals { keyword: Some(keyword), flaw: signals.flaw, ..self.signals(&context, own, context.own()) };
        }
        Some(Candidate {
            subject,
            sentence,
            span,
            keyword: Some(keyword),
            traces,
            signals,
            log_odds: signals.log_odds(&WEIGHTS),
        })
    }

    fn traced(&self, traces: &'a [Trace]) -> Option<Candidate<'a>> {
        let best = strongest(traces).filter(|_| weight_of(traces) >= LEAST_TRACE)?;
        let (subject, sentence, span) = (best.claim.subject, best.sentence, best.fact.span.clone());
        let context = Context::new(self.reading, sentence, span.clone(), self.names, subject);
        let signals = self.signals(&context, traces, &[]);
        let is_shared = |token: &Token| token.is_word() && self.vocabulary.uses(subject, token.id) > 0;
        // One figure or name among words that the tracker never used is a coincidence.
        let is_chance = traces.len() == 1 && !best.fact.shape.is_unique() && !context.near(REACH).any(is_shared);
        let signals = Signals { flaw: if is_chance { Some(Flaw::Chance) } else { context.flaw_of_fact() }, ..signals };
        Some(Candidate {
            subject,
            sentence,
            span,
            keyword: None,
            traces,
            signals,
            log_odds: signals.log_odds(&WEIGHTS),
        })
    }

    /// The signals that keywords and traces have in common.
    fn signals(&self, context: &Context, traces: &[Trace], keyword: &[Token]) -> Signals {
        let (subject, window) = (context.subject, context.window(REACH));
        let mut around: Vec<Id> = window.iter().flat_map(terms).collect();
        if context.names_tracker() {
            around.retain(|term| !self.names.words_of(subject).contains(term));
        }
        around.sort_unstable();
        around.dedup();
        Signals {
            resemblance: self.vocabulary.resemblance(subject, &around, keyword),
            traced: weight_of(traces),
            is_concrete: window.iter().any(|token| token.is_figure() || token.class == Class::Handle),
            distinctive: traces.iter().filter(|trace| trace.fact.shape.is_distinctive()).map(Trace::weight).sum(),
            best_fact: strongest(traces).map_or(0.0, Trace::weight),
            output_size: self.vocabulary.size_of(subject),
            fleet_size: self.vocabulary.fleet_size(),
            ..Signals::default()
        }
    }

    fn rarity(&self, subject: usize, keyword: usize, tokens: &[Token]) -> f32 {
        if self.keywords.is_plain_word(subject, keyword) {
            return 0.0;
        }
        let uses = tokens.iter().filter(|token| token.is_word());
        let rarest = uses.map(|token| self.vocabulary.uses_by_others(subject, token.id)).min();
        1.0 / (1.0 + (rarest.unwrap_or(0) as f32 / 3.0).powi(2))
    }
}
