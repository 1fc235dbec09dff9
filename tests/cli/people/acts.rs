use serde_json::json;

use super::{DIGEST, TODAY, day, digest, explain, ignored, verdict, workflow};
use crate::support::Repo;
use crate::support::github::{GitHub, Item, WorkflowRun};
use crate::support::server::Reply;

const USED: &str = "working used none";
const UNUSED: &str = "working unused slow";
const UNKNOWN: &str = "working unknown none";
const BOT: &str = "bot:github-actions";

#[test]
fn only_a_persons_act_is_use() {
    type Fate = fn(Item) -> Item;
    let cases: [(&str, &str, Fate, &str); 17] = [
        ("untouched", "Issue", |item| item, UNUSED),
        ("discussed, then expired", "Issue", |item| item.then("reader", "IssueComment").then(BOT, "NOT_PLANNED"), USED),
        ("completed", "Issue", |item| item.then("reader", "COMPLETED"), USED),
        ("closed as not planned", "Issue", |item| item.then("reader", "NOT_PLANNED"), UNUSED),
        ("liked", "Issue", |item| item.then("reader", "HEART"), USED),
        ("disliked", "Issue", |item| item.then("reader", "THUMBS_DOWN"), UNUSED),
        ("assigned", "Issue", |item| item.then("reader", "AssignedEvent"), USED),
        ("linked", "Issue", |item| item.then("reader", "CrossReferencedEvent"), USED),
        (
            "bots alone",
            "Issue",
            |item| item.then(BOT, "IssueComment").then("triage-bot", "AssignedEvent").then(BOT, "COMPLETED"),
            UNUSED,
        ),
        ("the account that posted it", "Issue", |item| item.by("owner").then("owner", "IssueComment"), UNKNOWN),
        (
            "discussed, then closed by a bot",
            "PullRequest",
            |item| item.then("reader", "IssueComment").then(BOT, "NOT_PLANNED"),
            USED,
        ),
        ("merged", "PullRequest", |item| item.then("reader", "MergedEvent"), USED),
        ("merged by a bot", "PullRequest", |item| item.then(BOT, "MergedEvent"), UNKNOWN),
        (
            "auto-merged",
            "PullRequest",
            |item| item.then("reader", "AutoMergeEnabledEvent").then("reader", "MergedEvent"),
            UNKNOWN,
        ),
        (
            "a dated report filed",
            "PullRequest",
            |item| item.changing("news/2026-06.md").then("reader", "MergedEvent"),
            UNKNOWN,
        ),
        ("its one file updated", "PullRequest", |item| item.changing("NEWS.md").then("reader", "MergedEvent"), UNKNOWN),
        ("refused", "PullRequest", |item| item.then("reader", "IssueComment").then("reader", "NOT_PLANNED"), UNUSED),
    ];
    for (name, kind, fate, expected) in cases {
        assert_eq!(verdict(&digest(kind, fate), "digest"), expected, "{name}");
    }
}

#[test]
fn untouched_issues_are_slowed_to_weekly_with_runs_and_minutes_saved() {
    let advice = explain(&ignored(), "digest")["advice"].clone();
    assert_eq!(advice["why"], "Nobody acted on any of its 16 outputs since 2026-06-01.");
    let figures = json!([advice["schedule"], advice["saves_runs"], advice["saves_minutes"], advice["saves_usd"]]);
    assert_eq!(figures, json!(["0 6 * * 1", 26.1, 104.0, null]));
}

#[test]
fn what_could_not_be_seen_is_unknown_and_gives_no_advice() {
    let limited = json!({ "errors": [{ "type": "RATE_LIMITED", "message": "API rate limit exceeded" }] });
    let hidden = json!({ "data": { "repository": null }, "errors": [{ "type": "FORBIDDEN", "message": "Resource not accessible" }] });
    let cases = [
        (403, json!({ "message": "Resource not accessible by integration" }), false, "the permission `issues: read`"),
        (200, hidden, false, "the permission `issues: read`"),
        (200, limited, false, "rate limit"),
        (502, json!({ "message": "Bad Gateway" }), true, "502"),
    ];
    for (status, body, last_page_only, said) in cases {
        let github = ignored();
        let older = (0..40).map(|_| Item::new("Issue", &day(0), "A question", "").by("reader"));
        github.state().jobs.items.splice(..0, older);
        github.intercept(move |_, request, serve| {
            let fails =
                request.url.ends_with("graphql") && !(last_page_only && request.json()["variables"]["after"].is_null());
            if fails { Reply::json(status, &body) } else { serve() }
        });
        let job = explain(&github, "digest");
        assert_eq!(json!([job["use"], job["advice"]]), json!(["unknown", null]), "{said}");
        assert!(job["unseen"].to_string().contains(said), "{}", job["unseen"]);
    }
    let offline = Repo::with(&[(DIGEST, &workflow("Harbour digest"))]).json(&["explain", "digest", "--today", TODAY]);
    assert!(offline["use"] == "unknown" && offline["unseen"].to_string().contains("GitHub was not asked"));
}

