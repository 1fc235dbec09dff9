//! The words that the rubric knows: its own cues, and two lists of frequent English (see `NOTICE`).

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::IntoDeserializer;

use crate::formats::language::stem;

/// A class of words, as `cues.txt` heads it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cue {
    Function,
    Own,
    Spoken,
    Filler,
    Praise,
    Hype,
    Buzz,
    Pitch,
    Negator,
    Ended,
    Before,
    After,
    Present,
    Unreal,
    Up,
    Down,
    Wanted,
    Unwanted,
    Trouble,
    Gain,
    Help,
    Complaint,
    Says,
    Hearsay,
    Asks,
    Rhetorical,
    Calendar,
    Foreign,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cues(u32);

impl Cues {
    pub fn has(self, cue: Cue) -> bool {
        self.0 & 1 << cue as u32 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn add(&mut self, cue: Cue) {
        self.0 |= 1 << cue as u32;
    }
}

#[derive(Default)]
struct Lexicon {
    exact: FxHashMap<&'static str, Cues>,
    stems: FxHashMap<String, Cues>,
    /// Every phrase without its last words.
    openings: FxHashSet<&'static str>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon::default();
    for (heading, entries) in include_str!("cues.txt").split("\n[").filter_map(|class| class.split_once(']')) {
        let cue = Cue::deserialize(heading.into_deserializer())
            .unwrap_or_else(|error: serde::de::value::Error| unreachable!("a built-in class is unknown: {error}"));
        let entries = entries.lines().filter(|line| !line.starts_with('#')).flat_map(|line| line.split(','));
        for entry in entries.map(str::trim).filter(|entry| !entry.is_empty()) {
            match entry.strip_suffix('*') {
                Some(word) => lexicon.stems.entry(stem(word)).or_default().add(cue),
                None => lexicon.exact.entry(entry).or_default().add(cue),
            }
            lexicon.openings.extend(entry.match_indices(' ').map(|(end, _)| &entry[..end]));
        }
    }
    lexicon
});

pub fn of_word(word: &str, stem: &str) -> Cues {
    Cues(of_phrase(word).unwrap_or_default().0 | LEXICON.stems.get(stem).map_or(0, |cues| cues.0))
}

pub fn of_phrase(phrase: &str) -> Option<Cues> {
    LEXICON.exact.get(phrase).copied()
}

pub fn opens_phrase(words: &str) -> bool {
    LEXICON.openings.contains(words)
}

fn stems_of(list: &str) -> FxHashSet<String> {
    list.split_whitespace().map(stem).collect()
}

/// Among the 2,200 most frequent stems of English.
pub fn is_common(stem: &str) -> bool {
    static COMMON: LazyLock<FxHashSet<String>> = LazyLock::new(|| stems_of(include_str!("common.txt")));
    COMMON.contains(stem)
}

/// Among the 5,300 most frequent.
pub fn is_familiar(stem: &str) -> bool {
    static FAMILIAR: LazyLock<FxHashSet<String>> = LazyLock::new(|| stems_of(include_str!("familiar.txt")));
    is_common(stem) || FAMILIAR.contains(stem)
}
