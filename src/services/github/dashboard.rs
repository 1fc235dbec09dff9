//! The one issue that we keep. Its label finds it, since only those who may triage can give an issue a label.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use ureq::http::Method;

use super::client::Client;
use super::error::ApiError;
use super::pulls::{Closer, Label, User};
use crate::problem::Problem;

pub const DASHBOARD_LABEL: &str = "signal-verdict-dashboard";
/// Our part of its text follows this line.
pub const DASHBOARD_START: &str = "<!-- signal-verdict: dashboard -->";

#[derive(Debug, Clone, Deserialize)]
pub struct DashboardIssue {
    pub number: u64,
    pub html_url: String,
    body: Option<String>,
    state: String,
    pull_request: Option<IgnoredAny>,
    user: Option<User>,
    author_association: Option<String>,
    #[serde(default)]
    labels: Vec<Label>,
    #[serde(skip)]
    has_lapsed: bool,
}

#[derive(Deserialize)]
struct Found {
    items: Vec<DashboardIssue>,
}

impl DashboardIssue {
    pub fn body(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }

    /// One that only a bot closed counts as open, and the next edit opens it.
    pub fn is_open(&self) -> bool {
        self.state == "open" || self.has_lapsed
    }

    /// Whether it must be edited even if its text stays.
    pub fn needs_mending(&self) -> bool {
        self.has_lapsed || !self.has_label()
    }

    fn has_label(&self) -> bool {
        self.labels.iter().any(|label| label.name.eq_ignore_ascii_case(DASHBOARD_LABEL))
    }
}

/// The open one, or else the newest.
fn current(issues: impl IntoIterator<Item = DashboardIssue>) -> Option<DashboardIssue> {
    issues.into_iter().filter(|issue| issue.pull_request.is_none()).max_by_key(|issue| (issue.is_open(), issue.number))
}

impl Client {
    pub fn dashboard(&self) -> Result<Option<DashboardIssue>, ApiError> {
        let found = self.labelled_dashboard()?.map_or_else(|| self.unlabelled_dashboard(), |issue| Ok(Some(issue)))?;
        let Some(issue) = found else { return Ok(None) };
        let has_lapsed = !issue.is_open() && self.closer_of(issue.number)? == Closer::Bot;
        Ok(Some(DashboardIssue { has_lapsed, ..issue }))
    }

    /// The list may lack an issue that was opened a moment ago.
    pub fn dashboard_again(&self, before: &DashboardIssue) -> Result<Option<DashboardIssue>, ApiError> {
        Ok(self.dashboard()?.or_else(|| self.get(&format!("issues/{}", before.number)).ok()))
    }

    fn labelled_dashboard(&self) -> Result<Option<DashboardIssue>, ApiError> {
        self.list(&format!("issues?state=all&labels={DASHBOARD_LABEL}&per_page=100")).map(current)
    }

    /// Anyone can copy our mark into an issue, so its author must be a bot, a member or the token's owner.
    fn unlabelled_dashboard(&self) -> Result<Option<DashboardIssue>, ApiError> {
        let words = format!("repo:{} is:issue in:body signal-verdict", self.project.full_name());
        let query: String = url::form_urlencoded::byte_serialize(words.as_bytes()).collect();
        let found: Found = match self.get(&format!("/search/issues?per_page=100&q={query}")) {
            Err(error) if error.is_forbidden() || error.is_invalid() => return Ok(None),
            found => found?,
        };
        let is_ours = |issue: &DashboardIssue| {
            let is_member = matches!(issue.author_association.as_deref(), Some("OWNER" | "MEMBER" | "COLLABORATOR"));
            let is_trusted = |author: &User| {
                author.is_bot() || is_member || self.get::<User>("/user").is_ok_and(|own| own.login == author.login)
            };
            issue.body().lines().any(|line| line.trim() == DASHBOARD_START)
                && issue.user.as_ref().is_some_and(is_trusted)
        };
        // The index may be behind, and lack the latest tick.
        let issue = current(found.items.into_iter().filter(is_ours));
        issue.map(|issue| self.get(&format!("issues/{}", issue.number))).transpose()
    }

    /// If there is one already, as after a lost reply, that one is returned.
    pub fn open_dashboard(&self, title: &str, body: &str) -> Result<DashboardIssue, ApiError> {
        let fields = json!({ "title": title, "body": body, "labels": [DASHBOARD_LABEL] });
        self.retrying(|| self.labelled_dashboard()?.map_or_else(|| self.write(Method::POST, "issues", &fields), Ok))
    }

    /// An edit that changes nothing, to learn whether a real one would be refused.
    pub fn touch_dashboard(&self, issue: &DashboardIssue) -> Result<DashboardIssue, ApiError> {
        self.retrying(|| self.write(Method::PATCH, &format!("issues/{}", issue.number), &json!({})))
    }

    /// It is open and has its label afterwards.
    pub fn edit_dashboard(&self, issue: &DashboardIssue, body: &str) -> Result<DashboardIssue, ApiError> {
        let mut fields = json!({ "body": body });
        if issue.has_lapsed {
            fields["state"] = "open".into();
        }
        if !issue.has_label() {
            fields["labels"] = issue.labels.iter().map(|label| label.name.as_str()).chain([DASHBOARD_LABEL]).collect();
        }
        self.retrying(|| self.write(Method::PATCH, &format!("issues/{}", issue.number), &fields))
    }
}

impl ApiError {
    /// GitHub answers 410 where issues are switched off.
    pub fn rules_out_dashboard(&self) -> bool {
        self.is_forbidden() || matches!(self, Self::Refused { status: 410, .. })
    }
}

/// A warning, since the run can do without its dashboard.
pub fn dashboard_failure(error: &ApiError, step: &str) -> Problem {
    let problem = error.during(step).into_warning();
    let remedy =
        "give the token `issues: write` and turn the repository's issues on, or set `verdict.dashboard` to false";
    if error.rules_out_dashboard() { Problem { remedy: remedy.to_owned(), ..problem } } else { problem }
}
