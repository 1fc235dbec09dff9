//! The `backtest` command.

use serde_json::json;

use super::{ON_CROPS, ON_NOTHING, ON_RIVERS, fleet, verdict};
use crate::support::SETTINGS;

#[test]
fn a_backtest_says_what_the_runs_say_and_ignores_what_they_wrote() {
    let repo = fleet();
    repo.write(SETTINGS, "verdict:\n  rolling-window-days: 21\n");
    for (day, text) in [("03-16", ON_CROPS), ("04-01", ON_NOTHING), ("04-08", ON_RIVERS), ("04-15", ON_NOTHING)] {
        repo.write(&format!("articles/essay-2026-{day}.md"), text);
    }
    let before = repo.files();
    let replay = repo.json(&["backtest", "--today", "2026-12-01"]);
    insta::assert_snapshot!(repo.run(&["backtest", "--today", "2026-12-01"]).ok().stdout);
    assert_eq!(repo.files(), before);
    let mut last = json!(null);
    for week in replay["weeks"].as_array().unwrap() {
        last = verdict(&repo, week["date"].as_str().unwrap());
        assert_eq!((&last["cited"], &last["uncited"]), (&week["cited"], &week["uncited"]), "{week}");
    }
    for field in ["status", "citation_weeks", "total_weeks"] {
        assert_eq!(
            [&last["trackers"][0][field], &last["trackers"][1][field]],
            [&replay["trackers"][0][field], &replay["trackers"][1][field]]
        );
    }
    assert_eq!(repo.json(&["backtest", "--today", "2026-04-20"]), replay);
}

#[test]
fn a_citation_on_monday_is_of_the_week_before_one_on_tuesday() {
    let repo = fleet();
    repo.write("articles/essay-2026-03-16.md", ON_RIVERS).write("articles/essay-2026-03-17.md", ON_RIVERS);
    let text = repo.run(&["backtest", "--today", "2026-03-23"]).ok().stdout;
    assert!(text.lines().any(|row| row.starts_with("river-gauge") && row.contains("· ● ●")), "{text}");
}

#[test]
fn the_period_is_bounded_by_its_flags_and_by_today() {
    let dates = |args: &[&str]| {
        let result = fleet().json(&[&["backtest", "--today", "2026-03-25"], args].concat());
        result["weeks"]
            .as_array()
            .unwrap()
            .iter()
            .map(|week| week["date"].as_str().unwrap()[5..].to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(dates(&["--from", "2026-03-09", "--to", "2026-06-01"]), ["03-09", "03-16", "03-23"]);
    assert_eq!(dates(&["--from", "2026-03-10", "--to", "2026-03-22"]), ["03-16"]);
    fleet().run(&["backtest", "--from", "2026-03-10", "--to", "2026-03-01"]).exits(1).says("is after 2026-03-01");
}
