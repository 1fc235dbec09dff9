//! A quote, its name, and where it was found.

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::rubric::Score;
use crate::problem::Problem;

/// Twelve hexadecimal digits that depend only on the quote's words.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct QuoteId(String);

impl QuoteId {
    pub fn of(text: &str) -> Self {
        // FNV-1a. The name is stored, so it must not change with a library's version.
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Self(format!(
            "{:012x}",
            bare_words(text).join(" ").bytes().fold(0xcbf2_9ce4_8422_2325, step) & 0xffff_ffff_ffff
        ))
    }
}

impl TryFrom<String> for QuoteId {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        match typed.len() == 12 && typed.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            true => Ok(Self(typed.to_lowercase())),
            false => Err("a quote's id is 12 hexadecimal digits, as `scan` prints it".to_owned()),
        }
    }
}

impl fmt::Display for QuoteId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The words without case or punctuation, on which two transcripts of one call differ.
pub fn bare_words(text: &str) -> Vec<String> {
    let plain: String = text.nfkc().filter(|c| !"'’‘ʼ".contains(*c)).flat_map(char::to_lowercase).collect();
    plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// A file and a line or, for a database, a table and a row.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl Place {
    pub fn new(file: impl fmt::Display, line: usize) -> Self {
        Self { file: file.to_string(), line }
    }

    pub fn warning(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Problem {
        Problem::warning(cause, remedy).at(&self.file, self.line)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Someone's verbatim words, scored.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quote {
    pub id: QuoteId,
    pub text: String,
    pub speaker: String,
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub score: Score,
}

impl Quote {
    pub fn new(text: &str, speaker: &str, place: Place, score: Score) -> Self {
        Self { id: QuoteId::of(text), text: text.to_owned(), speaker: speaker.to_owned(), place, score }
    }

    /// Sorts the best first, and of LOW quotes the most doubtful.
    pub fn rank(&self) -> impl Ord + use<> {
        std::cmp::Reverse((self.score.grade, self.score.doubt, self.score.total))
    }
}
