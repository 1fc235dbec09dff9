//! Finding articles, dating them, and telling outward content from the rest.

mod archive;
mod audience;
mod dates;
mod files;
mod front;
mod inside;
mod ownership;

use serde::Serialize;

pub use self::archive::{Archive, first_article_date};
pub use self::inside::legible;
use super::family::is_ours;
use crate::formats::date::{Date, Period};
use crate::formats::lists::Lists;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;

const WORDS: Lists = Lists::new(include_str!("words.txt"));

#[derive(Debug, Clone)]
pub struct Article {
    pub path: RepoPath,
    pub date: Date,
    /// The slug before the date in its name; empty for a daily article.
    pub family: String,
    pub owner: Option<JobName>,
    pub audience: Audience,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Audience {
    Outward,
    Ops,
    TrackerReport,
    /// Left out by the settings.
    Excluded,
    Draft,
}

impl Article {
    pub fn is_outward(&self) -> bool {
        self.audience == Audience::Outward
    }

    /// Whether this program wrote it.
    pub fn is_ours(&self) -> bool {
        is_ours(&self.family)
    }

    /// Whatever the settings say, no tracker cites itself.
    pub fn can_cite(&self, tracker: &JobName) -> bool {
        self.is_outward() && self.owner.as_ref() != Some(tracker)
    }
}

/// A file or folder that may be or hold an outward article, and that we could not read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unread {
    pub path: RepoPath,
    /// `None` if it could be of any day.
    pub date: Option<Date>,
}

impl Unread {
    pub fn may_fall_in(&self, period: Period) -> bool {
        self.date.is_none_or(|date| period.contains(date))
    }
}
