//! A storyline, its beats, and the thresholds between its statuses.

use std::borrow::Cow;

use serde::Serialize;

use crate::formats::date::{Date, days_after, days_before};
use crate::formats::text::slug;
use crate::services::news::NewsItem;

pub const READY_BEATS: usize = 3;
const READY_DAYS: u64 = 30;
const WARM_DAYS: u64 = 5;
pub const SHORTEST_HEADLINE: usize = 4;
const STALE_DAYS: u64 = 14;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Beat {
    pub date: Date,
    pub source: String,
    pub summary: String,
    pub link: Option<String>,
}

impl Beat {
    pub fn from_result(item: &NewsItem, date: Date) -> Self {
        Self { date, source: item.source.clone(), summary: item.title.clone(), link: item.link.clone() }
    }

    /// The summary without a remark that a person has added after a dash.
    pub fn headline(&self) -> &str {
        let before = self.summary.rsplit_once(" — ").map(|(before, _)| before);
        before.filter(|words| words.split(' ').count() >= SHORTEST_HEADLINE).unwrap_or(&self.summary)
    }

    /// In `State auditor — finds cracks`, the source is the subject of the sentence.
    pub fn sentence(&self) -> Cow<'_, str> {
        match self.headline() {
            words if words.starts_with(char::is_lowercase) && !self.source.is_empty() => {
                format!("{} {words}", self.source).into()
            }
            words => words.into(),
        }
    }
}

/// In the order of a thread's life.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    #[default]
    Active,
    ArticleReady,
    Stale,
    Converted,
}

impl Status {
    pub fn is_closed(self) -> bool {
        matches!(self, Self::Stale | Self::Converted)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Thread {
    pub name: String,
    pub status: Status,
    pub query: String,
    pub topic: Option<String>,
    pub added: Option<Date>,
    pub last_checked: Option<Date>,
    pub closed: Option<Date>,
    pub reason: Option<String>,
    /// Oldest first.
    pub beats: Vec<Beat>,
    /// The beats that the owner struck. Their events never count again.
    pub struck: Vec<Beat>,
    /// All that is left of the beats of a thread that was closed without its list.
    #[serde(skip)]
    pub final_count: Option<usize>,
}

impl Thread {
    pub fn new(name: String, query: String, today: Date) -> Self {
        Self {
            topic: Some(name.clone()),
            name,
            query,
            added: Some(today),
            last_checked: Some(today),
            ..Self::default()
        }
    }

    /// Equal for every spelling of the name.
    pub fn key(&self) -> String {
        Self::key_of(&self.name)
    }

    /// `C++` and `C#` are not one storyline.
    pub fn key_of(name: &str) -> String {
        slug(&name.replace("++", "pp").replace("# ", "sharp "))
    }

    pub fn beat_count(&self) -> usize {
        self.final_count.filter(|_| self.beats.is_empty() && self.status.is_closed()).unwrap_or(self.beats.len())
    }

    pub fn latest(&self) -> Option<Date> {
        self.beats.last().map(|beat| beat.date)
    }

    /// Adds the beats of days that have none, not even a struck one.
    pub fn add_beats(&mut self, beats: impl IntoIterator<Item = Beat>) {
        let days: rustc_hash::FxHashSet<Date> = self.beats.iter().chain(&self.struck).map(|beat| beat.date).collect();
        self.beats.extend(beats.into_iter().filter(|beat| !days.contains(&beat.date)));
        self.beats.sort_by_key(|beat| beat.date);
    }

    /// Sets an open thread's status from its beats. One that is ready stays so while it lists enough of them.
    pub fn rate(&mut self) {
        let close_together = |beats: &[Beat]| beats[READY_BEATS - 1].date <= days_after(beats[0].date, READY_DAYS);
        let stays = self.status == Status::ArticleReady && self.beats.len() >= READY_BEATS;
        let is_ready = stays || self.beats.windows(READY_BEATS).any(close_together);
        self.status = if is_ready { Status::ArticleReady } else { Status::Active };
    }

    /// One more beat today would make it ready, and its latest is fresh.
    pub fn is_warming(&self, today: Date) -> bool {
        let recent = self.beats.iter().filter(|beat| beat.date >= days_before(today, READY_DAYS)).count();
        self.status == Status::Active
            && recent == READY_BEATS - 1
            && self.latest() >= Some(days_before(today, WARM_DAYS))
    }

    /// A thread has its full time from the day on which it was added, however old the beats that it came with.
    pub fn close_if_quiet(&mut self, today: Date) {
        let is_quiet = self.latest().max(self.added).is_some_and(|last| last <= days_before(today, STALE_DAYS));
        if self.status == Status::Active && is_quiet {
            self.close(Status::Stale, format!("{STALE_DAYS}d no new beat"), today);
        }
    }

    pub fn close(&mut self, status: Status, reason: String, today: Date) {
        (self.status, self.reason, self.closed) = (status, Some(reason), Some(today));
    }

    pub fn convert(&mut self, published: Date, today: Date) {
        self.close(Status::Converted, format!("article published {published}"), today);
    }

    pub fn reopen(&mut self, today: Date) {
        (self.status, self.reason, self.closed, self.added) = (Status::Active, None, None, Some(today));
        self.last_checked = Some(today);
        self.rate();
    }
}
