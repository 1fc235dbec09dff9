//! The step's outputs. Each is a view of the JSON result, and is empty where the command has no such field.

use serde_json::Value;

use super::log::unguessable;
use crate::cli::Output;
use crate::problem::Severity;

/// The text for the file in `GITHUB_OUTPUT`.
pub fn render(output: &Output) -> String {
    let result = output.json();
    let count = |field: &str| result[field].as_array().map(Vec::len).into();
    let outputs = [
        ("job-count", result.get("job_count").cloned().unwrap_or_else(|| count("jobs"))),
        ("todo", result["todo"].clone()),
        ("todo-count", count("todo")),
        ("usd-a-month", result["totals"]["usd_a_month"].clone()),
        ("saves-usd", result["totals"]["saves_usd"].clone()),
        ("dashboard", result["dashboard"].clone()),
        ("outcome", result["outcome"].clone()),
        ("articles-scanned", result["articles_scanned"].clone()),
        ("tracker-count", count("trackers")),
        ("cited-count", count("cited")),
        ("uncited-count", count("uncited")),
        ("demoted-count", count("demoted")),
        ("cited", result["cited"].clone()),
        ("uncited", result["uncited"].clone()),
        ("demoted", result["demoted"].clone()),
        ("newly-demoted", result["newly_demoted"].clone()),
        ("skipped", result["skipped"].clone()),
        ("changed", result["changed"].clone()),
        ("commit", result["commit"]["sha"].clone()),
        ("pull-requests", result["pull_requests"].clone()),
        ("notification", result["notification"].clone()),
        ("error-count", output.problems.count(Severity::Error).into()),
        ("warning-count", output.problems.count(Severity::Warning).into()),
        ("result", result.clone()),
    ];
    let end = unguessable();
    let entry = |(name, value): (&str, Value)| match value {
        Value::Null => format!("{name}=\n"),
        Value::String(text) => format!("{name}<<{end}\n{text}\n{end}\n"),
        // A delimiter also keeps a `<<` in the value from being read as the start of one.
        json => format!("{name}<<{end}\n{json}\n{end}\n"),
    };
    outputs.into_iter().map(entry).collect()
}
