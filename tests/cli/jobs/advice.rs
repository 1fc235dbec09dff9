use serde_json::{Value, json};

use super::{BLOCKED, BUSY, QUIET, advice_on, day, fleet, idle_for, job, ran};
use crate::support::{Repo, SETTINGS};

const CHAINED: &str =
    "chains:\n  dawn:\n    schedule: \"0 7 * * *\"\n    steps:\n      - parallel: [courier, tender-watch]\n";

#[test]
fn a_blocked_job_is_to_be_repaired_and_a_week_later_paused() {
    let repo = fleet();
    ran(&repo, "courier", 0..10, BUSY);
    ran(&repo, "courier", 10..29, BLOCKED);
    let actions = [13, 14, 20, 21].map(|number| advice_on(&repo, number, "courier")["action"].clone());
    assert_eq!(actions, [Value::Null, json!("repair"), json!("repair"), json!("pause")]);
    let advice = advice_on(&repo, 28, "courier");
    let why = advice["why"].as_str().unwrap();
    assert!(why.contains("PARCEL_KEY is not set") && why.contains("since 2026-03-12 cost $5.70"), "{why}");
    assert_eq!((&advice["saves_runs"], &advice["command"]), (&json!(30.4), &json!("signal-verdict pause courier")));
}

#[test]
fn an_idle_job_moves_one_step_in_four_weeks_whoever_moved_it() {
    let repo = idle_for(0..28);
    let advice = advice_on(&repo, 27, "tender-watch");
    assert_eq!(
        (&advice["schedule"], &advice["change"]),
        (&json!("0 6 * * 1"), &json!("daily at 06:00, to Mondays at 06:00"))
    );
    assert!((advice["saves_usd"].as_f64().unwrap() - 7.83).abs() < 0.01, "{advice}");
    repo.run(&["slow", "tender-watch"]).ok();
    ran(&repo, "tender-watch", [28, 35, 42, 49, 56, 63], QUIET);
    let schedules = [28, 49, 63].map(|number| advice_on(&repo, number, "tender-watch")["schedule"].clone());
    assert_eq!(schedules, [Value::Null, Value::Null, json!("0 6 1 * *")]);
}

#[test]
fn a_pinned_job_and_one_that_is_off_get_no_advice() {
    let repo = idle_for(0..20);
    repo.write(SETTINGS, "jobs:\n  tender-watch: { pinned: true }\n");
    assert_eq!(advice_on(&repo, 19, "tender-watch"), Value::Null);
    repo.remove(SETTINGS).run(&["pause", "tender-watch"]).ok();
    assert_eq!(advice_on(&repo, 19, "tender-watch"), Value::Null);
}

#[test]
fn a_chains_member_is_told_what_else_the_edit_touches_and_slows_no_working_job_unasked() {
    let repo = idle_for(0..20);
    repo.write("aeon.yml", CHAINED).write(SETTINGS, super::PROPOSE);
    let advice = advice_on(&repo, 19, "tender-watch");
    assert_eq!((&advice["chain"], &advice["also_touches"]), (&json!("dawn"), &json!(["courier"])));
    assert!(advice["command"].is_null() && advice["by_hand"].as_str().unwrap().contains("also runs courier"));
    assert_eq!(repo.json(&["sync", "--deliver", "dry-run", "--today", &day(19)])["due"], json!([]));

    let all_idle = Repo::with(&[("aeon.yml", CHAINED), (SETTINGS, super::PROPOSE)]);
    ["courier", "tender-watch"].into_iter().for_each(|name| ran(&all_idle, name, 0..20, QUIET));
    assert_eq!(all_idle.json(&["sync", "--deliver", "dry-run", "--today", &day(19)])["due"], json!(["slow/courier"]));
    let todo = &all_idle.json(&["report", "--today", &day(19)])["todo"];
    assert_eq!(json!([todo.as_array().unwrap().len(), todo[0]["jobs"]]), json!([1, ["courier", "tender-watch"]]));
}

#[test]
fn explain_shows_any_jobs_runs_with_the_judges_finding() {
    let repo = idle_for(0..9);
    let judgment =
        include_str!("../../../fixtures/report/.orchestrator/metrics/skill-judgments.jsonl").lines().next().unwrap();
    let mut judgment: Value = serde_json::from_str(judgment).unwrap();
    (judgment["timestamp"], judgment["skill"]) = (json!("2026-03-04T06:05:00Z"), json!("tender-watch"));
    repo.write(".orchestrator/metrics/skill-judgments.jsonl", format!("{judgment}\n"));
    let explained = repo.json(&["explain", "Tender Watch", "--today", &day(8)]);
    let run = &explained["runs"][2];
    assert_eq!(
        (&run["path"], &run["line"], &run["outcome"]),
        (&json!("memory/logs/2026-03-04.md"), &json!(5), &json!("quiet"))
    );
    assert_eq!((&run["judge"]["applied"], &explained["runs"][1]["judge"]), (&judgment["applied"], &Value::Null));
    insta::assert_snapshot!(repo.run(&["explain", "tender-watch", "--today", &day(8), "--to", &day(2)]).ok().stdout);
    repo.run(&["explain", "tender-wach"]).exits(1).says("did you mean `tender-watch`");
}

#[test]
fn a_silent_fleet_is_said_to_be() {
    let repo = idle_for(0..20);
    let report = repo.json(&["report", "--today", &day(60)]);
    assert_eq!((&report["silent_since"], &job(&report, "courier")["output"]), (&json!(day(19)), &json!("stopped")));
    assert!(
        repo.run(&["report", "--today", &day(60)]).ok().stdout.contains("No job has left a trace since 2026-03-21.")
    );
    let message = repo.json(&["verdict", "--today", &day(63)])["notification"].clone();
    assert!(message.as_str().unwrap().contains("no job has left a trace since 2026-03-21"), "{message}");
}

