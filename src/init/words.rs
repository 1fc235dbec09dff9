//! What the words of a skill's name, description and tags say about its work, and which words make poor keywords.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use strum::IntoEnumIterator;

use crate::formats::language::{Id, word_id};
use crate::formats::lists::{Lists, WordSet};
use crate::formats::text::slug;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Work {
    Gathers,
    Writes,
    /// Restates the project's own work, which may or may not be for readers.
    Recaps,
    /// Looks after the agent itself.
    Maintains,
    /// Changes something in the world.
    Acts,
}

#[derive(Debug, Clone)]
pub struct Cue {
    pub work: Work,
    pub weight: u32,
    /// As a reason quotes it.
    pub words: String,
}

// A description leads with what the skill does, and goes on to what it reads or where it delivers.
const FIRST_WORD: u32 = 4;
const IN_NAME: u32 = 3;
const IN_OPENING: u32 = 2;
pub const TAG: u32 = 2;
const LATER: u32 = 1;

const LISTS: Lists = Lists::new(include_str!("words.txt"));
static BEFORE_THE_VERB: WordSet = LISTS.set("before the verb");

/// The words of each kind of work, from the lists whose names start with `lead`.
fn by_word(lead: &str) -> FxHashMap<&'static str, Work> {
    let list = |work: Work| LISTS.get(&format!("{lead}{work}")).words().map(move |word| (word, work));
    Work::iter().flat_map(list).collect()
}

/// Each telling word once, at its greatest weight, the heaviest first.
pub fn cues(name: &str, description: &str, tags: &[String]) -> Vec<Cue> {
    let opening = ["—", "–", " - ", ". ", "; ", ": ", " from "].iter().filter_map(|mark| description.find(mark)).min();
    let (opening, later) = description.split_at(opening.unwrap_or(description.len()));
    let opening = slug(opening);
    let first = opening.split('-').find(|word| !BEFORE_THE_VERB.contains(word));
    let parts = [
        (first.unwrap_or_default(), FIRST_WORD),
        (&slug(name), IN_NAME),
        (&opening, IN_OPENING),
        (&slug(later), LATER),
    ];
    let mut found: Vec<Cue> = Vec::new();
    for (words, weight) in parts {
        for (work, word) in words.split('-').filter_map(known) {
            let words = format!("“{word}”");
            if !found.iter().any(|cue| cue.words == words) {
                found.push(Cue { work, weight, words });
            }
        }
    }
    let tagged = |tag: &String| Some(Cue { work: work_of_tag(tag)?, weight: TAG, words: format!("the tag {tag}") });
    found.extend(tags.iter().filter_map(tagged));
    found.sort_by_key(|cue| std::cmp::Reverse(cue.weight));
    found
}

/// The kind of work that a word in lower case names, and the word without its `s`.
pub fn known(word: &str) -> Option<(Work, &'static str)> {
    static WORDS: LazyLock<FxHashMap<&str, Work>> = LazyLock::new(|| by_word(""));
    let mut forms = ["", "s", "es"].into_iter().filter_map(|end| word.strip_suffix(end));
    forms.find_map(|form| WORDS.get_key_value(form)).map(|(word, work)| (*work, *word))
}

fn work_of_tag(tag: &str) -> Option<Work> {
    static TAGS: LazyLock<FxHashMap<&str, Work>> = LazyLock::new(|| by_word("tag "));
    TAGS.get(tag).copied()
}

pub fn is_about_the_run(word: Id) -> bool {
    static IDS: LazyLock<FxHashSet<Id>> = LazyLock::new(|| LISTS.get("run").words().map(word_id).collect());
    IDS.contains(&word)
}

/// A superlative of an everyday word, or a clipped word such as `sub`.
pub fn is_poor_alone(word: &str) -> bool {
    let is_superlative = |stem: &str| {
        let undoubled = stem.get(..stem.len().saturating_sub(1)).unwrap_or(stem);
        [stem, undoubled, &format!("{stem}e")].into_iter().any(|plain| plain.len() > 2 && is_everyday(word_id(plain)))
    };
    word.bytes().all(|byte| byte.is_ascii_lowercase())
        && (word.len() < 4 || word.strip_suffix("est").is_some_and(is_superlative))
}

pub fn is_everyday(word: Id) -> bool {
    static IDS: LazyLock<FxHashSet<Id>> = LazyLock::new(|| LISTS.get("everyday").words().map(word_id).collect());
    IDS.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn superlatives_and_clipped_words_are_poor_keywords() {
        assert!(["biggest", "largest", "highest", "sub"].into_iter().all(is_poor_alone));
        assert!(!["harvest", "protest", "berth", "LNG"].into_iter().any(is_poor_alone));
    }
}
