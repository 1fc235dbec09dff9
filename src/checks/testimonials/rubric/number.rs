//! Figures in digits and in words, and the amounts that they form with a unit.

use super::lexicon::{Cue, GRAMMAR};
use super::words::Word;
use crate::formats::language::CURRENCIES;
use crate::formats::lists::WordSet;

static BEFORE_A_UNIT: WordSet = GRAMMAR.set("before a unit");
static BEFORE_A_DATE: WordSet = GRAMMAR.set("before a date");

fn split_suffix(word: &str) -> (&str, &str) {
    word.split_at(word.find(|c: char| !c.is_ascii_digit() && c != ',' && c != '.').unwrap_or(word.len()))
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unit {
    /// So many seconds.
    Time(f64),
    Money,
    Percent,
    Bare,
}

pub fn unit(word: &str) -> Option<Unit> {
    let hours = |hours: f64| Some(Unit::Time(hours * 3600.0));
    match word.strip_suffix('s').filter(|rest| rest.len() > 1).unwrap_or(word) {
        "ms" | "millisecond" => Some(Unit::Time(0.001)),
        "s" | "sec" | "second" => Some(Unit::Time(1.0)),
        "min" | "minute" => Some(Unit::Time(60.0)),
        "h" | "hr" | "hour" => hours(1.0),
        "morning" | "afternoon" | "evening" | "night" => hours(4.0),
        "day" | "monday" | "tuesday" | "wednesday" | "thursday" | "friday" | "saturday" | "sunday" => hours(24.0),
        "weekend" => hours(48.0),
        "week" => hours(168.0),
        "fortnight" => hours(336.0),
        "month" => hours(730.0),
        "quarter" => hours(2190.0),
        "year" => hours(8760.0),
        "dollar" | "euro" | "buck" | "quid" | "usd" => Some(Unit::Money),
        "%" | "percent" => Some(Unit::Percent),
        _ => None,
    }
}

/// A quantity, and the positions of its first and last word.
#[derive(Debug, Clone, Copy)]
pub struct Amount {
    pub first: usize,
    pub last: usize,
    pub value: f64,
    pub unit: Unit,
    /// It tells when or for how long, as "three months ago" does, and not how much.
    pub dates: bool,
}

impl Amount {
    /// Whether `later` is larger, where the two can be compared and differ. A bare figure takes the other's unit.
    pub fn rises_to(self, later: Self) -> Option<bool> {
        let (old, new) = match (self.unit, later.unit) {
            (Unit::Time(old), Unit::Time(new)) => (self.value * old, later.value * new),
            (old, new) if old == new || old == Unit::Bare || new == Unit::Bare => (self.value, later.value),
            _ => return None,
        };
        (old != new).then_some(new > old)
    }
}

pub fn amounts(words: &[Word<'_>]) -> Vec<Amount> {
    let (mut found, mut at): (Vec<Amount>, _) = (Vec::new(), 0);
    while at < words.len() {
        let follows_amount = found.last().is_some_and(|last| {
            at - last.last <= 2 && words[last.last].clause == words[at].clause && !words[at - 1].is(Cue::Function)
        });
        // In "ten hours a week", the week is a rate.
        let amount = figure(words, at)
            .or_else(|| worded_share(words, at))
            .or_else(|| worded_time(words, at).filter(|_| !follows_amount));
        at = amount.map_or(at, |amount| amount.last) + 1;
        found.extend(amount.map(|amount| Amount { dates: dates(words, amount), ..amount }));
    }
    found
}

fn figure(words: &[Word<'_>], first: usize) -> Option<Amount> {
    let word = &words[first];
    let (mut value, mut last) = (word.number?, first);
    let next = |last: usize| words.get(last + 1).filter(|next| next.clause == word.clause);
    while let Some(part) =
        next(last).filter(|next| next.key.starts_with(char::is_alphabetic)).and_then(|next| next.number)
    {
        (value, last) = (if part >= 100.0 { value * part } else { value + part }, last + 1);
    }
    let suffix = if word.key.starts_with(char::is_numeric) { split_suffix(&word.key).1 } else { "" };
    let is_ordinal = first > 0 && words[first - 1].among(&["day", "week", "version"]);
    if is_ordinal && words[first - 1].clause == word.clause
        || ["am", "pm", "st", "nd", "rd", "th"].contains(&suffix)
        || next(last).is_some_and(|next| next.among(&["am", "pm", "oclock"]))
    {
        return None;
    }
    let mut found = if word.key.starts_with(CURRENCIES) { Some(Unit::Money) } else { unit(suffix) };
    if found.is_none() {
        let linked =
            |next: &Word<'_>| next.is_in(&BEFORE_A_UNIT) || word.key == "half" && next.among(&["a", "an", "the", "my"]);
        let before_unit = last + usize::from(next(last).is_some_and(linked));
        found = next(before_unit).and_then(|next| unit(&next.key));
        last = if found.is_some() { before_unit + 1 } else { last };
    }
    let is_pronoun = !word.is_figure() && found.is_none() && (next(last).is_some_and(|next| next.key == "of"));
    (!is_pronoun).then_some(Amount { first, last, value, unit: found.unwrap_or(Unit::Bare), dates: false })
}

/// "A third", or "none" at the end of a clause.
fn worded_share(words: &[Word<'_>], first: usize) -> Option<Amount> {
    let next = words.get(first + 1).filter(|next| next.clause == words[first].clause);
    let (last, value, unit) = match (words[first].key.as_str(), next.map(|next| next.key.as_str())) {
        ("a", Some("third")) => (first + 1, 33.0, Unit::Percent),
        ("none" | "nothing", None | Some("since" | "now")) => (first, 0.0, Unit::Bare),
        _ => return None,
    };
    Some(Amount { first, last, value, unit, dates: false })
}

/// "An hour", "all day", "minutes".
fn worded_time(words: &[Word<'_>], first: usize) -> Option<Amount> {
    let word = &words[first];
    let (value, last) = match word.key.as_str() {
        "a" | "an" | "all" | "whole" | "entire" | "full" | "same" => (1.0, first + 1),
        "next" if words.get(first + 1)?.among(&["morning", "day"]) => (1.0, first + 1),
        "seconds" | "minutes" | "hours" | "days" | "weeks" | "months" => (3.0, first),
        "overnight" | "same day" => {
            return Some(Amount { first, last: first, value: 8.0, unit: unit("h")?, dates: false });
        }
        _ => return None,
    };
    let unit = unit(&words.get(last)?.key).filter(|unit| matches!(unit, Unit::Time(_)))?;
    Some(Amount { first, last, value, unit, dates: false })
}

fn dates(words: &[Word<'_>], amount: Amount) -> bool {
    let word = &words[amount.first];
    let previous = amount.first.checked_sub(1).map(|at| &words[at]).filter(|other| other.clause == word.clause);
    let next = words.get(amount.last + 1).filter(|other| other.clause == word.clause);
    match amount.unit {
        Unit::Time(seconds) => {
            let opens = previous.is_none_or(|previous| previous.opens_sentence && previous.among(&["in", "within"]));
            next.is_some_and(|next| next.among(&["ago", "later", "into", "after"]))
                || previous.is_some_and(|previous| previous.is_in(&BEFORE_A_DATE))
                || previous.is_some_and(|previous| previous.key == "for") && amount.value * seconds >= 60.0 * 86_400.0
                || previous.is_some_and(|previous| previous.key == "in")
                    && words[..amount.first].iter().rev().take(8).any(|word| word.among(&["havent", "hasnt"]))
                || opens && (previous.is_some() || next.is_some_and(|next| next.among(&["in", "on"])))
        }
        Unit::Bare => {
            previous.is_some_and(|previous| previous.among(&["first", "last"]))
                || word.key == "twice"
                || word.key.len() == 4 && (1990.0..2100.0).contains(&amount.value)
                || previous.is_some_and(|previous| previous.is(Cue::Calendar) && !previous.key.ends_with("day"))
        }
        Unit::Money | Unit::Percent => false,
    }
}
