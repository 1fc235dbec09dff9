//! Who said a quote.

use unicode_normalization::UnicodeNormalization;

use crate::formats::text::slug;

pub const UNKNOWN: &str = "Unknown";

/// A placeholder, as people and transcription tools write it.
pub fn is_unknown(speaker: &str) -> bool {
    let name = slug(speaker);
    let numbered = name.strip_prefix("speaker").is_some_and(|rest| rest.len() <= 3);
    numbered
        || name.is_empty()
        || name == "n-a"
        || ["unknown", "anonymous", "unidentified"].iter().any(|word| name.split('-').next() == Some(word))
}

/// Whole words in any case, so that "robert (host)" is Robert and "Roberta" is not.
pub fn is_operator(speaker: &str, operators: &[String]) -> bool {
    let words = |name: &str| format!("-{}-", slug(&name.nfkc().collect::<String>()));
    let speaker = words(speaker);
    operators.iter().map(|name| words(name)).any(|name| name != "--" && speaker.contains(&name))
}

/// Whether two names share a word, or either is a placeholder.
pub fn may_be_one(a: &str, b: &str) -> bool {
    is_unknown(a) || is_unknown(b) || slug(a).split('-').any(|word| slug(b).split('-').any(|other| word == other))
}
