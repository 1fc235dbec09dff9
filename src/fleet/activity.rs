//! What a job did in a period, in the same terms for every fleet.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::Serialize;

use super::Dollars;
use super::cron::Cron;
use super::job::{Job, Schedule};
use super::tokens::Tokens;
use crate::change::Web;
use crate::formats::date::{Date, Period};
use crate::formats::path::RepoPath;
use crate::formats::text::grouped;
use crate::services::github::Item;
use chrono::{DateTime, Utc};

/// Every list is oldest first.
#[derive(Debug, Clone, Default)]
pub struct Activity {
    pub runs: Vec<Run>,
    pub coverage: Coverage,
    /// The first whole day on which it had its schedule or the earlier one, as far back as the history shows.
    pub scheduled_since: Option<Date>,
    /// The schedule that it had before its last change, and the day of that change, if that was in the period.
    pub earlier_schedule: Option<(Date, Schedule)>,
    /// What its models have cost since the records began, where those reach back beyond the period.
    pub usd_ever: Option<Dollars>,
    /// The scheduler's own marks for the quality of its latest runs, from 1 to 5.
    pub quality: Option<f64>,
    pub outputs: Vec<Output>,
    /// The issues, pull requests and discussions that it opened.
    pub items: Vec<Item>,
    /// Why some of those could not be seen.
    pub unseen_items: BTreeSet<String>,
    /// The request for its runs failed, so `runs` holds only those that delivered.
    pub lacks_runs: bool,
    /// Where it runs too often to read them all, the day from which `runs` is whole.
    pub runs_known_from: Option<Date>,

    /// What the settings say that a run costs. Records come first.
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

/// Which of a job's runs its record holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Coverage {
    /// Only those that delivered something where we looked. Of the others nothing is known.
    #[default]
    Deliveries,
    /// Only those that delivered. From this day on its whole output would show, so any other that was due was quiet.
    AllDeliveriesSince(Date),
    /// Every run, as its scheduler or its logs list them.
    Runs,
}

#[derive(Debug, Clone, Serialize)]
pub struct Run {
    pub date: Date,
    /// When it started, or for a run known by its commit alone, when that was made.
    pub at: Option<DateTime<Utc>>,
    pub start: Start,
    /// The log that tells of it, and the line of its heading.
    pub path: Option<RepoPath>,
    pub line: Option<usize>,
    /// Where its own words stand in that log, in bytes.
    #[serde(skip)]
    pub span: Option<Range<usize>>,
    pub outcome: Outcome,
    /// It was stopped before it could succeed or fail.
    #[serde(skip)]
    pub cancelled: bool,
    /// The line that shows the outcome.
    pub reason: String,
    /// The commit that it made.
    pub commit: Option<String>,
    /// The commit that it ran on.
    pub head: Option<String>,
    pub cost: Cost,
    /// Its page on GitHub.
    pub url: Option<String>,
}

/// What started a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    Schedule,
    /// It is beyond the schedule: a retry, or a second start.
    Rerun,
    Hand,
}

/// What one run cost. A part that is not on record is `None`.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Cost {
    pub model: Option<String>,
    pub tokens: Option<Tokens>,
    pub model_usd: Option<Dollars>,
    /// As billed, with all its attempts.
    pub minutes: Option<f64>,
    pub minutes_usd: Option<Dollars>,
    /// It is taken from runs that were like this one.
    pub estimated: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// It had something new: a finding.
    Produced,
    /// It ended normally, and we cannot see whether it had anything new.
    Unknown,
    Quiet,
    Blocked,
    Failed,
}

/// A file that a run wrote.
#[derive(Debug, Clone)]
pub struct Output {
    pub date: Date,
    pub path: RepoPath,
    /// The one that wrote it, if the file may be gone since.
    pub commit: Option<git2::Oid>,
}

#[derive(Debug, Clone)]
pub struct Failures {
    pub in_a_row: u64,
    pub since: Option<Date>,
    pub last: Option<Date>,
    pub error: Option<String>,
    /// The error that a record kept, even if it is not fit to quote. It is only for comparing jobs.
    pub cause: Option<String>,
}

impl Activity {
    /// A run that a catch-up cron started is a retry. Where only deliveries are listed, it stands for the day's run.
    pub(super) fn mark_catch_ups(&mut self, job: &Job, period: Period) {
        let Some(schedule) =
            job.schedule.as_ref().filter(|it| !it.catch_ups.is_empty() && self.coverage == Coverage::Runs)
        else {
            return;
        };
        let moments = |crons: &[Cron], start| {
            crons.iter().flat_map(|cron| cron.due_in(period)).map(|at| (at, start)).collect::<Vec<_>>()
        };
        let due = BTreeMap::from_iter(
            [moments(&schedule.catch_ups, Start::Rerun), moments(&schedule.crons, Start::Schedule)].concat(),
        );
        for run in self.runs.iter_mut().filter(|run| run.start == Start::Schedule) {
            run.start = run.at.and_then(|at| due.range(..=at).next_back()).map_or(run.start, |(_, start)| *start);
        }
    }
}

impl Run {
    pub fn new(date: Date, outcome: Outcome, reason: String) -> Self {
        Self {
            date,
            at: None,
            start: Start::Schedule,
            cancelled: false,
            path: None,
            line: None,
            span: None,
            outcome,
            reason,
            commit: None,
            head: None,
            cost: Cost::default(),
            url: None,
        }
    }

    /// Where it can be read in a browser.
    pub fn address(&self, web: Option<&Web>) -> Option<String> {
        let logged = web.zip(self.path.as_ref()).map(|(web, path)| web.file(path, self.line));
        let committed =
            || web.zip(self.commit.as_ref()).map(|(web, commit)| format!("{}/commit/{commit}", web.repository));
        logged.or_else(|| self.url.clone()).or_else(committed)
    }
}

impl Cost {
    /// Models and minutes together.
    pub fn usd(&self) -> Option<Dollars> {
        Dollars::total(self.model_usd.into_iter().chain(self.minutes_usd))
    }
}

impl Outcome {
    pub const ALL: [Self; 5] = [Self::Produced, Self::Quiet, Self::Blocked, Self::Failed, Self::Unknown];

    /// Such as ` (15 failed, 2 blocked)`: what a count of the runs with this outcome would hide among `all`.
    pub fn setbacks_beside(self, all: impl Iterator<Item = Self> + Clone) -> String {
        let told = [Self::Failed, Self::Blocked].into_iter().filter(|setback| *setback != self).filter_map(|setback| {
            let count = all.clone().filter(|outcome| *outcome == setback).count();
            (count > 0).then(|| format!("{} {setback}", grouped(count)))
        });
        told.reduce(|a, b| format!("{a}, {b}")).map(|told| format!(" ({told})")).unwrap_or_default()
    }
}
