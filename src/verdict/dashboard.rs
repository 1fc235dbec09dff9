//! The dashboard issue as a place where state is kept: the ticked boxes, and the table of schedule changes.

use std::collections::BTreeSet;

use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{Document, split_lines};
use crate::problem::Problem;
use crate::services::github::{ApiError, DashboardIssue, dashboard_failure};

/// People's own text may stand before and after these.
pub const START: &str = crate::services::github::DASHBOARD_START;
pub const END: &str = "<!-- signal-verdict: end -->";
/// The table of schedule changes follows this, up to the end.
pub const CHANGES: &str = "<!-- signal-verdict: changes -->";
pub const KEEP: &str = "<!-- keep: ";

#[derive(Debug, Clone, Default)]
pub enum Dashboard {
    /// It is switched off, or GitHub was not asked.
    #[default]
    NotAsked,
    Missing,
    Found(DashboardIssue),
    Unreadable(ApiError),
}

impl Dashboard {
    pub fn body(&self) -> &str {
        if let Self::Found(issue) = self { issue.body() } else { "" }
    }

    /// Whether a run that delivers will try to write it.
    pub fn is_kept(&self) -> bool {
        matches!(self, Self::Missing) || matches!(self, Self::Found(issue) if issue.is_open())
    }

    /// The jobs whose box is ticked. They stay so when the issue is closed.
    pub fn kept(&self) -> BTreeSet<JobName> {
        let ticked =
            split_lines(self.body()).map(|(_, line)| line.trim_start().trim_start_matches(['-', '*', '+', ' ']));
        let ticked = ticked.filter(|line| line.starts_with("[x]") || line.starts_with("[X]"));
        ticked.filter_map(|line| line.split_once(KEEP)?.1.split(' ').next()?.parse().ok()).collect()
    }

    pub fn changes(&self) -> Document {
        let table = self.body().split_once(CHANGES).map_or("", |(_, rest)| rest.split(END).next().unwrap_or(rest));
        Document::new(RepoPath::fixed("the dashboard's schedule changes"), table.trim_start())
    }

    /// A box may be ticked in a dashboard that is only out of reach, so nothing is proposed until it can be read.
    pub fn may_hide_a_decision(&self) -> bool {
        matches!(self, Self::Unreadable(error) if !error.is_forbidden())
    }

    pub fn problem(&self) -> Option<Problem> {
        let Self::Unreadable(error) = self else { return None };
        Some(dashboard_failure(error, "read the dashboard issue"))
    }
}
