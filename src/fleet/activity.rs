//! What a job did in a period, in the same terms for every fleet.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;

use super::Dollars;
use crate::change::Web;
use crate::formats::date::Date;
use crate::formats::path::RepoPath;
use crate::services::github::Item;

/// Every list is oldest first.
#[derive(Debug, Clone, Default)]
pub struct Activity {
    pub runs: Vec<Run>,
    pub outputs: Vec<Output>,
    /// The issues, pull requests and discussions that it opened.
    pub items: Vec<Item>,
    /// Why some of those could not be seen.
    pub unseen_items: BTreeSet<String>,
    /// The request for its runs failed, so `runs` holds only those that delivered.
    pub lacks_runs: bool,
    /// Where it runs too often to read them all, the day from which `runs` is whole.
    pub runs_known_from: Option<Date>,
    pub charges: Vec<Charge>,
    /// What the settings say that a run costs. Charges come first.
    pub usd_a_run: Option<Dollars>,
    /// The time of a recent run on a runner.
    pub minutes_a_run: Option<f64>,
    /// The failures since its last success, where a record counts them.
    pub failures: Option<Failures>,
    /// Its last run or output, which may lie before the period.
    pub last_seen: Option<Date>,
    /// From this day on a run would have left a trace: the job existed, and we have the records.
    pub watched_since: Option<Date>,
    /// What could not be seen, each as a sentence that says what would show it.
    pub unseen: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Run {
    pub date: Date,
    /// The log that tells of it, and the line of its heading.
    pub path: Option<RepoPath>,
    pub line: Option<usize>,
    /// Where its own words stand in that log, in bytes.
    #[serde(skip)]
    pub span: Option<Range<usize>>,
    pub outcome: Outcome,
    /// The line that shows the outcome.
    pub reason: String,
    pub commit: Option<String>,
    /// Its page on GitHub.
    pub url: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Produced,
    Quiet,
    Blocked,
    Failed,
}

/// A file that a run wrote.
#[derive(Debug, Clone)]
pub struct Output {
    pub date: Date,
    pub path: RepoPath,
}

/// A run whose cost is on record.
#[derive(Debug, Clone)]
pub struct Charge {
    pub date: Date,
    pub model: Option<String>,
    /// `None` if its model has no price.
    pub usd: Option<Dollars>,
}

#[derive(Debug, Clone)]
pub struct Failures {
    pub in_a_row: u64,
    pub since: Option<Date>,
    pub last: Option<Date>,
    pub error: Option<String>,
}

impl Run {
    /// Where it can be read in a browser.
    pub fn address(&self, web: Option<&Web>) -> Option<String> {
        let logged = web.zip(self.path.as_ref()).map(|(web, path)| web.file(path, self.line));
        let committed =
            || web.zip(self.commit.as_ref()).map(|(web, commit)| format!("{}/commit/{commit}", web.repository));
        logged.or_else(|| self.url.clone()).or_else(committed)
    }
}

impl Outcome {
    pub const ALL: [Self; 4] = [Self::Produced, Self::Quiet, Self::Blocked, Self::Failed];
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Produced => "produced",
            Self::Quiet => "quiet",
            Self::Blocked => "blocked",
            Self::Failed => "failed",
        })
    }
}
