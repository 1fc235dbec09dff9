//! The word in which a run sums itself up: an end marker such as `SWEEP_QUIET`, or the value of a `Status:` line.

use super::clause::{Clause, for_each_clause, split_word};
use super::words::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Error,
    /// It lacks its set-up, and may have gone on with defaults.
    Unconfigured,
    /// It looked, and all was as before.
    Unchanged,
    /// It has no result, and the reason decides between quiet and blocked.
    Empty,
    /// It ended normally, with or without news.
    Ok,
    Other,
}

impl Status {
    /// The end marker that `text` starts with. Unless `any_name`, it must start with a word of the job's name, since a
    /// log may quote another job's marker.
    pub fn marked(text: &str, job: &str, any_name: bool) -> Option<Self> {
        let (marker, _) = split_word(Some(text).filter(|text| text.starts_with(|c: char| c.is_ascii_uppercase()))?);
        if !is_constant(marker) || names_a_setting(marker) {
            return None;
        }
        let is_name = |part: &&str| job.split(['-', '_']).any(|word| word.eq_ignore_ascii_case(part));
        if !any_name && !marker.split('_').next().as_ref().is_some_and(is_name) {
            return None;
        }
        let parts: Vec<&str> = marker.split('_').skip_while(is_name).collect();
        let words: Vec<Meaning> = parts.iter().copied().map(meaning_of).collect();
        let words = Clause::new(&words, None);
        let lacks_set_up = words.pairs(NO | EMPTY, ACCESS | TOKEN | INPUT | MATERIAL, 2) || words.has(ABSENT | SET_UP);
        Some(if lacks_set_up {
            Self::Unconfigured
        } else if raises_alarm(&parts, words) {
            Self::Other
        } else if was_done_before(&parts, words) || words.pairs(NO, NEWS, 1) && !marker.contains("NO_NEW") {
            Self::Unchanged
        } else {
            Self::of(words).unwrap_or(if words.has(NO) { Self::Empty } else { Self::Other })
        })
    }

    /// A value that starts with a word or two, such as `skipped` or `push blocked`.
    pub fn worded(value: &str) -> Option<Self> {
        let mut first = None;
        for_each_clause(value, |clause| {
            first.get_or_insert_with(|| Self::of(clause).filter(|_| clause.length() <= 2 && !clause.has(NO)));
        });
        first.flatten().filter(|_| !value.starts_with(|c: char| c.is_ascii_digit()))
    }

    fn of(words: Clause<'_>) -> Option<Self> {
        if words.has(WORKAROUND) {
            Some(Self::Other)
        } else if words.affirms(FAILED | REFUSED) {
            Some(Self::Error)
        } else if words.has(SAME | CLEAR) {
            Some(Self::Unchanged)
        } else if words.has(EMPTY | GAVE_UP) {
            Some(Self::Empty)
        } else {
            words.has(OK).then_some(Self::Ok)
        }
    }
}

/// `NOT_CLEAN` and `DUPLICATES_FOUND` hold a word of calm, and mean the opposite.
fn raises_alarm(parts: &[&str], words: Clause<'_>) -> bool {
    parts.contains(&"NOT") && words.pairs(NO, SAME | CLEAR | OK, 1)
        || matches!(parts, [.., "FOUND" | "DETECTED"]) && words.affirms(SAME | EMPTY)
}

/// `REPORT_EXISTS` says so, and `EXPLOIT_EXISTS` does not.
fn was_done_before(parts: &[&str], words: Clause<'_>) -> bool {
    match parts {
        ["IN", "SYNC"] | ["EXISTS"] | [.., "PR" | "ARTICLE" | "REPORT" | "DRAFT", "EXIST" | "EXISTS"] => true,
        _ => words.has(ALREADY) && (words.has(HANDLED | SHIPPED | WROTE | LOOKED) || words.topic_words() == 0),
    }
}
