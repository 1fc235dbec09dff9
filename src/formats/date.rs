//! Calendar days (UTC), as people type them and as file names carry them.

use std::ops::Range;
use std::sync::LazyLock;

use chrono::{Datelike, Days, Month};
use regex::Regex;

use crate::formats::text::pattern;
use crate::problem::Problem;

pub type Date = chrono::NaiveDate;

pub fn days_before(date: Date, days: u64) -> Date {
    date.checked_sub_days(Days::new(days)).unwrap_or(Date::MIN)
}

pub fn days_after(date: Date, days: u64) -> Date {
    date.checked_add_days(Days::new(days)).unwrap_or(Date::MAX)
}

/// The Monday that starts the ISO week of `date`.
pub fn monday_of(date: Date) -> Date {
    days_before(date, date.weekday().num_days_from_monday().into())
}

/// A run of days, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub struct Period {
    pub from: Date,
    pub to: Date,
}

impl Period {
    pub fn new(from: Date, to: Date) -> Self {
        Self { from, to }
    }

    pub fn until(to: Date) -> Self {
        Self::new(Date::MIN, to)
    }

    pub fn contains(self, date: Date) -> bool {
        self.from <= date && date <= self.to
    }

    /// The same period, starting `days` earlier.
    pub fn with_lead(self, days: u64) -> Self {
        Self::new(days_before(self.from, days), self.to)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DateError {
    #[error("`{0}` could be read day first or month first")]
    Ambiguous(String),
    #[error("`{0}` has a two-digit year, so its order is unclear")]
    ShortYear(String),
    #[error("`{0}` is not a day of the calendar")]
    Impossible(String),
    #[error("`{0}` is not a date")]
    Absent(String),
}

impl From<DateError> for Problem {
    fn from(error: DateError) -> Self {
        Self::error(error.to_string(), "write it as YYYY-MM-DD")
    }
}

static TYPED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi-u) ^ (?: (?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+ )?
        (?: ([0-9]{1,4}|[a-z]{3,9}) (?:st|nd|rd|th)? [-/.\s]+ (?:of\s)?
            ([0-9]{1,2}|[a-z]{3,9}) (?:st|nd|rd|th)? [-/.,\s]+ ([0-9]+)
          | ([0-9]{4})([0-9]{2})([0-9]{2})\b )",
    )
});

/// Reads the date that `text` starts with, and returns what follows it. Nothing is guessed.
pub fn parse_leading(text: &str) -> Result<(Date, &str), DateError> {
    let text = text.trim_start();
    // Most dates are ours, and compiling the pattern costs more than a small run.
    if let Some((date, span)) = find_numeric(text.get(..text.floor_char_boundary(11)).unwrap_or(text))
        && span == (0..10)
    {
        return Ok((date, &text[10..]));
    }
    // Word processors swap hyphens and spaces for look-alikes, so match on a copy, char for char.
    let plain: String = text.chars().take(48).map(plain_separator).collect();
    let absent = || DateError::Absent(crate::formats::text::shorten(text, 40));
    let found = TYPED.captures(&plain).ok_or_else(absent)?;
    let parts: Vec<&str> = found.iter().skip(1).flatten().map(|part| part.as_str()).collect();
    let [first, second, third] = parts[..] else { return Err(absent()) };
    let typed = found[0].to_owned();
    let rest = &text[text.char_indices().nth(typed.len()).map_or(text.len(), |(at, _)| at)..];
    let number = |part: &str| part.parse::<u32>().ok();
    let (year, month, day) = match (number(first), number(second)) {
        (Some(_), month) if first.len() == 4 => (first, month.or_else(|| month_named(second)), number(third)),
        (Some(day), None) => (third, month_named(second), Some(day)),
        (None, day) => (third, month_named(first), day),
        (Some(a), Some(b)) if third.len() == 4 && a != b && a.max(b) <= 12 => return Err(DateError::Ambiguous(typed)),
        (Some(a), Some(b)) => (third, Some(a.min(b)), Some(a.max(b))),
    };
    let (Some(month), Some(day)) = (month, day) else { return Err(absent()) };
    if year.len() == 2 {
        return Err(DateError::ShortYear(typed));
    }
    let year = year.parse().ok().filter(|_| year.len() == 4).ok_or_else(absent)?;
    Date::from_ymd_opt(year, month, day).map(|date| (date, rest)).ok_or(DateError::Impossible(typed))
}

