//! A headline or title as a set of terms: stemmed, with synonyms folded together, each with its role.

mod verb;

use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub use self::verb::{Verb, Verbs};
use crate::formats::language::{self, is_unspaced};
use crate::formats::lists::Lists;
use crate::formats::text::pattern;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Ignored,
    Light,
    /// A formal act, such as a lawsuit or a resignation.
    Act,
    Event,
    Reaction,
    /// A number, weekday or month.
    Figure,
    Name,
    Plain,
}

impl Role {
    pub fn is_action(self) -> bool {
        matches!(self, Self::Act | Self::Event | Self::Reaction)
    }

    /// Whether such a word can tell one story from another by itself.
    pub fn is_telling(self) -> bool {
        !matches!(self, Self::Ignored | Self::Light | Self::Figure)
    }
}

#[derive(Debug, Clone)]
pub struct Term {
    key: Arc<str>,
    /// The first four bytes of the key.
    head: u32,
    pub role: Role,
}

impl Term {
    fn new(key: &str, role: Role) -> Self {
        let head = key.bytes().take(4).fold(0, |head, byte| head << 8 | u32::from(byte));
        Self { key: key.into(), head, role }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// Terms that match have the same.
    pub fn head(&self) -> u32 {
        self.head
    }

    fn bit(&self) -> u64 {
        1 << (self.head.wrapping_mul(0x9E37_79B1) >> 26)
    }

    /// Stemming leaves `Syria` and `Syrian` apart, so a long common beginning also matches.
    pub fn matches(&self, other: &Self) -> bool {
        if self.head != other.head || self.key == other.key {
            return self.head == other.head;
        }
        let common = self.key.bytes().zip(other.key.bytes()).take_while(|(a, b)| a == b).count();
        let shorter = self.key.len().min(other.key.len());
        let is_word = self.key.starts_with(|c: char| c.is_ascii_alphabetic());
        is_word && common >= 4 && common + usize::from(common >= 5) >= shorter
    }
}

/// In the order of the text, each once.
#[derive(Debug, Clone, Default)]
pub struct Terms {
    list: Arc<[Term]>,
    /// A bit for each term. Most terms that are asked for are absent, and this shows it at once.
    bits: u64,
}

/// Enough for a headline and its summary. The bound keeps comparisons quick whatever a feed sends.
const MOST_WORDS: usize = 120;

impl Terms {
    pub fn of(text: &str) -> Self {
        let words = split(text);
        let capitals_tell = !is_title_case(&words);
        let is_shouted = words.len() > 3 && !text.contains(char::is_lowercase);
        let stems: Vec<String> = words.iter().map(|word| stem(word)).collect();
        let (mut terms, mut at) = (Vec::<Term>::new(), 0);
        while let Some(word) = words.get(at) {
            let phrase = stems.get(at + 1).and_then(|next| LEXICON.get(&format!("{}_{next}", stems[at])));
            let mut term = phrase.cloned().unwrap_or_else(|| term_for(word, &stems[at]));
            if term.role == Role::Ignored && !is_shouted && is_initials(word) {
                term = Term::new(word, Role::Name);
            }
            if term.role == Role::Plain && capitals_tell && at > 0 && word.starts_with(char::is_uppercase) {
                term.role = Role::Name;
            }
            if term.role != Role::Ignored && terms.iter().all(|known| known.key != term.key) {
                terms.push(term);
            }
            at += 1 + usize::from(phrase.is_some());
        }
        terms.into_iter().collect()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Term> {
        self.list.iter()
    }

    pub fn has(&self, term: &Term) -> bool {
        self.bits & term.bit() != 0 && self.iter().any(|own| own.matches(term))
    }

    /// About how many terms the two share, found without comparing any.
    pub fn likely_shared(&self, other: &Self) -> u32 {
        (self.bits & other.bits).count_ones()
    }

    pub fn first(&self) -> Option<&Term> {
        self.list.first()
    }

    /// Without the allowance for words that begin alike.
    pub fn has_exactly(&self, term: &Term) -> bool {
        self.bits & term.bit() != 0 && self.iter().any(|own| own.key == term.key)
    }

    pub fn has_all(&self, terms: &Self) -> bool {
        terms.iter().all(|term| self.has(term))
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }
}

impl FromIterator<Term> for Terms {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Self {
        let list: Arc<[Term]> = terms.into_iter().collect();
        Self { bits: list.iter().fold(0, |bits, term| bits | term.bit()), list }
    }
}

/// The role of a word on its own.
pub fn role_of(word: &str) -> Role {
    Terms::of(word).iter().next().map_or(Role::Ignored, |term| term.role)
}

/// `WHO`, `IT` and `X` are names, though `who`, `it` and `x` say nothing.
fn is_initials(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_uppercase()) && !["A", "I", "S", "OR", "AND", "VS"].contains(&word)
}

fn term_for(word: &str, stem: &str) -> Term {
    // Ignored words are listed as they are spelt, since `willing` and `mining` stem to `will` and `mine`.
    let spelt = LEXICON.get(&word.to_lowercase()).filter(|term| term.role == Role::Ignored);
    let listed = spelt.or_else(|| LEXICON.get(stem).filter(|term| term.role != Role::Ignored));
    listed.cloned().unwrap_or_else(|| {
        let role = match word.as_bytes() {
            [b'0'..=b'9', ..] => Role::Figure,
            [_] => Role::Ignored,
            _ => Role::Plain,
        };
        Term::new(stem, role)
    })
}

fn stem(word: &str) -> String {
    language::stem(&word.to_lowercase())
}

/// Words and numbers, without accents. A script without spaces gives each pair of neighbouring characters.
fn split(text: &str) -> Vec<String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"[0-9]+(?:\.[0-9]+|,[0-9]{3})*|(?:[A-Z]\.)+[A-Z](?-u:\b)|(?-u:[A-Za-z]{1,2}&[A-Za-z]{1,2}\b)|[\pL\pM]+",
        )
    });
    let plain: String = text.nfkd().filter(|c| !(is_combining_mark(*c) && *c < '\u{370}')).nfc().collect();
    let pieces = |word: &str| match word {
        "US" | "U.S" => vec!["USA".to_owned()],
        _ if word.starts_with(|c: char| c.is_ascii_digit()) => vec![word.replace(',', "")],
        _ if word.contains(is_unspaced) => unspaced_pieces(word),
        _ => vec![word.replace('.', "")],
    };
    WORD.find_iter(&plain).flat_map(|word| pieces(word.as_str())).take(MOST_WORDS).collect()
}

