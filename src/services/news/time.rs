//! The time of a result, however its feed spells it.

use std::sync::LazyLock;

use chrono::{DateTime, NaiveTime, TimeDelta, Utc};
use regex::{Captures, Regex};

use crate::formats::date::{Date, month_named, parse_leading};
use crate::formats::text::pattern;

/// Minutes east of UTC. `CST`, `IST` and `BST` are taken in their commonest sense.
#[rustfmt::skip]
const ZONES: [(i64, &str); 21] = [
    (-600, "hst"), (-540, "akst"), (-480, "pst pt akdt"), (-420, "mst mt pdt"), (-360, "cst ct mdt"),
    (-300, "est et cdt"), (-240, "edt ast"), (-180, "adt brt art"), (60, "cet mez bst west wat"),
    (120, "cest mesz eet sast cat"), (180, "eest msk eat"), (240, "gst"), (300, "pkt"), (330, "ist"), (420, "ict wib"),
    (480, "hkt sgt awst pht"), (540, "jst kst"), (600, "aest"), (660, "aedt"), (720, "nzst"), (780, "nzdt"),
];

/// A time without a zone, or in a zone that is not known, is taken as UTC.
pub fn parse(typed: &str) -> Option<DateTime<Utc>> {
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?x) t? (?<hour>[0-9]{1,2}) : (?<minute>[0-9]{2}) (?: :(?<second>[0-9]{2}) (?:[.,][0-9]{1,9})? )?
            \ * (?: (?<half>[ap]) \.?m\.? (?:\ +|$) )? (?<zone>[a-z]{1,5})?
            \ * (?: (?<sign>[-+]) (?<hours>[0-9]{1,2}?) :? (?<minutes>[0-9]{2})? (?:\ |$) )?",
        )
    });
    let typed = typed.trim();
    if let Some(time) = standard(typed) {
        return Some(time);
    }
    let text = typed.to_lowercase().replace(['年', '月'], "-").replace(['日', '\u{a0}', '\u{202f}'], " ");
    let Some(time) = TIME.captures(&text) else { return Some(day_in(&text)?.and_time(NaiveTime::MIN).and_utc()) };
    let day = day_in(&text.replacen(&time[0], " ", 1))?;
    let number = |name| time.name(name).and_then(|digits| digits.as_str().parse().ok()).unwrap_or(0);
    let hour = match time.name("half").map(|half| half.as_str()) {
        Some(half) => number("hour") % 12 + if half == "p" { 12 } else { 0 },
        None => number("hour") % 24,
    };
    let local = day.and_hms_opt(hour, number("minute"), number("second").min(59))?;
    local.and_utc().checked_sub_signed(TimeDelta::minutes(offset_in(&time)))
}

/// The forms that need no guessing: the RFCs', ISO's basic one, and seconds or milliseconds since 1970.
fn standard(typed: &str) -> Option<DateTime<Utc>> {
    let basic = || chrono::NaiveDateTime::parse_from_str(typed, "%Y%m%dT%H%M%SZ").ok().map(|time| time.and_utc());
    let counted = || match (typed.len(), typed.parse().ok()?) {
        (10, seconds) => DateTime::from_timestamp(seconds, 0),
        (13, milliseconds) => DateTime::from_timestamp_millis(milliseconds),
        _ => None,
    };
    // RFC 2822 lets an unknown zone pass as UTC, which would hide the zones that we know.
    let has_known_zone = typed.ends_with("GMT") || typed.ends_with(|c: char| c.is_ascii_digit());
    let mailed = || DateTime::parse_from_rfc2822(typed).ok().filter(|_| has_known_zone);
    DateTime::parse_from_rfc3339(typed).ok().or_else(mailed).map(|time| time.to_utc()).or_else(basic).or_else(counted)
}

