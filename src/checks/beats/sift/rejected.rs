//! A search result that is no beat, and why.

use serde::Serialize;

use crate::checks::beats::thread::Beat;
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

/// The nearest misses come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    SameDay,
    Doubtful,
    Model,
    SameCoverage,
    NoDevelopment,
    Repost,
    Speculation,
    Commentary,
    List,
    Advert,
    Struck,
    Undated,
    OffTopic,
    TooMany,
    NotAfterLatestBeat,
    BeforeWindow,
    AlreadyListed,
}

impl Reason {
    /// What follows "it".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::SameDay => "lost to another development of its day",
            Self::Doubtful => "may be a development, but is too doubtful",
            Self::Model => "was doubtful, and the model found nothing new in it",
            Self::SameCoverage => "does not stand out from heavy coverage",
            Self::NoDevelopment => "does not read as a report of something new",
            Self::Repost => "repeats an earlier headline",
            Self::Speculation => "is a guess or a prediction",
            Self::Commentary => "is an explainer, a recap or an opinion",
            Self::List => "is a list or a digest",
            Self::Advert => "is an advert",
            Self::Struck => "was struck",
            Self::Undated => "has no date",
            Self::OffTopic => "is about something else",
            Self::TooMany => "is not among the newest results",
            Self::NotAfterLatestBeat => "is not later than the latest beat",
            Self::BeforeWindow => "is older than the search",
            Self::AlreadyListed => "is a beat already",
        }
    }
}

impl Rejected {
    pub fn result(item: &NewsItem, reason: Reason) -> Self {
        let (source, title, link) = (item.source.clone(), item.title.clone(), item.link.clone());
        Self { date: item.date(), source, title, link, reason, repeats: None }
    }

    pub fn headline(beat: &Beat, reason: Reason) -> Self {
        let Beat { date, source, summary, link } = beat.clone();
        Self { date: Some(date), source, title: summary, link, reason, repeats: None }
    }

    pub fn repeating(self, original: &Beat) -> Self {
        Self { repeats: Some(original.summary.clone()), ..self }
    }
}
