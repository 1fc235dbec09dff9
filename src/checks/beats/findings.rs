//! What the weekly count found.

use serde::Serialize;

use super::sift::Rejected;
use super::thread::Thread;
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
    pub just_closed: bool,
    pub search_failed: bool,
    /// The article that converted it in this run.
    pub article: Option<RepoPath>,
    pub rejected: Vec<Rejected>,
}

impl Findings {
    pub fn open(&self) -> impl Iterator<Item = &ThreadReport> {
        self.threads.iter().filter(|report| !report.thread.status.is_closed())
    }
}
