//! A search result as it is sifted, and why one is rejected.

use serde::Serialize;

use super::topic::Relevance;
use crate::checks::beats::words::Terms;
use crate::formats::date::Date;
use crate::services::news::NewsItem;

#[derive(Debug, Clone, Serialize)]
pub struct Rejected {
    pub date: Option<Date>,
    pub source: String,
    pub title: String,
    pub link: Option<String>,
    pub reason: Reason,
    /// The headline that it repeats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Undated,
    BeforeWindow,
    OffTopic,
    TooMany,
    AlreadyListed,
    NotAfterLatestBeat,
    Commentary,
    Speculation,
    Repost,
    SameSource,
    SameCoverage,
    SameDay,
}

/// A result that bears on the thread.
pub struct Story<'a> {
    pub item: &'a NewsItem,
    pub date: Date,
    pub terms: Terms,
    pub outlet: String,
    pub is_forecast: bool,
    /// Why a headline of its kind is no report.
    pub genre: Option<Reason>,
    pub relevance: Relevance,
}

impl Story<'_> {
    /// Whether it says that something has happened.
    pub fn is_report(&self) -> bool {
        self.genre.is_none() && !self.is_forecast
    }
}
