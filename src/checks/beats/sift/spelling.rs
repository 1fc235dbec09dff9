//! Outlets join and part the words of a name as they like: `Wrack Labs`, `WrackLabs`, `Wrack-Labs`.

use std::borrow::Cow;

use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

const LONGEST_NAME: usize = 3;
const MOST_WORDS: usize = 12;

/// How a query spells its names.
pub struct Spelling {
    /// `None` if no name can be spelt in another way.
    variants: Option<Regex>,
    by_letters: FxHashMap<String, String>,
}

impl Spelling {
    pub fn of(query: &str) -> Self {
        let words: Vec<&str> = query.split([' ', '"', '(', ')']).take(MOST_WORDS).collect();
        let is_name = |word: &&str| word.chars().all(|c| c.is_ascii_alphabetic()) && word.contains(char::is_uppercase);
        let (mut patterns, mut by_letters) = (Vec::new(), FxHashMap::default());
        for name in (1..=LONGEST_NAME).rev().flat_map(|length| words.windows(length)) {
            let parts: Vec<&str> = name.iter().flat_map(|word| parts_of(word)).collect();
            if name.iter().all(is_name) && parts.len() > 1 {
                patterns.push(parts.join("[ -]?"));
                by_letters.insert(letters(&name.concat()), name.join(" "));
            }
        }
        let variants = (!patterns.is_empty()).then(|| Regex::new(&format!(r"(?i-u)\b(?:{})\b", patterns.join("|"))));
        Self { variants: variants.and_then(Result::ok), by_letters }
    }

    pub fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let respelt = |found: &Captures<'_>| {
            let name = self.by_letters.get(&letters(&found[0])).filter(|name| !name.eq_ignore_ascii_case(&found[0]));
            name.map_or(&found[0], String::as_str).to_owned()
        };
        self.variants.as_ref().map_or(Cow::Borrowed(text), |variants| variants.replace_all(text, respelt))
    }
}

/// A capital after a small letter starts a part.
fn parts_of(word: &str) -> impl Iterator<Item = &str> {
    let parts = word.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()));
    parts.filter_map(|part| str::from_utf8(part).ok())
}

fn letters(name: &str) -> String {
    name.replace([' ', '-'], "").to_ascii_lowercase()
}
