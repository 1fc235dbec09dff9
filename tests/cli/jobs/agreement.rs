//! Every command gives one verdict, for a tracker as for any other job.

use serde_json::{Value, json};

use super::{PROPOSE, job};
use crate::support::{Repo, SETTINGS, STATE};

const DEADLINE: &str = "2026-05-11";

fn demo() -> Repo {
    Repo::from_fixtures(&["demo"])
}

fn with_tracker(repo: &Repo, name: &str) {
    repo.replace(
        STATE,
        "| weather-desk |",
        &format!("| {name} | 2026-03-31 | 2026-05-11 | pending | 0 | 0 |\n| weather-desk |"),
    );
    repo.replace(STATE, "weather-desk:\n", &format!("{name}:\n  - \"never written\"\nweather-desk:\n"));
}

/// The pull requests that `sync` wants for the job, and the advice on which `report`, `explain` and `verdict` agree.
#[track_caller]
fn verdict_on(repo: &Repo, name: &str, day: &str) -> (Vec<String>, Value) {
    let advice = job(&repo.json(&["report", "--today", day]), name)["advice"].clone();
    assert_eq!(repo.json(&["explain", name, "--today", day])["advice"], advice);
    assert_eq!(job(&repo.json(&["verdict", "--today", day, "--deliver", "dry-run"]), name)["advice"], advice);
    let due = repo.json(&["sync", "--deliver", "dry-run", "--today", day]);
    let keys = due["due"].as_array().unwrap().iter().map(|key| key.as_str().unwrap().to_owned());
    (keys.filter(|key| key.ends_with(name)).collect(), advice)
}

#[test]
fn an_idle_tracker_gets_one_pull_request() {
    let repo = demo();
    with_tracker(repo.write(SETTINGS, PROPOSE), "strike-alert");
    repo.json(&["verdict", "--today", "2026-05-04"]);
    assert_eq!(verdict_on(&repo, "strike-alert", "2026-05-04").0, ["slow/strike-alert"]);
    repo.json(&["verdict", "--today", DEADLINE]);
    let (due, advice) = verdict_on(&repo, "strike-alert", DEADLINE);
    assert_eq!((due, &advice["schedule"]), (vec!["demote/strike-alert".to_owned()], &json!("0 9 1 * *")));
    assert!(!repo.read(super::TABLE).contains("strike-alert"));
}

#[test]
fn a_tracker_that_stays_uncited_is_paused_by_every_command() {
    let repo = demo();
    repo.json(&["verdict", "--today", DEADLINE]);
    repo.replace("aeon.yml", "15 7 * * *", "15 7 1 * *").json(&["verdict", "--today", "2026-05-18"]);
    for month in 6..=8 {
        repo.write(
            &format!("memory/logs/2026-0{month}-01.md"),
            format!("## patent-radar\n- Filing {month}771 on hull coatings.\n"),
        );
    }
    repo.write("articles/essay-2026-08-20.md", "# Gulls\n\nThey follow the ferry.\n");
    let (due, advice) = verdict_on(&repo, "patent-radar", "2026-08-24");
    assert_eq!((due, &advice["action"]), (vec!["disable/patent-radar".to_owned()], &json!("pause")));
}

#[test]
fn a_pin_holds_under_either_key_and_adds_no_saving() {
    let saves = |repo: &Repo| repo.json(&["report", "--today", DEADLINE])["totals"]["saves_usd"].as_f64().unwrap();
    let saving = verdict_on(&demo(), "patent-radar", DEADLINE).1["saves_usd"].as_f64().unwrap();
    for key in ["jobs", "trackers"] {
        let repo = demo();
        repo.write(SETTINGS, format!("{key}:\n  patent-radar: {{ pinned: true }}\n"));
        assert_eq!(verdict_on(&repo, "patent-radar", DEADLINE), (Vec::new(), Value::Null));
        assert!((saves(&demo()) - saves(&repo) - saving).abs() < 0.01);
    }
}

#[test]
fn a_watchdog_that_is_a_tracker_stays_daily() {
    let repo = demo();
    with_tracker(&repo, "heartbeat");
    assert_eq!(verdict_on(&repo, "heartbeat", DEADLINE), (Vec::new(), Value::Null));
    assert_eq!(job(&repo.json(&["report", "--today", DEADLINE]), "heartbeat")["tracker"]["spared"], "watchdog");
}

#[test]
fn a_tracker_that_died_in_its_trial_is_not_demoted() {
    let repo = demo();
    repo.replace(STATE, "| patent-radar | 2026-03-31 | 2026-05-11", "| patent-radar | 2026-03-31 | 2026-06-01");
    assert_eq!(verdict_on(&repo, "patent-radar", "2026-06-01"), (Vec::new(), Value::Null));
    assert_eq!(job(&repo.json(&["report", "--today", "2026-06-01"]), "patent-radar")["tracker"]["spared"], "stopped");
}

#[test]
fn outside_aeon_nothing_is_committed_and_a_stray_template_turns_nothing_off() {
    let repo = Repo::with(&[("README.md", "# A library\n")]);
    let result = repo.json(&["verdict", "--today", DEADLINE]);
    assert_eq!((&result["changed"], &result["proposes"]), (&json!([]), &json!(true)));
    repo.write(STATE, include_str!("../../../src/trackers/file/template.md"));
    let result = repo.json(&["verdict", "--today", DEADLINE]);
    assert_eq!((&result["changed"], &result["proposes"]), (&json!([]), &json!(true)));
}
