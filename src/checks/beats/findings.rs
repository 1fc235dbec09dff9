//! What the weekly count found.

use serde::Serialize;

use super::sift::{Reason, Rejected};
use super::thread::{Beat, Thread};
use crate::formats::date::Period;
use crate::formats::path::RepoPath;

#[derive(Debug, Serialize)]
pub struct Findings {
    pub outcome: Outcome,
    pub threads: Vec<ThreadReport>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Ok,
    Skip,
}

/// A thread, and what this run did to it.
#[derive(Debug, Default, Serialize)]
pub struct ThreadReport {
    #[serde(flatten)]
    pub thread: Thread,
    pub beat_count: usize,
    pub new_beats: usize,
    pub warming: bool,
    pub injected: bool,
    pub just_ready: bool,
    pub just_closed: bool,
    pub search_failed: bool,
    /// The article that converted it in this run.
    pub article: Option<RepoPath>,
    /// The model's hook, for a thread that has just become ready.
    pub hook: Option<String>,
    /// The days in which a result could be a beat.
    pub searched: Option<Period>,
    pub rejected: Vec<Rejected>,
    /// The headlines to ask a model about, oldest first.
    #[serde(skip)]
    pub doubtful: Vec<Beat>,
}

impl ThreadReport {
    /// The rejected results of the days that were searched, the nearest misses first.
    pub fn newly_rejected(&self) -> Vec<&Rejected> {
        let is_new = |result: &&Rejected| result.date.zip(self.searched).is_none_or(|(date, days)| days.contains(date));
        let mut found: Vec<_> = self.rejected.iter().filter(is_new).collect();
        found.retain(|result| result.reason != Reason::AlreadyListed);
        found.sort_by_key(|result| result.reason);
        found
    }
}

impl Findings {
    pub fn open(&self) -> impl Iterator<Item = &ThreadReport> {
        self.threads.iter().filter(|report| !report.thread.status.is_closed())
    }
}
