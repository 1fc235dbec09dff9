//! The words that tell a finding from talk about the job that made it. A word is given in lower case.

use std::ops::Range;

use crate::formats::ascii::places;
use crate::formats::lists::{Lists, WordSet};
use crate::formats::markdown::find_markdown_ending;

/// How many bytes on each side of a mark can tell what its line is about.
const LONGEST_NOTE: usize = 400;

const LISTS: Lists = Lists::new(include_str!("cues.txt"));
pub static UPKEEP: WordSet = LISTS.set("upkeep");
pub static DESCRIPTION: WordSet = LISTS.set("description");
pub static REPORTS: WordSet = LISTS.set("reports");
pub static NONE: WordSet = LISTS.set("none");
pub static EMPTY_OR_BROKEN: WordSet = LISTS.set("empty or broken");
pub static CREDIT: WordSet = LISTS.set("credit");
pub static RECAP: WordSet = LISTS.set("recap");
pub static PREFIX: WordSet = LISTS.set("prefix");
pub static WEEKDAY: WordSet = LISTS.set("weekday");
pub static NUMBERED: WordSet = LISTS.set("numbered");
pub static HOUSEHOLD: WordSet = LISTS.set("household");
pub static SOURCES: WordSet = LISTS.set("sources");
pub static AFTER_SOURCES: WordSet = LISTS.set("after sources");
pub static METADATA: WordSet = LISTS.set("metadata");

pub fn is_program(word: &str) -> bool {
    static PROGRAM: WordSet = LISTS.set("program");
    PROGRAM.contains(word.strip_suffix('s').unwrap_or(word))
}

/// A program, or one of its attempts to find something.
pub fn is_gatherer(word: &str) -> bool {
    static ATTEMPT: WordSet = LISTS.set("attempt");
    is_program(word) || ATTEMPT.contains(word)
}

pub fn is_script(file: &str) -> bool {
    static ENDINGS: WordSet = LISTS.set("script endings");
    file.rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.contains(ending))
}

pub fn is_suffix(word: &str) -> bool {
    static SUFFIX: WordSet = LISTS.set("suffix");
    word.ends_with("ed") || word.ends_with("ing") || SUFFIX.contains(word)
}

/// Whether these words say that a job ran for nothing, as in `stop 40 wasted runs`.
pub fn tell_of_waste<'a>(mut words: impl Iterator<Item = &'a str> + Clone) -> bool {
    static WASTE: WordSet = LISTS.set("waste");
    static RUNS: WordSet = LISTS.set("runs");
    words.clone().any(|word| WASTE.contains(word)) && words.any(|word| RUNS.contains(word))
}

/// Whether a line of a job's output, as typed, holds nothing that the job found.
pub fn is_no_finding(line: &str) -> bool {
    is_run_note(line) || is_copied(line)
}

/// As in `from MEMORY.md` or `via articles/ports.md`: it credits a file of the repository.
fn is_copied(line: &str) -> bool {
    let Some(end) = find_markdown_ending(line) else { return false };
    let mut words = line[..end].rsplit(' ');
    let is_file = words.next().is_some_and(|file| !file.contains("://"));
    is_file && words.take(2).any(|word| matches!(word.trim_matches(['(', '*']), "from" | "From" | "via" | "per"))
}

/// Whether it is about the run: that it failed or was empty, or how it fetched.
pub fn is_run_note(line: &str) -> bool {
    const MARKERS: [&str; 7] = ["ERROR", "FAIL", "EMPTY", "SKIP", "BLOCKED", "DEGRADED", "NO_"];
    let bytes = line.as_bytes();
    let is_marker = |at: usize| MARKERS.iter().any(|marker| bytes[at + 1..].starts_with(marker.as_bytes()));
    let lacks_key = |at: usize| {
        let rest =
            line[at..].strip_prefix("_KEY").map(|rest| rest.trim_start_matches(['`', ' ']).trim_start_matches("is "));
        rest.is_some_and(|rest| ["not ", "missing", "unset"].iter().any(|words| rest.starts_with(words)))
    };
    let is_status = |at: usize| {
        matches!(bytes[at + 1..], [b' ' | b'=' | b'-', b'2'..=b'5', b'0'..=b'9', b'0'..=b'9', ..])
            && bytes[at.saturating_sub(3)..=at].eq_ignore_ascii_case(b"http")
    };
    places(bytes, |block| block.any_of(b"_") | block.any_of(b"pP") & block.within(b'2'..=b'5') >> 2)
        .any(|at| if bytes[at] == b'_' { is_marker(at) || lacks_key(at) } else { is_status(at) })
}

/// What stands around `at` on its line, and in its record if that line is JSON.
pub fn note_around(text: &str, at: usize) -> &str {
    let line = line_around(text, at, LONGEST_NOTE);
    let start = memchr::memrchr(b'}', &text.as_bytes()[line.start..at]).map_or(line.start, |end| line.start + end);
    &text[start..memchr::memchr(b'}', &text.as_bytes()[at..line.end]).map_or(line.end, |end| at + end)]
}

/// The line that holds `at`, up to `reach` bytes on each side.
pub fn line_around(text: &str, at: usize, reach: usize) -> Range<usize> {
    let [start, at, end] = [at.saturating_sub(reach), at, at + reach].map(|offset| text.floor_char_boundary(offset));
    let before = memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[start..at]).map_or(0, |end| end + 1);
    start + before..memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..end]).map_or(end, |length| at + length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_on_the_run_and_copied_lines_are_no_findings() {
        let cases = [
            ("- DOCK_WATCH_EMPTY", true),
            ("- The feed answered HTTP-503", true),
            ("- `PORT_API_KEY` is not set", true),
            ("- Context, from memory/topics/ports.md: 27,412 tonnes", true),
            ("- 27,412 tonnes (per yesterday's MEMORY.md)", true),
            ("- 27,412 tonnes, saved to articles/docks.md", false),
            ("- A notice from https://example.org/notices/88.md", false),
        ];
        for (line, expected) in cases {
            assert_eq!(is_no_finding(line), expected, "{line}");
        }
    }
}
