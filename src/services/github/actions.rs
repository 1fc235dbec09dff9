//! Workflows and their scheduled runs.

use chrono::{DateTime, Utc};
use serde::Deserialize;

use super::client::Client;
use super::error::ApiError;
use crate::formats::date::Date;
use crate::formats::markdown::escape;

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

#[derive(Debug, Clone, Deserialize)]
pub struct WorkflowRun {
    pub id: u64,
    pub html_url: String,
    /// `None` while it runs.
    pub conclusion: Option<Conclusion>,
    pub created_at: DateTime<Utc>,
    pub run_started_at: Option<DateTime<Utc>>,
    pub updated_at: DateTime<Utc>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Success,
    Failure,
    TimedOut,
    StartupFailure,
    /// Skipped or cancelled: it did no work, and did not fail.
    #[serde(other)]
    Other,
}

/// Newest first.
#[derive(Debug, Clone)]
pub struct WorkflowRuns {
    pub runs: Vec<WorkflowRun>,
    /// Whether the pages that were read hold every run that was asked for.
    pub is_whole: bool,
}

impl Client {
    pub fn workflows(&self) -> Result<Vec<Workflow>, ApiError> {
        self.list("actions/workflows?per_page=100")
    }

    /// Each page after the first takes one of `spare_pages`, and is read only to reach back to `needed_from`.
    pub fn scheduled_runs(
        &self,
        file_name: &str,
        from: Date,
        needed_from: Date,
        spare_pages: &mut usize,
    ) -> Result<WorkflowRuns, ApiError> {
        let route = format!(
            "actions/workflows/{}/runs?event=schedule&exclude_pull_requests=true&per_page=100&created=%3E%3D{from}",
            escape::path(file_name)
        );
        let mut runs = Vec::<WorkflowRun>::new();
        for page in self.pages::<WorkflowRun>(&route) {
            let page = page?;
            let has_more = page.next.is_some();
            runs.extend(page);
            if has_more
                && (*spare_pages == 0 || runs.last().is_some_and(|run| run.created_at.date_naive() < needed_from))
            {
                return Ok(WorkflowRuns { runs, is_whole: false });
            }
            *spare_pages -= usize::from(has_more);
        }
        Ok(WorkflowRuns { runs, is_whole: true })
    }
}
