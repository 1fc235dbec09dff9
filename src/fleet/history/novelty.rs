//! Whether a change to a file says anything: moving lines or timestamps does not, nor does counting zeros.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use memchr::{memchr, memrchr};
use regex::bytes::Regex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::formats::date::{Date, days_after};

/// A longer line is minified, and is taken apart at its commas.
const LONGEST_LINE: usize = 1000;
/// A job may stamp its output in another time zone, or say when it runs next.
const DAYS_AHEAD: u64 = 2;
/// More lines than this are no counts that fell to zero.
const SAMPLE: usize = 8;

static STAMP: LazyLock<Regex> = LazyLock::new(|| {
    let month =
        r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?";
    let forms = [
        r"20\d\d[-/]\d\d?[-/]\d\d?(?:[t_-]\d\d[-:]?\d\d(?:[-:]?\d\d(?:\.\d+)?)?)?|\b\d\d?[-/.]\d\d?[-/.]20\d\d\b",
        r"20\d\d-w\d\d|20\d\d\xe5\xb9\xb4\d\d?\xe6\x9c\x88\d\d?|\b20\d\d[01]\d[0-3]\d(?:[t_-]?\d{4,6})?z?\b",
        r"\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m\b)?|\b1[5-9]\d{8}(?:\d{3}|\d{6}|\.\d+)?\b",
        &format!(r"\b(?:\d\d?(?:st|nd|rd|th)? {month}|{month} +\d\d?(?:st|nd|rd|th)?)\b(?:,? 20\d\d\b)?"),
        r"\b(?:mon|tue|wed|thu|fri|sat|sun)(?:day|sday|nesday|rsday|urday)?\b|\b\d+ (?:second|minute|hour|day)s? ago",
        r"(?:\b(?:run|scrape|fetch)_?(?:id|number|duration\w*)|actions/runs|nonce)[\x22':=/ ]+[\w.]+",
    ];
    Regex::new(&format!("(?i-u){}", forms.join("|"))).unwrap_or_else(|_| unreachable!("the pattern is built in"))
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Difference {
    /// Only timestamps or order.
    Nothing,
    /// Some counts fell to zero.
    Zeros,
    /// Lines were added and none taken away, so it may repeat what was added before.
    Added(Addition),
    Changed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Addition {
    /// The same for the same lines, whatever their timestamps and order.
    pub gist: u64,
    /// It has no link, and no number but zero.
    pub counts_zeros: bool,
}

impl Addition {
    pub fn of_unread(name: impl std::hash::Hash) -> Self {
        Self { gist: FxBuildHasher.hash_one(name), counts_zeros: false }
    }
}

/// `day` is that of the change.
pub fn between(old: &[u8], new: &[u8], day: Date) -> Difference {
    let (old, new) = without_equal_ends(old, new);
    let (removed, added) = unmatched(pieces(old), pieces(new));
    // Most real changes show in a few lines, which spares the search for timestamps in all the others.
    let mut sample = removed.iter().step_by(1 + removed.len() / SAMPLE);
    if removed.len() > SAMPLE && sample.any(|line| !STAMP.is_match(line)) {
        return Difference::Changed;
    }
    let horizon = days_after(day, DAYS_AHEAD).to_string();
    let [removed, added] = [removed, added].map(|lines| without_stamps(&lines.join(&b'\n'), &horizon));
    let (removed, added) = unmatched(pieces(&removed), pieces(&added));
    let digits = || added.iter().copied().flatten().filter(|byte| byte.is_ascii_digit());
    let is_zeros = digits().next().is_some() && digits().all(|digit| *digit == b'0');
    let words = |lines: &[&[u8]]| {
        gist(lines.iter().map(|line| line.iter().filter(|it| it.is_ascii_alphabetic()).collect::<Vec<_>>()))
    };
    match (removed.len(), added.len()) {
        (0, 0) => Difference::Nothing,
        (0, _) => {
            let has_link = added.iter().any(|line| memchr::memmem::find(line, b"://").is_some());
            Difference::Added(Addition { gist: gist(added.iter()), counts_zeros: is_zeros && !has_link })
        }
        _ if is_zeros && words(&removed) == words(&added) => Difference::Zeros,
        _ => Difference::Changed,
    }
}

/// A date that lies ahead, such as the next free appointment, is no timestamp. It is what the job found.
fn without_stamps(text: &[u8], horizon: &str) -> Vec<u8> {
    let (mut rest, mut from) = (Vec::with_capacity(text.len()), 0);
    let lies_ahead =
        |stamp: &[u8]| stamp.len() >= 10 && stamp[4] == b'-' && stamp[7] == b'-' && stamp[..10] > *horizon.as_bytes();
    for stamp in STAMP.find_iter(text).filter(|stamp| !lies_ahead(stamp.as_bytes())) {
        rest.extend_from_slice(&text[from..stamp.start()]);
        rest.push(b'@');
        from = stamp.end();
    }
    rest.extend_from_slice(&text[from..]);
    rest
}

fn gist(lines: impl Iterator<Item = impl std::hash::Hash>) -> u64 {
    lines.fold(0, |sum, line| sum.wrapping_add(FxBuildHasher.hash_one(line)))
}

/// Leaves out the whole lines that both start with, and those that both end with.
fn without_equal_ends<'a>(old: &'a [u8], new: &'a [u8]) -> (&'a [u8], &'a [u8]) {
    const BLOCK: usize = 256;
    let is_equal = |(a, b): &(&[u8], &[u8])| a == b;
    let start = BLOCK * old.chunks_exact(BLOCK).zip(new.chunks_exact(BLOCK)).take_while(is_equal).count();
    let start = memrchr(b'\n', &old[..start]).map_or(0, |at| at + 1);
    let (old, new) = (&old[start..], &new[start..]);
    let end = BLOCK * old.rchunks_exact(BLOCK).zip(new.rchunks_exact(BLOCK)).take_while(is_equal).count();
    let end = memchr(b'\n', &old[old.len() - end..]).map_or(0, |at| end - at);
    (&old[..old.len() - end], &new[..new.len() - end])
}

/// Its lines, without the commas and brackets that depend on a line's place in a list.
fn pieces(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    let lines = ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]));
    let parts =
        lines.flat_map(|line| line.splitn(if line.len() > LONGEST_LINE { usize::MAX } else { 1 }, |it| *it == b','));
    parts.map(trimmed).filter(|piece| !piece.is_empty())
}

