//! The dated beats in a note, wherever their dates stand: `May 8: auditor — finds cracks`, `Coast Wire on May 8`.

use std::ops::Range;
use std::sync::LazyLock;

use chrono::Datelike;
use regex::Regex;

use crate::checks::beats::file::{first_link, parse_after_date};
use crate::checks::beats::thread::Beat;
use crate::formats::date::{Date, days_before, parse_leading};
use crate::formats::text::pattern;

/// A date without a year that would be older than this is a day still to come.
const OLDEST_DAYS: u64 = 270;
/// These set a list of beats off from the count before it.
const OPENINGS: [char; 7] = [':', '(', '—', '–', ';', ',', '.'];

/// The beats of a list on one line, which follows the count. `page` is the date of the note.
pub fn in_line(text: &str, page: Date) -> Vec<Beat> {
    let dates: Vec<Range<usize>> = dates_in(text, page).map(|(_, span)| span).collect();
    let opening = dates.first().and_then(|first| text[..first.start].match_indices(OPENINGS).next());
    let Some((opening, mark)) = opening else { return Vec::new() };
    let (mut start, mut parts) = (opening + mark.len(), Vec::new());
    for pair in dates.windows(2) {
        let between = &text[pair[0].end..pair[1].start];
        let marks = [";", "→", ". ", ",", " and ", " then ", " + ", " / ", "—", "–"];
        if let Some((at, mark)) = marks.iter().find_map(|mark| Some((pair[0].end + between.rfind(mark)?, mark))) {
            parts.push(&text[start..at]);
            start = at + mark.len();
        }
    }
    parts.push(&text[start..]);
    let closed =
        parts.into_iter().map(|part| if part.contains('(') { part } else { part.split(')').next().unwrap_or(part) });
    of_parts(closed.map(|part| (part.to_owned(), first_link(part))), page)
}

/// One beat for each part that is dated. A lone date amid other words may be a deadline or the day of a check.
pub fn of_parts<'a>(parts: impl Iterator<Item = (String, Option<&'a str>)>, page: Date) -> Vec<Beat> {
    let found: Vec<(Beat, bool)> = parts.filter_map(|(text, link)| beat(&text, link, page)).collect();
    let is_list = found.len() >= 2;
    found.into_iter().filter(|(_, date_leads)| is_list || *date_leads).map(|(beat, _)| beat).collect()
}

/// What a log says after `beat 2:` happened on the log's day, unless it gives another.
pub fn numbered(text: &str, link: Option<&str>, page: Date, is_log: bool) -> Option<Beat> {
    let dated = beat(text, link, page).map(|(beat, _)| beat);
    let of_the_day = || is_log.then(|| parse_after_date(page, text, link));
    dated.or_else(of_the_day).filter(|beat| beat.summary.contains(' '))
}

/// The beat, and whether its date comes first.
fn beat(text: &str, link: Option<&str>, page: Date) -> Option<(Beat, bool)> {
    static BEFORE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)^[ (\[:—–-]*(?:(?:and|then) )*(?:beat #?[0-9]+ ?[:—–-]?)? *(.*?)(?:(?:^| )(?:on|from))?[ ,(\[—–-]*$",
        )
    });
    let (date, span) = dates_in(text, page).next()?;
    let before = BEFORE.captures(&text[..span.start])?.get(1)?.as_str();
    let after = text[span.end..].trim_end_matches(['.', ',', ' ']);
    let beat = match after.trim_start_matches([':', ']', ')', ',', '—', '–', '-', ' ']) {
        _ if before.is_empty() => parse_after_date(date, after, link),
        // `Last checked: May 8` is a field.
        _ if before.ends_with(':') => return None,
        "" => parse_after_date(date, before, link),
        words => parse_after_date(date, &format!("{before} — {words}"), link),
    };
    (!beat.summary.is_empty()).then_some((beat, before.is_empty()))
}

/// `May 8` is the last such day up to `page`. A date in a link is none.
fn dates_in(text: &str, page: Date) -> impl Iterator<Item = (Date, Range<usize>)> {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        let (month, day) =
            (r"((?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)\.?", "([0-9]{1,2})(?:st|nd|rd|th)?");
        pattern(&format!(
            r"(?:^|[ (\[—–:])((?:[0-9]{{1,4}}[-/.]){{2}}[0-9]{{1,4}}|(?:{month} {day}|{day} {month})(?-u:\b)(?:,? (20[0-9]{{2}})(?-u:\b))?)"
        ))
    });
    DATE.captures_iter(text).filter_map(move |found| {
        let (whole, part) = (found.get(1)?, |a, b| found.get(a).or(found.get(b)).map(|part| part.as_str()));
        let read = |text: &str| parse_leading(text).ok().map(|(date, _)| date);
        let date = match (part(2, 5).zip(part(3, 4)), found.get(6)) {
            (None, _) => read(whole.as_str()),
            (Some((month, day)), Some(year)) => read(&format!("{month} {day}, {}", year.as_str())),
            (Some((month, day)), None) => [page.year(), page.year() - 1]
                .into_iter()
                .filter_map(|year| read(&format!("{month} {day}, {year}")))
                .find(|date| (days_before(page, OLDEST_DAYS)..=page).contains(date)),
        };
        Some((date?, whole.range()))
    })
}
