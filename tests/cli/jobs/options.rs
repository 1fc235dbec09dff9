//! The schedule that a job is worth, a budget, and what a change really saved.

use serde_json::{Value, json};

use super::{BLOCKED, BUSY, PROPOSE, QUIET, advice_on, day, fleet, idle_for, job, ran};
use crate::support::{Repo, SETTINGS};

/// The courier works daily, and the watcher finds something on the days that `finds` picks.
fn finding(days: u64, finds: impl Fn(u64) -> bool) -> Repo {
    let repo = fleet();
    ran(&repo, "courier", 0..days, BUSY);
    (0..days).for_each(|day| ran(&repo, "tender-watch", [day], if finds(day) { BUSY } else { QUIET }));
    repo
}

fn report(repo: &Repo, number: u64, more: &[&str]) -> Value {
    repo.json(&[&["report", "--today", &day(number)], more].concat())
}

#[test]
fn advice_is_the_slowest_step_that_keeps_four_findings_in_five_apart() {
    for (every, schedule) in
        [(2, Value::Null), (4, json!("0 6 * * 1,4")), (8, json!("0 6 * * 1")), (40, json!("0 6 * * 1"))]
    {
        assert_eq!(
            advice_on(&finding(57, |day| day % every == 0), 56, "tender-watch")["schedule"],
            schedule,
            "every {every} days"
        );
    }
    let advice = advice_on(&finding(57, |day| day % 4 == 0), 56, "tender-watch");
    let why = "It found something in 15 of its 57 scheduled runs since 2026-03-02. In those runs, Mondays and Thursdays at 06:00 would have caught each of its 15 findings separately, about 24 hours later.";
    assert_eq!(
        [&advice["why"], &advice["saves_runs"], &advice["findings_kept"]],
        [&json!(why), &json!(21.7), &json!(1.0)]
    );
}

#[test]
fn advice_counts_its_findings_and_its_loss_over_the_same_runs() {
    let why =
        |repo| advice_on(&repo, 56, "tender-watch")["why"].as_str().unwrap().replace(&QUIET[..QUIET.len() - 1], "");
    assert_eq!(
        why(finding(57, |day| day == 7 || day == 42)),
        "It had nothing to report in 55 of its 57 scheduled runs since 2026-03-02: “”. In those runs, Mondays at 06:00 \
         would have caught each of its 2 findings separately."
    );
    // Only its last four weeks justify the advice.
    assert_eq!(
        why(finding(57, |day| day < 20 || day == 42)),
        "It had nothing to report in 27 of its 28 scheduled runs since 2026-03-31: “”. In those runs, Mondays at 06:00 \
         would have caught its one finding. It had 21 findings in all its 57 scheduled runs since 2026-03-02."
    );
}

#[test]
fn reruns_of_several_jobs_are_one_repair_of_the_scheduler() {
    let repo = finding(30, |_| true);
    ran(&repo, "courier", 0..30, "Already ran today, so nothing was done.");
    ran(&repo, "tender-watch", (0..30).step_by(2), "Already ran today, so nothing was done.");
    let todo = &report(&repo, 29, &[])["todo"][0];
    assert_eq!(todo["title"], "Repair the scheduler, which starts jobs twice");
    assert!(
        todo["why"].as_str().unwrap().ends_with("They are runs of courier ($9.13), tender-watch ($4.57)."),
        "{todo}"
    );
    for command in ["report", "overview"] {
        assert!(repo.run(&[command, "--today", &day(29)]).ok().stdout.contains(todo["title"].as_str().unwrap()));
    }
}

#[test]
fn a_fallback_that_has_delivered_lately_is_no_obstacle() {
    let (fallback, empty) = ("Source: web search fallback (TENDER_KEY not set)", "Result: TENDER_WATCH_EMPTY");
    let without = |key: &str| format!("Note: {key} not available; results compiled by web search\n- {BUSY}");
    for (delivery, today, state) in [
        (without("TENDER_KEY"), 14, "idle"),
        (without("TENDER_KEY"), 19, "blocked"),
        (without("MAPS_KEY"), 14, "blocked"),
        (BUSY.to_owned(), 14, "blocked"),
    ] {
        let repo = fleet();
        ran(&repo, "tender-watch", [0], &delivery);
        ran(&repo, "tender-watch", 1..today + 1, &format!("{fallback}\n- Searched page {{n}}\n- {empty}"));
        assert_eq!(job(&report(&repo, today, &[]), "tender-watch")["output"], state);
    }
}

