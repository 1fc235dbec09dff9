//! The words that the rubric knows: its own cues, and two lists of frequent English.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::language::{FREQUENT, stem};
use crate::formats::lists::Lists;

const CUES: Lists = Lists::new(include_str!("cues.txt"));
pub const GRAMMAR: Lists = Lists::new(include_str!("grammar.txt"));

/// A class of words, as `cues.txt` heads it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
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
    Everyday,
    Counted,
    Deliberate,
    Help,
    Mended,
    Enables,
    Gives,
    Better,
    Ease,
    Spares,
    Complaint,
    Says,
    Hearsay,
    Asks,
    Rhetorical,
    Calendar,
    Foreign,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cues(u64);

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
    for (name, list) in CUES.iter() {
        let cue: Cue = name.parse().unwrap_or_else(|_| unreachable!("the built-in class {name} is unknown"));
        for entry in list.words() {
            match entry.strip_suffix('*') {
                Some(word) => lexicon.stems.entry(stem(word)).or_default().add(cue),
                None => lexicon.exact.entry(entry).or_default().add(cue),
            }
            lexicon.openings.extend(entry.match_indices('_').map(|(end, _)| &entry[..end]));
        }
    }
    lexicon
});

pub fn of_word(word: &str, stem: &str) -> Cues {
    Cues(of_phrase(word).unwrap_or_default().0 | LEXICON.stems.get(stem).map_or(0, |cues| cues.0))
}

/// Its words are joined by `_`.
pub fn of_phrase(phrase: &str) -> Option<Cues> {
    LEXICON.exact.get(phrase).copied()
}

pub fn opens_phrase(words: &str) -> bool {
    LEXICON.openings.contains(words)
}

fn stems_of(list: &str) -> FxHashSet<String> {
    FREQUENT.get(list).words().map(stem).collect()
}

/// Among the 2,200 most frequent stems of English.
pub fn is_common(stem: &str) -> bool {
    static COMMON: LazyLock<FxHashSet<String>> = LazyLock::new(|| stems_of("common"));
    COMMON.contains(stem)
}

/// Among the 5,300 most frequent.
pub fn is_familiar(stem: &str) -> bool {
    static FAMILIAR: LazyLock<FxHashSet<String>> = LazyLock::new(|| stems_of("familiar"));
    is_common(stem) || FAMILIAR.contains(stem)
}
