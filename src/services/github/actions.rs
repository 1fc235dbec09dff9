//! Workflows, their runs, and the jobs and artifacts of a run.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use chrono::{DateTime, TimeDelta, Utc};
use octocrab::Page;
use serde::Deserialize;

use super::client::Client;
use super::error::ApiError;
use crate::formats::date::Date;
use crate::formats::markdown::escape;

const TIME_IN_A_QUERY: &str = "%Y-%m-%dT%H:%M:%SZ";

#[derive(Debug, Clone, Deserialize)]
pub struct Workflow {
    pub path: String,
    pub state: WorkflowState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WorkflowState {
    DisabledFork,
    DisabledInactivity,
    DisabledManually,
    #[serde(other)]
    Active,
}

/// Its conclusion and its last two times are those of its last attempt.
#[derive(Debug, Clone, Deserialize)]
pub struct WorkflowRun {
    pub id: u64,
    pub run_number: u64,
    pub run_attempt: Option<u32>,
    pub html_url: String,
    pub event: Trigger,
    pub head_sha: String,
    pub head_branch: Option<String>,
    pub repository: Visibility,
    /// `None` while it runs.
    pub conclusion: Option<Conclusion>,
    pub created_at: DateTime<Utc>,
    pub run_started_at: Option<DateTime<Utc>>,
    pub updated_at: DateTime<Utc>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Visibility {
    pub private: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    Schedule,
    WorkflowDispatch,
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Success,
    Failure,
    TimedOut,
    StartupFailure,
    Cancelled,
    /// Skipped, or never approved: it did no work.
    #[serde(other)]
    Other,
}

/// One job of a run, in one attempt.
#[derive(Debug, Clone, Deserialize)]
pub struct RunJob {
    pub name: String,
    pub run_attempt: Option<u32>,
    pub conclusion: Option<Conclusion>,
    pub started_at: Option<DateTime<Utc>>,
    pub completed_at: Option<DateTime<Utc>>,
    pub labels: Vec<String>,
    pub runner_name: Option<String>,
    #[serde(default)]
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Step {
    pub name: String,
    pub conclusion: Option<Conclusion>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Artifact {
    pub id: u64,
    pub name: String,
    pub expired: bool,
}

impl WorkflowRun {
    pub fn date(&self) -> Date {
        self.created_at.date_naive()
    }

    pub fn attempts(&self) -> u32 {
        self.run_attempt.unwrap_or(1).max(1)
    }

    /// Of its last attempt, with the wait for a runner.
    pub fn length(&self) -> TimeDelta {
        self.updated_at - self.run_started_at.unwrap_or(self.created_at)
    }
}

impl RunJob {
    /// `None` if no runner took it. A job that is cancelled while it waits has times too.
    pub fn time_on_runner(&self) -> Option<TimeDelta> {
        let was_taken = self.runner_name.as_ref().is_some_and(|name| !name.is_empty()) || !self.steps.is_empty();
        (was_taken && self.conclusion != Some(Conclusion::Other)).then_some(self.completed_at? - self.started_at?)
    }
}

/// A workflow's runs, read backwards a page at a time, with no gap among the scheduled ones.
///
/// The plain list is always current and has no cap, so it comes first. Where pushes crowd it, the older runs come from
/// the filtered list. That one may be days behind, and ends after 1,000 results, so each page of it is a new question
/// that must overlap what is known.
#[derive(Debug, Clone)]
pub struct RunList {
    route: String,
    /// The first day that is wanted.
    pub from: Date,
    /// Newest first, whatever started them.
    pub runs: Vec<WorkflowRun>,
    /// Why the list ends before its time.
    pub cut: Option<ApiError>,
    ids: BTreeSet<u64>,
    plain_pages: usize,
    next: Option<Source>,
    is_index_behind: bool,
}

#[derive(Debug, Clone, Copy)]
enum Source {
    Plain,
    Filtered,
}

impl RunList {
    pub fn of(file_name: &str, from: Date) -> Self {
        Self {
            route: format!("actions/workflows/{}/runs?exclude_pull_requests=true", escape::path(file_name)),
            from,
            runs: Vec::new(),
            cut: None,
            ids: BTreeSet::new(),
            plain_pages: 0,
            next: Some(Source::Plain),
            is_index_behind: false,
        }
    }

    /// Whether GitHub has more runs that are wanted.
    pub fn has_more(&self) -> bool {
        self.next.is_some()
    }

    pub fn read_more(&mut self, client: &Client) -> Result<(), ApiError> {
        self.next = match self.next {
            Some(Source::Plain) => self.read_plain(client)?,
            Some(Source::Filtered) => self.read_filtered(client)?,
            None => None,
        };
        self.next.take_if(|_| self.runs.last().is_some_and(|run| run.date() < self.from));
        Ok(())
    }

    fn read_plain(&mut self, client: &Client) -> Result<Option<Source>, ApiError> {
        let page = self.page(client, &format!("per_page=100&page={}", self.plain_pages + 1))?;
        self.plain_pages += 1;
        let is_crowded = 2 * page.items.iter().filter(|run| run.event == Trigger::Schedule).count() < page.items.len();
        let next = if is_crowded && !self.is_index_behind { Source::Filtered } else { Source::Plain };
        Ok(self.add(page).then_some(next))
    }

    fn read_filtered(&mut self, client: &Client) -> Result<Option<Source>, ApiError> {
        let anchor = self.runs.iter().rfind(|run| run.event == Trigger::Schedule);
        let Some(edge) = anchor.or(self.runs.last()) else { return Ok(None) };
        let time = edge.created_at.format(TIME_IN_A_QUERY);
        let page = self.page(client, &format!("per_page=100&event=schedule&created=%3C%3D{time}"))?;
        let is_current = match anchor {
            Some(anchor) => page.items.iter().any(|run| run.id == anchor.id),
            None => !self.page(client, &format!("per_page=1&created=%3E%3D{time}"))?.items.is_empty(),
        };
        self.is_index_behind = !is_current;
        Ok(if is_current { self.add(page).then_some(Source::Filtered) } else { Some(Source::Plain) })
    }

    fn page(&self, client: &Client, query: &str) -> Result<Page<WorkflowRun>, ApiError> {
        client.page(&format!("{}&{query}", self.route))
    }

    /// Returns whether there is another page. A run that starts meanwhile pushes a known one onto it.
    fn add(&mut self, page: Page<WorkflowRun>) -> bool {
        self.runs.extend(page.items.into_iter().filter(|run| self.ids.insert(run.id)));
        self.runs.sort_by_key(|run| Reverse(run.created_at));
        page.next.is_some()
    }
}

impl Client {
    pub fn workflows(&self) -> Result<Vec<Workflow>, ApiError> {
        self.list("actions/workflows?per_page=100")
    }

    /// Those of every attempt.
    pub fn jobs_of_run(&self, run: u64) -> Result<Vec<RunJob>, ApiError> {
        self.list(&format!("actions/runs/{run}/jobs?filter=all&per_page=100"))
    }

    pub fn artifacts_of_run(&self, run: u64) -> Result<Vec<Artifact>, ApiError> {
        self.list(&format!("actions/runs/{run}/artifacts?per_page=100"))
    }

    pub fn zip_of(&self, artifact: &Artifact) -> Result<Vec<u8>, ApiError> {
        self.download(&format!("actions/artifacts/{}/zip", artifact.id))
    }
}
