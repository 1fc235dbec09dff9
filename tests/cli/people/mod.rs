//! Jobs outside Aeon, with the stand-in for GitHub: their runs, what people did with their items, and the dashboard.

mod acts;
mod costs;
mod dashboard;
mod runs;
mod token;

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
    (0..30).map(|number| WorkflowRun::new(100 + number as usize, &day(number), conclusion)).collect()
}

fn listed(github: &GitHub, file: &str, runs: Vec<WorkflowRun>) {
    github.state().jobs.workflows.insert(file.to_owned(), ("active", runs));
}

/// A digest that has opened nothing.
fn hosting(runs: Vec<WorkflowRun>) -> GitHub {
    let github = GitHub::hosting(&Repo::with(&[(DIGEST, &workflow("Harbour digest"))]));
    listed(&github, "digest.yml", runs);
    github
}

/// An agentic workflow that has opened nothing.
fn scout(runs: Vec<WorkflowRun>) -> GitHub {
    let source = "---\non:\n  schedule: daily\nsafe-outputs:\n  create-issue:\n  create-discussion:\n---\nReport on the harbour.\n";
    let lock =
        "# gh-aw-metadata: {\"frontmatter_hash\":\"0\"}\non:\n  schedule:\n    - cron: \"0 6 * * *\"\njobs: {}\n";
    let github = GitHub::hosting(&Repo::with(&[
        (".github/workflows/scout.md", source),
        (".github/workflows/scout.lock.yml", lock),
    ]));
    listed(&github, "scout.lock.yml", runs);
    github
}

/// A daily digest that has opened one item on each of 30 days, each as `fate` leaves it.
fn digest(kind: &str, fate: impl Fn(Item) -> Item) -> GitHub {
    let github = hosting(daily("success"));
    let item = |number| {
        fate(Item::new(
            kind,
            &day(number),
            &format!("Harbour digest {}", day(number)),
            &format!("{number} ships came."),
        ))
    };
    github.state().jobs.items = (0..30).map(item).collect();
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
