//! What a quote says happened to the speaker: things that got better, troubles that are past, and things that got worse.

use std::ops::Range;

use super::comparison::{self, Comparison};
use super::lexicon::Cue;
use super::number::{self, Amount};
use super::timeline::{self, When};
use super::words::Word;

/// Positions of words.
pub type Span = Range<usize>;

/// Beside a figure, these tell of a result only where the quote is about a change.
const EVERYDAY_GAINS: [&str; 7] = ["better", "finally", "first time", "itself", "themselves", "more", "less"];

#[derive(Default)]
pub struct Outcome {
    /// Two amounts, the later one better.
    pub improved: Vec<Span>,
    /// Two amounts, and no telling which is better.
    pub changed: Vec<Span>,
    /// A gain with a figure beside it.
    pub measured: Vec<Span>,
    /// A trouble that has ended.
    pub relieved: Vec<Span>,
    pub gained: Vec<Span>,
    pub past_trouble: Vec<Span>,
    pub present_trouble: Vec<Span>,
    /// A figure that moved the wrong way, or an outright complaint.
    pub grievances: Vec<Span>,
    /// The quote sets a time before against a time since.
    pub contrasts: bool,
    /// It names either of those times.
    pub is_dated: bool,
}

impl Outcome {
    pub fn of(words: &[Word<'_>]) -> Self {
        let (times, amounts) = (timeline::of(words), number::amounts(words));
        let mut measured = vec![false; words.last().map_or(0, |word| word.clause + 1)];
        let mut compared = measured.clone();
        let mut outcome = Self::default();
        for comparison in comparison::find(words, &times, &amounts) {
            [comparison.old, comparison.new].iter().for_each(|amount| compared[words[amount.first].clause] = true);
            outcome.add_comparison(words, &times, &comparison);
        }
        let is_exact =
            |amount: &&Amount| !amount.dates && (words[amount.first].number.is_some() || amount.first != amount.last);
        amounts.iter().filter(is_exact).for_each(|amount| measured[words[amount.first].clause] = true);
        let reader = Reader { words, times: &times, measured, compared };
        let mut troubles = Vec::new();
        (0..words.len()).for_each(|at| reader.read(at, &mut outcome, &mut troubles));
        outcome.date_troubles(&reader, troubles);
        let has = |when| times.contains(&when);
        outcome.contrasts =
            has(When::Before) && has(When::After) || !outcome.past_trouble.is_empty() && has(When::After);
        outcome.is_dated = has(When::Before) || has(When::After);
        outcome
    }

    pub fn benefits(&self) -> impl Iterator<Item = &Span> {
        [&self.improved, &self.measured, &self.relieved, &self.gained].into_iter().flatten()
    }

    pub fn is_complaint(&self) -> bool {
        let weight = 2 * (self.improved.len() + self.measured.len()) + self.relieved.len() + self.gained.len();
        !self.grievances.is_empty() || !self.present_trouble.is_empty() && self.present_trouble.len() >= weight
    }

    fn add_comparison(&mut self, words: &[Word<'_>], times: &[When], comparison: &Comparison) {
        let span = comparison.span();
        let is_history = times[comparison.new.first] == When::Before && times[span.end..].contains(&When::After);
        let denied = negator(words, span.start, 8)
            .is_some_and(|at| words[at].among(&["never", "didnt", "not", "havent", "hasnt"]))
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
        let turn = times.iter().rposition(|when| *when == When::After).unwrap_or(0).max(last_benefit);
        for at in troubles {
            let is_past = times[at] == When::Before || times[at] == When::Unsaid && at < turn;
            let span = reader.around(at);
            match words[at].is(Cue::Complaint) {
                _ if is_past && (times[at] == When::Before || at < last_benefit && !is_resolve(&words[at])) => {
                    self.past_trouble.push(span)
                }
                true => self.grievances.push(span),
                false if is_past => self.past_trouble.push(span),
                false if improves[words[at].clause] => {}
                false => self.present_trouble.push(span),
            }
        }
    }
}

/// "Awful" may describe the old days, but "a refund" is asked for now.
fn is_resolve(word: &Word<'_>) -> bool {
    !word.among(&[
        "terrible",
        "awful",
        "horrible",
        "worst",
        "useless",
        "unusable",
        "fed up",
        "waste of",
        "unhappy",
        "a competitor",
        "other vendors",
        "alternatives",
    ])
}

struct Reader<'w, 'a> {
    words: &'w [Word<'a>],
    times: &'w [When],
    /// For each clause, whether it holds an amount, and whether that is one of a compared pair.
    measured: Vec<bool>,
    compared: Vec<bool>,
}

impl Reader<'_, '_> {
    fn read(&self, at: usize, outcome: &mut Outcome, troubles: &mut Vec<usize>) {
        let (word, when) = (&self.words[at], self.times[at]);
        let negated = negator(self.words, at, 6);
        let span = negated.unwrap_or(at)..at + 1;
        if word.is(Cue::Complaint) {
            troubles.extend(negated.is_none().then_some(at));
            return;
        }
        if when == When::Unreal {
            return;
        }
        let good = if word.is(Cue::Gain) || self.is_gain_in_context(at) { Some(true) } else { self.movement(at) };
        match good {
            Some(true) if negated.is_some() => troubles.push(at),
            Some(true) if when == When::Before => {}
            Some(true)
                if self.measured[word.clause] && (when == When::After || !word.among(&EVERYDAY_GAINS))
                    || word.among(&["doubled", "tripled", "quadrupled", "halved"]) =>
            {
                // The pair has already been counted, whichever way it points.
                outcome.measured.extend((!self.compared[word.clause]).then(|| self.around(at)));
            }
            Some(true) if word.among(&["closed", "hired", "hit", "reached", "signed", "shipped", "launched"]) => {}
            Some(true) => outcome.gained.push(self.around(at)),
            Some(false) if negated.is_some() => {}
            Some(false) if when == When::After && !self.compared[word.clause] => {
                outcome.grievances.push(self.around(at))
            }
            Some(false) => troubles.push(at),
            None if word.is(Cue::Trouble) && when != When::Before && self.has_ended(at, negated) => {
                outcome.relieved.push(span)
            }
            None if word.is(Cue::Trouble) => troubles.extend(negated.is_none().then_some(at)),
            None if self.is_lack(at, negated) => troubles.push(at),
            None => {}
        }
    }

