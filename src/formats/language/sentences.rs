//! Where sentences end. One rule says so, for plain text and for text that is already cut into tokens.

use std::ops::Range;

use super::Token;
use crate::formats::ascii::{Block, places};

/// Fragments such as `Nine ships. Two ports.` are joined until they have this many tokens.
const FEWEST_TOKENS: usize = 5;
/// Text without full stops is cut at this many, so that the work for each match stays bounded.
const MOST_TOKENS: usize = 150;

const ABBREVIATIONS: [&str; 8] = ["mr", "mrs", "dr", "st", "prof", "inc", "vs", "approx"];
/// What may stand between a sentence's last mark and the space after it.
const CLOSERS: [char; 9] = ['"', '\'', '”', '’', '»', ')', ']', '*', '_'];

/// Each sentence of `text`, with its closing marks and without the space around it.
pub fn sentence_spans(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), None);
    for word in text.split_whitespace() {
        let at = word.as_ptr() as usize - text.as_ptr() as usize;
        let (start, end) = (*open.get_or_insert(at), at + word.len());
        if ends_sentence(text, end) {
            found.push(start..end);
            open = None;
        }
    }
    found.extend(open.map(|start| start..text.trim_end().len()));
    found
}

/// The ranges of `tokens`, which are those of one passage of `text`, that are sentences.
pub fn sentences(text: &str, tokens: &[Token]) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    let gap = |next: usize| tokens[next - 1].end()..tokens[next].start();
    for next in after_marks(text, tokens).chain([tokens.len()]) {
        while let Some(cut) = (start + MOST_TOKENS..next).find(|cut| gap(*cut).start <= gap(*cut).end) {
            found.push(std::mem::replace(&mut start, cut)..cut);
        }
        if (start + FEWEST_TOKENS..tokens.len()).contains(&next) && gap(next).len() > 1 && ends_in(text, gap(next)) {
            found.push(std::mem::replace(&mut start, next)..next);
        }
    }
    found.extend((start < tokens.len()).then_some(start..tokens.len()));
    found
}

/// The index of each token before which a sentence may end, once.
fn after_marks(text: &str, tokens: &[Token]) -> impl Iterator<Item = usize> {
    let span = match tokens.get(FEWEST_TOKENS - 1..) {
        Some([first, .., last]) => first.start()..last.start(),
        _ => 0..0,
    };
    // Marks beyond ASCII go by their last byte.
    let marks =
        |block: &Block| block.any_of(b".!?") & !(block.alphanumerics() >> 1) | block.any_of(b"\xa6\x82\x81\x9f");
    let (offset, mut last) = (span.start, 0);
    let after = move |mark| tokens.partition_point(|token| token.start() <= offset + mark);
    places(&text.as_bytes()[span], marks).map(after).filter(move |next| std::mem::replace(&mut last, *next) != *next)
}

fn ends_in(text: &str, gap: Range<usize>) -> bool {
    let mut spaces = text[gap.clone()].match_indices(char::is_whitespace);
    text[gap.clone()].contains('。') || spaces.any(|(at, _)| ends_sentence(text, gap.start + at))
}

/// Whether a sentence ends at `space`, the offset of a space or of the text's end.
fn ends_sentence(text: &str, space: usize) -> bool {
    let before = text[..space].trim_end_matches(CLOSERS);
    match before.strip_suffix('.') {
        Some(before) => !ends_in_abbreviation(before, &text[space..]),
        None => before.ends_with(['!', '?', '…', '。', '！', '？']),
    }
}

fn ends_in_abbreviation(before: &str, after: &str) -> bool {
    let (earlier, word) = before.split_at(before.trim_end_matches(char::is_alphanumeric).len());
    match word.as_bytes() {
        // `U.S.`, `e.g.`
        [letter] => letter.is_ascii_alphabetic() && earlier.ends_with('.'),
        // Unlike `20 ms.` and the answer `No.`
        b"Ms" => true,
        b"No" => after.trim_start().starts_with(|c: char| c.is_ascii_digit()),
        _ => ABBREVIATIONS.iter().any(|short| word.eq_ignore_ascii_case(short)),
    }
}

#[cfg(test)]
mod tests {
    use super::super::{fold, tokenize};
    use super::*;

    #[test]
    fn text_and_tokens_end_in_the_same_places() {
        let expected = [
            "Dr. Okafor moved the U.S. fleet to berth No. 4 today.",
            "The gate answered in 20 ms.",
            "“Did the pilots agree to that?”",
            "They wrote back one word: No.",
            "Tugs, barges, etc., cost 3.5 times as much",
        ];
        let text = expected.join(" ");
        assert_eq!(sentence_spans(&text).into_iter().map(|span| &text[span]).collect::<Vec<_>>(), expected);
        let mut tokens = Vec::new();
        tokenize(&text, &fold(&text), 0..text.len(), &mut tokens);
        let openings = sentences(&text, &tokens).into_iter().map(|range| &text[tokens[range.start].span()]);
        assert_eq!(openings.collect::<Vec<_>>(), ["Dr", "The", "Did", "They", "Tugs"]);
    }

    #[test]
    fn every_mark_ends_a_sentence_and_so_does_length() {
        let ends = |text: &str| {
            let mut tokens = Vec::new();
            tokenize(text, &fold(text), 0..text.len(), &mut tokens);
            Vec::from_iter(sentences(text, &tokens).into_iter().map(|range| range.end))
        };
        for mark in [". ", "! ", "?” ", "… ", "。", "！ ", "？ "] {
            assert_eq!(ends(&format!("{}tide{mark}ebb", "tide ".repeat(5))), [6, 7], "{mark}");
        }
        assert_eq!(ends(&format!("{}tide. {}", "tide ".repeat(319), "ebb ".repeat(160))), [150, 300, 320, 470, 480]);
    }
}
