//! Whether what an article shares with a tracker is sure to be from it, or may be chance.

use super::context::Context;
use super::facts::FactKind;
use super::score::LEAST_TRACE;
use super::traces::{Trace, weight_of};
use super::weigh::{REACH, Weigher};
use crate::formats::language::{Figure, Id, Token, fold, is_unspaced, word_id};
use crate::usage::marks::{MarkKind, leads_to_an_item};

/// With more terms than this in its recent output, a tracker can share this many figures of these many digits by chance.
pub(super) const MUCH_OUTPUT: u32 = 1000;
const MOST_BY_CHANCE: usize = 3;
const DIGITS_OF_CHANCE: u32 = 3;
/// How many tokens from a target its passage may name what it counts.
const TARGET_REACH: usize = 40;

impl Weigher<'_> {
    /// `best` is the strongest of one sentence's `traces`, and `context` is around it.
    pub(super) fn is_chance(&self, context: &Context, traces: &[Trace], best: &Trace) -> bool {
        let is_alone = traces.len() == 1 && !best.fact.kind.is_unique();
        let is_target = |trace: &&Trace| trace.fact.kind == FactKind::Mark(MarkKind::Target);
        let is_other_target = |target: &Trace| target.fact.anchor == best.fact.anchor && !self.is_same_target(target);
        is_alone && self.familiar_words(context) == 0
            || self.vocabulary.size_of(context.subject) > MUCH_OUTPUT && self.are_stray_figures(traces)
            || traces.iter().filter(is_target).any(is_other_target)
    }

    /// Anything can be a percentage, so one beside a keyword is no sign of a tracker that gives many.
    pub(super) fn has_stray_percent(&self, context: &Context, nearby: &[Trace]) -> bool {
        context.measures().map(Figure::is_percent).min() == Some(true)
            && self.vocabulary.size_of(context.subject) > MUCH_OUTPUT
            && (weight_of(nearby) < LEAST_TRACE || self.are_stray_figures(nearby))
    }

    /// Anyone may want a thousand of something by June, so a word of the tracker's line must be near.
    fn is_same_target(&self, Trace { sentence, fact, claim }: &Trace) -> bool {
        let (passage, own) = (&self.parsed.sentences[*sentence].passage, self.parsed.tokens_in(&fact.span));
        let near = own.start.saturating_sub(TARGET_REACH).max(passage.start)..(own.end + TARGET_REACH).min(passage.end);
        let origin = self.provenance.extract_at(claim.first).tokens_at(claim.first.offset);
        let mut words = self.parsed.tokens.get(near).into_iter().flatten().filter(|token| token.is_word());
        words.any(|word| origin.iter().any(|other| other.id == word.id))
    }

    /// A title, a ticket or a link to a project is the tracker's own only if it has a word that other jobs hardly use.
    /// Otherwise it may be the fleet's own project, or have reached the article through the job that built the thing.
    pub(super) fn is_exact(&self, trace: &Trace) -> bool {
        let Trace { fact, claim, sentence } = trace;
        let is_own = |word: Id| self.vocabulary.uses_by_others(claim.subject, word) <= 1;
        match fact.kind {
            FactKind::Mark(MarkKind::Title) => {
                let is_own_name = |it: &Trace| {
                    it.fact.kind == FactKind::Name && it.claim.others == 0 && fact.span.contains(&it.fact.span.start)
                };
                let words = &self.parsed.tokens[self.parsed.tokens_in(&fact.span)];
                let beside = self.traces.within(claim.subject, *sentence..sentence + 1);
                (words.iter().any(|it| it.is_word() && is_own(it.id)) || beside.iter().any(is_own_name))
                    && !self.provenance.extract_at(claim.first).quotes_in_passing(claim.first.offset)
            }
            FactKind::Mark(MarkKind::Link) if !leads_to_an_item(self.parsed.address_at(&fact.span)) => {
                let address = fold(self.parsed.address_at(&fact.span));
                address
                    .trim_end_matches('/')
                    .rsplit('/')
                    .next()
                    .is_some_and(|name| name.split(' ').map(word_id).any(is_own))
            }
            // A ticket may be of the fleet's own series, which its prefix tells. A CVE or a DOI has more parts.
            FactKind::Mark(MarkKind::Identifier) => match self.parsed.text(fact.span.clone()).split_once('-') {
                Some((prefix, number)) if number.parse::<u64>().is_ok() => is_own(word_id(&fold(prefix))),
                _ => true,
            },
            FactKind::Mark(MarkKind::Target) => self.is_same_target(trace),
            kind => matches!(kind, FactKind::Mark(_)),
        }
    }

    /// A tracker that gives many figures shares a short one with any article. One that was taken from it brings a word along.
    fn are_stray_figures(&self, traces: &[Trace]) -> bool {
        let is_short = |trace: &&Trace| {
            matches!(trace.fact.kind, FactKind::ExactFigure | FactKind::RoundFigure)
                && trace.figure(self.parsed).is_some_and(|figure| figure.precision() <= DIGITS_OF_CHANCE)
        };
        let others: f32 = traces.iter().filter(|trace| !is_short(trace)).map(Trace::weight).sum();
        let short = || traces.iter().filter(is_short);
        others < LEAST_TRACE
            && (1..=MOST_BY_CHANCE).contains(&short().count())
            && short().all(|trace| self.words_in_common(trace) < 1.0)
    }

    /// How many of the words near a match the tracker used lately.
    pub(super) fn familiar_words(&self, context: &Context) -> usize {
        let is_familiar = |token: &&Token| token.is_word() && self.vocabulary.uses(context.subject, token.id) > 0;
        context.near(REACH).filter(is_familiar).count()
    }

    /// How many words stand near a figure or name both here and in the tracker's own line, if it is first-hand.
    pub(super) fn words_of_origin(&self, trace: &Trace) -> f32 {
        let is_weighed =
            trace.claim.credit > 0.5 && !matches!(trace.fact.kind, FactKind::Mark(_)) && !trace.fact.kind.is_slight();
        if is_weighed { self.words_in_common(trace) } else { 0.0 }
    }

    pub(super) fn words_in_common(&self, Trace { sentence, fact, claim }: &Trace) -> f32 {
        let context = Context::new(self.parsed, *sentence, fact.span.clone(), self.names, claim.subject);
        let mut origin = self.provenance.extract_at(claim.latest).tokens_at(claim.latest.offset);
        let mut shared = 0.0;
        for token in context.near(REACH).filter(|token| token.is_word()) {
            let before = origin.len();
            origin.retain(|other| other.id != token.id);
            // Where each character is a token, a word is two or three.
            let share = if context.word(token).starts_with(is_unspaced) { 0.3 } else { 1.0 };
            shared += if origin.len() < before { share } else { 0.0 };
        }
        shared
    }
}