    /// Whether a rise or a fall is welcome.
    fn movement(&self, at: usize) -> Option<bool> {
        let word = &self.words[at];
        if !word.is_any(&[Cue::Up, Cue::Down]) || self.compared[word.clause] {
            return None;
        }
        let next = self.words.get(at + 1).filter(|next| next.clause == word.clause);
        let previous = at.checked_sub(1).map(|at| &self.words[at]);
        // Not "signed up", "sat down" or "more than happy".
        let is_particle = word.among(&["up", "down"])
            && !previous.is_some_and(|previous| {
                previous.among(&["is", "are", "was", "were", "went", "gone", "way", "shot", "been"])
                    || previous.is_any(&[Cue::Wanted, Cue::Unwanted])
            });
        if is_particle || word.among(&["more", "less"]) && next.is_some_and(|next| next.key == "than") {
            return None;
        }
        let counts_time = self.words[at.saturating_sub(1)..]
            .iter()
            .take(5)
            .any(|near| near.among(&["hours", "days", "minutes", "weeks"]) && near.clause == word.clause);
        match comparison::subject(self.words, at..at + 1) {
            _ if word.key == "more" && next.is_some_and(|next| next.key == "time") => {
                let is_chore = self.words.get(at + 2).is_some_and(|next| !next.among(&["with", "for", "to"]));
                Some(!is_chore || !previous.is_some_and(|previous| previous.is(Cue::Unwanted)))
            }
            Some(wanted) => Some(wanted == word.is(Cue::Up)),
            None if word.among(&["added", "adds", "extra", "more"]) => counts_time.then_some(false),
            None => word
                .among(&[
                    "cut", "cuts", "reduced", "halved", "slashed", "shaved", "trimmed", "grew", "grown", "doubled",
                    "tripled", "boosted",
                ])
                .then_some(true),
        }
    }

    /// "Lost ten pounds" and "got six hours back".
    fn is_gain_in_context(&self, at: usize) -> bool {
        let word = &self.words[at];
        let ahead = |reach: usize| self.words[at..].iter().take(reach).take_while(|next| next.clause == word.clause);
        match word.key.as_str() {
            "lost" => ahead(4).any(|next| next.among(&["pounds", "lbs", "kilos", "kg", "weight", "stone"])),
            "got" | "get" | "gave" | "gives" | "given" => {
                ahead(9).skip_while(|next| number::unit(&next.key).is_none()).any(|next| next.key == "back")
            }
            _ => false,
        }
    }

    /// "No longer late" tells of a change, and "not late" alone does not.
    fn has_ended(&self, at: usize, negated: Option<usize>) -> bool {
        let ceases = ["no longer", "no more", "stopped", "quit", "zero", "havent", "hasnt"];
        let is_over = |(other, word): (usize, &Word<'_>)| word.is(Cue::Ended) || word.key == "stopped" && other > at;
        negated.is_some_and(|negator| self.times[at] == When::After || self.words[negator].among(&ceases))
            || self.around(at).map(|other| (other, &self.words[other])).any(is_over)
    }

    /// "Doesn't work", "no customers", "can't log in", "still".
    fn is_lack(&self, at: usize, negated: Option<usize>) -> bool {
        let word = &self.words[at];
        let is_missed = word.is_any(&[Cue::Wanted, Cue::Help, Cue::Praise])
            || word.among(&["work", "answer", "reply", "load", "sync", "arrive", "changed", "happened"]);
        let cannot = word.among(&["cant", "cannot", "couldnt", "wont"])
            && !self.words.get(at + 1).is_some_and(|next| next.among(&["believe", "remember", "be", "have"]));
        cannot
            || is_missed
                && negated.is_some_and(|negator| {
                    at - negator <= 2 && !self.words[negator + 1..].iter().take(3).any(|word| word.is(Cue::Trouble))
                })
    }

    /// The word with its neighbours in its clause.
    fn around(&self, at: usize) -> Span {
        let in_clause = |word: &&Word<'_>| word.clause == self.words[at].clause;
        let before = self.words[..at].iter().rev().take(2).take_while(in_clause).count();
        at - before..at + self.words[at..].iter().take(5).take_while(in_clause).count()
    }
}

/// The position of a "not", "never" or "stopped" shortly before `at` in its clause.
fn negator(words: &[Word<'_>], at: usize, reach: usize) -> Option<usize> {
    let earlier = (at.saturating_sub(reach)..at).rev().take_while(|other| words[*other].clause == words[at].clause);
    let denies = |other: &usize| {
        // Not "can't believe we saved" or "never been faster".
        words[*other].is(Cue::Negator)
            && !words[*other + 1].among(&["believe", "thought", "imagined", "expected"])
            && !(words[*other].key == "never"
                && words[*other + 1].among(&["been", "felt", "looked"])
                && words[at].key.ends_with("er"))
    };
    earlier.into_iter().find(denies)
}