fn trimmed(piece: &[u8]) -> &[u8] {
    let is_text = |byte: &u8| !matches!(byte, b' ' | b'\t' | b'\r' | b',' | b'[' | b']' | b'{' | b'}');
    piece
        .iter()
        .position(is_text)
        .zip(piece.iter().rposition(is_text))
        .map_or(&[], |(first, last)| &piece[first..=last])
}

/// Those that each has more often than the other.
fn unmatched<'a>(
    old: impl Iterator<Item = &'a [u8]>,
    new: impl Iterator<Item = &'a [u8]>,
) -> (Vec<&'a [u8]>, Vec<&'a [u8]>) {
    let mut counts: FxHashMap<&[u8], usize> = FxHashMap::default();
    old.for_each(|line| *counts.entry(line).or_default() += 1);
    let added =
        new.filter(|line| counts.get_mut(line).filter(|left| **left > 0).map(|left| *left -= 1).is_none()).collect();
    (counts.into_iter().flat_map(|(line, left)| std::iter::repeat_n(line, left)).collect(), added)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference(old: &str, new: &str) -> Difference {
        between(old.as_bytes(), new.as_bytes(), Date::from_ymd_opt(2026, 6, 2).unwrap())
    }

    #[test]
    fn timestamps_and_order_say_nothing() {
        let cases = [
            ("\"at\": \"2026-06-01T06:06:57.560796Z\",", "\"at\": \"2026-06-02T12:04:14.5Z\",", Difference::Nothing),
            ("token: 1705327617560", "token: 1705349054561", Difference::Nothing),
            ("Sun, 31 May 2026 17:35:04 +0000", "Mon, 01 Jun 2026 18:05:18 +0000", Difference::Nothing),
            ("Updated May 31, 2026 at 9:05 PM", "Updated June 1, 2026 at 10:15 AM", Difference::Nothing),
            ("更新于2026年6月1日", "更新于2026年6月2日", Difference::Nothing),
            ("[\n \"kelp\",\n \"salt\"\n]", "[\n \"salt\",\n \"kelp\"\n]\n", Difference::Nothing),
            ("at: 06:00\nnew: 3", "at: 07:00\nnew: 0", Difference::Zeros),
            ("up, errors: 0", "down, errors: 0", Difference::Changed),
            ("2026-06-01,kelp,4", "2026-06-02,kelp,5", Difference::Changed),
            ("a: 5\nb: 7\nb: 5", "a: 5\nb: 7\nb: 7", Difference::Changed),
            ("kelp\nsalt", "kelp", Difference::Changed),
            ("duration_ms: 2400", "duration_ms: 2449", Difference::Changed),
            ("run_id: 81", "run_id: 82", Difference::Nothing),
            ("version: 2026.5.1", "version: 2026.5.2", Difference::Changed),
            ("10.1.2.0/24", "10.1.3.0/24", Difference::Changed),
            ("next free: 2026-09-14", "next free: 2026-07-01", Difference::Changed),
        ];
        let padding: String = (0..200).map(|line| format!("line {line}\n")).collect();
        for (old, new, expected) in cases {
            assert_eq!(difference(old, new), expected, "{new}");
            let [old, new] = [old, new].map(|text| format!("{padding}{text}\n{padding}"));
            assert_eq!(difference(&old, &new), expected, "in a long file");
        }
        let mut records: Vec<String> = (0..200).map(|id| format!("{{\"id\":{id}}}")).collect();
        let old = format!("[{}]", records.join(","));
        records.reverse();
        assert_eq!(difference(&old, &format!("[{}]", records.join(","))), Difference::Nothing);
    }

    #[test]
    fn additions_are_equal_but_for_their_timestamps() {
        let first = difference("", "2026-06-01 06:00,42\n");
        assert_eq!(difference("2026-06-01 06:00,42\n", "2026-06-01 06:00,42\n2026-06-02 06:00,42\n"), first);
        assert_ne!(difference("", "2026-06-01 06:00,43\n"), first);
        assert!(matches!(difference("", "# 2026-06-02\n0 new"), Difference::Added(it) if it.counts_zeros));
    }
}
