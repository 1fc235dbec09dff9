//! The little English that the tokeniser knows.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::{Id, word_id};
use crate::formats::ascii::AsciiRun;
use crate::formats::lists::{Lists, WordSet};

/// Two lists of frequent English: see `NOTICE`.
pub const FREQUENT: Lists = Lists::new(include_str!("frequent.txt"));

/// Whether a word, or its singular, is among the 5,300 most frequent.
pub fn is_frequent(word: Id) -> bool {
    static IDS: LazyLock<FxHashSet<Id>> =
        LazyLock::new(|| FREQUENT.iter().flat_map(|(_, list)| list.words()).map(word_id).collect());
    IDS.contains(&word)
}

/// What a word is, whatever stands around it.
#[derive(Debug, Clone, Copy)]
pub struct Word {
    pub id: Id,
    pub is_filler: bool,
    /// It may be a part of a figure or a day, or the unit of a time.
    pub may_join: bool,
}

impl Word {
    /// `word` is in lower case.
    pub fn of(word: &str) -> Self {
        static FILLERS: WordSet = Lists::new(include_str!("words.txt")).set("filler");
        let may_join =
            word == "a" || number_named(word).is_some() || month_named(word).is_some() || is_unit_of_time(word);
        Self { id: word_id(word), is_filler: FILLERS.contains(word), may_join }
    }
}

/// The words that were seen last, since most words of a text have been. Each is the hash of its spelling and its id.
/// Its place tells the hash's lowest bits, so those hold the rest of the word.
pub struct RecentWords(Box<[(u64, Id); Self::ROOM]>);

impl RecentWords {
    const ROOM: usize = 1 << 14;

    pub fn new() -> Self {
        Self(Box::new([(0, 0); Self::ROOM]))
    }

    /// `run` is the whole of `word`.
    #[inline]
    pub fn get<'a>(&mut self, run: AsciiRun, word: impl FnOnce() -> &'a str) -> Word {
        let hash = run.hash();
        let (kept, id) = &mut self.0[hash as usize % Self::ROOM];
        if *kept ^ hash > 3 {
            let word = Word::of(word());
            (*kept, *id) = (hash & !3 | u64::from(word.is_filler) << 1 | u64::from(word.may_join), word.id);
        }
        Word { id: *id, is_filler: *kept & 2 != 0, may_join: *kept & 1 != 0 }
    }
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
