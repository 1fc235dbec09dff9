//! Line positions under every line ending: LF, CRLF and a lone CR.

use std::ops::Range;

/// Each line of `text` with its offset, and without its ending.
pub fn split_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (next, text.get(next..).filter(|rest| !rest.is_empty())?);
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        next += length + if rest[length..].starts_with("\r\n") { 2 } else { 1 };
        Some((start, &rest[..length]))
    })
}

/// Converts between byte offsets and line numbers, which count from 1.
#[derive(Debug, Clone)]
pub struct Lines {
    starts: Vec<usize>,
    length: usize,
}

impl Lines {
    pub fn of(text: &str) -> Self {
        Self { starts: split_lines(text).map(|(start, _)| start).collect(), length: text.len() }
    }

    pub fn number_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset).max(1)
    }

    /// As [`Self::number_at`] for the start of a line, where only one is asked for.
    pub fn number_in(text: &str, start: usize) -> usize {
        let before = &text.as_bytes()[..start];
        let lone_returns = memchr::memchr_iter(b'\r', before).filter(|at| before.get(at + 1) != Some(&b'\n'));
        1 + memchr::memchr_iter(b'\n', before).count() + lone_returns.count()
    }

    /// The bytes of the lines `first` to `last`, with the last one's ending.
    pub fn span(&self, first: usize, last: usize) -> Range<usize> {
        let start_of = |index: usize| self.starts.get(index).copied().unwrap_or(self.length);
        start_of(first.saturating_sub(1))..start_of(last.max(first))
    }
}
