//! The little English that the tokeniser knows.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::{Id, word_id};
use crate::formats::lists::Lists;

/// Two lists of frequent English: see `NOTICE`.
pub const FREQUENT: Lists = Lists::new(include_str!("frequent.txt"));

/// Whether a word in lower case, or its singular, is among the 5,300 most frequent.
pub fn is_frequent(word: &str) -> bool {
    static IDS: LazyLock<FxHashSet<Id>> =
        LazyLock::new(|| FREQUENT.iter().flat_map(|(_, list)| list.words()).map(word_id).collect());
    IDS.contains(&word_id(word))
}

/// Every word of every text is asked, so it goes by the id. The length tells a word from its plural.
pub fn is_filler(id: Id, length: usize) -> bool {
    static FILLERS: LazyLock<FxHashSet<Id>> = LazyLock::new(|| {
        let words = Lists::new(include_str!("words.txt")).get("filler").words();
        words.map(|word| word_id(word) ^ word.len() as Id).collect()
    });
    FILLERS.contains(&(id ^ length as Id))
}

pub fn is_unit_of_time(word: &str) -> bool {
    matches!(word.strip_suffix('s').unwrap_or(word), "minute" | "hour" | "day" | "week" | "month" | "year")
}

/// A whole number under a hundred that is one word.
#[rustfmt::skip]
pub fn number_named(word: &str) -> Option<u64> {
    Some(match word {
        "zero" => 0, "one" => 1, "two" => 2, "three" => 3, "four" => 4, "five" => 5, "six" => 6, "seven" => 7,
        "eight" => 8, "nine" => 9,
        "ten" => 10, "eleven" => 11, "twelve" => 12, "thirteen" => 13, "fourteen" => 14, "fifteen" => 15,
        "sixteen" => 16, "seventeen" => 17, "eighteen" => 18, "nineteen" => 19, "twenty" => 20, "thirty" => 30,
        "forty" => 40, "fifty" => 50, "sixty" => 60, "seventy" => 70, "eighty" => 80, "ninety" => 90,
        _ => return None,
    })
}

#[rustfmt::skip]
pub fn month_named(word: &str) -> Option<u32> {
    Some(match word {
        "jan" | "january" => 1, "feb" | "february" => 2, "mar" | "march" => 3, "apr" | "april" => 4, "may" => 5,
        "jun" | "june" => 6, "jul" | "july" => 7, "aug" | "august" => 8, "sep" | "sept" | "september" => 9,
        "oct" | "october" => 10, "nov" | "november" => 11, "dec" | "december" => 12,
        _ => return None,
    })
}
