//! What a tracker's own runs mean for its trial.

use serde_json::{Value, json};

use super::{ON_NOTHING, fleet, standing, verdict};
use crate::support::{Repo, STATE};

const BAR: &str = "2026-03-30";
const FINDING: &str = "Kaub fell to 41 cm, and 318 barges wait at Bingen: https://example.org/gauges/kaub-4471";

fn logged<'a>(repo: &'a Repo, days: &[&str], line: &str) -> &'a Repo {
    for day in days {
        repo.write(&format!("memory/logs/2026-03-{day}.md"), format!("### river-gauge\n- {line}\n"));
    }
    repo
}

fn spared(repo: &Repo) -> Value {
    let tracker = &verdict(repo, BAR)["trackers"][1];
    assert_eq!(tracker["status"], if tracker["spared"].is_null() { "demote" } else { "pending" });
    tracker["spared"].clone()
}

#[test]
fn a_tracker_that_was_blocked_or_failing_needs_repair_and_a_quiet_one_is_demoted() {
    let days = ["03", "06", "10", "13"];
    assert_eq!(spared(logged(&fleet(), &days, "Skipped: GAUGE_API_KEY is not set.")), "needs-repair");
    assert_eq!(spared(logged(&fleet(), &days, "No new readings found.")), json!(null));
    let failing_since = |day: &str| {
        let counter = json!({"river-gauge": {"last_success": format!("2026-{day}T09:00:00Z"),
            "last_failed": "2026-03-27T09:00:00Z", "total_successes": 20, "consecutive_failures": 3}});
        spared(fleet().write("memory/cron-state.json", counter.to_string()))
    };
    assert_eq!([failing_since("02-20"), failing_since("03-20")], [json!("needs-repair"), json!(null)]);
}

#[test]
fn an_article_must_follow_the_first_output() {
    assert_eq!(spared(logged(&fleet(), &["06"], FINDING)), "no-article-since-output");
    assert_eq!(
        spared(logged(fleet().write("articles/essay-2026-03-11.md", ON_NOTHING), &["06"], FINDING)),
        json!(null)
    );
}

#[test]
fn a_log_that_cannot_be_read_holds_the_demotion_back() {
    let pointer = "version https://git-lfs.github.com/spec/v1\n";
    assert_eq!(spared(fleet().write("memory/logs/2026-03-02.md", pointer)), "unreadable-log");
    assert_eq!(spared(fleet().write("memory/logs/2026-01-15.md", pointer)), "unreadable-log");
    // Within 90 days of the trial's start, but of none of its articles.
    assert_eq!(spared(fleet().write("memory/logs/2025-11-27.md", pointer)), json!(null));
    assert_eq!(spared(fleet().write("memory/logs/2025-03-02.md", pointer)), json!(null));
}

#[test]
fn a_tracker_that_began_after_its_bar_gets_two_weeks() {
    let repo = fleet();
    logged(repo.write("articles/essay-2026-04-02.md", ON_NOTHING), &["31"], FINDING);
    assert_eq!(verdict(&repo, "2026-04-06")["trackers"][1]["spared"], "started-late");
    assert_eq!(verdict(&repo, "2026-04-20")["trackers"][1]["status"], "demote");
}

#[test]
fn runs_that_came_later_are_no_runs_of_the_trial() {
    let header = "date,skill,model,input_tokens,output_tokens,cache_read,cache_creation\n";
    let repo = fleet();
    repo.write("memory/cron-state.json", json!({"river-gauge": {"total_successes": 9}}).to_string())
        .write("memory/token-usage.csv", format!("{header}2026-04-20,river-gauge,claude-sonnet-4-6,0,9,0,0\n"));
    assert_eq!(spared(&repo), "too-few-runs");
}

#[test]
fn a_tracker_without_keywords_is_reviewed_where_it_has_output() {
    let without_keywords = || {
        let repo = fleet();
        repo.replace(STATE, "river-gauge:\n  - \"water level\"\n", "");
        repo
    };
    let silent = without_keywords().run(&["verdict", "--today", BAR, "--format", "json"]).ok();
    assert_eq!(silent.says("`river-gauge` is skipped: it has no keywords").json()["skipped"], json!(["river-gauge"]));

    let essay =
        "# Low water\n\nAt Bingen 318 barges wait, since [Kaub fell to 41 cm](https://example.org/gauges/kaub-4471).\n";
    let days = ["01", "02", "03", "04", "05", "06", "07", "08"];
    let with_outputs = |text, days: &[&str]| {
        let repo = without_keywords();
        repo.write("articles/essay-2026-03-08.md", text);
        for day in days {
            repo.write(&format!("articles/river-gauge-2026-03-{day}.md"), FINDING);
        }
        repo
    };
    assert_eq!(verdict(&with_outputs(ON_NOTHING, &days[1..]), BAR)["skipped"], json!(["river-gauge"]));
    for (text, days, expected) in [(essay, &days[5..6], "cited pass 1/1"), (ON_NOTHING, &days, "uncited demote 0/1")] {
        let repo = with_outputs(text, days);
        repo.write("articles/river-gauge-2026-03-29.md", FINDING);
        let result = verdict(&repo, BAR);
        assert_eq!((standing(&result, "river-gauge").as_str(), &result["problems"]), (expected, &json!([])));
        assert_eq!(verdict(&repo, BAR)["changed"], json!([]));
    }
}
