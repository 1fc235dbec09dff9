//! Tests of the skill-applied judge and of the model client behind it.

mod advisory;
mod closing;
mod evidence;
mod hook;
mod input;
mod model;
mod script;
mod sidecar;
mod structure;

use std::io::{Seek, Write};
use std::process::Command;

use serde_json::Value;

use self::script::Script;
use crate::support::{Repo, Run};

const TRANSCRIPT: &str = "session.jsonl";
const SIDECAR: &str = ".orchestrator/metrics/skill-judgments.jsonl";
const JUDGE: [&str; 5] = ["judge", "--format", "json", "--transcript", TRANSCRIPT];

fn repo_with(script: &Script) -> Repo {
    Repo::with(&[(TRANSCRIPT, &script.lines())])
}

fn judge(repo: &Repo, more: &[&str]) -> Run {
    Run::of(repo.command(&JUDGE).args(more))
}

/// Each judgment as `skill applied completed`.
fn rulings(judgments: &Value) -> Vec<String> {
    let ruling =
        |judgment: &Value| ["skill", "applied", "completed"].map(|key| judgment[key].as_str().unwrap()).join(" ");
    judgments.as_array().unwrap().iter().map(ruling).collect()
}

#[track_caller]
fn judged(repo: &Repo, more: &[&str]) -> Vec<String> {
    rulings(&judge(repo, more).ok().json()["judgments"])
}

/// The sidecar's lines, each held to the schema that its other readers enforce.
#[track_caller]
fn sidecar(repo: &Repo) -> Value {
    let valid = |text: &str| {
        let line: Value = serde_json::from_str(text).unwrap();
        let is_answer = |key: &str| ["yes", "no", "unknown"].contains(&line[key].as_str().unwrap());
        let is_named = |key: &str| !line[key].as_str().unwrap().trim().is_empty();
        chrono::DateTime::parse_from_rfc3339(line["timestamp"].as_str().unwrap()).unwrap();
        assert!(line["event"] == "judged" && line["advisory"] == true && line["schema_version"] == 1, "{line}");
        assert!(is_answer("applied") && is_answer("completed") && is_named("skill") && is_named("model"), "{line}");
        assert!((0.0..=1.0).contains(&line["confidence"].as_f64().unwrap()), "{line}");
        assert!(line["session_id"].is_string() || line["session_id"].is_null(), "{line}");
        line
    };
    repo.read(SIDECAR).lines().map(valid).collect()
}

fn fed(mut command: Command, input: &str) -> Run {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    file.rewind().unwrap();
    Run::of(command.stdin(file))
}
