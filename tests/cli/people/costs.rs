use chrono::TimeDelta;
use serde_json::{Value, json};

use super::{TODAY, daily, day, explain, hosting, listed, scout, workflow};
use crate::support::Repo;
use crate::support::github::{GitHub, Item, RunJob, WorkflowRun};

fn with_jobs(jobs: &[RunJob]) -> Vec<WorkflowRun> {
    daily("success").into_iter().map(|run| WorkflowRun { jobs: jobs.to_vec(), ..run }).collect()
}

/// One part of the cost of all its runs.
fn total(job: &Value, part: &str) -> Option<f64> {
    let sum: Option<f64> = job["runs"].as_array().unwrap().iter().map(|run| run["cost"][part].as_f64()).sum();
    sum.map(|sum| (sum * 100.0).round() / 100.0)
}

#[test]
fn minutes_are_billed_job_by_job_and_runner_by_runner() {
    let job = RunJob::new;
    let again = |job: RunJob| RunJob { attempt: 2, ..job };
    let (linux, mac) = (job("linux", "ubuntu-latest", 61), job("mac", "macos-15", 590));
    let cases = [
        ("a matrix", true, vec![linux.clone(), mac.clone(), job("skipped", "macos-15", 0)], 12.0, Some(0.632)),
        ("in public", false, vec![linux.clone(), mac.clone()], 12.0, Some(0.0)),
        ("a larger runner in public", false, vec![job("mac", "macos-15-large", 60)], 1.0, Some(0.077)),
        ("self-hosted", true, vec![job("rack", "self-hosted", 600)], 10.0, Some(0.0)),
        (
            "its failed job run again",
            true,
            vec![linux.clone(), job("mac", "macos-15", 100), again(linux.clone()), again(mac)],
            14.0,
            Some(0.756),
        ),
        ("an unknown runner", true, vec![linux, job("fast", "harbour-8", 120)], 4.0, None),
    ];
    for (name, is_private, jobs, minutes, usd) in cases {
        let github = hosting(with_jobs(&jobs));
        github.state().jobs.is_private = is_private;
        let job = explain(&github, "digest");
        let month = usd.map(|usd: f64| (usd * 3000.0).round() / 100.0);
        assert_eq!((total(&job, "minutes"), total(&job, "minutes_usd")), (Some(30.0 * minutes), month), "{name}");
        assert_eq!(job["unseen"].to_string().contains("the runner `harbour-8`"), usd.is_none(), "{name}");
    }
}

#[test]
fn the_settings_price_any_runner() {
    let github = hosting(with_jobs(&[RunJob::new("fast", "Harbour-8", 120), RunJob::new("rack", "self-hosted", 60)]));
    github.commit("main", |repo| {
        repo.write(".github/signal-verdict.yml", "report:\n  runners: { harbour-8: 0.02, self-hosted: $0.01 }\n");
    });
    assert_eq!(total(&explain(&github, "digest"), "minutes_usd"), Some(1.5));
}

#[test]
fn a_few_samples_price_gated_and_full_runs_in_proportion() {
    let mut runs = with_jobs(&[RunJob::new("gate", "ubuntu-latest", 8)]);
    for run in runs.iter_mut().skip(3).step_by(10) {
        run.jobs.extend(["a", "b", "c"].map(|name| RunJob::new(name, "macos-15", 1200)));
    }
    let github = hosting(runs);
    assert_eq!(total(&explain(&github, "digest"), "minutes"), Some(30.0 + 3.0 * 60.0));
    assert_eq!(github.requests().iter().filter(|request| request.url.contains("/jobs")).count(), 8);
}

