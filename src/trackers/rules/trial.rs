//! A fair trial: when silence says nothing against a tracker.

use std::fmt;

use serde::Serialize;

const FEWEST_RUNS: u64 = 3;
/// The trial of a tracker that began only after its verdict bar.
const LATE_TRIAL_DAYS: u64 = 14;

/// What happened in the period in which a tracker needs a citation.
#[derive(Debug, Clone, Copy, Default)]
pub struct Trial {
    pub was_cited: bool,
    /// Whether an article appeared that could have cited it.
    pub had_chance: bool,
    /// Whether one appeared from its first output on. With no output on record, the trial's first day stands in.
    pub had_chance_since_output: bool,
    /// The days since its first output, if it was never cited and that output came after its verdict bar.
    pub days_since_late_start: Option<u64>,
    pub unread: Option<Unread>,
    /// It is dead, so slowing it would save nothing.
    pub has_stopped: bool,
    pub runs: Runs,
    /// Of all time. `None` where the repository keeps no record of runs.
    pub successful_runs: Option<u64>,
}

/// What we did not read is never silence.
#[derive(Debug, Clone, Copy)]
pub enum Unread {
    /// Something that may be an article of that time.
    Article,
    /// A daily log that an article of that time could have drawn on.
    Log,
    /// A line about the tracker in the tracker file.
    Line,
}

/// The trial's runs by their outcome, and its days for the failures that only a counter tells.
#[derive(Debug, Clone, Copy, Default)]
pub struct Runs {
    pub produced: usize,
    pub quiet: usize,
    /// Blocked or failed.
    pub broken: usize,
    pub days: u64,
    /// The last days, in which every run failed.
    pub days_failing: u64,
}

/// Why a tracker that ended its trial uncited is not demoted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Spared {
    Pinned,
    Watchdog,
    NoArticles,
    UnreadableArticle,
    UnreadableLog,
    NotUnderstood,
    NeedsRepair,
    NoArticleSinceOutput,
    TooFewRuns,
    StartedLate,
    Stopped,
}

impl Trial {
    pub(super) fn unfairness(&self) -> Option<Spared> {
        match self.unread {
            _ if self.runs.were_broken() => Some(Spared::NeedsRepair),
            Some(Unread::Article) => Some(Spared::UnreadableArticle),
            Some(Unread::Log) => Some(Spared::UnreadableLog),
            Some(Unread::Line) => Some(Spared::NotUnderstood),
            None if !self.had_chance => Some(Spared::NoArticles),
            None if !self.had_chance_since_output => Some(Spared::NoArticleSinceOutput),
            None if self.successful_runs.is_some_and(|runs| runs < FEWEST_RUNS) => Some(Spared::TooFewRuns),
            None if self.days_since_late_start.is_some_and(|days| days < LATE_TRIAL_DAYS) => Some(Spared::StartedLate),
            None if self.has_stopped => Some(Spared::Stopped),
            None => None,
        }
    }
}

impl Runs {
    /// Broken for three quarters of its runs or days, or for most runs with nothing to show for the rest.
    fn were_broken(&self) -> bool {
        let sound = self.produced + self.quiet;
        let by_runs = self.broken >= 3 * sound || self.produced == 0 && self.broken > sound;
        let by_days = 4 * self.days_failing >= 3 * self.days;
        self.broken > 1 && by_runs || self.days_failing > 0 && by_days
    }
}

impl fmt::Display for Spared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pinned => "pinned in the settings",
            Self::Watchdog => "a watchdog is never slowed below daily",
            Self::Stopped => "it has stopped running",
            Self::NoArticles => "no outward article appeared in its time",
            Self::UnreadableArticle => "an article could not be read",
            Self::UnreadableLog => "a daily log could not be read",
            Self::NotUnderstood => "a line about it in the tracker file is not understood",
            Self::NeedsRepair => "it was failing or blocked, and needs repair",
            Self::NoArticleSinceOutput => "no outward article followed its first output",
            Self::TooFewRuns => "fewer than 3 successful runs on record",
            Self::StartedLate => "its first output came after its verdict bar, under 14 days ago",
        })
    }
}
