//! The `backtest` command.

use serde_json::json;

use super::{ON_CROPS, ON_NOTHING, ON_RIVERS, fleet, verdict};
use crate::support::{Repo, SETTINGS, STATE};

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

/// `crop-watch` has no keywords, and is cited in the first week and twice in the third, the earlier more strongly.
fn with_a_tracker_that_is_only_traced() -> Repo {
    let (repo, link) = (fleet(), |number: u32| format!("https://grain.example/notices/2026-{number}"));
    repo.replace(STATE, "crop-watch:\n  - \"wheat harvest\"\n", "");
    repo.write(STATE, repo.read(STATE).replace("03-30", "02-25"));
    for (day, found) in
        [("02-24", link(48213)), ("03-10", format!("{}, 31.47 million tonnes\n- {}", link(99213), link(77213)))]
    {
        repo.write(&format!("memory/logs/2026-{day}.md"), format!("### crop-watch\n- Found {found}\n"));
    }
    for (day, said) in
        [("02-25", link(48213)), ("03-11", format!("31.47 million tonnes in {}", link(99213))), ("03-15", link(77213))]
    {
        repo.write(
            &format!("articles/essay-2026-{day}.md"),
            format!("The ministry put it at {said} for all to read.\n"),
        );
    }
    repo.write("articles/essay-2026-03-20.md", ON_NOTHING);
    repo
}

#[test]
fn the_text_counts_the_weeks_of_the_json_for_a_tracker_with_no_keywords() {
    let (repo, args) = (with_a_tracker_that_is_only_traced(), ["backtest", "--today", "2026-03-23"]);
    for (settings, weeks) in [("", 2), ("verdict: { rolling-window-days: 10 }", 3)] {
        let (text, json) = (repo.write(SETTINGS, settings).run(&args).ok().stdout, repo.json(&args));
        let tracker = json["trackers"].as_array().unwrap().iter().find(|it| it["name"] == "crop-watch").unwrap();
        assert_eq!([&tracker["citation_weeks"], &tracker["total_weeks"]], [2, weeks], "{settings}");
        assert!(text.lines().any(|row| row.starts_with("crop-watch") && row.contains(&format!("2/{weeks}"))), "{text}");
    }
}

#[test]
fn a_tracker_that_no_week_could_review_has_a_warning() {
    let repo = fleet();
    repo.replace(STATE, "river-gauge:\n  - \"water level\"\n", "");
    let result = repo.json(&["backtest", "--today", "2026-03-23"]);
    assert_eq!(result["trackers"].as_array().unwrap().len(), 1);
    assert!(result["problems"].to_string().contains("river-gauge"), "{result}");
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