#[test]
fn an_agent_costs_what_its_artifacts_say_and_nothing_when_it_is_skipped() {
    let mut runs =
        with_jobs(&[RunJob::new("activation", "ubuntu-slim", 20), RunJob::new("agent", "ubuntu-latest", 300)]);
    for (number, run) in runs.iter_mut().enumerate() {
        if number % 3 > 0 {
            run.jobs[1].seconds = 0;
            continue;
        }
        let request = "{\"ai_credits_this_response\": 59}\n";
        run.usage = [
            ("agent_usage.json", json!({ "primary_model": "claude-sonnet-4.6", "ai_credits": 118 }).to_string()),
            ("agent/token_usage.jsonl", request.repeat(2)),
            ("detection/token_usage.jsonl", "{\"input_tokens\": 40000}\n".to_owned()),
        ]
        .into();
    }
    let github = scout(runs.clone());
    assert_eq!(total(&explain(&github, "scout"), "model_usd"), Some(13.0));
    let downloads: Vec<_> = github.requests().into_iter().filter(|it| it.url.starts_with("/blobs/")).collect();
    assert!(!downloads.is_empty() && downloads.iter().all(|request| request.header("authorization").is_none()));

    // Without artifacts the cost is unknown, however many runs were free, until a footer tells.
    runs.iter_mut().for_each(|run| run.usage.clear());
    let github = scout(runs);
    let job = explain(&github, "scout");
    assert!(job["runs"].as_array().unwrap().iter().all(|run| run["cost"]["model_usd"].is_null()), "{job}");
    let footer = "> [Scout](http://127.0.0.1/actions/runs/100) · ~50 AIC\n\n<!-- gh-aw-workflow-id: scout -->";
    github.state().jobs.items.push(Item::new("Issue", &day(0), "The harbour", footer));
    assert_eq!(total(&explain(&github, "scout"), "model_usd"), Some(5.0));
}

#[test]
fn fifty_jobs_of_which_five_are_hourly_are_priced_and_judged_in_under_300_requests() {
    let (repo, is_hourly) = (Repo::new(), |job: usize| job < 5);
    for job in 0..50 {
        let cron = if is_hourly(job) { "0 * * * *" } else { "0 6 * * *" };
        let text = workflow(&format!("Digest {job} of")).replace("0 6 * * *", cron);
        repo.write(&format!(".github/workflows/digest-{job}.yml"), text);
    }
    let github = GitHub::hosting(&repo);
    github.state().jobs.is_private = true;
    for job in 0..50 {
        let (hours, last) = (if is_hourly(job) { 1 } else { 24 }, WorkflowRun::new(0, TODAY, "success"));
        let run = |back: usize| WorkflowRun {
            id: 10_000 * (job + 1) + back,
            start: last.start - TimeDelta::hours(back as i64),
            ..last.clone()
        };
        listed(&github, &format!("digest-{job}.yml"), (0..90 * 24).step_by(hours).map(run).collect());
    }
    let report = github.run(&["report", "--today", TODAY, "--format", "json"]).ok().json();
    let jobs = report["jobs"].as_array().unwrap();
    assert_eq!(jobs.iter().filter(|job| job["output"] == "idle").count(), 50);
    assert!(jobs.iter().all(|job| job["runs"][0]["cost"]["minutes_usd"] == 0.024));
    assert!(github.requests().len() < 300, "{}", github.requests().len());
}

#[test]
fn a_workflow_that_calls_an_agent_has_its_items_and_its_cost() {
    let text = "on:\n  schedule:\n    - cron: '0 6 * * *'\njobs:\n  run:\n    uses: acme/agents/.github/workflows/scout.lock.yml@v1\n";
    let github = GitHub::hosting(&Repo::with(&[(".github/workflows/morning.yml", text)]));
    let mut runs = with_jobs(&[RunJob::new("run / agent", "ubuntu-latest", 300)]);
    runs.iter_mut().for_each(|run| run.usage = [("agent_usage.json", r#"{"ai_credits": 20}"#.to_owned())].into());
    listed(&github, "morning.yml", runs);
    github.state().jobs.items.push(Item::new("Issue", &day(3), "The harbour", "<!-- gh-aw-workflow-id: scout -->"));
    let job = explain(&github, "morning");
    assert_eq!((total(&job, "model_usd"), job["items"].as_array().unwrap().len()), (Some(6.0), 1));
}
