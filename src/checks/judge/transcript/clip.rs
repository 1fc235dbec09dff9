//! The start of a payload, which is all of it that is ever kept.

use crate::formats::secret::redact;
use crate::formats::text::steers_display;

/// Room for the longest excerpt in any script, and for the end of a secret that starts within it.
const KEPT_BYTES: usize = 8000;

/// Bytes, since a transcript's strings may hold half of a surrogate pair.
#[derive(Debug, Clone, Default)]
pub struct Clip {
    start: Vec<u8>,
    dropped_chars: usize,
}

impl Clip {
    pub fn of(bytes: &[u8]) -> Self {
        let mut clip = Self::default();
        clip.append(bytes, 0);
        clip
    }

    /// Goes on with `other`, on a new line.
    pub fn join(mut self, other: Self) -> Self {
        if self.start.is_empty() {
            return other;
        }
        self.append(b"\n", 0);
        self.append(&other.start, other.dropped_chars);
        self
    }

    fn append(&mut self, bytes: &[u8], dropped_chars: usize) {
        let starts_character = |byte: &u8| byte & 0xC0 != 0x80;
        let room = if self.dropped_chars == 0 { KEPT_BYTES.saturating_sub(self.start.len()) } else { 0 };
        let end = (room..bytes.len()).find(|at| starts_character(&bytes[*at])).unwrap_or(bytes.len());
        self.start.extend_from_slice(&bytes[..end]);
        // Summing in bytes lets the compiler count many at once.
        let count = |chunk: &[u8]| usize::from(chunk.iter().map(|byte| u8::from(starts_character(byte))).sum::<u8>());
        self.dropped_chars += dropped_chars + bytes[end..].chunks(128).map(count).sum::<usize>();
    }

    pub fn starts_with_any(&self, openings: &[&str]) -> bool {
        let start = self.start.trim_ascii_start();
        openings.iter().any(|opening| start.starts_with(opening.as_bytes()))
    }

    pub fn is_blank(&self) -> bool {
        self.start.trim_ascii().is_empty()
    }

    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.start)
    }

    /// What is kept as one line without secrets, and how many characters follow it.
    pub fn safe_line(&self) -> (String, usize) {
        let text = self.text();
        // Half a secret matches no rule, so a word that the cut went through goes as well.
        let torn = text.chars().rev().take(200).take_while(char::is_ascii_graphic).count();
        let torn = if self.dropped_chars == 0 { 0 } else { torn };
        let line = redact(text[..text.len() - torn].trim());
        (line.replace(|c| steers_display(c) || matches!(c, '\u{2028}' | '\u{2029}'), " "), self.dropped_chars + torn)
    }
}
