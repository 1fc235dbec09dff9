use serde_json::json;

use super::{costed, printed, report, skill};
use crate::support::{SETTINGS, STATE};
use crate::verdict::{ON_NOTHING, ON_RIVERS};

#[test]
fn weeks_come_from_the_backtest_and_the_status_from_this_weeks_verdict() {
    let report = report(&costed());
    let (crops, river) = (&skill(&report, "crop-watch")["tracker"], &skill(&report, "river-gauge")["tracker"]);
    assert_eq!((&crops["citation_weeks"], &crops["last_citation"]), (&json!(1), &json!("2026-03-04")));
    assert_eq!((&river["status"], &river["signal"]), (&json!("demote"), &json!("uncited")));
}

#[test]
fn it_says_when_it_is_too_early_for_a_demotion() {
    let text = costed().run(&["report", "--today", "2026-03-23", "--as", "markdown"]).ok().stdout;
    assert!(text.contains("Not cited in 1 article. Its deadline is") && !text.contains("Slow river-gauge"), "{text}");
}

#[test]
fn a_citation_since_the_last_monday_counts() {
    let repo = costed();
    repo.write("articles/essay-2026-03-31.md", ON_RIVERS);
    assert_eq!(skill(&repo.json(&["report", "--today", "2026-04-01"]), "river-gauge")["tracker"]["signal"], "cited");
}

#[test]
fn a_tracker_lapses_after_the_rolling_window_and_a_pinned_one_adds_no_saving() {
    let repo = costed();
    repo.write("articles/essay-2026-03-28.md", ON_NOTHING);
    repo.write(SETTINGS, "verdict: { rolling-window-days: 14 }\ntrackers: { river-gauge: { pinned: true } }\n");
    let report = report(&repo);
    let crops = skill(&report, "crop-watch");
    assert_eq!(crops["tracker"]["signal"], "lapsed");
    super::assert_dollars(&report["totals"]["saves_usd"], crops["advice"]["saves_usd"].as_f64().unwrap());
}

#[test]
fn silence_with_no_articles_or_after_they_were_wiped_is_not_held_against_a_tracker() {
    let repo = costed();
    repo.remove("articles/essay-2026-03-04.md");
    assert!(printed(&repo, "text").contains("No article has appeared since it started."));
    repo.write("articles/essay-2026-03-28.md", ON_NOTHING).replace(STATE, "pending | 0 | 0", "pass | 2 | 4");
    assert_eq!(skill(&report(&repo), "river-gauge")["tracker"]["signal"], "on-record");
}

#[test]
fn it_works_without_a_tracker_file_and_writes_nothing() {
    let repo = costed();
    repo.remove(STATE);
    let before = repo.files();
    assert_eq!(report(&repo)["suggested"], true);
    assert!(printed(&repo, "markdown").contains("`signal-verdict init`"));
    assert_eq!(repo.files(), before);
    assert_eq!(repo.json(&["verdict"])["outcome"], "seeded");
    assert_eq!(report(&repo)["suggested"], true, "the template names no tracker");
}

#[test]
fn a_citation_that_no_week_counts_yet_is_explained() {
    let shown = |day| {
        crate::support::Repo::from_fixtures(&["demo"]).run(&["report", "--today", day, "--as", "markdown"]).ok().stdout
    };
    assert!(shown("2026-05-08").contains("Weeks are counted up to 2026-05-04."));
    assert!(!shown("2026-05-11").contains("Weeks are counted"));
}
