//! Jobs outside Aeon, offline: plain and agentic workflows, and jobs that the settings name.

mod agentic;
mod findings;
mod history;
mod listing;
mod profile;
mod reuse;

use serde_json::Value;

use crate::support::{Repo, Run};

const TODAY: &str = "2026-06-30";
const BOT: &str = "github-actions[bot]";
const PERSON: &str = "Owner";

fn path_of(name: &str) -> String {
    format!(".github/workflows/{name}.yml")
}

/// A workflow of one step, which runs `commands`.
fn workflow(cron: &str, commands: &str) -> String {
    let commands = commands.replace('\n', "\n          ");
    format!(
        "on:\n  schedule:\n    - cron: '{cron}'\njobs:\n  run:\n    runs-on: ubuntu-latest\n    steps:\n      \
         - uses: actions/checkout@v5\n      - run: |\n          {commands}\n"
    )
}

/// A repository whose owner added these daily workflows on the first of April.
fn with_daily(workflows: &[(&str, &str)]) -> Repo {
    let repo = Repo::new();
    for (name, commands) in workflows {
        repo.write(&path_of(name), workflow("0 6 * * *", commands));
    }
    commit(&repo, "04-01", PERSON, "Set up", &[]);
    repo
}

/// `when` is a month and day of 2026, with or without a time.
fn commit(repo: &Repo, when: &str, author: &str, subject: &str, files: &[(&str, &str)]) {
    for (path, text) in files {
        repo.write(path, text);
    }
    repo.git(&["add", "-A"]);
    let time = format!("2026-{when}{}:00Z", if when.contains('T') { "" } else { "T12:00" });
    let mut commit = repo.git_command();
    commit.env("GIT_AUTHOR_DATE", &time).env("GIT_COMMITTER_DATE", &time).env("GIT_AUTHOR_NAME", author);
    Run::of(commit.args(["commit", "--allow-empty", "-qm", subject])).ok();
}

fn jobs(repo: &Repo) -> Vec<Value> {
    repo.json(&["report", "--today", TODAY])["jobs"].as_array().unwrap().clone()
}

/// `NAME VALUE` for each job, in order of name.
fn column(repo: &Repo, field: &str) -> Vec<String> {
    let row = |job: &Value| format!("{} {}", job["name"].as_str().unwrap(), job[field].as_str().unwrap());
    let mut rows: Vec<String> = jobs(repo).iter().map(row).collect();
    rows.sort();
    rows
}

fn explain(repo: &Repo, job: &str) -> Value {
    repo.json(&["explain", job, "--today", TODAY])
}

fn outputs(repo: &Repo, job: &str) -> Vec<String> {
    let mut paths: Vec<String> = serde_json::from_value(explain(repo, job)["outputs"].clone()).unwrap();
    paths.sort();
    paths.dedup();
    paths
}

/// `KIND PLACE` for each use.
fn uses(repo: &Repo, job: &str) -> Vec<String> {
    let row = |found: &Value| format!("{} {}", found["kind"].as_str().unwrap(), found["place"].as_str().unwrap());
    explain(repo, job)["uses"].as_array().unwrap().iter().map(row).collect()
}
