//! Rare names. An article that has one can hardly have it by chance.

use super::chance::MUCH_OUTPUT;
use super::context::Context;
use super::facts::FactKind;
use super::traces::Trace;
use super::weigh::Weigher;
use crate::formats::language::{Class, Token, is_frequent, is_no_noun, word_id};
use crate::usage::cues;

/// A name that the tracker gives day after day is that of its source or its subject, and has less of the credit.
const LEAST_CREDIT: f32 = 0.8;
/// How often recaps and the writer's own log may repeat a name that is still rare.
const MOST_REPEATS: u32 = 3;
/// A shorter one is an abbreviation, which may stand for anything.
const SHORTEST: usize = 4;

impl Weigher<'_> {
    /// Whether a keyword is a rare name that the tracker gives more often than all other jobs. The owner has said whose
    /// it is, so it counts however often it has been repeated.
    pub(super) fn is_own_name(&self, keyword: &Context) -> bool {
        let (subject, vocabulary) = (keyword.subject, self.vocabulary);
        let is_own = |name: &Token| vocabulary.uses(subject, name.id) > vocabulary.uses_by_others(subject, name.id);
        keyword.own().iter().any(|token| is_own(token) && self.is_uncommon_name(token)) && !keyword.is_among_names()
    }

    /// One that the tracker had first, and that no other job found.
    pub(super) fn rare_name<'t>(&self, traces: &'t [Trace]) -> Option<&'t Trace> {
        traces.iter().find(|trace| self.is_rare_name(trace))
    }

    fn is_rare_name(&self, trace: &Trace) -> bool {
        let Trace { fact, claim, sentence } = trace;
        let is_first = claim.credit >= LEAST_CREDIT && claim.others == 0;
        if !is_first || !matches!(fact.kind, FactKind::Name | FactKind::Capitalised) {
            return false;
        }
        let (subject, vocabulary, typed) = (claim.subject, self.vocabulary, self.parsed.text(fact.span.clone()));
        let context = Context::new(self.parsed, *sentence, fact.span.clone(), self.names, subject);
        // A tracker that writes much drops many names, so its name must be nowhere else, and bring words along.
        let is_wordy = vocabulary.size_of(subject) > MUCH_OUTPUT;
        let is_rare = |name: &Token| match is_wordy {
            true => vocabulary.is_only_from(subject, name.id),
            false => vocabulary.uses_by_others(subject, name.id) <= MOST_REPEATS,
        };
        // Any word has a capital at the start of a sentence.
        let may_be_a_word = fact.kind == FactKind::Capitalised && context.tokens.start == context.sentence.tokens.start;
        let words_needed = if is_wordy { 2.0 } else { f32::from(may_be_a_word) };
        context.own().iter().any(|token| is_rare(token) && self.is_uncommon_name(token))
            && !(may_be_a_word && is_no_noun(typed) || context.is_among_names())
            && self.words_in_common(trace) >= words_needed
    }

    fn is_uncommon_name(&self, token: &Token) -> bool {
        let word = self.parsed.word(token);
        let is_known = || is_frequent(word_id(word)) || cues::HOUSEHOLD.contains(word) || cues::WEEKDAY.contains(word);
        token.class == Class::Name && word.len() >= SHORTEST && !is_known()
    }
}
