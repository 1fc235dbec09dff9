//! Jobs outside Aeon, with the stand-in for GitHub: their runs, what people did with their items, and the dashboard.

mod acts;
mod dashboard;
mod runs;

use chrono::{Days, NaiveDate};
use serde_json::Value;

pub use self::dashboard::NO_WORKFLOWS;
use crate::support::Repo;
use crate::support::github::{GitHub, Item, WorkflowRun};

pub const TODAY: &str = "2026-06-30";
pub const DIGEST: &str = ".github/workflows/digest.yml";

/// Day 29 is today.
fn day(number: u64) -> String {
    (NaiveDate::from_ymd_opt(2026, 6, 1).unwrap() + Days::new(number)).to_string()
}

fn workflow(title: &str) -> String {
    let step =
        |kind: &str| format!("      - run: gh {kind} create --title \"{title} $(date +%F)\" --body-file out.md\n");
    format!(
        "on:\n  schedule:\n    - cron: '0 6 * * *'\njobs:\n  run:\n    runs-on: ubuntu-latest\n    steps:\n{}{}",
        step("issue"),
        step("pr")
    )
}

fn daily(conclusion: &'static str) -> Vec<WorkflowRun> {
    (0..30).map(|number| WorkflowRun { id: 100 + number as usize, day: day(number), conclusion }).collect()
}

/// A daily digest that has opened one item on each of 30 days, each as `fate` leaves it.
fn digest(kind: &str, fate: impl Fn(Item) -> Item) -> GitHub {
    let github = GitHub::hosting(&Repo::with(&[(DIGEST, &workflow("Harbour digest"))]));
    let item = |number| fate(Item::new(kind, &day(number), &format!("Harbour digest {}", day(number)), "The news."));
    github.state().jobs.items = (0..30).map(item).collect();
    github.state().jobs.workflows.insert("digest.yml".to_owned(), ("active", daily("success")));
    github
}

/// Thirty issues that nobody has touched.
pub fn ignored() -> GitHub {
    digest("Issue", |item| item)
}

#[track_caller]
fn explain(github: &GitHub, job: &str) -> Value {
    github.run(&["explain", job, "--today", TODAY, "--format", "json"]).ok().json()
}

/// Its output, its use and its advice.
#[track_caller]
fn verdict(github: &GitHub, job: &str) -> String {
    let job = explain(github, job);
    [&job["output"], &job["use"], &job["advice"]["action"]].map(|field| field.as_str().unwrap_or("none")).join(" ")
}
