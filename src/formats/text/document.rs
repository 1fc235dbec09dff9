//! Decoding a file so that it can be written back as it was saved.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::encoding::decode_as;
use super::split_lines;
use crate::formats::path::RepoPath;
use crate::problem::Problem;

/// A file that we may edit. Its text has no byte-order mark and keeps its own line endings.
#[derive(Debug, Clone)]
pub struct Document {
    path: RepoPath,
    text: String,
    encoding: &'static Encoding,
    mark: Vec<u8>,
}

impl Document {
    pub fn new(path: RepoPath, text: impl Into<String>) -> Self {
        Self { path, text: text.into(), encoding: UTF_8, mark: Vec::new() }
    }

    /// Accepts UTF-8 and UTF-16. A code page cannot hold every keyword and title that we write.
    pub fn decode(path: RepoPath, bytes: &[u8]) -> Result<Self, Problem> {
        let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
            // No other text has a zero beside each letter.
            [1..=127, 0, 1..=127, 0, ..] => (UTF_16LE, 0),
            [0, 1..=127, 0, 1..=127, ..] => (UTF_16BE, 0),
            _ => (UTF_8, 0),
        });
        Ok(Self { text: decode_as(encoding, &path, bytes)?.into(), path, encoding, mark: bytes[..mark].to_vec() })
    }

    pub fn path(&self) -> &RepoPath {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line ending that most of the file uses.
    pub fn newline(&self) -> &'static str {
        let both = self.text.matches("\r\n").count();
        let alone = |ending| self.text.matches(ending).count() - both;
        let counts = [(alone('\r'), "\r"), (both, "\r\n"), (alone('\n'), "\n")];
        counts.into_iter().max_by_key(|(count, _)| *count).map_or("\n", |(_, ending)| ending)
    }

    /// The same file with other text.
    pub fn with_text(&self, text: String) -> Self {
        Self { path: self.path.clone(), text, encoding: self.encoding, mark: self.mark.clone() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.mark.clone();
        match self.encoding {
            encoding if encoding == UTF_16LE => bytes.extend(self.text.encode_utf16().flat_map(u16::to_le_bytes)),
            encoding if encoding == UTF_16BE => bytes.extend(self.text.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => bytes.extend(self.text.as_bytes()),
        }
        bytes
    }

    /// Refuses a file that holds both sides of an unfinished merge.
    pub fn without_conflicts(self) -> Result<Self, Problem> {
        let is_marker = |line: &str| {
            let rest = line.strip_prefix("<<<<<<<").or_else(|| line.strip_prefix(">>>>>>>"));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        let found = split_lines(&self.text).position(|(_, line)| is_marker(line));
        match found {
            None => Ok(self),
            Some(index) => Err(Problem::error(
                "a merge left a conflict marker here",
                "keep the right lines and delete the markers",
            )
            .at(&self.path, index + 1)),
        }
    }
}
