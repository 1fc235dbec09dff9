//! A thread's life over several runs.

use insta::assert_snapshot;
use proptest::prelude::*;

use super::*;
use crate::support::seeded;

const NOTE: &str = "- **Port Ellen pier inquiry** — 2 beats\n  - 2026-05-08: Auditor — finds rot\n  - May 11: Council — shuts the pier\n";

#[test]
fn warms_gets_ready_and_converts() {
    let repo = repo(ONE_THREAD, &[MEDIATOR, LAWSUIT]);
    assert_snapshot!("warming_message", run(&repo, 10)["notification"].as_str().unwrap());
    repo.write("memory/MEMORY.md", NOTE);
    run(&repo, 13);
    assert_snapshot!("ready_message", repo.read(".pending-notify-temp/beat-tracker-2026-05-13.md"));
    assert_snapshot!("log", repo.read("memory/logs/2026-05-13.md"));
    repo.write("articles/essay-2026-05-15.md", "# What the Skerry deckhands walked out for\n");
    assert_eq!(run(&repo, 27)["notification"], Value::Null);
    assert_snapshot!("closed_threads", repo.read(FILE));
    assert!(repo.read("memory/logs/2026-05-27.md").contains("- **Pruned stale:** Port Ellen pier inquiry\n"));
}

#[test]
fn ready_is_said_once() {
    let ends = (19, "Radio", "Deckhands accept offer and end Skerry Ferries strike");
    let repo = repo(ONE_THREAD, &[MEDIATOR, LAWSUIT, ends]);
    assert!(run(&repo, 13)["notification"].as_str().unwrap().contains("ARTICLE READY"));
    let later = run(&repo, 20);
    assert_eq!((&later["threads"][0]["beat_count"], &later["notification"]), (&4.into(), &Value::Null));
}

#[test]
fn nothing_to_track_is_logged_and_not_sent() {
    let repo = repo("", &[]);
    let result = run(repo.remove(FILE), 13);
    assert_eq!((&result["outcome"], &result["notification"]), (&"skip".into(), &Value::Null));
    assert_snapshot!("nothing_to_track", repo.read(FILE) + &repo.read("memory/logs/2026-05-13.md"));
    assert_eq!(run(&repo, 20)["changed"], serde_json::json!(["memory/logs/2026-05-20.md"]));
}

#[test]
fn a_rerun_with_news_adds_to_the_days_log() {
    let repo = repo(ONE_THREAD, &[MEDIATOR]);
    run(repo.write("memory/MEMORY.md", NOTE), 13);
    let result = run(repo.write("news.xml", rss(&[MEDIATOR, LAWSUIT])), 13);
    assert!(result["notification"].as_str().unwrap().contains("ARTICLE READY"));
    let log = repo.read("memory/logs/2026-05-13.md");
    assert_eq!(log.matches("## Beat Tracker").count(), 1);
    assert!(
        log.contains("found:** 2 (Skerry Ferries strike)\n") && log.contains("injected:** Port Ellen pier inquiry\n"),
        "{log}"
    );
}

#[test]
fn goes_stale_on_the_fourteenth_quiet_day_unless_the_search_failed() {
    let repo = repo(ONE_THREAD, &[]);
    assert_eq!(thread(&repo, 17)["status"], "active");
    let failed = thread(repo.write("news.xml", "Try again later."), 18);
    assert_eq!((&failed["status"], &failed["last_checked"]), (&"active".into(), &"2026-05-17".into()));
    assert_eq!(thread(repo.write("news.xml", rss(&[])), 18)["reason"], "14d no new beat");
}

#[test]
fn three_beats_must_fall_within_thirty_days() {
    let status =
        |first| thread(&repo(&ONE_THREAD.replace("2026-05-04", first), &[MEDIATOR, LAWSUIT]), 13)["status"].take();
    assert_eq!((status("2026-04-12"), status("2026-04-11")), ("article-ready".into(), "active".into()));
}

#[test]
fn a_second_beat_warms_for_five_days() {
    let warms = |day| run(&repo(ONE_THREAD, &[MEDIATOR]), day)["notification"].is_string();
    assert_eq!((warms(14), warms(15)), (true, false));
}

#[test]
fn only_a_beat_after_its_closing_brings_a_thread_back() {
    let repo = repo("", &[]);
    run(repo.write("memory/MEMORY.md", NOTE), 13);
    assert_eq!(thread(&repo, 27)["status"], "stale");
    assert_eq!(run(&repo, 28)["outcome"], "skip");
    repo.write(
        "memory/logs/2026-05-29.md",
        "- Port Ellen pier: 3 beats\n  - 2026-05-29: Police — arrest the builder\n",
    );
    let result = run(&repo, 30);
    assert_eq!(each(&result["threads"], "status"), ["article-ready"]);
    assert!(!repo.read(FILE).contains("**Closed:**"));
}

#[test]
fn notes_come_from_the_seven_newest_days_of_logs() {
    let repo = repo("", &[]);
    for day in 5..=14 {
        repo.write(&format!("memory/logs/2026-05-{day:02}.md"), format!("- **Berth {day} inquiry** — 2 beats\n"));
    }
    let result = run(&repo, 13);
    assert_eq!(
        each(&result["threads"], "name"),
        (7..=13).map(|day| format!("Berth {day} inquiry")).collect::<Vec<_>>()
    );
}

#[test]
fn only_a_recent_outward_article_on_the_storyline_converts() {
    for (path, text, converts) in [
        ("articles/skerry-ferries-strike-2026-05-12.md", "No heading.", true),
        ("output/articles/essay-2026-05-12.md", "---\ntitle: The walkout at Skerry Ferries\n---\n", true),
        ("articles/essay-2026-05-12.md", "# Skerry's deckhands and their winter rosters", true),
        ("articles/essay-2026-05-12.md", "# When lightning strikes\n\nSkerry Ferries strike.", false),
        ("articles/essay-2026-05-12.md", "# A history of Skerry Ferries", false),
        ("articles/essay-2026-05-03.md", "# The Skerry Ferries strike", false),
        ("articles/self-review-2026-05-12.md", "# The Skerry Ferries strike", false),
    ] {
        let repo = repo(ONE_THREAD, &[MEDIATOR, LAWSUIT]);
        assert_eq!(thread(repo.write(path, text), 13)["status"] == "converted", converts, "{path}: {text}");
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn the_message_fits_and_a_rerun_changes_nothing(threads in prop::collection::vec(("[a-zé港 ]{0,150}", 0..5_usize), 1..25)) {
        let block = |(index, (words, beats)): (usize, &(String, usize))| {
            let beats: String = (0..*beats).map(|day| format!("  - 2026-05-0{}: Wire {words} — {words}\n", day + 3)).collect();
            format!("### Story {index} {words}\n- **Query:** Skerry Ferries strike\n- **Beats:**\n{beats}\n")
        };
        let state = format!("## Active Threads\n\n{}", threads.iter().enumerate().map(block).collect::<String>());
        let repo = repo(&state, &[MEDIATOR]);
        let result = run(repo.write("memory/MEMORY.md", NOTE), 13);
        let message = result["notification"].as_str().unwrap();
        prop_assert!(message.chars().count() < 500 && message.ends_with("tracking 1 new threads"), "{}", message);
        let before = repo.files();
        prop_assert!(run(&repo, 13)["notification"].is_null());
        prop_assert_eq!(repo.files(), before);
    }
}
