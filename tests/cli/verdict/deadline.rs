//! Passing, demoting, and every reason not to demote.

use serde_json::json;

use super::{ON_CROPS, ON_NOTHING, ON_RIVERS, fleet, standing, verdict};
use crate::support::{Repo, SETTINGS, STATE};

const ROLLING: &str = "verdict:\n  rolling-window-days: 28\n";

#[test]
fn runs_dropped_until_the_deadline_still_find_the_citation() {
    let repo = fleet();
    let schedules = repo.read("aeon.yml");
    let result = verdict(&repo, "2026-03-31");
    assert_eq!(
        [standing(&result, "crop-watch"), standing(&result, "river-gauge")],
        ["cited pass 1/1", "uncited demote 0/1"]
    );
    insta::assert_snapshot!(
        [&repo.read(STATE), &repo.read("memory/logs/2026-03-31.md"), result["notification"].as_str().unwrap()]
            .join("\n=====\n")
    );
    assert_eq!(repo.read("aeon.yml"), schedules);

    let again = verdict(&repo, "2026-03-31");
    assert_eq!(
        (&again["changed"], &again["notification"], &again["trackers"]),
        (&json!([]), &json!(null), &result["trackers"])
    );
    let next = verdict(&repo, "2026-04-06");
    assert_eq!(
        (standing(&next, "crop-watch").as_str(), &next["demoted"], &next["newly_demoted"]),
        ("uncited pass 1/2", &json!(["river-gauge"]), &json!([]))
    );
    assert!(next["notification"].as_str().unwrap().starts_with("signal verdict — 2026-04-06"));
}

/// Asserts that river-gauge is spared at the deadline, and that the message gives `why`.
#[track_caller]
fn assert_spared(repo: &Repo, why: &str) {
    let result = verdict(repo, "2026-03-30");
    assert!(standing(&result, "river-gauge").starts_with("uncited pending"), "{result}");
    assert!(result["notification"].as_str().unwrap().contains(&format!("river-gauge ({why})")), "{result}");
}

#[test]
fn a_tracker_that_had_no_chance_is_spared() {
    let wiped = fleet();
    verdict(&wiped, "2026-03-09");
    wiped.remove("articles/essay-2026-03-04.md").write("articles/essay-2026-02-23.md", ON_NOTHING);
    assert_spared(&wiped, "no outward article appeared in its time");
    assert_spared(fleet().write("articles/essay-2026-03-01.md", b"\x89PNG\0\0"), "an article could not be read");
    assert_spared(fleet().write(SETTINGS, "trackers: { river-gauge: { pinned: true } }"), "pinned in the settings");
    assert_spared(
        fleet().replace(STATE, "| river-gauge | 2026-02-24 | 2026-03-30", "| river-gauge | 2026-02-24 | 2026-05-04"),
        "verdict bar is 2026-05-04",
    );
    assert_spared(
        fleet().replace(STATE, "| river-gauge | 2026-02-24 | 2026-03-30", "| river-gauge | 2026-03-02 | 2026-03-01"),
        "no verdict bar applies",
    );
}