fn plain_separator(character: char) -> char {
    match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}

/// In English, in full or cut to three letters.
pub fn month_named(name: &str) -> Option<u32> {
    let name = if name.eq_ignore_ascii_case("sept") { "sep" } else { name };
    name.parse::<Month>().ok().map(|month| month.number_from_month())
}

/// The first year-first date in a file name: `2026-05-04`, `2026_5_4` or `20260504`.
pub fn find_numeric(name: &str) -> Option<(Date, Range<usize>)> {
    let bytes = name.as_bytes();
    let digits = |from: usize| bytes.iter().skip(from).take_while(|byte| byte.is_ascii_digit()).count();
    let field = |after: usize| {
        let length = digits(after + 1);
        let fits = matches!(bytes.get(after), Some(b'-' | b'_' | b'.')) && (1..=2).contains(&length);
        fits.then_some(after + 1..after + 1 + length)
    };
    let date_at = |start: usize, length: usize| {
        let (month, day) = match length {
            4 => field(start + 4).and_then(|month| Some((month.clone(), field(month.end)?)))?,
            8 => (start + 4..start + 6, start + 6..start + 8),
            _ => return None,
        };
        let year = name[start..start + 4].parse().ok().filter(|year| (1970..2200).contains(year))?;
        let date = Date::from_ymd_opt(year, name[month].parse().ok()?, name[day.clone()].parse().ok()?)?;
        Some((date, start..day.end))
    };
    let mut start = 0;
    while start < bytes.len() {
        let length = digits(start);
        if let Some(found) = date_at(start, length) {
            return Some(found);
        }
        start += length.max(1);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_unambiguous_spelling() {
        let spellings = [
            "2026-05-14",
            "2026/5/14",
            "2026.05.14",
            "May 14, 2026",
            "may 14th 2026",
            "14 May 2026",
            "14-May-2026",
            "Thu, 14 May 2026",
            "14/05/2026",
            "5/14/2026",
            "14.05.2026",
            "20260514",
            "2026‑05‑14",
            "2026-05-14T09:00:00Z",
            "2026-05-14   # the bar",
            "14th of May, 2026",
        ];
        for typed in spellings {
            assert_eq!(parse_leading(typed).map(|(date, _)| date.to_string()), Ok("2026-05-14".into()), "{typed}");
        }
        assert_eq!(parse_leading("May\u{a0}4, 2026: rest").unwrap().1, ": rest");
    }

    #[test]
    fn refuses_to_guess() {
        assert!(matches!(parse_leading("04/05/2026"), Err(DateError::Ambiguous(_))));
        assert!(matches!(parse_leading("14/05/26"), Err(DateError::ShortYear(_))));
        assert!(matches!(parse_leading("2026-02-30"), Err(DateError::Impossible(_))));
        assert!(matches!(parse_leading("2026-05-141"), Err(DateError::Impossible(_))));
        assert!(matches!(parse_leading("next week 2026"), Err(DateError::Absent(_))));
    }

    #[test]
    fn finds_the_date_in_a_file_name() {
        let found = |name| find_numeric(name).map(|(date, span)| (date.to_string(), span));
        assert_eq!(found("last30-btc-2026-05-04-2"), Some(("2026-05-04".into(), 11..21)));
        assert_eq!(found("é_2026_5_4"), Some(("2026-05-04".into(), 3..11)));
        assert_eq!(found("issue-12345678"), None);
    }
}
