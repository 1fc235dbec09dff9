//! The forms that a transcript comes in, and which skills are selected.

use proptest::prelude::*;
use serde_json::json;

use super::{Script, TRANSCRIPT, fed, judge, judged, repo_with, rulings, sidecar};
use crate::support::{Repo, Run, SETTINGS, seeded};

fn run() -> Script {
    Script::of("s1").skill("ship").work().say("Done.")
}

#[test]
fn headless_output_is_read_in_every_layout_and_encoding() {
    let script = run().headless("success");
    let (lines, array) = (script.lines(), json!(script.records));
    let utf16 = format!("\u{feff}{lines}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [format!("\u{feff}{}", lines.replace('\n', "\r\n")), array.to_string(), format!("{array:#}"), lines];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let repo = Repo::new();
        let run = judge(repo.write(TRANSCRIPT, bytes), &[]).ok();
        assert_eq!((rulings(&run.json()["judgments"]), run.stderr.as_str()), (vec!["ship yes yes".to_owned()], ""));
        assert_eq!(sidecar(&repo)[0]["session_id"], "s1");
    }
}

#[test]
fn unmarked_instructions_in_headless_output_are_no_new_prompt() {
    let launched = Script::of("s1").call("Skill", json!({ "skill": "tidy" })).result("Launching skill: tidy", false);
    assert_eq!(judged(&repo_with(&launched.user("Tidy up.").work().headless("success")), &[]), ["tidy yes yes"]);
}

#[test]
fn a_failed_headless_run_did_not_complete() {
    assert_eq!(judged(&repo_with(&run().headless("error_max_turns")), &[]), ["ship yes no"]);
    assert_eq!(judged(&repo_with(&run().headless("success").with("is_error", true)), &[]), ["ship yes no"]);
}

#[test]
fn a_lone_result_does_not_tell_what_was_applied() {
    let result = json!({ "type": "result", "subtype": "success", "result": "I ran digest.", "session_id": "s1" });
    let repo = Repo::with(&[(TRANSCRIPT, &format!("{result:#}"))]);
    assert_eq!(judged(&repo, &["--skill", "digest"]), ["digest unknown unknown"]);
}

#[test]
fn the_action_judges_an_execution_file() {
    let execution = format!("{:#}", json!(run().headless("success").records));
    let repo = Repo::with(&[("claude-execution-output.json", &execution), ("summary.md", "")]);
    let inputs = [("INPUT_COMMAND", "judge"), ("INPUT_ARGS", "--transcript claude-execution-output.json")];
    let runner = [("INPUT_DELIVER", "write"), ("GITHUB_STEP_SUMMARY", "summary.md")];
    Run::of(repo.command(&["action"]).envs(inputs).envs(runner)).ok();
    assert_eq!(rulings(&sidecar(&repo)), ["ship yes yes"]);
    assert!(repo.read("summary.md").contains("| `ship` | yes | yes | 0.85 |"), "{}", repo.read("summary.md"));
}

#[test]
fn a_transcript_may_come_on_stdin() {
    let repo = Repo::new();
    fed(repo.command(&["judge", "--transcript", "-"]), &Script::shipped().lines()).ok();
    assert_eq!(rulings(&sidecar(&repo)), ["ship yes yes"]);
}

#[test]
fn a_folder_gives_each_session_with_its_subagents() {
    let repo = Repo::with(&[
        ("all/project/a.jsonl", &Script::shipped().lines()),
        ("all/project/a/subagents/agent-1.jsonl", &Script::new().skill("lint").work().in_subagent("1").lines()),
        ("all/project/b.jsonl", &Script::of("s2").unknown_skill("ship").lines()),
        ("all/project/sessions-index.json", "{\n  \"version\": 1\n}\n"),
        ("all/notes.md", "Not a transcript."),
    ]);
    let result = repo.json(&["judge", "--transcript", "all"]);
    assert_eq!((&result["status"], &result["problems"]), (&json!("ok"), &json!([])));
    assert_eq!(rulings(&sidecar(&repo)), ["ship yes yes", "lint yes unknown", "ship no no"]);
    assert_eq!(result["judgments"][2]["session_id"], "s2");
}

#[test]
fn a_subagents_trouble_is_not_its_parents() {
    let subagent = Script::of("s1").user("Look around.").denied().interrupt().in_subagent("1");
    let script = subagent.records.into_iter().fold(Script::new().skill("ship").work(), Script::record).close();
    assert_eq!(judged(&repo_with(&script), &[]), ["ship yes yes"]);
    let helping =
        Script::of("s1").call("Bash", json!({})).with("attributionSkill", "ship").interrupt().in_subagent("2");
    let repo = repo_with(&Script::shipped().user("Thanks."));
    assert_eq!(judged(repo.write("session/subagents/agent-2.jsonl", helping.lines()), &[]), ["ship yes yes"]);
}

#[test]
fn skills_come_from_the_flag_then_the_invocations_then_the_transcript() {
    let repo = repo_with(&Script::shipped());
    let selected =
        |skill, session| format!("{}\n", json!({ "event": "selected", "skill": skill, "session_id": session }));
    let invocations = ".orchestrator/metrics/skill-invocations.jsonl";
    assert_eq!(judged(repo.write(invocations, selected("plan", "s0")), &[]), ["ship yes yes"]);
    repo.write(invocations, selected("plan", "s1") + "not JSON\n" + &selected("plan", "s1"));
    assert_eq!(judged(&repo, &[]), ["plan no no"]);
    assert_eq!(judged(&repo, &["--skill", "a", "--skill", "ship,a"]), ["a no no", "ship yes yes"]);
}

#[test]
fn bad_records_are_skipped_and_counted() {
    let odd = Script::new().record(json!({ "type": "novel", "message": 7 })).bash(&"x".repeat(2 << 20), false);
    let good = Script::shipped().lines().replace("built", r"half \ud83d a pair");
    let bytes = [odd.lines().as_bytes(), b"{\"type\":\"\xff\"}\nnoise\n", good.as_bytes(), b"{\"type\":\"us"].concat();
    let repo = Repo::with(&[(SETTINGS, "judge: {record-mib: 1}")]);
    let result = judge(repo.write(TRANSCRIPT, bytes), &[]).ok().says("session.jsonl:4: skipped 4 records").json();
    assert_eq!(
        result["skipped"],
        json!({ "unknown_type": 1, "torn": 1, "invalid_utf8": 1, "malformed": 1, "oversized": 1 })
    );
    assert_eq!(rulings(&result["judgments"]), ["ship yes yes"]);
    assert_eq!(judged(&repo, &["--skill", "plan"]), ["plan unknown unknown"]);
}

#[test]
fn nothing_to_judge_is_a_status_and_writes_nothing() {
    let repo = repo_with(&Script::of("s1").think("Hmm.").record(json!({ "type": "summary" })));
    let before = repo.files();
    assert_eq!(judge(&repo, &[]).ok().json()["status"], "empty-input");
    let result = judge(&repo, &["--skill", "ship"]).ok().json();
    assert_eq!((&result["status"], &result["judgments"]), (&json!("no-evidence"), &json!([])));
    assert_eq!(repo.files(), before);
}

#[test]
fn another_agents_log_is_named_as_such() {
    for (record, said) in [
        (json!({ "type": "session_meta", "payload": { "id": "s1" } }), "a log of Codex"),
        (json!({ "type": "session.start", "data": {} }), "a log of Copilot CLI"),
        (json!({ "role": "user", "message": { "content": [] } }), "a log of Cursor"),
        (json!({ "sessionId": "s1", "projectHash": "0f", "messages": [] }), "a log of Gemini CLI"),
        (json!({ "info": { "id": "s1" }, "messages": [] }), "a log of OpenCode"),
        (json!({ "type": "novel" }), "no transcript of Claude Code"),
    ] {
        let repo = repo_with(&Script::of("s1").record(record));
        assert_eq!(judge(&repo, &["--skill", "ship"]).ok().says(said).json()["status"], "unsupported");
        assert_eq!(sidecar(&repo), json!([]));
    }
}

#[test]
fn wrong_input_is_named() {
    let repo = Repo::with(&[("empty/notes.md", "")]);
    judge(&repo, &[]).exits(1).says("session.jsonl: cannot be read");
    repo.run(&["judge", "--transcript", "empty"]).exits(1).says("holds no transcript");
    repo.run(&["judge"]).exits(2).says("--transcript");
    judge(&repo, &["--skill", " "]).exits(2).says("cannot be blank");
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_mangled_transcript_still_gives_a_valid_sidecar(
        as_array: bool,
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..40_usize, r#"[\[\]{}",:\\\n é]{0,3}"#), 1..8),
    ) {
        let script = Script::shipped().command("plan").body("plan").bash("é", true).interrupt();
        let mut bytes = if as_array { format!("{:#}", json!(script.records)) } else { script.lines() }.into_bytes();
        for (place, length, text) in edits {
            let at = place.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), text.bytes());
        }
        let repo = Repo::new();
        let judgments = judged(repo.write(TRANSCRIPT, bytes), &["--show-evidence"]);
        prop_assert_eq!(rulings(&sidecar(&repo)), judgments);
    }
}