#[test]
fn an_agentic_workflows_items_go_by_their_marker_and_its_notices_are_no_output() {
    let source = "---\non:\n  schedule: daily\nsafe-outputs:\n  create-issue:\n  create-discussion:\n---\nReport on the harbour.\n";
    let lock =
        "# gh-aw-metadata: {\"frontmatter_hash\":\"0\"}\non:\n  schedule:\n    - cron: \"0 6 * * *\"\njobs: {}\n";
    let github = GitHub::hosting(&Repo::with(&[
        (".github/workflows/scout.md", source),
        (".github/workflows/scout.lock.yml", lock),
    ]));
    let footer = |run: u64| {
        format!(
            "> [Scout](http://127.0.0.1/actions/runs/{run}) · 40 AIC · ⌖ 10 AIC · ⊞ 9K\n\n<!-- gh-aw-workflow-id: scout -->"
        )
    };
    github.state().jobs.workflows.insert("scout.lock.yml".to_owned(), ("active", super::daily("success")));
    let notice =
        |number| Item::new("Issue", &day(number), "[aw] Scout failed", &footer(number)).then("reader", "IssueComment");
    github.state().jobs.items = (0..30).map(notice).collect();
    assert_eq!(verdict(&github, "scout"), "idle unknown slow");

    let report = |number| Item::new("Discussion", &day(number), "The harbour", &footer(number));
    github.state().jobs.items.extend((0..30).map(report));
    assert_eq!(verdict(&github, "scout"), UNUSED);
    assert_eq!(explain(&github, "scout")["last_30_days"]["usd"], 15.0);
    github.state().jobs.items.push(report(29).then("reader", "DiscussionComment"));
    assert_eq!(verdict(&github, "scout"), USED);
}

#[test]
fn a_skills_pull_requests_are_those_that_its_log_links_first() {
    let github = GitHub::hosting(&Repo::with(&[(
        "aeon.yml",
        "skills:\n  fixer: { enabled: true, schedule: \"0 6 * * *\" }\n  recap: { enabled: true, schedule: \"0 9 * * *\" }\n",
    )]));
    let logs = |repository: &str| {
        github.commit("main", |repo| {
            for number in 0..30 {
                let link = format!("{}/other/{repository}/pull/{}", github.url(), number + 1);
                repo.write(
                    &format!("memory/logs/{}.md", day(number)),
                    format!("## fixer\n- Opened {link}\n\n## recap\n- Today's work: {link}\n"),
                );
            }
        });
    };
    logs("library");
    github.state().jobs.items = (0..30).map(|number| Item::new("PullRequest", &day(number), "Fix", "")).collect();
    assert_eq!([verdict(&github, "fixer"), verdict(&github, "recap")].map(|it| it.contains("unused")), [true, false]);
    github.state().jobs.items[3] = Item::new("PullRequest", &day(3), "Fix", "").then("maintainer", "MergedEvent");
    assert_eq!(verdict(&github, "fixer"), USED);
    logs("private");
    assert!(explain(&github, "fixer")["unseen"].to_string().contains("cannot read every repository"));
}

#[test]
fn fifty_jobs_with_three_thousand_items_take_under_150_requests() {
    let repo = Repo::new();
    (0..50).for_each(|job| {
        _ = repo.write(&format!(".github/workflows/digest-{job}.yml"), workflow(&format!("Digest {job} of")))
    });
    let github = GitHub::hosting(&repo);
    for job in 0..50 {
        let run = WorkflowRun { id: job, day: day(29), conclusion: "success" };
        github.state().jobs.workflows.insert(format!("digest-{job}.yml"), ("active", vec![run]));
    }
    let item = |at: u64| {
        Item::new(
            ["Issue", "PullRequest"][at as usize / 50 % 2],
            &day(at / 100),
            &format!("Digest {} of today", at % 50),
            "",
        )
    };
    github.state().jobs.items = (0..3000).map(|at| item(at).then("reader", "IssueComment")).collect();
    let report = github.run(&["report", "--today", TODAY, "--format", "json"]).ok().json();
    let uses: usize = report["jobs"].as_array().unwrap().iter().map(|job| job["uses"].as_array().unwrap().len()).sum();
    assert_eq!((uses, github.requests().len()), (3000, 112));
}
