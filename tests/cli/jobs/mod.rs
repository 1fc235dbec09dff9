//! Advice for every job of an Aeon fleet, the commands that follow it, and its pull requests.

mod advice;
mod agreement;
mod options;
mod pull_requests;
mod told;
mod weekly;

use std::ops::Range;

use chrono::{Days, NaiveDate};
use serde_json::Value;

use crate::support::Repo;

const SCHEDULES: &str = r#"skills:
  courier: { enabled: true, schedule: "30 11 * * *" } # sends the parcels
  tender-watch: { enabled: true, schedule: "0 6 * * *" }
"#;
pub const TABLE: &str = "memory/topics/schedule-changes.md";
pub const PROPOSE: &str = "verdict:\n  propose: true\n";

const BLOCKED: &str = "PARCEL_KEY is not set, so nothing could be sent.";
pub const QUIET: &str = "Read 9 pages. No new tenders, so nothing was sent.";
const BUSY: &str = "The harbour board opened tender {n}, worth $7{n},500. Alert sent.";

/// Day 0 is a Monday.
pub fn day(number: u64) -> String {
    (NaiveDate::from_ymd_opt(2026, 3, 2).unwrap() + Days::new(number)).to_string()
}

fn fleet() -> Repo {
    Repo::with(&[("aeon.yml", SCHEDULES)])
}

/// A run on each of `days`, which logs `line` and costs $0.30.
pub fn ran(repo: &Repo, job: &str, days: impl IntoIterator<Item = u64>, line: &str) {
    const USAGE: &str = "memory/token-usage.csv";
    let mut rows = Some(repo.read(USAGE))
        .filter(|rows| !rows.is_empty())
        .unwrap_or_else(|| "date,skill,model,input_tokens,output_tokens,cache_read,cache_creation\n".to_owned());
    for number in days {
        let log = format!("memory/logs/{}.md", day(number));
        repo.write(&log, format!("{}\n## {job}\n- {}\n", repo.read(&log), line.replace("{n}", &number.to_string())));
        rows += &format!("{},{job},claude-sonnet-4-6,0,20000,0,0\n", day(number));
    }
    repo.write(USAGE, rows);
}

/// The courier works, and the watcher has found nothing.
pub fn idle_for(days: Range<u64>) -> Repo {
    let repo = fleet();
    ran(&repo, "courier", days.clone(), BUSY);
    ran(&repo, "tender-watch", days, QUIET);
    repo
}

#[track_caller]
fn job(result: &Value, name: &str) -> Value {
    result["jobs"].as_array().unwrap().iter().find(|job| job["name"] == name).unwrap().clone()
}

#[track_caller]
fn advice_on(repo: &Repo, number: u64, name: &str) -> Value {
    job(&repo.json(&["report", "--today", &day(number)]), name)["advice"].clone()
}
