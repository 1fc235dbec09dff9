//! What `init` chose, each with its reason.

use serde::Serialize;

use super::essays::Family;
use super::keywords::Keyword;
use super::roles::Role;
use super::settings_file::ROLLING_WINDOW_DAYS;
use crate::evidence::Evidence;
use crate::fleet::FleetKind;
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::Document;
use crate::ledger::{Standing, Tracker};
use crate::problem::Problem;
use crate::repo::Snapshot;
use crate::trackers::backtest::Backtest;

/// The reason for whatever a person has typed already.
pub const AS_TYPED: &str = "in the tracker file";

#[derive(Serialize)]
pub struct Setup {
    #[serde(flatten)]
    pub choices: Choices,
    /// Absent where no tracker was found.
    pub backtest: Option<Backtest>,
    pub outlook: Vec<Outlook>,
}

#[derive(Debug, Serialize)]
pub struct Choices {
    pub deadline: Date,
    pub deadline_reason: String,
    /// Every scheduled job. Each gets a verdict, tracker or not.
    pub jobs: Vec<ScheduledJob>,
    pub trackers: Vec<TrackerChoice>,
    /// The jobs that gather data, and are trackers only if their owner says so.
    pub offered: Vec<Offer>,
    /// The other enabled skills.
    pub left_out: Vec<LeftOut>,
    pub families: Vec<Family>,
    /// The patterns that were added to `articles.outward`.
    pub outward: Vec<String>,
    pub files: Vec<FileChoice>,
}

#[derive(Debug, Serialize)]
pub struct ScheduledJob {
    pub name: JobName,
    pub fleet: FleetKind,
    /// In words. `None` for a job that only the settings name.
    pub schedule: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct TrackerChoice {
    pub name: JobName,
    /// Whether the tracker file gains its row.
    pub added: bool,
    pub reason: String,
    pub first_run: Option<Date>,
    pub first_run_reason: &'static str,
    pub verdict_bar: Option<Date>,
    pub keywords: Vec<Keyword>,
}

#[derive(Debug, Serialize)]
pub struct Offer {
    pub name: JobName,
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub struct LeftOut {
    pub name: JobName,
    pub role: Role,
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub struct FileChoice {
    pub path: RepoPath,
    #[serde(rename = "fate")]
    pub state: FileState,
    pub reason: String,
    #[serde(skip)]
    pub document: Document,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileState {
    Created,
    Extended,
    Kept,
    /// Missing, but not ours to write in this run.
    Withheld,
}

impl TrackerChoice {
    pub fn row(&self) -> Tracker {
        let keywords = self.keywords.iter().map(|chosen| chosen.keyword.clone()).collect();
        let (name, first_run, bar) = (self.name.clone(), self.first_run, self.verdict_bar);
        Tracker { name, first_run, bar, keywords, standing: Standing::default() }
    }
}

impl FileChoice {
    pub fn new(document: Document, state: FileState, reason: &str) -> Self {
        Self { path: document.path().clone(), state, reason: reason.to_owned(), document }
    }

    pub fn of(snapshot: &Snapshot, document: Document, additions: &str) -> Result<Self, Problem> {
        let (state, reason) = match snapshot.document(document.path())? {
            None => (FileState::Created, additions),
            Some(before) if before.text() == document.text() => (FileState::Kept, "nothing to add"),
            Some(_) => (FileState::Extended, additions),
        };
        Ok(Self::new(document, state, reason))
    }
}

/// What the backtest means for a tracker, while its verdict is still to come.
#[derive(Debug, Serialize)]
pub struct Outlook {
    pub name: JobName,
    #[serde(rename = "prospect")]
    pub state: CitationState,
    pub last_cited: Option<Date>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CitationState {
    /// Cited, and not lapsed as `report` sees it.
    Earning,
    Lapsed,
    Uncited,
    /// Uncited, but it has run for less than the rolling window.
    TooEarly,
    /// No outward article has appeared since its first run.
    NoChance,
}

pub fn outlook(backtest: &Backtest, evidence: &Evidence, today: Date) -> Vec<Outlook> {
    let of = |tracker: &Tracker| {
        let (name, life) = (&tracker.name, Period::new(tracker.start(), today));
        let last_cited = evidence.citations(name, life).last().map(|evidence| evidence.date);
        let from = evidence.last_window(name, ROLLING_WINDOW_DAYS).map(|window| window.from);
        let state = match last_cited {
            Some(cited) if from.is_some_and(|from| cited < from) => CitationState::Lapsed,
            Some(_) => CitationState::Earning,
            None if evidence.chances(name, life).next().is_none() => CitationState::NoChance,
            None if from.is_some_and(|from| tracker.start() > from) => CitationState::TooEarly,
            None => CitationState::Uncited,
        };
        Outlook { name: name.clone(), state, last_cited }
    };
    backtest.ledger.trackers.iter().map(of).collect()
}
