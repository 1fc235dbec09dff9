//! Looking things up in `cues.txt`.

use regex::Regex;

use crate::formats::language::lists::Lists;
use crate::formats::text::{pattern, slug};

pub const LISTS: Lists = Lists::new(include_str!("cues.txt"));

/// A name or a sentence, as whole words.
pub struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        Self(format!("_{}_", slug(text).replace('-', "_")))
    }

    pub fn has(&self, list: &str) -> bool {
        LISTS.get(list).words().any(|word| self.says(word))
    }

    /// `_` joins the words of a phrase.
    pub fn says(&self, word: &str) -> bool {
        self.0.contains(&format!("_{word}_"))
    }
}

/// Whether a word of the list is a part of `name`.
pub fn has_part(name: &str, list: &str) -> bool {
    LISTS.get(list).words().any(|part| name.contains(part))
}

/// One that matches where any line of the list does.
pub fn any_of(list: &str) -> Regex {
    pattern(&format!("(?im-u){}", LISTS.get(list).lines().collect::<Vec<_>>().join("|")))
}
