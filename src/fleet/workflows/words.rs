//! Looking things up in `cues.txt`.

use regex::Regex;

use crate::formats::lists::Lists;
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

    /// Those before the first of the list.
    pub fn before(&self, list: &str) -> Self {
        let first = LISTS.get(list).words().filter_map(|word| self.0.find(&format!("_{word}_"))).min();
        Self(self.0[..first.map_or(self.0.len(), |at| at + 1)].to_owned())
    }

    pub fn without(self, list: &str) -> Self {
        Self(LISTS.get(list).words().fold(self.0, |words, word| words.replace(&format!("_{word}_"), "_")))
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