#[test]
fn either_run_record_can_show_three_successful_runs() {
    let (counts, usage) = ("memory/cron-state.json", "memory/token-usage.csv");
    let rows = |days: &[&str]| {
        days.iter()
            .fold("date,skill,model,input_tokens,output_tokens,cache_read,cache_creation\n".to_owned(), |csv, day| {
                format!("{csv}2026-{day},river-gauge,m,1,2,3,4\n")
            })
    };
    let too_few = "fewer than 3 successful runs on record";
    assert_spared(fleet().write(counts, r#"{"river-gauge": {"total_runs": 9, "total_successes": 2}}"#), too_few);
    assert_spared(fleet().write(counts, r#"{"essay": {"total_successes": 20}}"#), too_few);
    assert_spared(fleet().write(counts, "{ broken"), too_few);
    assert_spared(fleet().write(usage, rows(&["03-03", "03-06", "04-03"])), too_few);
    let demoted = |repo: &Repo| verdict(repo, "2026-03-30")["demoted"].clone();
    assert_eq!(
        demoted(fleet().write(counts, r#"{"river-gauge": {"total_runs": 4, "total_failures": 1}}"#)),
        json!(["river-gauge"])
    );
    assert_eq!(
        demoted(fleet().write(counts, "{}").write(usage, rows(&["03-03", "03-06", "03-10"]))),
        json!(["river-gauge"])
    );
}

#[test]
fn a_tracker_without_keywords_is_skipped_and_its_row_left_alone() {
    let repo = fleet();
    repo.replace(STATE, "river-gauge:", "river-guage:");
    let result = repo
        .run(&["verdict", "--today", "2026-03-30", "--format", "json"])
        .ok()
        .says("did you mean `river-guage`?")
        .json();
    assert_eq!((&result["skipped"], &result["demoted"]), (&json!(["river-gauge"]), &json!([])));
    assert!(repo.read(STATE).contains("| river-gauge | 2026-02-24 | 2026-03-30 | pending | 0 | 0 |"));
}

#[test]
fn a_better_keyword_overturns_an_open_demotion() {
    let repo = fleet();
    repo.write("articles/essay-2026-03-05.md", ON_RIVERS.replace("water level", "depth gauge"));
    assert_eq!(verdict(&repo, "2026-03-30")["demoted"], json!(["river-gauge"]));
    repo.replace(STATE, "- \"water level\"", "- \"depth gauge\"");
    assert_eq!(standing(&verdict(&repo, "2026-04-06"), "river-gauge"), "cited pass 1/2");
}

#[test]
fn a_pass_is_for_ever_unless_there_is_a_rolling_window() {
    let status_on = |repo: &Repo, day| verdict(repo, day)["trackers"][0]["status"].clone();
    let (forever, rolling) = (fleet(), fleet());
    rolling.write(SETTINGS, ROLLING);
    for repo in [&forever, &rolling] {
        repo.write("articles/essay-2026-03-24.md", ON_CROPS).write("articles/essay-2026-04-15.md", ON_NOTHING);
        assert_eq!([status_on(repo, "2026-03-30"), status_on(repo, "2026-04-20")], ["pass", "pass"]);
    }
    assert_eq!([status_on(&forever, "2026-04-21"), status_on(&rolling, "2026-04-21")], ["pass", "demote"]);
    assert_eq!(verdict(&rolling, "2026-04-21")["changed"], json!([]));
    assert_eq!(status_on(rolling.write("articles/essay-2026-04-29.md", ON_CROPS), "2026-05-04"), "pass");
}

#[test]
fn a_rolling_window_spares_a_tracker_when_nothing_was_published_or_the_article_has_gone() {
    let repo = fleet();
    repo.write(SETTINGS, ROLLING).write("articles/essay-2026-03-24.md", ON_CROPS);
    verdict(&repo, "2026-03-30");
    repo.remove("articles/essay-2026-03-24.md").write("articles/essay-2026-04-01.md", ON_NOTHING);
    assert_eq!(standing(&verdict(&repo, "2026-04-06"), "crop-watch"), "uncited pass 1/2");
    assert_eq!(verdict(&repo, "2026-06-01")["trackers"][0]["spared"], "no-articles");
}

#[test]
fn with_a_rolling_window_a_pass_is_not_taken_back_a_week_later() {
    let statuses = |cited_on: &str| {
        let repo = fleet();
        repo.write(SETTINGS, ROLLING).remove("articles/essay-2026-03-04.md");
        repo.write(&format!("articles/essay-2026-{cited_on}.md"), ON_CROPS)
            .write("articles/essay-2026-03-25.md", ON_NOTHING);
        ["2026-03-30", "2026-04-06", "2026-04-13"].map(|day| verdict(&repo, day)["trackers"][0]["status"].clone())
    };
    assert_eq!(statuses("02-25"), ["demote"; 3]);
    assert_eq!(statuses("03-04"), ["pass", "pass", "demote"]);
}
