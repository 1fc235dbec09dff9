//! Opening the dashboard issue, or editing it in place.

use crate::problem::{Problem, Severity};
use crate::services::github::{ApiError, Client, DashboardIssue, dashboard_failure};

/// Returns the issue's address. `before` is the issue as the run read it, if there was one.
pub fn dashboard(client: &Client, before: Option<&DashboardIssue>, title: &str, body: &str) -> Result<String, Problem> {
    let failed = |error: ApiError| match dashboard_failure(&error, "update the dashboard issue") {
        warning if error.rules_out_dashboard() => warning,
        // The dashboard may be the only place where this run's advice would have been kept.
        problem => Problem { severity: Severity::Error, ..problem },
    };
    let Some(before) = before else { return Ok(client.open_dashboard(title, body).map_err(failed)?.html_url) };
    if before.body().replace("\r\n", "\n") == body.replace("\r\n", "\n") && !before.needs_mending() {
        return Ok(before.html_url.clone());
    }
    let now = client.dashboard_again(before).map_err(failed)?;
    if now.is_none_or(|now| !now.is_open() || now.body() != before.body()) {
        let cause = "someone changed the dashboard issue during this run, so it was left as it is";
        return Err(Problem::warning(cause, "the next run brings it up to date"));
    }
    Ok(client.edit_dashboard(before, body).map_err(failed)?.html_url)
}
