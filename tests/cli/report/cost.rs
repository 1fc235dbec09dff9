use serde_json::json;

use super::{DAY, ROWS, USAGE, assert_dollars, costed, printed, report, skill};
use crate::support::SETTINGS;

/// Twice a week: the Tuesdays and Fridays of four years, by the month.
const RIVER_RUNS: f64 = 418.0 / 48.0;

#[test]
fn what_is_recorded_is_added_up_and_runs_that_left_no_row_count_in_the_month() {
    let report = report(&costed());
    let crops = skill(&report, "crop-watch");

    assert_dollars(&crops["usd"], 1.2);

    assert_dollars(&crops["usd_a_month"], 0.6 * 365.25 / 12.0);
    assert_dollars(&crops["tracker"]["per_citation"]["usd"], 1.2);
    assert_dollars(&report["totals"]["usd"], 2.7);
    assert_dollars(&report["totals"]["saves_usd"], 1.5 * (RIVER_RUNS - 1.0));
}

#[test]
fn a_citation_from_before_the_records_does_not_make_citations_look_cheap() {
    let repo = costed();
    repo.write("articles/essay-2026-02-25.md", crate::verdict::ON_CROPS);
    let tracker = &skill(&report(&repo), "crop-watch")["tracker"];
    assert_eq!(tracker["citations"].as_array().unwrap().len(), 2);
    assert_eq!(tracker["per_citation"], json!({ "usd": 1.2, "since": "2026-03-01", "citations": 1, "usd_spent": 1.2 }));
}

#[test]
fn an_unknown_model_shows_tokens_only_until_the_settings_price_it() {
    let repo = costed();
    repo.replace(USAGE, "claude-opus-4-7", "house/Model-X");
    let river = skill(&report(&repo), "river-gauge");
    assert_eq!(river["runs"][0]["cost"]["tokens"]["cache_read"], 1_000_000);
    assert!(river["usd"].is_null() && river["advice"]["saves_usd"].is_null());
    assert!(printed(&repo, "markdown").contains("No price is known for `house/model-x`"));

    repo.write(SETTINGS, "report:\n  prices:\n    model-x: { input: 1, output: $10, as-of: 2026-03-01 }\n    claude-sonnet-4-6: { input: 0, output: 0 }\n");
    let report = report(&repo);
    assert_dollars(&skill(&report, "river-gauge")["usd"], 0.1 + 0.1 + 0.1 + 0.05);
    assert_dollars(&skill(&report, "crop-watch")["usd"], 0.0);
    assert!(printed(&repo, "markdown").contains("your settings as of 2026-03-01"));
}

#[test]
fn a_bad_price_is_refused_at_its_line() {
    for price in ["-1", ".nan", "3,75", "cheap"] {
        let repo = costed();
        repo.write(SETTINGS, format!("report:\n  prices:\n    x:\n      output: 1\n      input: {price}\n"));
        repo.run(&["report"]).exits(1).says("signal-verdict.yml:5").says("such as 3.75");
    }
}

#[test]
fn the_months_ahead_are_priced_on_the_model_in_use() {
    let repo = costed();
    repo.write(USAGE, format!("{ROWS}2026-03-24,river-gauge,claude-haiku-4-5,100000,0,0,0\n"));
    let river = skill(&report(&repo), "river-gauge");
    assert_dollars(&river["usd"], 1.6);
    assert_dollars(&river["usd_a_month"], 0.1 * RIVER_RUNS);
    repo.replace(USAGE, "claude-haiku-4-5", "other");
    let river = skill(&report(&repo), "river-gauge");
    assert_dollars(&river["usd"], 1.5);
    assert!(river["usd_a_month"].is_null(), "{river}");
}

#[test]
fn a_demotion_does_not_stop_a_chain_and_saves_nothing_on_a_skill_with_no_schedule() {
    let repo = costed();
    let chain = "chains:\n  dawn:\n    schedule: \"0 5 1,15 * *\"\n    steps:\n      - skill: river-gauge, consume: [crop-watch]\n";
    repo.write("aeon.yml", repo.read("aeon.yml") + chain);
    let chained = report(&repo);
    assert_dollars(&skill(&chained, "river-gauge")["usd_a_month"], 1.5 * (RIVER_RUNS + 2.0));
    assert_dollars(&chained["totals"]["saves_usd"], 1.5 * (RIVER_RUNS - 1.0));
    assert_dollars(&skill(&chained, "crop-watch")["runs_a_month"], 365.25 / 12.0);
    repo.replace("aeon.yml", "20 9 * * 2,5", "workflow_dispatch");
    let river = skill(&report(&repo), "river-gauge");
    assert_dollars(&river["usd_a_month"], 3.0);
    assert!(river["advice"].is_null(), "{river}");
}

#[test]
fn records_from_after_today_are_left_out() {
    assert_dollars(&skill(&costed().json(&["report", "--today", "2026-03-10"]), "crop-watch")["usd"], 0.3);
}

#[test]
fn the_verdicts_summary_has_the_cost_and_the_saving() {
    let (repo, folder) = (costed(), tempfile::tempdir().unwrap());
    let summary = folder.path().join("summary.md");
    let mut action = repo.command(&["action"]);
    action.env("GITHUB_WORKSPACE", repo.path()).env("GITHUB_STEP_SUMMARY", &summary).env("INPUT_DELIVER", "dry-run");
    crate::support::Run::of(action.env("INPUT_ARGS", format!("--today {DAY}"))).ok();
    let summary = std::fs::read_to_string(summary).unwrap();
    assert!(summary.contains("$11.56 a month, going by 1 priced run"), "{summary}");
}

#[test]
fn a_demotion_pull_request_has_the_cost_and_the_saving() {
    let hub = crate::support::github::GitHub::hosting(costed().commit_on(DAY));
    hub.run(&["verdict", "--today", DAY, "--deliver", "commit"]).ok();
    let body = hub.pull(1).body;
    assert!(body.contains("$13.06 a month, going by 1 priced run |"), "{body}");
    assert!(body.contains(" $11.56 a month** |"), "{body}");
}
