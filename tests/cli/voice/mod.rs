//! Notifications in the operator's voice.

use serde_json::json;

use crate::support::model::{json_block, says, stand_in};
use crate::support::server::Reply;
use crate::support::{Repo, Run, SETTINGS};
use crate::verdict::fleet;

const SOUL: &str = "# Soul\n\nA retired harbour pilot.\n";
const STYLE: &str = "# Style\n\nCurt. No capitals.\n";
const DAY: &str = "2026-03-09";

fn souled(repo: Repo) -> Repo {
    repo.write("soul/SOUL.md", SOUL).write("soul/STYLE.md", STYLE);
    repo
}

fn rewording(passages: &[&str]) -> Vec<Reply> {
    vec![says(&json_block(&json!(passages)))]
}

fn run(repo: &Repo, command: &str) -> Run {
    repo.run(&[command, "--today", DAY, "--format", "json"]).ok()
}

fn notification(run: &Run) -> String {
    run.json()["notification"].as_str().unwrap().to_owned()
}

fn plain() -> String {
    notification(&run(&fleet(), "verdict"))
}

#[test]
fn the_verdict_is_sent_in_the_operators_voice_and_the_files_stay_plain() {
    let (repo, neutral) = (souled(fleet()), fleet());
    let voiced = plain().replace("trackers cited this week.", "cited, and the rest ran aground.");
    let server = stand_in(&repo, "anthropic", "", rewording(&[&voiced]));
    assert!(voiced != plain() && notification(&run(&repo, "verdict")) == voiced);
    assert_eq!(repo.read(&format!(".pending-notify-temp/signal-verdict-{DAY}.md")), voiced + "\n");
    run(&neutral, "verdict");
    assert_eq!(repo.read(crate::support::STATE), neutral.read(crate::support::STATE));
    let sent = server.requests()[0].json()["messages"][0]["content"].as_str().unwrap().to_owned();
    insta::assert_snapshot!(regex::Regex::new("[0-9a-f]{32}").unwrap().replace_all(&sent, "NONCE"));
}

#[test]
fn a_rewording_that_changes_a_fact_or_runs_long_is_dropped() {
    let plain = plain();
    let changed = |old, new| (plain.replace(old, new), "changes a name, number or date");
    for (reworded, warning) in [
        changed("1/2", "2/2"),
        changed("river-gauge", "river gauge"),
        changed("2026-03-30", "next month"),
        changed("water level", "rainfall"),
        changed("uncited:", ""),
        (format!("{plain}{}", " and so on".repeat(60)), "is too long"),
        (format!("{plain}\u{1b}"), "not in the form"),
    ] {
        let repo = souled(fleet());
        let _server = stand_in(&repo, "anthropic", "", rewording(&[&reworded]));
        assert_eq!(notification(&run(&repo, "verdict").says(warning)), plain);
    }
}

#[test]
fn a_failing_model_costs_only_the_voice() {
    for (reply, warning) in [(Reply::new(401, ""), "answered 401"), (says("Ahoy."), "not in the form")] {
        let repo = souled(fleet());
        let _server = stand_in(&repo, "anthropic", "", vec![reply]);
        assert_eq!(notification(&run(&repo, "verdict").says(warning)), plain());
    }
}

#[test]
fn the_model_is_not_asked_without_a_soul_or_a_wish_for_it() {
    let template =
        "\u{feff}# Style\r\n\r\n<!-- How do you write?\r\nSay it here. -->\r\n\r\nTone\r\n====\r\n\r\n- \r\n---\r\n";
    for (style, settings, mode) in [(template, "", "write"), (STYLE, "voice: false", "write"), (STYLE, "", "dry-run")] {
        let repo = souled(fleet());
        let server = stand_in(repo.write("soul/STYLE.md", style), "anthropic", settings, rewording(&[]));
        assert_eq!(repo.json(&["verdict", "--today", DAY, "--deliver", mode])["notification"], plain());
        assert!(server.requests().is_empty());
    }
}

#[test]
fn a_long_soul_is_cut_to_the_budget() {
    let repo = souled(fleet());
    repo.write("soul/SOUL.md", "Salt and fog. ".repeat(9000));
    let server = stand_in(&repo, "anthropic", "", rewording(&[&plain()]));
    assert_eq!(run(&repo, "verdict").stderr, "");
    let sent = String::from_utf8(server.requests()[0].body.clone()).unwrap();
    assert!(sent.contains("No capitals") && (25_000..33_000).contains(&sent.len()), "{}", sent.len());
}

#[test]
fn of_the_beat_trackers_message_only_the_hook_changes() {
    let state = "# Beat Tracker\n\n## Active Threads\n\n### quay works\n- **Query:** quay works\n- **Status:** active\n\
        - **Last checked:** 2026-03-06\n- **Beats:**\n  - 2026-03-02: Courier — Council approves the quay works\n  \
        - 2026-03-05: Courier — Divers find a wreck under the quay works\n- **Beat count:** 2\n\n## Closed Threads\n";
    let news = "<rss version=\"2.0\"><channel><title>Courier</title><item><title>Court halts quay works after \
        fishermen sue</title><link>https://news.example/1</link><pubDate>Sun, 08 Mar 2026 07:00:00 GMT</pubDate>\
        </item></channel></rss>";
    let beats = |hook: &str| {
        let repo = souled(Repo::with(&[("memory/topics/beat-tracker.md", state), ("news.xml", news)]));
        let _server = stand_in(&repo, "anthropic", "", rewording(&[hook]));
        repo.write(SETTINGS, repo.read(SETTINGS) + "beats: {providers: [{feed: news.xml}]}");
        notification(&run(&repo, "beats"))
    };
    let (hook, plain) = ("3 turns in 7 days and a court stops it dead, say courier and news.example.", beats(""));
    let (before, plain_hook) = plain.split_once("→ quay works: ").unwrap();
    assert!(plain_hook.starts_with("3 developments in 7 days"), "{plain}");
    assert_eq!(beats(hook), format!("{before}→ quay works: {hook}"), "{plain}");
    assert_eq!(beats(&hook.replace(" and", "\nand")), plain);
}
