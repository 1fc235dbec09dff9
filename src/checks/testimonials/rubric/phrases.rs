//! Finding turns of phrase that vary too much to be listed.

use regex::Regex;

use super::outcome::Span;
use super::words::Word;
use crate::formats::text::pattern;

/// Matches whole words of a [`Wording`].
pub fn any_of(alternatives: &[&str]) -> Regex {
    pattern(&format!("(?:{})(?: |$)", alternatives.iter().map(|one| format!(" {one}")).collect::<Vec<_>>().join("|")))
}

/// The words' keys with a space between them, and a lone comma before each clause.
pub struct Wording {
    text: String,
    starts: Vec<usize>,
}

impl Wording {
    pub fn of(words: &[Word<'_>]) -> Self {
        let (mut text, mut starts) = (String::new(), Vec::with_capacity(words.len()));
        for (at, word) in words.iter().enumerate() {
            text += if at == 0 || words[at - 1].clause != word.clause { " , " } else { " " };
            starts.push(text.len());
            text += &word.key;
        }
        Self { text, starts }
    }

    /// The positions of the words of each match.
    pub fn find<'a>(&'a self, phrases: &'a Regex) -> impl Iterator<Item = Span> + 'a {
        phrases.find_iter(&self.text).map(|found| {
            let start = found.end() - found.as_str().trim_start_matches([' ', ',']).len();
            let first = self.starts.partition_point(|word| *word <= start).saturating_sub(1);
            first..self.starts.partition_point(|word| *word < found.end()).max(first + 1)
        })
    }

    pub fn has(&self, phrases: &Regex) -> bool {
        phrases.is_match(&self.text)
    }
}
