//! The endings of English words. Every word that is given here is in lower case.
//!
//! A [`stem`] joins a whole family (`resign`, `resigned`, `resignation`), which suits a list of cue words. It also joins
//! `universe` and `university`, so what must match one thing only, such as a keyword, goes by number alone.

use rust_stemmers::{Algorithm, Stemmer};

use super::{Id, id_of};

/// The stemmer is slow on a very long word, and English has none.
const LONGEST_STEMMED: usize = 30;

pub fn stem(word: &str) -> String {
    if word.len() > LONGEST_STEMMED { word.to_owned() } else { Stemmer::create(Algorithm::English).stem(word).into() }
}

/// The same for a word and for each of its [`plurals`].
pub fn word_id(word: &str) -> Id {
    let word = word.strip_suffix('s').filter(|rest| rest.len() > 2 && !rest.ends_with('s')).unwrap_or(word);
    let shared = match word.as_bytes() {
        [_, _, .., b'i', b'e'] => &word[..word.len() - 2],
        [_, _, _, .., b'y'] | [_, _, .., b's' | b'x' | b'z' | b'h' | b'o', b'e'] => &word[..word.len() - 1],
        _ => word,
    };
    id_of(shared.as_bytes())
}

/// The regular plurals of a word, or of a phrase by its last word.
pub fn plurals(word: &str) -> Vec<String> {
    match word.as_bytes() {
        [.., b's' | b'x' | b'z'] | [.., b'c' | b's', b'h'] => vec![format!("{word}es")],
        [.., b'o'] => vec![format!("{word}es"), format!("{word}s")],
        [.., before, b'y'] if !b"aeiou".contains(before) => {
            vec![format!("{}ies", &word[..word.len() - 1]), format!("{word}s")]
        }
        // The plural of a single letter is another word: `Series A` is not in `series as`.
        [_] | [.., b' ', _] => Vec::new(),
        _ if word.ends_with(char::is_alphabetic) => vec![format!("{word}s")],
        _ => Vec::new(),
    }
}

/// Whether a word ends as verbs, adjectives and adverbs do.
pub fn is_no_noun(word: &str) -> bool {
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    word.len() > 5 && ends_in(&["ed", "ly", "ing", "able", "ify", "ous"]) && !ends_in(&["eed", "ply"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_and_its_plurals_share_an_id() {
        for word in ["berth", "ferry", "cargo", "winch", "box", "quay", "pass"] {
            assert!(plurals(word).iter().all(|plural| word_id(plural) == word_id(word)), "{word}");
        }
        assert_ne!(word_id("universe"), word_id("university"));
        assert_eq!(stem("resigned"), stem("resignation"));
    }
}