#[test]
fn a_fallback_is_doubted_for_work_that_this_run_left_undone() {
    for (remark, state) in [("Empty days: 9 (May 6 had no run)", "idle"), ("Search: skipped", "blocked")] {
        let repo = fleet();
        ran(&repo, "tender-watch", [0], &format!("Note: TENDER_KEY not available; used web search\n- {BUSY}"));
        let fallback = "Source: web search fallback (TENDER_KEY not set)\n- Searched page {n}";
        ran(&repo, "tender-watch", 1..13, &format!("{fallback}\n- Result: TENDER_WATCH_EMPTY\n- {remark}"));
        assert_eq!(job(&report(&repo, 12, &[]), "tender-watch")["output"], state, "{remark}");
    }
}

#[test]
fn every_job_lists_its_options_and_each_command_makes_its_change_once() {
    let repo = finding(30, |_| true);
    let courier = job(&report(&repo, 29, &[]), "courier");
    let options = courier["options"].as_array().unwrap();
    let actions: Vec<_> = options.iter().map(|it| it["action"].as_str().unwrap()).collect();
    assert!(
        courier["advice"].is_null()
            && actions.starts_with(&["slow", "slow", "slow", "model"])
            && actions.ends_with(&["pause"]),
        "{actions:?}"
    );
    for option in options {
        let (before, words) = (repo.read("aeon.yml"), shlex::split(option["command"].as_str().unwrap()).unwrap());
        let args: Vec<&str> = words[1..].iter().map(String::as_str).collect();
        assert_eq!([(); 2].map(|()| repo.json(&args)["changed"].clone()), [json!(["aeon.yml"]), json!([])], "{option}");
        repo.write("aeon.yml", before);
    }
}

