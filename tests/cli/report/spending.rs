//! What a job cost lately, and what its month will cost.

use std::ops::RangeInclusive;

use chrono::{Days, NaiveDate};
use serde_json::{Value, json};

use super::runs::{job, scheduled};
use super::{COUNTS, DAY, USAGE, assert_dollars, report};
use crate::support::Repo;

const DAILY_RUNS: f64 = 365.25 / 12.0;

/// For each span of days before today, one run of tender-sweep a day at that many dollars.
fn charged(spans: &[(RangeInclusive<u64>, u64)]) -> Repo {
    let mut rows = "date,skill,model,input_tokens,output_tokens,cache_read,cache_creation\n".to_owned();
    for (days, usd) in spans {
        for ago in days.clone() {
            let day = DAY.parse::<NaiveDate>().unwrap() - Days::new(ago);
            rows += &format!("{day},tender-sweep,claude-sonnet-5-5,0,{},0,0\n", usd * 100_000);
        }
    }
    let repo = scheduled();
    repo.write(USAGE, rows);
    repo
}

#[track_caller]
fn monthly(repo: &Repo) -> Value {
    job(repo, "tender-sweep")["usd_a_month"].clone()
}

#[test]
fn the_month_follows_recent_runs_and_each_period_shows_its_records() {
    let repo = charged(&[(15..=80, 5), (0..=14, 1), (0..=1, 1)]);
    // One of the last 28 whole days had a rerun.
    assert_dollars(&monthly(&repo), DAILY_RUNS * 29.0 / 28.0);
    let sweep = job(&repo, "tender-sweep");
    let last = json!({ "runs": 32, "reruns": 2, "priced_runs": 32, "usd": 92.0, "reruns_usd": 2.0 });
    assert_eq!(sweep["last_30_days"], last);
    assert_dollars(&sweep["previous_30_days"]["usd"], 150.0);
    let weeks: Vec<&Value> = sweep["weeks"].as_array().unwrap().iter().map(|week| &week["usd"]).collect();
    assert_eq!(json!(weeks), json!([35.0, 35.0, 35.0, 35.0, 35.0, 35.0, 7.0, 8.0, 2.0]));
}

#[test]
fn an_hourly_job_that_starts_once_a_day_is_priced_as_daily() {
    let repo = charged(&[(0..=20, 1)]);
    repo.replace("aeon.yml", "0 7 * * *", "0 * * * *");
    assert_dollars(&monthly(&repo), DAILY_RUNS);
}

#[test]
fn a_weekly_job_that_starts_every_day_is_priced_as_daily_while_that_goes_on() {
    let weekly = |days| {
        let repo = charged(&[(days, 1)]);
        repo.replace("aeon.yml", "0 7 * * *", "0 7 * * 1");
        repo
    };
    assert_dollars(&monthly(&weekly(0..=40)), DAILY_RUNS);
    assert_eq!(job(&weekly(0..=40), "tender-sweep")["real_runs_a_month"], 30.4);
    assert!(monthly(&weekly(15..=40)).as_f64().unwrap() < 4.4);
}

#[test]
fn a_job_that_has_stopped_costs_nothing_now() {
    let repo = charged(&[(100..=110, 2)]);
    assert_dollars(&monthly(&repo), 0.0);
    assert_dollars(&job(&repo, "tender-sweep")["last_30_days"]["usd"], 0.0);
    // It runs, and only its token rows have ceased.
    for day in 1..=29 {
        repo.write(&format!("memory/logs/2026-03-{day:02}.md"), format!("## Tender Sweep\n- Tender {day}.\n"));
    }
    assert_dollars(&monthly(&repo), 2.0 * DAILY_RUNS);
    assert!(job(&repo, "tender-sweep")["last_30_days"]["usd"].is_null());
}

#[test]
fn failed_runs_cost_only_what_is_recorded() {
    let repo = charged(&[(10..=12, 2)]);
    let counter = json!({ "total_runs": 203, "total_failures": 200, "consecutive_failures": 200, "last_success": "2026-03-20", "last_failed": DAY });
    repo.write(COUNTS, json!({ "tender-sweep": counter }).to_string());
    assert!(monthly(&repo).is_null());
    assert_dollars(&report(&repo)["totals"]["usd"], 6.0);
}

#[test]
fn what_no_record_covers_is_null() {
    let sweep = job(&scheduled(), "tender-sweep");
    assert!(sweep["last_30_days"]["runs"].is_null() && sweep["usd_a_month"].is_null(), "{sweep}");
    assert!(job(&charged(&[(0..=3, 1)]), "tender-sweep")["previous_30_days"]["usd"].is_null());
}
