//! One beat as a line: `DATE: Source — summary ([link](URL))`.

use std::sync::LazyLock;

use regex::Regex;

use super::entries::{ListItem, text_of};
use super::field::after_time;
use crate::checks::beats::thread::Beat;
use crate::formats::date::{Date, DateError, parse_leading};
use crate::formats::markdown::escape;
use crate::formats::text::pattern;

/// Markdown's mark for text that is struck through.
pub const STRIKE: &str = "~~";

/// Whether the whole line is struck through, or all that follows its date.
pub fn is_struck(entry: &ListItem) -> bool {
    let [before, _, _] = entry.source.splitn(3, STRIKE).collect::<Vec<_>>()[..] else { return false };
    let before = text_of(before);
    let rest = parse_leading(&before).map_or(before.as_str(), |(_, rest)| after_time(rest));
    !rest.contains(char::is_alphanumeric)
}

pub fn render(beat: &Beat) -> String {
    let parts = [&beat.source, &beat.summary].into_iter().filter(|part| !part.is_empty());
    let words = parts.map(|part| escape::text(part)).collect::<Vec<_>>().join(" — ");
    let link = beat.link.as_ref().map(|link| format!(" ([link]({}))", escape::url(link))).unwrap_or_default();
    format!("{}: {words}{link}", beat.date)
}

pub fn parse(entry: &ListItem) -> Result<Beat, DateError> {
    let text = if is_struck(entry) { text_of(&entry.source.replace(STRIKE, "")) } else { entry.text() };
    let (date, rest) = parse_leading(text.trim_start_matches(['[', '(']))?;
    Ok(parse_after_date(date, rest, first_link(&entry.source.replace(STRIKE, " "))))
}

/// Whether it starts with a date, even one that is wrong.
pub fn is_dated(entry: &ListItem) -> bool {
    entry.field.is_none() && !matches!(parse(entry), Err(DateError::Absent(_)))
}

/// `rest` is plain text.
pub fn parse_after_date(date: Date, rest: &str, link: Option<&str>) -> Beat {
    let mut rest = after_time(rest).trim_start_matches([':', ']', ')', ',', '—', '–', '-', '|', ' ']).to_owned();
    if let Some(link) = link {
        // What follows our own link is a person's remark.
        let words = rest.split(" (link)").next().unwrap_or(&rest);
        rest = words.replace(link, "").trim_end().trim_end_matches("(link)").trim_end_matches("()").to_owned();
    }
    let divided = [" — ", " – ", " -- ", " - ", "—", ": "].iter().find_map(|mark| rest.split_once(mark));
    let (source, summary) = divided.unwrap_or(("", &rest));
    let tidy = |text: &str| text.trim_end_matches([' ', '—']).trim().to_owned();
    Beat { date, source: tidy(source), summary: tidy(summary), link: link.map(str::to_owned) }
}

pub fn first_link(source: &str) -> Option<&str> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r#"https?://[^ \t<>()\[\]"`|]+"#));
    let found = ADDRESS.find(source)?;
    let is_target = source[..found.start()].ends_with("](");
    Some(if is_target { found.as_str() } else { found.as_str().trim_end_matches(['.', ',', ';', ':', '*']) })
}
