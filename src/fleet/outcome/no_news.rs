//! What shows that a run had no news, whatever it calls itself: it counts only zeros, or repeats the last run.

use super::clause::{Clause, for_each_clause};
use super::signs::went_smoothly;
use super::words::*;
use crate::formats::text::split_lines;

/// The words of what is counted, for each zero.
const LONGEST_COUNTED: usize = 3;

/// Beside its zeros it says only when it ran, where it looked and whom it told. Lists and tables count too.
pub fn counts_only_zeros(text: &str) -> bool {
    let (mut has_zero, mut rows) = (false, 0);
    let mut is_bare = |line: &str| {
        rows = if line.trim_start().starts_with('|') { rows + 1 } else { 0 };
        if rows > 2 {
            let mut figures = line.split('|').map(str::trim).filter(|cell| !cell.is_empty()).skip(1).peekable();
            has_zero = true;
            return figures.peek().is_some() && figures.all(|cell| cell == "0");
        }
        let mut is_bare = true;
        for_each_clause(line, |clause| {
            let is_zero = is_zero(clause);
            has_zero |= is_zero && !clause.has(MISHAP | FAILED);
            is_bare &= is_zero || is_routine(clause);
        });
        // Quotations, addresses and other scripts are not read, and may be its finds.
        rows > 0
            || is_bare
                && !line.contains("://")
                && !line.contains(|c: char| c == '"' || c == '“' || !c.is_ascii() && c.is_alphabetic())
    };
    split_lines(text).all(|(_, line)| is_bare(line)) && has_zero
}

fn is_zero(clause: Clause<'_>) -> bool {
    (clause.opens_with(ZERO) || clause.ends_with(ZERO))
        && !clause.value_has(COUNT | MOVED)
        && clause.topic_words() <= LONGEST_COUNTED * clause.count(ZERO)
}

fn is_routine(clause: Clause<'_>) -> bool {
    clause.opens_with(LOOKED) && !clause.has(NEW)
        || went_smoothly(clause)
        || clause.topic_words() == 0 && !clause.has(COUNT | SHIPPED) && (!clause.has(WROTE) || clause.has(BOOKKEEPING))
}

/// It has the lines of `previous`, in any order, but for times, counters and small words.
pub fn is_repeat(text: &str, previous: &str) -> bool {
    fn lines(text: &str) -> Vec<Vec<&str>> {
        let lines = split_lines(text).map(|(_, line)| timeless(line).collect::<Vec<_>>());
        let mut lines: Vec<_> = lines.filter(|words| !words.is_empty()).collect();
        lines.sort();
        lines
    }
    // Most texts differ, and this shows it sooner.
    let height = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
    let was_said = |line: &str| {
        let Some(first) = timeless(line).next() else { return true };
        split_lines(previous).any(|(_, old)| old.contains(first) && timeless(old).eq(timeless(line)))
    };
    let longest = split_lines(text).map(|(_, line)| line).max_by_key(|line| line.len());
    height(text) == height(previous) && longest.is_none_or(was_said) && lines(text) == lines(previous)
}

/// It names the very things that it tells of, by number or address, so the same words mean the same things.
pub fn names_its_items(text: &str) -> bool {
    let numbered = text.match_indices('#').filter(|(at, _)| text[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
    numbered.count() + text.matches("://").count() >= 2
}

/// As `Ran 06:02 UTC.` or `Tender sweep completed` does.
pub fn only_signs_the_log(text: &str, job: &str) -> bool {
    let is_name = |word: &str| job.split('-').chain([job]).any(|part| part.eq_ignore_ascii_case(word));
    timeless(text).all(|word| is_name(word) || word.is_ascii() && meaning_of(word).is(RAN))
}

/// Its words, without those that differ between any two runs or say nothing.
fn timeless(text: &str) -> impl Iterator<Item = &str> {
    let mut follows_counter = false;
    let words =
        text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && !"$€£+-".contains(c)));
    words.filter(|word| word.contains(char::is_alphanumeric)).filter(move |word| {
        let meaning = if word.is_ascii() { meaning_of(word) } else { Meaning::default() };
        let is_counter = std::mem::replace(&mut follows_counter, meaning.is(COUNTER)) && word.parse::<u64>().is_ok();
        !(is_counter || is_time(word) || meaning.is(FILLER) && !word.starts_with(|c: char| c.is_ascii_digit()))
    })
}

/// A date, a time of day, an age such as `265h`, or `32nd`. A date in a path or an address names something new.
fn is_time(word: &str) -> bool {
    let has_shape = |shape: &[u8]| {
        let fits = |(byte, wanted): (&u8, &u8)| if *wanted == b'9' { byte.is_ascii_digit() } else { byte == wanted };
        word.as_bytes().windows(shape.len()).any(|part| part.iter().zip(shape).all(fits))
    };
    let unit = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let is_path = word.contains('/') && word.contains(char::is_lowercase);
    let is_day_of_month = word.split('/').all(|day| matches!(day.as_bytes(), [b'0' | b'1', _, b'-', b'0'..=b'3', _]));
    !is_path && (has_shape(b"9999-99-99") || has_shape(b"9:99") || is_day_of_month)
        || unit.len() < word.len() && ["ms", "s", "min", "h", "d", "st", "nd", "rd", "th"].contains(&unit)
}
