//! The labelled lines of a thread, and where in each its value is.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::checks::beats::thread::Status;
use crate::formats::date::parse_leading;
use crate::formats::text::{pattern, slug};

/// In the order in which they are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Query,
    Topic,
    Status,
    ArticleReady,
    Reason,
    Added,
    LastChecked,
    Beats,
    BeatCount,
    FinalBeatCount,
    Closed,
    /// The file's own, above the threads.
    LastUpdated,
}

const LABELS: [(Field, &str, &[&str]); 12] = [
    (Field::Query, "Query", &["search", "search-query", "search-terms"]),
    (Field::Topic, "Topic", &[]),
    (Field::Status, "Status", &[]),
    (Field::ArticleReady, "Article ready", &[]),
    (Field::Reason, "Reason", &[]),
    (Field::Added, "Added", &["added-on", "date-added"]),
    (Field::LastChecked, "Last checked", &["checked", "last-check"]),
    (Field::Beats, "Beats", &[]),
    (Field::BeatCount, "Beat count", &["count", "beats-count"]),
    (Field::FinalBeatCount, "Final beat count", &[]),
    (Field::Closed, "Closed", &["closed-on"]),
    (Field::LastUpdated, "Last updated", &[]),
];

/// Sets a remark off from a query.
pub const REMARK: &str = " — ";

/// Every spelling of a status that is read.
pub const STATUSES: [(&str, Status); 9] = [
    ("article-ready", Status::ArticleReady),
    ("ready", Status::ArticleReady),
    ("active", Status::Active),
    ("warming-up", Status::Active),
    ("warming", Status::Active),
    ("open", Status::Active),
    ("stale", Status::Stale),
    ("closed", Status::Stale),
    ("converted", Status::Converted),
];

impl Field {
    pub fn named(label: &str) -> Option<Self> {
        let typed = slug(label);
        LABELS
            .iter()
            .find(|(_, name, others)| slug(name) == typed || others.contains(&typed.as_str()))
            .map(|entry| entry.0)
    }

    pub fn label(self) -> &'static str {
        LABELS[self as usize].1
    }

    pub fn is_prose(self) -> bool {
        matches!(self, Self::Query | Self::Topic | Self::Reason)
    }

    /// Whether `typed`, which stands where the value should, is a person's words and no value.
    pub fn is_remark(self, typed: &str) -> bool {
        let words = slug(typed);
        let has_value = match self {
            Self::ArticleReady => ["yes", "no"].contains(&words.split('-').next().unwrap_or_default()),
            Self::LastUpdated => parse_leading(typed).is_ok(),
            Self::BeatCount | Self::FinalBeatCount => typed.starts_with(|c: char| c.is_ascii_digit()),
            _ => true,
        };
        !has_value && words.split('-').count() > 2
    }

    /// The part of `typed`, the source after the label, that holds the value. Remarks and emphasis are outside it.
    pub fn value_in(self, typed: &str) -> Range<usize> {
        static STATUS: LazyLock<Regex> = LazyLock::new(|| {
            pattern(&format!("(?i-u){}", STATUSES.map(|(word, _)| word.replace('-', "[-_ ]")).join("|")))
        });
        static READY: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"(?i-u)\b(?:yes|no)\b(?:\s*\([0-9]+(?:/[0-9]+)?(?:\s+beats?)?(?:,\s+need\s+[0-9]+\+?)?\))?")
        });
        let typed = typed.split("<!--").next().unwrap_or(typed).trim_end();
        let start = typed.len() - typed.trim_start_matches(['*', '_', '`', ' ', '\t', '\r', '\n']).len();
        let digits = typed[start..].bytes().take_while(u8::is_ascii_digit).count();
        let found = match self {
            Self::Status => STATUS.find(typed).map(|found| found.range()),
            Self::ArticleReady => READY.find(typed).map(|found| found.range()),
            Self::BeatCount | Self::FinalBeatCount => (digits > 0).then_some(start..start + digits),
            Self::Added | Self::LastChecked | Self::Closed | Self::LastUpdated => {
                parse_leading(&typed[start..]).ok().map(|(_, rest)| start..typed.len() - after_time(rest).len())
            }
            Self::Query => typed.find(REMARK).map(|end| 0..end),
            Self::Topic | Self::Reason | Self::Beats => None,
        };
        found.unwrap_or(0..typed.len())
    }
}

/// What follows a date's time of day, if it has one.
pub fn after_time(rest: &str) -> &str {
    static TIME: LazyLock<Regex> = LazyLock::new(|| pattern("^[T ][0-9]{1,2}(?::[0-9]{2}){1,2}(?:Z| UTC)?"));
    let has_time = rest.get(1..).is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit()));
    has_time.then(|| TIME.find(rest)).flatten().map_or(rest, |time| &rest[time.end()..])
}
