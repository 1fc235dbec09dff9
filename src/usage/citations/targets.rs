//! Targets: a figure with the day by which it is to be reached. Articles come back to one for weeks, so it is a mark.

use memchr::memmem;

use crate::formats::language::{Class, Token, fold, id_of, tokenize};
use crate::usage::marks::{Mark, MarkKind};

/// How many bytes before `by` the figure can stand, and how many after it the day can take.
const FIGURE_REACH: usize = 40;
const DAY_REACH: usize = 16;

/// `1,000 berths by April 30` and `1K-by-Apr-30` are one target.
pub fn find(text: &str) -> impl Iterator<Item = Mark> {
    let bytes = text.as_bytes();
    let may_precede_a_day = move |at: &usize| {
        matches!(bytes[..*at], [.., b' ' | b'-']) && matches!(bytes[at + 2..], [b' ' | b'-', b'A'..=b'Z' | b'2', ..])
    };
    memmem::find_iter(bytes, b"by").filter(may_precede_a_day).filter_map(|at| {
        let lead = text.ceil_char_boundary(at.saturating_sub(FIGURE_REACH));
        // The reach may cut a figure in two, so it starts at a space.
        let stop = text[lead..at].rfind(['\n', ';']).max(text[lead..at].rfind(". "));
        let cut = stop.or_else(|| text[lead..at].find(' ').filter(|_| lead > 0));
        let start = cut.map_or(lead, |cut| lead + cut + 1);
        let (near, mut tokens) = (&text[start..text.floor_char_boundary(at + DAY_REACH)], Vec::new());
        tokenize(near, &fold(near), 0..near.len(), &mut tokens);
        let (before, after) = tokens.split_at(tokens.iter().position(|token| start + token.start() == at)?);
        let day = after.get(1).filter(|token| token.class == Class::Day)?;
        let figure = before.iter().rfind(|token| Token::is_figure(token))?;
        let span = start + figure.start()..start + day.end();
        let is_large = figure.figure().is_some_and(|figure| !figure.is_small());
        is_large.then(|| Mark { id: id_of((figure.id, "by", day.id)), kind: MarkKind::Target, span })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_a_figure_with_its_day() {
        let ids = |text| find(text).map(|mark| mark.id).collect::<Vec<_>>();
        let target = ids("Will the port have 1,000 new berths by April 30, 2026?");
        assert_eq!(target.len(), 1);
        for (text, is_same) in [
            ("the 1K-by-Apr-30 goal", true),
            ("1000 berths by 2026-04-30", true),
            ("1,000 berths by May 30", false),
            ("21,000 berths by April 30", false),
            ("1,000 berths\nby April 30", false),
        ] {
            assert_eq!(ids(text) == target, is_same, "{text}");
        }
        for text in [
            "by April 30",
            "3 berths by April 30",
            "40 berths built by Norvale",
            "40 berths nearby April 30",
            "It has 40 berths. Reply by April 30",
        ] {
            assert!(ids(text).is_empty(), "{text}");
        }
    }
}
