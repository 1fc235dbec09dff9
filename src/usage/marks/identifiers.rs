//! Identifiers, each found from the hyphen or dot in it.

use std::ops::Range;

use super::{Mark, MarkKind, links, run_before, run_from};
use crate::formats::ascii::places;
use crate::formats::language::id_of;
use crate::usage::cues::NUMBERED;

pub fn find(text: &str) -> impl Iterator<Item = Mark> {
    let bytes = text.as_bytes();
    let before_joints = places(bytes, |block| {
        let digits = block.within(b'0'..=b'9');
        block.within(b'A'..=b'Z') & block.any_of(b"-") >> 1 | digits & block.any_of(b".") >> 1 & digits >> 2
    });
    before_joints.map(|before| before + 1).filter_map(move |at| {
        let span = if bytes[at] == b'-' { ticket(text, at) } else { arxiv(text, at).or_else(|| doi(text, at)) }?;
        Some(Mark { id: id_of(text[span.clone()].to_ascii_lowercase()), kind: MarkKind::Identifier, span })
    })
}

fn digits_from(text: &str, start: usize) -> &str {
    &text[start..start + run_from(text, start, |byte| byte.is_ascii_digit())]
}

/// `PORT-4821`, `CVE-2026-10441`, `GHSA-2c4x-9f7m-pq3r`.
fn ticket(text: &str, hyphen: usize) -> Option<Range<usize>> {
    let start = hyphen - run_before(text, hyphen, |byte| byte.is_ascii_alphanumeric());
    let prefix = Some(&text[start..hyphen]).filter(|it| it.len() > 1 && it.bytes().all(|b| b.is_ascii_uppercase()))?;
    let rest = &text[hyphen + 1..text.floor_char_boundary(hyphen + 40)];
    let mut parts = rest[..run_from(rest, 0, |byte| byte.is_ascii_alphanumeric() || byte == b'-')].split('-');
    let is_number = |part: &&str| part.len() > 2 && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_size = |number: u32| number > 100 && number.is_power_of_two();
    let length = match parts.next()? {
        first if prefix == "GHSA" => [first, parts.next()?, parts.next()?].iter().all(|it| it.len() == 4).then_some(14),
        first if !is_number(&first) || NUMBERED.contains(prefix) => None,
        year if year.len() == 4 && year.starts_with("20") => parts.next().filter(is_number).map(|it| 5 + it.len()),
        // A round number names a class or a size, as in `FTSE-100` and `DDR-512`.
        number if number.ends_with("00") || number.len() == 3 && number.parse().is_ok_and(is_size) => None,
        number => Some(number.len()),
    }?;
    Some(start..hyphen + 1 + length)
}

/// `2603.01234`: a year, a month and five digits.
fn arxiv(text: &str, dot: usize) -> Option<Range<usize>> {
    let start = dot - run_before(text, dot, |byte| byte.is_ascii_digit());
    let is_month = dot - start == 4 && ("15".."40").contains(&&text[start..dot - 2]);
    let is_amount = text[..start].ends_with(['$', '€', '£', '.', ',']);
    (is_month && ("01"..="12").contains(&&text[dot - 2..dot]) && digits_from(text, dot + 1).len() == 5 && !is_amount)
        .then_some(start..dot + 6)
}

/// `10.1000/tide.77`.
fn doi(text: &str, dot: usize) -> Option<Range<usize>> {
    let start = dot - run_before(text, dot, |byte| byte.is_ascii_digit());
    let slash = dot + 1 + digits_from(text, dot + 1).len();
    (&text[start..dot] == "10" && slash > dot + 4 && text[slash..].starts_with('/')).then_some(())?;
    let rest = &text[slash..text.floor_char_boundary(slash + 200)];
    let name = rest[..links::length_of(rest)].split(['?', '#']).next()?;
    name.contains(|c: char| c.is_ascii_digit()).then_some(start..slash + name.len())
}