fn offset_in(time: &Captures<'_>) -> i64 {
    let text = |name| time.name(name).map_or("", |part| part.as_str());
    let minutes = text("hours").parse().unwrap_or(0) * 60 + text("minutes").parse().unwrap_or(0);
    match text("sign") {
        "+" => minutes,
        "-" => -minutes,
        _ => ZONES.iter().find(|(_, names)| names.split(' ').any(|name| name == text("zone"))).map_or(0, |zone| zone.0),
    }
}

/// `text` is in lower case, without its time of day. `05/09/2026` has two readings, and so none.
fn day_in(text: &str) -> Option<Date> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let numbers: Vec<u32> =
        words.filter_map(|word| word.trim_end_matches(char::is_alphabetic).parse().ok()).take(4).collect();
    // Only the word nearest the year can be the month: the `mar` of `mar., 12 mai 2026` is a weekday.
    let dated = text.trim_end_matches(|c: char| !c.is_ascii_digit()).split(|c: char| !c.is_alphanumeric());
    let named = dated.rev().find(|word| word.starts_with(char::is_alphabetic)).and_then(month_named);
    let (year, month, day) = match (named, &numbers[..]) {
        (Some(month), &[year @ 1000..=9999, day] | &[day, year]) => {
            (if year < 100 { 2000 + year } else { year }, month, day)
        }
        // With full stops, the day always comes first.
        (_, &[day, month, year @ 1000..=9999]) if text.contains(&format!(".{year}")) => (year, month, day),
        _ => return parse_leading(&text[text.find(|c: char| c.is_ascii_digit())?..]).ok().map(|(date, _)| date),
    };
    Date::from_ymd_opt(year.try_into().ok().filter(|year| (1000..10_000).contains(year))?, month, day)
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_the_spellings_of_feeds() {
        let read = |typed| super::parse(typed).map(|time| time.format("%F %R").to_string());
        for (typed, expected) in [
            ("Sat, 09 May 2026 11:00:00 GMT", "2026-05-09 11:00"),
            ("Sat, 09 May 2026 11:00:00 CEST", "2026-05-09 09:00"),
            ("Sat, 09 May 2026 01:00:00 GMT+7", "2026-05-08 18:00"),
            ("Sat, 09 May 2026 11:00:00 +05:30", "2026-05-09 05:30"),
            ("Sat, 09 May 2026 11:00:00 -700", "2026-05-09 18:00"),
            ("Sat, 09 May 2026 11:00:00 UTC+10", "2026-05-09 01:00"),
            ("Sat, 09 May 2026 11:00:00", "2026-05-09 11:00"),
            ("Wed, 9 May 26 11:00 XYZ", "2026-05-09 11:00"),
            ("Sat, May 09 2026 01:15:00 PM", "2026-05-09 13:15"),
            ("Saturday, May 9th, 2026 at 12:15 a.m. EDT", "2026-05-09 04:15"),
            ("Sat May 09 2026 11:00:00 GMT+0200 (Central European Summer Time)", "2026-05-09 09:00"),
            ("Sat May  9 11:00:00 PDT 2026", "2026-05-09 18:00"),
            ("2026-05-09 11:00:00", "2026-05-09 11:00"),
            ("2026-05-09T11:00:00.250+0200", "2026-05-09 09:00"),
            ("2026-05-09T11:00Z", "2026-05-09 11:00"),
            ("2026/5/9", "2026-05-09 00:00"),
            ("20260509T110000Z", "2026-05-09 11:00"),
            ("1778324400", "2026-05-09 11:00"),
            ("09.05.2026 11:00", "2026-05-09 11:00"),
            ("Wed, 05/13/2026 - 11:00", "2026-05-13 11:00"),
            ("2026年5月9日 11:00", "2026-05-09 11:00"),
        ] {
            assert_eq!(read(typed).as_deref(), Some(expected), "{typed}");
        }
        for typed in ["05/09/2026", "yesterday", "May 9", "May 2026", "31 Feb 2026", "mar., 12 mai 2026", ""] {
            assert_eq!(read(typed), None, "{typed}");
        }
    }
}
