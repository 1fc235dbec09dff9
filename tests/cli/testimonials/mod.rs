//! The testimonial scan.

mod audit;
mod contract;
#[cfg(debug_assertions)]
mod fit;
mod list;
mod nested;
mod postgres;
mod rerun;
mod review;
mod scan;
mod score;
mod speakers;
mod sql;

use serde_json::Value;

use crate::support::{Repo, Run};

const EVALS: &str = "state/log/evals.ndjson";
const CHAIN: &str = "state/log/chain.ndjson";
const LIST: &str = "memory/testimonials.jsonl";

const HIGH: &str = "Payroll used to eat two days of my week. Now I finish it in forty minutes on a Monday.";
const MEDIUM: &str = "The reminders go out automatically, so I don't think about them much.";
const LOW: &str = "You are a truly world-class partner, honestly the best.";
const CALL: &str = include_str!("../../../fixtures/examples/calls/check-in.vtt");

fn command(repo: &Repo, args: &[&str]) -> std::process::Command {
    let mut command = repo.command(&["--today", "2026-05-04", "testimonials"]);
    command.args(args);
    command
}

/// A run with its result as JSON.
fn run(repo: &Repo, args: &[&str]) -> Run {
    Run::of(command(repo, args).args(["--format", "json"]))
}

fn printed(repo: &Repo, args: &[&str]) -> String {
    Run::of(&mut command(repo, args)).ok().stdout
}

fn score(repo: &Repo, speaker: &str, text: &str) -> Run {
    run(repo, &["score", "--speaker", speaker, "--text", text])
}

fn last_line(repo: &Repo, log: &str) -> Value {
    serde_json::from_str(repo.read(log).lines().last().unwrap()).unwrap()
}

/// The last eval's score and primary issue.
fn eval(repo: &Repo) -> (f64, Value) {
    let eval = last_line(repo, EVALS);
    (eval["score"].as_f64().unwrap(), eval["primary_issue"].clone())
}

/// One field of each object in an array.
fn each<'a>(objects: &'a Value, field: &str) -> Vec<&'a str> {
    objects.as_array().unwrap().iter().map(|object| object[field].as_str().unwrap_or("null")).collect()
}

/// The files of the hand-off queue.
fn queue(repo: &Repo) -> Value {
    let files = repo.files().into_iter().filter(|(path, _)| path.starts_with("memory/testimonials/queue"));
    files.map(|(_, bytes)| serde_json::from_slice::<Value>(&bytes).unwrap()).collect()
}

fn with_proxy(url: &str, more: &str) -> Repo {
    Repo::with(&[(crate::support::SETTINGS, &format!("testimonials:\n  sql:\n    url: {url}/sql\n{more}"))])
}
