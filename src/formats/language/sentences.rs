//! Where sentences end.

use std::ops::Range;

use super::Token;

/// Fragments such as `Nine ships. Two ports.` are joined until they have this many tokens.
const FEWEST_TOKENS: usize = 5;
/// Text without full stops is cut at this many, so that the work for each match stays bounded.
const MOST_TOKENS: usize = 150;

/// The ranges of `tokens`, which are those of one passage of `text`, that are sentences.
pub fn sentences(text: &str, tokens: &[Token]) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    for next in 1..tokens.len() {
        let (last, length) = (&tokens[next - 1], next - start);
        let is_too_long = length >= MOST_TOKENS && last.span.end <= tokens[next].span.start;
        if is_too_long || length >= FEWEST_TOKENS && ends_between(text, last, &tokens[next]) {
            found.push(start..next);
            start = next;
        }
    }
    found.extend((start < tokens.len()).then_some(start..tokens.len()));
    found
}

fn ends_between(text: &str, last: &Token, next: &Token) -> bool {
    let Some(gap) = text.get(last.span.end..next.span.start).filter(|gap| gap.len() > 1) else { return false };
    let is_abbreviation = || {
        let word = &text[last.span.clone()];
        last.is_word() && word.len() == 1 && text[..last.span.start].ends_with('.')
            || ["vs", "Mr", "Ms", "Mrs", "Dr", "St", "No", "Inc", "approx"].contains(&word)
    };
    gap.contains('。') || gap.contains(['.', '!', '?']) && gap.contains(' ') && !is_abbreviation()
}
