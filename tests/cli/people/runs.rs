use chrono::TimeDelta;
use serde_json::json;

use super::{DIGEST, TODAY, daily, day, explain, hosting, ignored, listed, scout, verdict};
use crate::support::Repo;
use crate::support::github::{GitHub, Item, WorkflowRun};
use crate::support::server::Reply;

#[test]
fn runs_that_fail_or_make_nothing_come_from_the_actions_api() {
    let github = ignored();
    github.state().jobs.items.clear();
    assert_eq!(verdict(&github, "digest"), "idle unknown slow");
    let runs = [&daily("success")[..22], &daily("failure")[22..]].concat();
    github.state().jobs.workflows.insert("digest.yml".to_owned(), ("active", runs));
    assert_eq!(verdict(&github, "digest"), "failing unknown repair");
    let job = explain(&github, "digest");
    assert_eq!((&job["runs"][29]["date"], &job["runs"][29]["outcome"]), (&json!(day(29)), &json!("failed")));
    assert!(job["runs"][29]["url"].as_str().unwrap().ends_with("/actions/runs/129"));
}

#[test]
fn a_run_that_may_have_delivered_elsewhere_is_not_quiet() {
    let github = ignored();
    github.state().jobs.items.clear();
    github.commit("main", |repo| {
        _ = repo.write(DIGEST, repo.read(DIGEST) + "      - run: gh issue comment 1 --body-file out.md\n")
    });
    assert_eq!(outcomes(&github, "digest"), "u".repeat(30));
}

#[test]
fn a_workflow_that_is_switched_off_has_not_stopped() {
    let github = ignored();
    github.state().jobs.items.truncate(10);
    for (state, output) in [("active", "stopped"), ("disabled_manually", "working")] {
        github.state().jobs.workflows.insert("digest.yml".to_owned(), (state, daily("success")[..10].to_vec()));
        let job = explain(&github, "digest");
        assert_eq!(json!([job["output"], job["advice"]]), json!([output, null]), "{state}");
    }
}

#[test]
fn without_the_runs_the_items_still_show_that_it_works() {
    let github = ignored();
    let refusal = json!({ "message": "Resource not accessible by integration" });
    github.intercept(
        move |_, request, serve| if request.url.contains("/actions/") { Reply::json(403, &refusal) } else { serve() },
    );
    let job = explain(&github, "digest");
    assert_eq!(json!([job["output"], job["last_30_days"]["runs"]]), json!(["working", null]));
    assert!(job["unseen"].to_string().contains("`actions: read`"));
}

#[test]
fn a_run_during_which_an_unknown_item_was_opened_is_not_quiet() {
    let github = ignored();
    github.state().jobs.items.iter_mut().for_each(|item| item.0["title"] = json!("A title that the model chose"));
    assert_eq!(outcomes(&github, "digest"), "u".repeat(30));
}

#[test]
fn a_job_that_fails_after_it_has_delivered_is_not_paused() {
    let github = ignored();
    github.state().jobs.workflows.insert("digest.yml".to_owned(), ("active", daily("failure")));
    assert_eq!(verdict(&github, "digest"), "failing unused repair");
    github.state().jobs.items.clear();
    assert_eq!(verdict(&github, "digest"), "failing unknown pause");
}

/// The outcome of each run, by its first letter.
fn outcomes(github: &GitHub, job: &str) -> String {
    explain(github, job)["runs"].as_array().unwrap().iter().map(|run| &run["outcome"].as_str().unwrap()[..1]).collect()
}

#[test]
fn a_failure_names_its_job_and_step_and_a_repair_by_hand_ends_it() {
    let mut runs = daily("failure");
    runs.iter_mut().for_each(|run| run.jobs[0].name = "test (ubuntu, 22)");
    let github = hosting(runs.clone());
    let last = explain(&github, "digest")["runs"][29].clone();
    assert_eq!(last["reason"], "The job “test” failed in its step “Do the work”");
    for (branch, is_failing) in [("attempt", true), ("main", false)] {
        let mut by_hand = WorkflowRun { event: "workflow_dispatch", branch, ..WorkflowRun::new(200, TODAY, "success") };
        by_hand.start += TimeDelta::hours(2);
        listed(&github, "digest.yml", [&runs[..], &[by_hand]].concat());
        assert_eq!(explain(&github, "digest")["output"] == "failing", is_failing, "{branch}");
    }
}

#[test]
fn a_cancelled_run_has_failed_only_if_it_met_its_time_limit() {
    let cases = [
        ("    timeout-minutes: 30\n", 1812, 'f'),
        ("    timeout-minutes: 30\n", 900, 'u'),
        ("    timeout-minutes: 30\n", 5, 'u'),
        ("", 6 * 3600 + 20, 'f'),
        ("", 1812, 'u'),
        ("    timeout-minutes: ${{ vars.LIMIT }}\n", 1812, 'f'),
    ];
    for (limit, seconds, outcome) in cases {
        let mut runs = daily("cancelled");
        runs.iter_mut().for_each(|run| run.jobs[0].seconds = seconds);
        let github = hosting(runs);
        github.commit("main", |repo| _ = repo.write(DIGEST, repo.read(DIGEST) + limit));
        assert_eq!(outcomes(&github, "digest"), outcome.to_string().repeat(30), "{limit} {seconds}");
    }
}

