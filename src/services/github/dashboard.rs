//! The one issue that we keep. Its label finds it, since only those who may triage can give an issue a label.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use ureq::http::Method;

use super::client::Client;
use super::error::ApiError;
use crate::problem::Problem;

pub const DASHBOARD_LABEL: &str = "signal-verdict-dashboard";

#[derive(Debug, Clone, Deserialize)]
pub struct DashboardIssue {
    pub number: u64,
    pub html_url: String,
    body: Option<String>,
    state: String,
    pull_request: Option<IgnoredAny>,
}

impl DashboardIssue {
    pub fn body(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }

    pub fn is_open(&self) -> bool {
        self.state == "open"
    }
}

impl Client {
    /// The open one, or else the newest.
    pub fn dashboard(&self) -> Result<Option<DashboardIssue>, ApiError> {
        let issues: Vec<DashboardIssue> =
            self.list(&format!("issues?state=all&labels={DASHBOARD_LABEL}&per_page=100"))?;
        Ok(issues
            .into_iter()
            .filter(|issue| issue.pull_request.is_none())
            .max_by_key(|issue| (issue.is_open(), issue.number)))
    }

    /// If there is one already, as after a lost reply, that one is returned.
    pub fn open_dashboard(&self, title: &str, body: &str) -> Result<DashboardIssue, ApiError> {
        let fields = json!({ "title": title, "body": body, "labels": [DASHBOARD_LABEL] });
        self.retrying(|| self.dashboard()?.map_or_else(|| self.write(Method::POST, "issues", &fields), Ok))
    }

    pub fn edit_dashboard(&self, issue: &DashboardIssue, body: &str) -> Result<DashboardIssue, ApiError> {
        self.retrying(|| self.write(Method::PATCH, &format!("issues/{}", issue.number), &json!({ "body": body })))
    }
}

/// A warning, since the run can do without its dashboard. GitHub answers 410 where issues are switched off.
pub fn dashboard_failure(error: &ApiError, step: &str) -> Problem {
    let problem = error.during(step).into_warning();
    let remedy =
        "give the token `issues: write` and turn the repository's issues on, or set `verdict.dashboard` to false";
    if error.is_forbidden() || matches!(error, ApiError::Refused { status: 410, .. }) {
        Problem { remedy: remedy.to_owned(), ..problem }
    } else {
        problem
    }
}