#[test]
fn the_report_says_why_an_idle_watchdog_keeps_its_schedule() {
    let repo = idle_for(0..22);
    let says_so = || repo.run(&["report", "--today", &day(21)]).ok().stdout.contains("quiet by nature");
    assert!(!says_so());
    repo.write(SETTINGS, "jobs:\n  tender-watch: { work: watchdog }\n");
    assert!(says_so() && advice_on(&repo, 21, "tender-watch").is_null());
}

#[test]
fn advice_to_slow_an_idle_job_says_when_its_output_is_used() {
    let repo = idle_for(0..21);
    ran(&repo, "tender-watch", [21], "Found a tender: https://example.org/tenders/dredging-4471. Alert sent.");
    ran(&repo, "tender-watch", 22..28, QUIET);
    let why = || advice_on(&repo, 27, "tender-watch")["why"].as_str().unwrap().to_owned();
    assert!(!why().contains("is used"));
    repo.write(
        &format!("articles/essay-{}.md", day(24)),
        "The [dredging](https://example.org/tenders/dredging-4471) starts.",
    );
    repo.write(SETTINGS, "articles:\n  outward: articles/essay-*\n");
    assert!(why().contains("Its output is used"), "{}", why());
}

#[test]
fn a_fleet_in_which_every_job_fails_is_told_to_look_for_one_cause() {
    let repo = fleet();
    repo.write("aeon.yml", repo.read("aeon.yml") + "  tide-table: { enabled: true, schedule: \"0 7 * * *\" }\n");
    let failed = |times: u32| serde_json::json!({"last_failed": day(40), "consecutive_failures": times});
    let counters = serde_json::json!({"courier": failed(60), "tender-watch": failed(900), "tide-table": failed(9)});
    repo.write("memory/cron-state.json", counters.to_string());
    let [courier, watch] = ["courier", "tender-watch"].map(|name| advice_on(&repo, 40, name));
    assert_eq!([&courier["action"], &watch["action"]], ["repair", "repair"]);
    let todo = &repo.json(&["report", "--today", &day(40)])["todo"];
    assert_eq!(
        (todo.as_array().unwrap().len(), &todo[0]["jobs"]),
        (1, &json!(["courier", "tender-watch", "tide-table"]))
    );
    assert!(todo[0]["why"].as_str().unwrap().contains("Look for one cause"), "{todo}");
}

#[test]
fn the_money_lost_is_a_least_figure_where_a_run_has_no_cost_on_record() {
    let repo = fleet();
    ran(&repo, "courier", 0..6, BLOCKED);
    let why = || advice_on(&repo, 6, "courier")["why"].as_str().unwrap().to_owned();
    assert!(why().ends_with("cost $1.80."), "{}", why());
    repo.write(&format!("memory/logs/{}.md", day(6)), format!("## courier\n- {BLOCKED}\n"));
    assert!(why().ends_with("cost at least $1.80."), "{}", why());
}

#[test]
fn the_stamp_after_a_read_only_run_is_no_second_run_and_no_sign_of_idling() {
    let repo = idle_for(0..10);
    for number in 0..10 {
        let (log, time) = (format!("memory/logs/{}.md", day(number)), format!("{}T06:04:00Z", day(number)));
        let stamps = ["tender-watch", "courier"].map(|name| format!("\n## {name} (read-only)\nRan {time} UTC.\n"));
        repo.write(&log, format!("## tender-watch\n- {QUIET}\n{}", stamps.concat()));
    }
    let report = repo.json(&["report", "--today", &day(9)]);
    let [watch, courier] = ["tender-watch", "courier"].map(|name| job(&report, name));
    assert_eq!([&watch["output"], &courier["output"]], ["idle", "unknown"]);
    assert_eq!(watch["last_30_days"]["runs"], 10);
}

#[test]
fn a_schedule_says_that_a_chain_runs_the_job_as_well() {
    let repo = idle_for(0..3);
    repo.write("aeon.yml", repo.read("aeon.yml") + CHAINED);
    let shown = repo.run(&["report", "--today", &day(2)]).ok().stdout;
    assert!(shown.contains("daily at 11:30, and in a chain"), "{shown}");
    let schedule = &job(&repo.json(&["report", "--today", &day(2)]), "courier")["schedule"];
    assert_eq!((&schedule["chain"], &schedule["other_chains"]), (&Value::Null, &json!(["dawn"])));
}

#[test]
fn advice_beyond_the_first_five_does_not_look_like_a_command() {
    let names = ["ash", "birch", "cedar", "elm", "fir", "oak"];
    let lines = names.map(|name| format!("  {name}: {{ enabled: true, schedule: \"0 6 * * *\" }}\n"));
    let repo = Repo::with(&[("aeon.yml", &format!("skills:\n{}", lines.concat()))]);
    names.into_iter().for_each(|name| ran(&repo, name, 0..9, QUIET));
    let shown = repo.run(&["report", "--today", &day(8)]).ok().stdout;
    assert!(shown.contains("Then 1 more: slow `oak`."), "{shown}");
}

#[test]
fn an_estimate_that_rests_on_one_run_is_said_to() {
    let repo = idle_for(0..9);
    let shown = || repo.run(&["report", "--today", &day(8), "--as", "markdown"]).ok().stdout;
    assert!(!shown().contains("is rough"));
    let rows = repo.read("memory/token-usage.csv");
    let kept = rows.lines().filter(|row| !row.contains("courier") || row.starts_with(&day(8)));
    repo.write("memory/token-usage.csv", kept.collect::<Vec<_>>().join("\n"));
    assert!(shown().contains("is rough. This concerns `courier`."), "{}", shown());
}
