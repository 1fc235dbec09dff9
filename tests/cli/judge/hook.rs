//! `--hook`, which must never fail a session.

use serde_json::json;

use super::{SIDECAR, Script, TRANSCRIPT, fed, repo_with, rulings, sidecar};
use crate::support::model::stand_in;
use crate::support::server::Reply;
use crate::support::{Repo, Run, SETTINGS};

/// Starts the hook in another folder than the session's.
fn hook(repo: &Repo, more: &[&str]) -> Run {
    let input = json!({
        "session_id": "from-hook", "transcript_path": repo.path().join(TRANSCRIPT), "cwd": repo.path().join(".git"),
        "hook_event_name": "SessionEnd", "reason": "exit",
    });
    let elsewhere = Repo::new();
    fed(elsewhere.command(&[&["judge", "--hook"], more].concat()), &input.to_string()).ok()
}

#[test]
fn it_records_the_session_in_the_sessions_repository_without_a_word() {
    let repo = repo_with(&Script::shipped());
    let run = hook(&repo, &[]);
    assert_eq!(run.stdout + &run.stderr, "");
    assert_eq!(rulings(&sidecar(&repo)), ["ship yes yes"]);
    assert_eq!(sidecar(&repo)[0]["session_id"], "from-hook");
}

#[test]
fn every_failure_is_told_and_exits_with_0() {
    let repo = Repo::new();
    hook(&repo, &[]).says("cannot be read");
    hook(&repo, &["--no-such-flag"]).says("unexpected argument");
    hook(&repo, &["--repo", "nowhere"]).says("no such folder");
    fed(repo.command(&["judge", "--hook"]), "{\"cwd\":").ok().says("does not hold a hook's JSON");
    repo.write(TRANSCRIPT, Script::shipped().lines()).write(&format!("{SIDECAR}/in-the-way"), "");
    hook(&repo, &[]).says("not a file");
}

#[test]
fn the_structure_decides_when_the_settings_or_the_model_fail() {
    let repos = [(); 2].map(|()| repo_with(&Script::shipped()));
    hook(repos[0].write(SETTINGS, "judge: [oops"), &[]).says("invalid YAML");
    let _server = stand_in(&repos[1], "anthropic", "", vec![Reply::new(401, "")]);
    hook(&repos[1], &[]).says("answered 401");
    for repo in &repos {
        assert_eq!(sidecar(repo)[0]["model"], "signal-verdict-structure");
    }
}

#[test]
fn a_repository_alone_cannot_choose_where_evidence_goes() {
    // With no skill to judge nothing could be sent, even if the guard were gone.
    let repo = repo_with(&Script::new());
    repo.write(SETTINGS, "model: {provider: openai, name: m, url: 'https://models.invalid/v1'}");
    hook(&repo, &[]).says("add `--trust-settings`");
    assert_eq!(hook(&repo, &["--trust-settings"]).stderr, "");
}