#[test]
fn a_green_agent_that_reports_its_failure_has_failed() {
    let github = scout(daily("success")[25..].to_vec());
    let notice = |number, title| Item::new("Issue", &day(number), title, "<!-- gh-aw-workflow-id: scout -->");
    let standing = notice(27, "[aw] Scout timed out").after(24 * 3600, "bot:github-actions", "IssueComment");
    github.state().jobs.items = vec![notice(25, "[aw] No-Op Runs"), notice(26, "[aw] Scout failed"), standing];
    assert_eq!(outcomes(&github, "scout"), "qfffq");
}

#[test]
fn an_item_that_repeats_the_last_is_no_finding() {
    let github = hosting(daily("success")[26..].to_vec());
    let item = |(number, body): (u64, &str)| {
        Item::new(
            "Issue",
            &day(number),
            &format!("Harbour digest {}", day(number)),
            &format!("{}\n{body}", day(number)),
        )
    };
    github.state().jobs.items =
        (26..).zip(["2 ships\ncalm", "calm\n2 ships", "calm\n3 ships", "calm\n0 ships"]).map(item).collect();
    assert_eq!(outcomes(&github, "digest"), "pqpq");
}

#[test]
fn a_run_may_have_pushed_to_a_pull_request_that_is_older_than_the_period() {
    let github = hosting(daily("success")[25..].to_vec());
    let mut pull = Item::new("PullRequest", "2024-11-01", "Harbour digest", "");
    pull.0["updatedAt"] = json!(format!("{}T06:02:00Z", day(27)));
    github.state().jobs.items.push(pull);
    assert_eq!(outcomes(&github, "digest"), "uuuqq");
}

#[test]
fn runs_whose_commits_the_clone_lacks_are_not_quiet() {
    let steps = "      - run: |\n          make prices\n          git commit -am \"Update the price list\"\n          git push\n";
    let text = format!(
        "on:\n  schedule:\n    - cron: '0 6 * * *'\njobs:\n  run:\n    runs-on: ubuntu-latest\n    steps:\n{steps}"
    );
    let github = GitHub::hosting(&Repo::with(&[(".github/workflows/price-feed.yml", &text)]));
    let mut runs = daily("success")[25..].to_vec();
    runs[2].commit = Some("5".repeat(40));
    listed(&github, "price-feed.yml", runs);
    assert_eq!(outcomes(&github, "price-feed"), "quuqq");
}

/// A daily run among `pushes` a day.
fn among_pushes(pushes: usize) -> GitHub {
    let mut runs = daily("success");
    for (run, number) in daily("success").into_iter().flat_map(|run| (1..=pushes).map(move |at| (run.clone(), at))) {
        let start = run.start + TimeDelta::minutes(number as i64);
        runs.push(WorkflowRun { id: 1000 * run.id + number, event: "push", start, ..run });
    }
    hosting(runs)
}

#[test]
fn scheduled_runs_are_found_among_pushes_even_when_the_index_is_behind() {
    for (pushes, behind, most_pages) in [(60, None, 2), (150, None, 3), (20, Some(20), 8)] {
        let github = among_pushes(pushes);
        github.state().jobs.indexed_until = behind.map(|number| WorkflowRun::new(0, &day(number), "").start);
        assert_eq!(outcomes(&github, "digest").len(), 30, "{pushes}");
        let pages = github.requests().iter().filter(|request| request.url.contains("digest.yml/runs")).count();
        assert!(pages <= most_pages, "{pushes}: {pages}");
    }
    // The gap between the index and the newest pages is too long to close.
    let github = among_pushes(400);
    github.state().jobs.indexed_until = Some(WorkflowRun::new(0, &day(10), "").start);
    let job = explain(&github, "digest");
    assert!(job["output"] != "stopped" && job["last_30_days"]["runs"].is_null(), "{job}");
}

#[test]
fn deleted_runs_give_no_zero_and_no_stop() {
    for kept in [0, 3] {
        let job = explain(&hosting(daily("success")[30 - kept..].to_vec()), "digest");
        assert_eq!(json!([job["output"], job["last_30_days"]["runs"]]), json!(["unknown", null]), "{kept}");
    }
    let github = ignored();
    listed(&github, "digest.yml", daily("success")[27..].to_vec());
    assert_eq!(explain(&github, "digest")["last_30_days"]["runs"], 30);
}

#[test]
fn the_last_of_the_hours_requests_are_left_to_others() {
    let github = ignored();
    github.intercept(|_, _, serve| serve().header("x-ratelimit-remaining", "20"));
    let job = explain(&github, "digest");
    assert!(job["unseen"].to_string().contains("rate limit"), "{job}");
    assert_eq!(github.requests().iter().filter(|request| request.url.contains("/actions/")).count(), 1);
    github.run(&["verdict", "--today", TODAY]).ok().says("is unknown: GitHub's rate limit is used up");
}

#[test]
fn a_schedule_that_has_not_started_a_run_yet_has_not_stopped() {
    let github = hosting(daily("success").into_iter().map(|run| WorkflowRun { event: "push", ..run }).collect());
    assert_eq!(verdict(&github, "digest"), "unknown unknown none");
}

#[test]
fn tests_that_are_always_cancelled_are_not_working() {
    let text = "on:\n  schedule:\n    - cron: '0 6 * * *'\njobs:\n  run:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make test\n";
    let github = GitHub::hosting(&Repo::with(&[(".github/workflows/tests.yml", text)]));
    for (conclusion, output) in [("success", "working"), ("cancelled", "unknown"), ("skipped", "unknown")] {
        listed(&github, "tests.yml", daily(conclusion));
        assert_eq!(explain(&github, "tests")["output"], output, "{conclusion}");
    }
}
