//! Appending to the judgments' file.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use super::{JUDGE, SIDECAR, Script, TRANSCRIPT, judge, repo_with, rulings, sidecar};
use crate::support::github::GitHub;
use crate::support::{Repo, SETTINGS};

fn foreign_line(skill: &str, session: &str) -> String {
    let line = json!({
        "timestamp": "2026-05-01T10:00:00Z", "event": "judged", "skill": skill, "session_id": session, "applied": "no",
        "completed": "no", "confidence": 1, "advisory": true, "model": "haiku", "schema_version": 1, "phase": "extra",
    });
    format!("{line}\n")
}

#[test]
fn a_line_holds_the_schemas_fields_and_nothing_of_the_transcript() {
    let repo = repo_with(&Script::shipped());
    judge(&repo, &["--today", "2026-05-04", "--show-evidence"]).ok();
    let mut line = sidecar(&repo)[0].clone();
    assert!(line["timestamp"].take().as_str().unwrap().starts_with("2026-05-04T"));
    insta::assert_snapshot!(line, @r#"{"timestamp":null,"event":"judged","skill":"ship","applied":"yes","completed":"yes","confidence":0.85,"session_id":"s1","advisory":true,"model":"signal-verdict-structure","schema_version":1}"#);
}

#[test]
fn judging_again_adds_only_skills_that_are_new() {
    let repo = repo_with(&Script::shipped());
    let appended = |more| judge(&repo, more).ok().json()["appended"].clone();
    assert_eq!([appended(&[]), appended(&[]), appended(&["--deliver", "dry-run"])], [1, 0, 0]);
    repo.write(TRANSCRIPT, Script::shipped().user("More.").skill("plan").work().close().lines());
    assert_eq!(appended(&[]), 1);
    assert_eq!(rulings(&sidecar(&repo)), ["ship yes yes", "plan yes yes"]);
}

#[test]
fn sessions_without_an_id_are_still_told_apart() {
    let repo = Repo::new();
    for last_words in ["One.", "Two.", "One."] {
        judge(repo.write(TRANSCRIPT, Script::of("").skill("ship").work().say(last_words).lines()), &[]).ok();
    }
    assert_eq!(rulings(&sidecar(&repo)), ["ship yes yes", "ship yes yes"]);
}

#[test]
fn other_writers_lines_stay_as_they_are() {
    let repo = repo_with(&Script::shipped().user("More.").skill("plan"));
    let theirs = foreign_line("plan", "s1") + "{\"timestamp\":\"torn";
    judge(repo.write(SIDECAR, &theirs), &[]).ok();
    let ours = repo.read(SIDECAR).strip_prefix(&format!("{theirs}\n")).unwrap().to_owned();
    assert_eq!(rulings(&sidecar(repo.write(SIDECAR, ours))), ["ship yes yes"]);
}

#[test]
fn a_dry_run_shows_the_lines_and_writes_nothing() {
    let repo = repo_with(&Script::shipped());
    let before = repo.files();
    assert!(judge(&repo, &["--deliver", "dry-run"]).ok().json()["diff"].as_str().unwrap().contains("+{\"timestamp\""));
    assert_eq!(repo.files(), before);
}

#[test]
fn commit_mode_pushes_each_judgment_once() {
    let (repo, earlier) = (repo_with(&Script::shipped()), foreign_line("plan", "s0"));
    let github = GitHub::hosting(repo.write(SIDECAR, &earlier));
    let push = || github.run(&[&JUDGE[..], &["--deliver", "commit"]].concat()).ok().json()["appended"].clone();
    assert_eq!([push(), push()], [1, 0]);
    assert_eq!(rulings(&sidecar(repo.write(SIDECAR, github.read("main", SIDECAR)))), ["plan no no", "ship yes yes"]);
}

#[test]
fn write_mode_appends_past_the_limit_for_state_files() {
    let repo = repo_with(&Script::shipped());
    repo.write(SETTINGS, "limits: {state-mib: 1}").write(SIDECAR, foreign_line("old", "s0").repeat(6000));
    assert_eq!([(); 2].map(|()| judge(&repo, &[]).ok().json()["appended"].clone()), [1, 0]);
    judge(&repo, &["--deliver", "dry-run"]).exits(1).says("raise `limits.state-mib`");
}

#[test]
fn concurrent_writers_neither_interleave_nor_lose_nor_double_a_line() {
    let repo = Repo::with(&[(SIDECAR, "")]);
    let sessions = ["a", "b", "c", "d"];
    for session in sessions {
        let script = (0..40).fold(Script::of(session), |script, n| script.skill(&format!("skill-{n}")).work());
        repo.write(session, script.lines());
    }
    let start =
        |session: &&str| repo.command(&["judge", "--transcript", session]).stdout(Stdio::null()).spawn().unwrap();
    let mut running: Vec<_> = sessions.iter().chain(&sessions).map(start).collect();
    let (mut file, mut foreign) = (File::options().append(true).open(repo.path().join(SIDECAR)).unwrap(), 0);
    while !running.is_empty() {
        file.write_all(foreign_line("theirs", "z").as_bytes()).unwrap();
        foreign += 1;
        std::thread::sleep(std::time::Duration::from_millis(2));
        running.retain_mut(|child| child.try_wait().unwrap().inspect(|status| assert!(status.success())).is_none());
    }
    assert_eq!(sidecar(&repo).as_array().unwrap().len(), 4 * 40 + foreign);
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_the_sidecar_out_of_the_repository() {
    let (repo, outside) = (repo_with(&Script::shipped()), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(outside.path(), repo.path().join(".orchestrator")).unwrap();
    judge(&repo, &["--skill", "ship"]).exits(1).says("leads outside the repository");
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
}

proptest::proptest! {
    #![proptest_config(crate::support::seeded(12))]

    #[test]
    fn a_second_run_adds_nothing_after_harmless_edits(edit in crate::support::harmless_json::edits()) {
        let repo = repo_with(&Script::shipped().user("And plan.").skill("plan").work().close());
        judge(&repo, &[]).ok();
        let edited = edit.apply(&repo.read(SIDECAR));
        repo.write(SIDECAR, &edited);
        for mode in ["write", "dry-run"] {
            assert_eq!(judge(&repo, &["--deliver", mode]).ok().json()["appended"], 0);
        }
        assert_eq!(repo.read(SIDECAR), edited);
    }
}
