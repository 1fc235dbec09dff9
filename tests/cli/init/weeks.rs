//! What `init` says, the next weeks do not contradict.

use super::*;
use crate::support::STATE;

/// Each tracker's status and counts after a run on `day`.
fn standings(repo: &Repo, day: &str) -> Vec<String> {
    let result = repo.json(&["verdict", "--today", day]);
    let standing =
        |row: &Value| format!("{} {}/{}", row["status"].as_str().unwrap(), row["citation_weeks"], row["total_weeks"]);
    result["trackers"].as_array().unwrap().iter().map(standing).collect()
}

#[test]
fn the_first_run_goes_on_from_the_backtest_and_counts_no_week_twice() {
    for (first_run, expected) in [(TODAY, "6/6"), ("2026-05-14", "6/6"), ("2026-05-18", "6/7")] {
        let repo = harbour();
        init(&repo);
        assert_eq!(standings(&repo, first_run)[1], format!("pending {expected}"), "{first_run}");
    }
}

#[test]
fn a_row_that_is_added_later_gets_its_weeks_too() {
    let repo = harbour();
    repo.replace("aeon.yml", "dredge-watch: { enabled: true", "dredge-watch: { enabled: false");
    init(&repo);
    repo.replace("aeon.yml", "dredge-watch: { enabled: false", "dredge-watch: { enabled: true");
    let log = repo.read(STATE).split("## Weekly Log").nth(1).unwrap().to_owned();
    init(&repo);
    assert!(repo.read(STATE).ends_with(&log));
    assert_eq!(standings(&repo, "2026-05-18"), ["pending 0/7", "pending 6/7"]);
}

#[test]
fn a_lapsed_tracker_does_not_pass_on_its_old_citations() {
    let repo = harbour();
    for day in &DAYS[1..] {
        repo.write(&format!("articles/column-{day}.md"), "# Rope\n\nA rope is a promise that a knot keeps.\n");
    }
    assert_eq!(each(&init(&repo)["outlook"], "prospect"), ["uncited", "lapsed"]);
    repo.write("memory/logs/2026-05-24.md", "## Dredge Watch\n- **Silt:** 6120 tonnes\n");
    assert_eq!(standings(&repo, "2026-05-25")[1], "demote 1/7");
}

#[test]
fn no_tracker_is_at_risk_before_an_outward_article_appears() {
    let repo = harbour();
    for day in DAYS {
        repo.remove(&format!("articles/column-{day}.md"));
    }
    init(&repo);
    let result = repo.json(&["verdict", "--today", "2026-05-18"]);
    let message = result["notification"].as_str().unwrap();
    assert!(message.contains("no outward article yet") && !message.contains("0 citations so far"), "{message}");
}