fn unspaced_pieces(word: &str) -> Vec<String> {
    let characters: Vec<char> = word.chars().take(MOST_WORDS).collect();
    let runs = characters.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b));
    runs.flat_map(|run| run.windows(if is_unspaced(run[0]) { run.len().min(2) } else { run.len() }))
        .map(String::from_iter)
        .collect()
}

fn is_title_case(words: &[String]) -> bool {
    let long = || words.iter().filter(|word| word.len() > 3 && word.starts_with(char::is_alphabetic));
    long().filter(|word| word.starts_with(char::is_uppercase)).count() * 5 >= long().count() * 4
}

static LEXICON: LazyLock<FxHashMap<String, Term>> = LazyLock::new(|| {
    const LISTS: Lists = Lists::new(include_str!("lexicon.txt"));
    let mut lexicon = FxHashMap::default();
    for (list, role) in [
        ("ignored", Role::Ignored),
        ("light", Role::Light),
        ("acts", Role::Act),
        ("events", Role::Event),
        ("reactions", Role::Reaction),
        ("synonyms", Role::Plain),
        ("figures", Role::Figure),
    ] {
        let entry = |word: &str| match role {
            Role::Ignored => word.to_owned(),
            _ => word.split('_').map(stem).collect::<Vec<_>>().join("_"),
        };
        for line in LISTS.get(list).lines() {
            let entries: Vec<String> = line.split_whitespace().map(entry).collect();
            for word in &entries {
                lexicon.entry(word.clone()).or_insert_with(|| Term::new(&entries[0], role));
            }
        }
    }
    lexicon
});

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> Vec<String> {
        Terms::of(text).iter().map(|term| term.key().to_owned()).collect()
    }

    #[test]
    fn folds_spellings_and_synonyms() {
        assert_eq!(keys("U.S. café's boss steps down over 1,200 jobs"), keys("American cafe chief quits: 1200 jobs"));
        assert_eq!(keys("Two sued"), keys("2 lawsuits"));
    }

    #[test]
    fn reads_scripts_without_spaces() {
        assert_eq!(keys("Acme港口罢工"), ["acm", "港口", "口罢", "罢工"]);
    }
}
