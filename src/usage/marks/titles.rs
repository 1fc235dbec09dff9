//! Titles: text that is set off, and long enough that two writers seldom hit on it.

use std::ops::Range;

use super::{Mark, MarkKind};
use crate::formats::ascii::{Block, for_each_run, places};
use crate::formats::language::{after_scheme, id_of, is_unspaced};
use crate::formats::text::split_lines;

const DELIMITERS: [(&str, &str); 6] = [("**", "**"), ("\"", "\""), ("“", "”"), ("《", "》"), ("「", "」"), ("[", "](")];
const LONGEST_BYTES: usize = 200;
/// Words of four letters or more, or three capitals. Two characters of a script without spaces count as one.
const FEWEST_LONG_WORDS: usize = 3;
/// Headings such as `What comes next` recur everywhere, so one in sentence case needs this many.
const FEWEST_IN_PLAIN_HEADING: usize = 5;

pub fn find(text: &str) -> impl Iterator<Item = Mark> {
    let may_open = |block: &Block| {
        let (stars, beyond) = (block.any_of(b"*"), block.beyond_ascii());
        // Brackets beyond ASCII go by their last byte.
        stars & stars >> 1 | block.any_of(b"\"[#") | beyond & block.any_of(b"\x9c\x8a\x8c") >> 2
    };
    // For each kind of delimiter, where the last pair ended.
    let mut taken = [0; DELIMITERS.len()];
    places(text.as_bytes(), may_open).filter_map(move |at| {
        let kind = DELIMITERS.iter().position(|(open, _)| text.as_bytes()[at..].starts_with(open.as_bytes()));
        let Some(kind) = kind else { return heading(text, at) };
        let (open, close) = DELIMITERS[kind];
        let span = (at >= taken[kind]).then(|| up_to(close, text, at + open.len()))??;
        taken[kind] = span.end + close.len();
        title(text, span, FEWEST_LONG_WORDS)
    })
}

/// From `start` to a delimiter on the same line.
fn up_to(close: &str, text: &str, start: usize) -> Option<Range<usize>> {
    let rest = &text.as_bytes()[start..text.len().min(start + LONGEST_BYTES)];
    let mut in_line = memchr::memchr2_iter(close.as_bytes()[0], b'\n', rest).take_while(|at| rest[*at] != b'\n');
    in_line.find(|at| rest[*at..].starts_with(close.as_bytes())).map(|length| start..start + length)
}

/// The one whose last `#` is at `at`.
fn heading(text: &str, at: usize) -> Option<Mark> {
    let lead = text.as_bytes()[at..].starts_with(b"# ").then(|| text[..at].trim_end_matches('#'))?;
    (lead.is_empty() || lead.ends_with('\n')).then_some(())?;
    let length = split_lines(&text[at..]).next()?.1.len();
    let span = (length <= LONGEST_BYTES).then_some(at + 2..at + length)?;
    let is_title_case = text[span.clone()].split([' ']).all(|it| it.len() < 4 || !it.starts_with(char::is_lowercase));
    let is_name = is_title_case && !text[span.clone()].contains(is_unspaced);
    title(text, span, if is_name { FEWEST_LONG_WORDS } else { FEWEST_IN_PLAIN_HEADING })
}

/// Its number in a list, its letter case and its punctuation make no difference.
fn title(text: &str, span: Range<usize>, fewest_long_words: usize) -> Option<Mark> {
    let typed = &text[span.clone()];
    let is_label = typed.ends_with([':', '：']) || text[span.end..].starts_with("**:");
    let is_link = || after_scheme(typed).len() < typed.len();
    let start = (!is_label && typed.len() > 12 && !is_link()).then(|| typed.find(char::is_alphabetic))??;
    let (mut id, mut half_words) = (0, 0);
    let is_long = |word: &str| word.len() > 3 || word.len() == 3 && word.chars().all(char::is_uppercase);
    let mut add = |word: &str, is_ascii: bool| {
        let unspaced = if is_ascii { 0 } else { word.chars().filter(|c| is_unspaced(*c)).count() };
        half_words += unspaced.max(2 * usize::from(is_long(word) && word.starts_with(char::is_alphabetic)));
        let with = |id: u64, character: char| id_of(id ^ u64::from(character));
        id = match is_ascii {
            true => word.bytes().map(|byte| char::from(byte | 0x20)).fold(id, with),
            false => word.chars().flat_map(char::to_lowercase).fold(id, with),
        };
    };
    let typed = &typed[start..];
    if typed.is_ascii() {
        for_each_run(typed.as_bytes(), |run| add(&typed[run], true));
    } else {
        typed.split(|c: char| !c.is_alphanumeric()).for_each(|word| add(word, word.is_ascii()));
    }
    (half_words >= 2 * fewest_long_words).then_some(Mark {
        id,
        kind: MarkKind::Title,
        span: span.start + start..span.end,
    })
}
