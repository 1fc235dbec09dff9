//! Reading a quote's outcome from its comparisons, its single words and their times.

use rustc_hash::FxHashSet;

use super::comparison::{self, Comparison};
use super::lexicon::{Cue, GRAMMAR};
use super::number::{self, Amount};
use super::outcome::Outcome;
use super::relief;
use super::signals::{Reader, negator};
use super::timeline::{self, When};
use super::words::Word;
use crate::formats::lists::WordSet;

static DENIALS: WordSet = GRAMMAR.set("denials");
static GOING_ON: WordSet = GRAMMAR.set("going on");

impl Outcome {
    pub fn of(words: &[Word<'_>]) -> Self {
        let (times, amounts) = (timeline::of(words), number::amounts(words));
        let mut measured = vec![false; words.last().map_or(0, |word| word.clause + 1)];
        let mut compared = measured.clone();
        let turn = words.iter().rposition(timeline::is_turn).unwrap_or(0);
        let mut outcome = Self::default();
        for comparison in comparison::find(words, &times, &amounts) {
            [comparison.old, comparison.new].iter().for_each(|amount| compared[words[amount.first].clause] = true);
            outcome.add_comparison(
                words,
                &comparison,
                times[comparison.new.first] == When::Before && comparison.new.last < turn,
            );
        }
        let is_exact =
            |amount: &&Amount| !amount.dates && (words[amount.first].number.is_some() || amount.first != amount.last);
        amounts.iter().filter(is_exact).for_each(|amount| measured[words[amount.first].clause] = true);
        let reader = Reader { words, times: &times, measured, compared, turn };
        let mut troubles = Vec::new();
        (0..words.len()).for_each(|at| reader.read(at, &mut outcome, &mut troubles));
        for ended in relief::find(words, &times) {
            troubles.retain(|at| !ended.contains(at));
            if !outcome.benefits().chain(&outcome.grievances).any(|span| ended.contains(&(span.end - 1))) {
                outcome.relieved.push(ended);
            }
        }
        outcome.date_troubles(&reader, troubles);
        let has = |when| times.contains(&when);
        outcome.contrasts =
            has(When::Before) && has(When::After) || !outcome.past_trouble.is_empty() && has(When::After);
        (outcome.looks_back, outcome.tells_of_now) =
            (has(When::Before) || timeline::is_habit(&words[..turn]), has(When::After));
        outcome
    }

    fn add_comparison(&mut self, words: &[Word<'_>], comparison: &Comparison, is_history: bool) {
        let span = comparison.span();
        let denied = negator(words, span.start, 8).is_some_and(|at| words[at].is_in(&DENIALS))
            && words[comparison.old.first].clause == words[comparison.new.first].clause;
        match comparison.welcome {
            Some(false) if is_history => self.past_trouble.push(span),
            Some(false) => self.grievances.push(span),
            _ if denied => self.grievances.push(span),
            Some(true) => self.improved.push(span),
            None => self.changed.push(span),
        }
    }

    /// A trouble is past if the quote says so, or goes on to something better.
    fn date_troubles(&mut self, reader: &Reader<'_, '_>, troubles: Vec<usize>) {
        let Reader { words, times, .. } = reader;
        let mut improves = vec![false; reader.measured.len()];
        self.benefits().for_each(|span| improves[words[span.end - 1].clause] = true);
        let last_benefit = self.benefits().chain(&self.changed).map(|span| span.end).max().unwrap_or(0);
        let turn = reader.turn.max(last_benefit);
        let proven: FxHashSet<_> =
            self.improved.iter().chain(&self.measured).map(|span| words[span.end - 1].sentence).collect();
        for at in troubles {
            let span = reader.around(at);
            let goes_on = words[span.start..=at].iter().any(|word| word.is_in(&GOING_ON));
            let is_past = times[at] == When::Before || times[at] == When::Unsaid && at < turn && !goes_on;
            match words[at].is(Cue::Complaint) {
                _ if is_past && (times[at] == When::Before || at < last_benefit && !is_resolve(&words[at])) => {
                    self.past_trouble.push(span)
                }
                true => self.grievances.push(span),
                false if is_past => self.past_trouble.push(span),
                false if improves[words[at].clause] || proven.contains(&words[at].sentence) && reader.is_aside(at) => {}
                false => self.present_trouble.push(span),
            }
        }
    }
}

/// "Awful" may describe the old days, but "a refund" is asked for now.
fn is_resolve(word: &Word<'_>) -> bool {
    static DESCRIBES: WordSet = GRAMMAR.set("descriptive complaints");
    !word.is_in(&DESCRIBES)
}