#[test]
fn a_budget_takes_the_advice_first_spares_a_pin_and_says_when_it_cannot_be_met() {
    let repo = idle_for(0..30);
    let budget = |usd| {
        let budget = &report(&repo, 29, &["--budget", usd])["budget"];
        let changes = budget["changes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| format!("{} {}", it["action"], it["job"]).replace('"', ""));
        (budget["reached"] == true, changes.collect::<Vec<_>>().join(", "))
    };
    assert_eq!(budget("20"), (true, String::new()));
    assert_eq!(budget("$11"), (true, "slow tender-watch".to_owned()));
    assert_eq!(budget("0"), (true, "pause courier, pause tender-watch".to_owned()));
    repo.write(SETTINGS, "jobs:\n  courier: { pinned: true }\n");
    assert_eq!(budget("5"), (false, "pause tender-watch".to_owned()));
    assert!(repo.run(&["report", "--today", &day(29), "--budget", "5"]).stdout.contains("It cannot be met."));
    repo.run(&["report", "--budget", "1,5"]).exits(2).says("plain number");
}

#[test]
fn a_scheduler_that_starts_jobs_twice_and_a_shared_obstacle_are_each_one_thing_to_do() {
    let repo = finding(20, |_| true);
    ["courier", "tender-watch"]
        .into_iter()
        .for_each(|name| ran(&repo, name, 0..20, "Already ran today, so nothing was done."));
    let twice = report(&repo, 19, &[]);
    assert_eq!(
        json!([twice["todo"].as_array().unwrap().len(), twice["todo"][0]["jobs"]]),
        json!([1, ["courier", "tender-watch"]])
    );
    assert_eq!(json!([twice["totals"]["usd_a_month"], twice["totals"]["lost_usd"]]), json!([36.52, 18.26]));

    let repo = fleet();
    ["courier", "tender-watch"].into_iter().for_each(|name| ran(&repo, name, 0..8, BLOCKED));
    let todo = &report(&repo, 7, &[])["todo"];
    assert!(todo.as_array().unwrap().len() == 1 && todo[0]["why"].as_str().unwrap().contains("PARCEL_KEY"), "{todo}");
}

#[test]
fn after_a_change_its_saving_is_measured_and_a_pile_of_findings_brings_the_schedule_back() {
    let repo = finding(43, |day| day % 21 == 3 || day % 21 == 15);
    repo.write(SETTINGS, PROPOSE).json(&["verdict", "--today", &day(42)]);
    repo.run(&["slow", "tender-watch", "--to", "0 6 * * 1"]).ok();
    repo.json(&["verdict", "--today", &day(43)]);
    ran(&repo, "tender-watch", [49, 56, 63], QUIET);
    ran(&repo, "tender-watch", [70], BUSY);
    let watch = job(&report(&repo, 71, &[]), "tender-watch");
    // Four weeks had 24 runs fewer, at $0.30.
    assert_eq!(json!([watch["saved_usd"], watch["advice"]]), json!([7.2, null]));
    let [real, expected] = ["usd_a_month", "expected_usd_a_month"].map(|field| watch["saved"][field].as_f64().unwrap());
    assert!((real - 7.83).abs() < 0.01 && (expected - 7.83).abs() < 0.01, "{watch}");
    ran(&repo, "tender-watch", [77, 84, 91], BUSY);
    let advice = advice_on(&repo, 91, "tender-watch");
    assert_eq!(json!([advice["action"], advice["schedule"]]), json!(["restore", "0 6 * * *"]));
}

#[test]
fn the_report_names_the_dearest_job_and_one_whose_runs_got_dearer_in_a_week() {
    let repo = finding(30, |_| true);
    for number in 23..30 {
        let row = format!("{},courier,claude-sonnet-4-6,0,", day(number));
        repo.replace("memory/token-usage.csv", &format!("{row}20000"), &format!("{row}80000"));
    }
    let shown = repo.run(&["report", "--today", &day(29), "--as", "markdown"]).ok().stdout;
    assert!(
        shown.contains("The dearest is `courier`")
            && shown.contains("A run of `courier` went from $0.30 to $1.20 in the last 7 days."),
        "{shown}"
    );
}

#[test]
fn an_idle_job_that_is_young_or_finds_in_bursts_keeps_its_pace() {
    let hourly = |days: u64, finds: fn(u64, u64) -> bool| {
        let repo = fleet();
        repo.replace("aeon.yml", "0 6 * * *", "0 * * * *");
        for number in 0..days {
            let section = |hour| {
                format!(
                    "## tender-watch\n- {}\n\n",
                    if finds(number, hour) {
                        BUSY.replace("{n}", &format!("{number}{hour}"))
                    } else {
                        QUIET.to_owned()
                    }
                )
            };
            repo.write(&format!("memory/logs/{}.md", day(number)), (0..24).map(section).collect::<String>());
        }
        let watch = job(&report(&repo, days - 1, &[]), "tender-watch");
        json!([watch["output"], watch["advice"]["schedule"]])
    };
    assert_eq!(hourly(14, |_, _| false), json!(["idle", "0 0 * * *"]));
    assert_eq!(hourly(2, |_, _| false)[1], Value::Null);
    assert_eq!(hourly(14, |day, hour| day % 7 == 2 && hour < 12), json!(["idle", "0 */2 * * *"]));
}

#[test]
fn a_saving_is_unknown_once_no_run_from_before_the_change_is_on_record() {
    let repo = fleet();
    repo.replace("aeon.yml", "0 6 * * *", "0 6 * * 1");
    ran(&repo, "tender-watch", [7, 14, 21, 28], QUIET);
    let head = "| Job | Change | Why | From | To | Status | Date | Pull request |\n|---|---|---|---|---|---|---|---|\n";
    repo.write(
        super::TABLE,
        format!("{head}| tender-watch | slow | idle | `*/10 * * * *` | `0 6 * * 1` | done | {} | |\n", day(0)),
    );
    assert_eq!(job(&report(&repo, 28, &[]), "tender-watch")["saved_usd"], Value::Null);
}
