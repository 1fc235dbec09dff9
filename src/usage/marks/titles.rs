//! Titles: text that is set off, and long enough that two writers seldom hit on it.

use std::ops::Range;

use memchr::memmem;

use super::{Mark, MarkKind};
use crate::formats::language::{id_of, is_unspaced};

const DELIMITERS: [(&str, &str); 6] = [("**", "**"), ("\"", "\""), ("“", "”"), ("《", "》"), ("「", "」"), ("[", "](")];
const LONGEST_BYTES: usize = 200;
/// Words of four letters or more, or three capitals. Two characters of a script without spaces count as one.
const FEWEST_LONG_WORDS: usize = 3;
/// Headings such as `What comes next` recur everywhere, so one in sentence case needs this many.
const FEWEST_IN_PLAIN_HEADING: usize = 5;

pub fn find(text: &str) -> impl Iterator<Item = Mark> {
    let is_ascii = text.is_ascii();
    let delimiters = DELIMITERS.into_iter().filter(move |(open, _)| !is_ascii || open.is_ascii());
    let enclosed = delimiters.flat_map(move |delimiters| enclosed(text, delimiters));
    let headings = headings(text).filter_map(|span| {
        let is_title_case = text[span.clone()].split(' ').all(|it| it.len() < 4 || !it.starts_with(char::is_lowercase));
        let is_name = is_title_case && !text[span.clone()].contains(is_unspaced);
        title(text, span, if is_name { FEWEST_LONG_WORDS } else { FEWEST_IN_PLAIN_HEADING })
    });
    enclosed.filter_map(|span| title(text, span, FEWEST_LONG_WORDS)).chain(headings)
}

/// What stands between two delimiters on one line.
fn enclosed(text: &str, (open, close): (&'static str, &'static str)) -> impl Iterator<Item = Range<usize>> {
    let mut taken = 0;
    memmem::find_iter(text.as_bytes(), open).filter_map(move |at| {
        let start = Some(at + open.len()).filter(|_| at >= taken)?;
        let rest = &text.as_bytes()[start..text.len().min(start + LONGEST_BYTES)];
        let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
        let length =
            memchr::memchr_iter(close.as_bytes()[0], line).find(|at| line[*at..].starts_with(close.as_bytes()))?;
        taken = start + length + close.len();
        Some(start..start + length)
    })
}

fn headings(text: &str) -> impl Iterator<Item = Range<usize>> {
    memmem::find_iter(text.as_bytes(), "# ").filter_map(|at| {
        let lead = text[..at].trim_end_matches('#');
        (lead.is_empty() || lead.ends_with('\n')).then_some(())?;
        let length = text[at..].find(['\n', '\r']).unwrap_or(text.len() - at);
        (length <= LONGEST_BYTES).then_some(at + 2..at + length)
    })
}

/// Its number in a list, its letter case and its punctuation make no difference.
fn title(text: &str, span: Range<usize>, fewest_long_words: usize) -> Option<Mark> {
    let typed = &text[span.clone()];
    let is_label = typed.ends_with([':', '：']) || text[span.end..].starts_with("**:");
    let start = typed.find(char::is_alphabetic).filter(|_| !is_label && typed.len() > 12 && !typed.contains("://"))?;
    let (mut id, mut half_words) = (0, 0);
    let is_long = |word: &str| word.len() > 3 || word.len() == 3 && word.chars().all(char::is_uppercase);
    for word in typed[start..].split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        let unspaced = if word.is_ascii() { 0 } else { word.chars().filter(|c| is_unspaced(*c)).count() };
        half_words += unspaced.max(2 * usize::from(is_long(word) && word.starts_with(char::is_alphabetic)));
        let with = |id, character: char| id_of((id, character));
        id = if word.is_ascii() {
            word.bytes().map(|byte| byte.to_ascii_lowercase().into()).fold(id, with)
        } else {
            word.chars().flat_map(char::to_lowercase).fold(id, with)
        };
    }
    (half_words >= 2 * fewest_long_words).then_some(Mark {
        id,
        kind: MarkKind::Title,
        span: span.start + start..span.end,
    })
}
