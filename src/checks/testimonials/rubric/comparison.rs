//! Pairs of amounts that tell of a change, and whether the change is welcome.

use std::ops::Range;

use super::lexicon::{Cue, GRAMMAR};
use super::number::{Amount, Unit};
use super::timeline::{PAST, When};
use super::words::Word;
use crate::formats::lists::WordSet;

/// How many words away a figure's subject, or its other half, may stand.
const REACH: usize = 14;

static MOTION: WordSet = GRAMMAR.set("motion");
static STANDSTILLS: WordSet = GRAMMAR.set("standstills");
static HEDGES: WordSet = GRAMMAR.set("hedges");
static ENDS_OF_A_SUBJECT: WordSet = GRAMMAR.set("ends of a subject");
static TAKING: WordSet = GRAMMAR.set("taking");

pub struct Comparison {
    pub old: Amount,
    pub new: Amount,
    /// `None` where the quote does not show whether more is better.
    pub welcome: Option<bool>,
}

impl Comparison {
    pub fn span(&self) -> Range<usize> {
        self.old.first.min(self.new.first)..self.old.last.max(self.new.last) + 1
    }
}

pub fn find(words: &[Word<'_>], times: &[When], amounts: &[Amount]) -> Vec<Comparison> {
    let amounts: Vec<_> =
        amounts.iter().copied().filter(|amount| !amount.dates && times[amount.first] != When::Unreal).collect();
    let (mut found, mut used) = (Vec::new(), vec![false; amounts.len()]);
    // Pairs that their own words join come first, and then those that only their times relate.
    for by_time in [false, true] {
        for first in 0..amounts.len() {
            let later =
                (first + 1..amounts.len()).take(if by_time { 4 } else { 2 }).filter(|at| !used[first] && !used[*at]);
            let pairs = later.filter_map(|second| {
                let (a, b) = (amounts[first], amounts[second]);
                let (old, new) = if by_time { timed(words, times, a, b) } else { joined(words, a, b) }?;
                Some((second, old, new, old.rises_to(new)?))
            });
            if let Some((second, old, new, rises)) = pairs.min_by_key(|(_, old, new, _)| !same_kind(*old, *new)) {
                (used[first], used[second]) = (true, true);
                // More of something that is not known to be bad is taken to be good.
                let grows = rises
                    && (old.unit != Unit::Bare
                        || new.value > 31.0
                        || counts_things(words, old)
                        || counts_things(words, new));
                let welcome = more_is_better(words, old, new).map(|better| better == rises).or(grows.then_some(true));
                found.push(Comparison { old, new, welcome });
            }
        }
    }
    found
}

/// Whether a bare figure counts something of its own: "two clerks", but not "two".
fn counts_things(words: &[Word<'_>], amount: Amount) -> bool {
    let next = words.get(amount.last + 1).filter(|next| next.clause == words[amount.last].clause);
    amount.unit == Unit::Bare && next.is_some_and(|next| !next.is_any(&[Cue::Function, Cue::After, Cue::Before]))
}

fn comparable(words: &[Word<'_>], a: Amount, b: Amount) -> bool {
    same_kind(a, b) || !counts_things(words, a) && !counts_things(words, b)
}

fn same_kind(a: Amount, b: Amount) -> bool {
    std::mem::discriminant(&a.unit) == std::mem::discriminant(&b.unit)
}

/// "From A to B", "B, down from A" and "B instead of A", as old and new.
fn joined(words: &[Word<'_>], a: Amount, b: Amount) -> Option<(Amount, Amount)> {
    let led_by = |amount: Amount, keys: &[&str]| {
        words[..amount.first]
            .iter()
            .rev()
            .take(4)
            .find(|word| !word.is_in(&HEDGES))
            .is_some_and(|word| word.among(keys))
    };
    if b.first - a.last > REACH || !comparable(words, a, b) {
        return None;
    }
    let between = &words[a.last + 1..b.first];
    let moves_to =
        between.windows(2).any(|pair| pair[0].is_any(&[Cue::Up, Cue::Down]) && pair[1].among(&["to", "that", "it"]));
    if led_by(b, &["to"]) && moves_to && !between.iter().any(|word| word.key == "from") {
        return Some((a, b));
    }
    if words[a.first].sentence != words[b.first].sentence {
        return None;
    }
    // Without a verb of change, "from 9 to 5" is a range.
    let lead_in =
        || words[..a.first].iter().rev().take(REACH).take_while(|word| word.sentence == words[a.first].sentence);
    let changes = |word: &Word<'_>| word.is_any(&[Cue::Up, Cue::Down, Cue::Gain]) || word.is_in(&MOTION);
    let is_change = lead_in().any(changes) || lead_in().count() <= 1;
    let from_to = led_by(b, &["to"])
        && is_change
        && !between.iter().any(|word| word.key == "from")
        && lead_in().take(5).any(|word| word.key == "from" || word.is(Cue::Down));
    if from_to || led_by(a, &["instead of"]) || led_by(b, &["into", "became"]) {
        return Some((a, b));
    }
    let starts_own_pair = words[b.last..].iter().take(5).any(|word| word.key == "to");
    (led_by(b, &["instead of", "rather than", "versus", "vs", "not", "compared to"])
        || led_by(b, &["from"]) && !starts_own_pair)
        .then_some((b, a))
}

fn timed(words: &[Word<'_>], times: &[When], a: Amount, b: Amount) -> Option<(Amount, Amount)> {
    let leads_in = |amount: Amount| {
        words[..amount.first].iter().rev().take(6).take_while(move |word| word.clause == words[amount.first].clause)
    };
    let is_present = |amount| leads_in(amount).any(|word| word.is(Cue::Present));
    // "Three a week" is a rate, and not three of what came before.
    let is_rate = words.get(b.last + 1).is_some_and(|next| next.among(&["a", "an", "per"]));
    let borrows_unit = !same_kind(a, b)
        && (a.unit == Unit::Bare || is_rate && matches!(a.unit, Unit::Time(_)) && words[a.first].number.is_none());
    let nouns = |amount: Amount| words[amount.last + 1..].iter().take(2).filter(|word| !word.is(Cue::Function));
    let is_same_noun = nouns(a).any(|old| nouns(b).any(|new| old.stem == new.stem));
    let counts_other = counts_things(words, a)
        && counts_things(words, b)
        && !is_same_noun
        && !(is_effort(words, a) && is_effort(words, b));
    // What is saved is the difference, and not the new amount.
    let is_difference = times[a.first] == When::Before && is_saving(words, b) && !is_saving(words, a);
    if borrows_unit || counts_other || is_difference || !comparable(words, a, b) {
        return None;
    }
    let verb = |amount| {
        leads_in(amount).next().filter(|word| word.is_any(&[Cue::Wanted, Cue::Unwanted])).map(|word| &word.key)
    };
    match (times[a.first], times[b.first]) {
        (When::Before | When::Unsaid, When::After) => Some((a, b)),
        (When::Before, When::Unsaid) => Some((a, b)),
        (When::After | When::Unsaid, When::Before) => Some((b, a)),
        (When::Unsaid, When::Unsaid)
            if words[a.first].sentence != words[b.first].sentence && verb(a).is_some() && verb(a) == verb(b) =>
        {
            Some((a, b))
        }
        (When::Unsaid, When::Unsaid)
            if !is_present(a) && (is_present(b) || same_kind(a, b) && leads_in(b).any(|word| word.key == "it")) =>
        {
            leads_in(a).any(|word| word.is_in(&PAST)).then_some((a, b))
        }
        _ => None,
    }
}

fn more_is_better(words: &[Word<'_>], old: Amount, new: Amount) -> Option<bool> {
    let first = if old.first < new.first { old } else { new };
    if [old, new].iter().any(|amount| matches!(amount.unit, Unit::Time(_))) {
        // Less time is better, unless it is the time of something wanted. That could be either.
        let sentence =
            || words[..first.last].iter().rev().take_while(|word| word.sentence == words[first.first].sentence);
        let is_cost = sentence().take(REACH).any(|word| is_unwanted(word) || word.is(Cue::Deliberate));
        let is_wanted = !is_cost && subject(words, first.first..first.first + 1) == Some(true);
        return if is_saving(words, new) { Some(true) } else { (!is_wanted).then_some(false) };
    }
    if is_effort(words, old) && is_effort(words, new) {
        return Some(false);
    }
    subject(words, first.first..first.last + 1).or_else(|| subject(words, new.first..new.last + 1))
}

fn is_saving(words: &[Word<'_>], amount: Amount) -> bool {
    words[..amount.first].iter().rev().take(3).any(|word| word.stem == "save")
}

/// "It took us six emails" counts an effort, whatever its unit.
fn is_effort(words: &[Word<'_>], amount: Amount) -> bool {
    let leading = words[..amount.first].iter().rev().take(3);
    amount.unit == Unit::Bare && leading.into_iter().any(|word| word.among(&["took", "takes"]))
}

fn is_unwanted(word: &Word<'_>) -> bool {
    word.is_any(&[Cue::Unwanted, Cue::Trouble]) && !word.is_in(&STANDSTILLS)
}

/// Whether the thing that is counted or moved at `place` is one that people want more of.
pub fn subject(words: &[Word<'_>], place: Range<usize>) -> Option<bool> {
    let wanted = |word: &Word<'_>| match is_unwanted(word) {
        true => Some(false),
        false => word.is(Cue::Wanted).then_some(true),
    };
    let here = &words[place.start];
    let leading =
        words[..place.start].iter().rev().take(REACH).take_while(|word| !word.among(&["since", "because", "when"]));
    let has_own_subject =
        leading.clone().take_while(|word| word.clause == here.clause).any(|word| word.among(&["our", "my"]));
    let earlier = || {
        leading.clone().take_while(|word| {
            if has_own_subject { word.clause == here.clause } else { word.sentence == here.sentence }
        })
    };
    let later = words[place.end..].iter().take(4).take_while(|word| {
        word.clause == here.clause && !word.is_in(&ENDS_OF_A_SUBJECT) && (word.key != "in" || here.number.is_some())
    });
    let close: Vec<_> = earlier().take_while(|word| word.clause == here.clause).take(5).collect();
    // "Lost orders" and "customer complaints" are unwanted, though orders and customers are not.
    if close.iter().take(3).any(|word| word.is(Cue::Trouble) && is_unwanted(word)) {
        return Some(false);
    }
    let noun = |word: &&Word<'_>| !word.is_in(&TAKING);
    later.filter_map(wanted).min().or_else(|| {
        let at = earlier().position(|word| noun(&word) && wanted(word).is_some())?;
        // In "our error rate on orders", the errors are what is counted.
        earlier()
            .skip(at)
            .take(4)
            .take_while(|word| !word.is_any(&[Cue::Up, Cue::Down]) && word.key != "and")
            .filter(noun)
            .filter_map(wanted)
            .min()
    })
}
