//! Pairs of amounts that tell of a change, and whether the change is welcome.

use std::ops::Range;

use super::lexicon::Cue;
use super::number::{Amount, Unit};
use super::timeline::When;
use super::words::Word;

/// How many words away a figure's subject, or its other half, may stand.
const REACH: usize = 14;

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
                let welcome = more_is_better(words, old, new).map(|better| better == rises).or(rises.then_some(true));
                found.push(Comparison { old, new, welcome });
            }
        }
    }
    found
}

fn same_kind(a: Amount, b: Amount) -> bool {
    std::mem::discriminant(&a.unit) == std::mem::discriminant(&b.unit)
}

/// "From A to B", "B, down from A" and "B instead of A", as old and new.
fn joined(words: &[Word<'_>], a: Amount, b: Amount) -> Option<(Amount, Amount)> {
    let led_by = |amount: Amount, keys: &[&str]| {
        let hedges = [
            "about", "around", "under", "over", "just", "nearly", "almost", "roughly", "only", "a", "less", "than",
            "the", "usual",
        ];
        words[..amount.first]
            .iter()
            .rev()
            .take(4)
            .find(|word| !word.among(&hedges))
            .is_some_and(|word| word.among(keys))
    };
    if words[a.first].sentence != words[b.first].sentence || b.first - a.last > REACH {
        return None;
    }
    let moved = words[a.first.saturating_sub(4)..b.first].iter().any(|word| word.key == "from" || word.is(Cue::Down));
    if led_by(b, &["to"]) && moved || led_by(a, &["instead of"]) || led_by(b, &["into", "became"]) {
        return Some((a, b));
    }
    let starts_own_pair = words[b.last..].iter().take(5).any(|word| word.key == "to");
    (led_by(b, &["instead of", "rather than", "versus", "vs", "not"]) || led_by(b, &["from"]) && !starts_own_pair)
        .then_some((b, a))
}

fn timed(words: &[Word<'_>], times: &[When], a: Amount, b: Amount) -> Option<(Amount, Amount)> {
    let leads_in = |amount: Amount| {
        words[..amount.first].iter().rev().take(6).take_while(move |word| word.clause == words[amount.first].clause)
    };
    let is_present = |amount| leads_in(amount).any(|word| word.is(Cue::Present));
    // A bare figure takes the other's unit only if it counts nothing of its own: "two", but not "two clerks".
    let counts_other = |amount: Amount| {
        let next = words.get(amount.last + 1).filter(|next| next.clause == words[amount.last].clause);
        amount.unit == Unit::Bare && next.is_some_and(|next| !next.is_any(&[Cue::Function, Cue::After, Cue::Before]))
    };
    if !same_kind(a, b) && (counts_other(a) || counts_other(b)) {
        return None;
    }
    match (times[a.first], times[b.first]) {
        (When::Before | When::Unsaid, When::After) => Some((a, b)),
        (When::Before, When::Unsaid) => Some((a, b)),
        (When::After | When::Unsaid, When::Before) => Some((b, a)),
        (When::Unsaid, When::Unsaid) if is_present(b) && !is_present(a) && same_kind(a, b) => leads_in(a)
            .any(|word| word.among(&["took", "was", "were", "spent", "cost", "paid", "had"]))
            .then_some((a, b)),
        _ => None,
    }
}

fn more_is_better(words: &[Word<'_>], old: Amount, new: Amount) -> Option<bool> {
    let first = if old.first < new.first { old } else { new };
    if [old, new].iter().any(|amount| matches!(amount.unit, Unit::Time(_))) {
        let sentence = words[first.first].sentence;
        let near = words[first.first.saturating_sub(6)..].iter().take(10).filter(|word| word.sentence == sentence);
        let longer_is_better = ["sleep", "slept", "batteri", "uptim", "runway", "save", "free time"];
        return Some(
            near.into_iter()
                .any(|word| longer_is_better.contains(&word.stem.as_str()) || word.among(&["lasts", "lasted"])),
        );
    }
    subject(words, first.first..first.last + 1).or_else(|| subject(words, new.first..new.last + 1))
}

/// Whether the thing that is counted or moved at `place` is one that people want more of.
pub fn subject(words: &[Word<'_>], place: Range<usize>) -> Option<bool> {
    let wanted = |word: &Word<'_>| match word.is_any(&[Cue::Unwanted, Cue::Trouble]) {
        true => Some(false),
        false => word.is(Cue::Wanted).then_some(true),
    };
    let here = &words[place.start];
    let earlier = || words[..place.start].iter().rev().take(REACH).take_while(|word| word.sentence == here.sentence);
    let later = words[place.end..]
        .iter()
        .take(4)
        .take_while(|word| word.clause == here.clause && !word.among(&["in", "since", "after", "for", "with"]));
    let close: Vec<_> = earlier().take_while(|word| word.clause == here.clause).take(5).collect();
    // "Lost orders" and "customer complaints" are unwanted, though orders and customers are not.
    if close.iter().take(3).any(|word| word.is(Cue::Trouble)) {
        return Some(false);
    }
    let noun = |word: &&Word<'_>| !word.among(&["took", "take", "takes", "taking"]);
    later.filter_map(wanted).min().or_else(|| {
        let at = earlier().position(|word| noun(&word) && wanted(word).is_some())?;
        earlier().skip(at).take(2).filter(noun).filter_map(wanted).min()
    })
}
