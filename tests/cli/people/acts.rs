use serde_json::json;

use super::{DIGEST, TODAY, day, digest, explain, ignored, scout, verdict, workflow};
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
    assert!(advice["why"].as_str().unwrap().starts_with(
        "Nobody acted on any of its 16 outputs from 2026-06-01 to 2026-06-16. In its 30 scheduled runs since 2026-06-01,"
    ));
    let figures = json!([advice["schedule"], advice["saves_runs"], advice["saves_minutes"], advice["saves_usd"]]);
    assert_eq!(figures, json!(["0 6 * * 1", 26.1, 104.0, 0.0]));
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
    let github = scout(super::daily("success"));
    let footer = |run: u64| {
        format!(
            "> [Scout](http://127.0.0.1/actions/runs/1{run:02}) · 40 AIC · ⌖ 10 AIC · ⊞ 9K\n\n<!-- gh-aw-workflow-id: scout -->"
        )
    };
    let notice =
        |number| Item::new("Issue", &day(number), "[aw] Scout failed", &footer(number)).then("reader", "IssueComment");
    github.state().jobs.items = (0..30).map(notice).collect();
    assert!(verdict(&github, "scout").starts_with("failing unknown"));

    let report = |number| Item::new("Discussion", &day(number), &format!("{number} ships"), &footer(number));
    github.state().jobs.items = (0..30).map(report).collect();
    assert_eq!(verdict(&github, "scout"), UNUSED);
    assert_eq!(explain(&github, "scout")["last_30_days"]["usd"], 15.0);
    github.state().jobs.items[3].0["upvoteCount"] = json!(2);
    assert_eq!(verdict(&github, "scout"), USED);
    github.state().jobs.items[3] = report(3).then("reader", "DiscussionComment");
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
fn fifty_jobs_with_three_thousand_items_take_under_300_requests() {
    let repo = Repo::new();
    (0..50).for_each(|job| {
        _ = repo.write(&format!(".github/workflows/digest-{job}.yml"), workflow(&format!("Digest {job} of")))
    });
    let github = GitHub::hosting(&repo);
    for job in 0..50 {
        let run = WorkflowRun::new(job, &day(29), "success");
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
    assert_eq!((uses, github.requests().len()), (3000, 164));
}

#[test]
fn a_script_or_a_sweep_is_no_attention() {
    fn number(item: &Item) -> i64 {
        item.0["createdAt"].as_str().unwrap()[8..10].parse().unwrap()
    }
    fn on_the_last_day(item: Item, what: &str) -> Item {
        let seconds = (30 - number(&item)) * 24 * 3600 + 3600 + number(&item);
        item.after(seconds, "reader", what)
    }
    type Fate = fn(Item) -> Item;
    let cases: [(&str, &str, Fate, &str); 9] = [
        ("answered in seconds", "Issue", |item| item.after(20, "coverage", "IssueComment"), UNUSED),
        ("always answered after three minutes", "Issue", |item| item.after(180, "coverage", "IssueComment"), UNUSED),
        (
            "answered soon, as a person does",
            "Issue",
            |item| {
                let seconds = 100 + 25 * number(&item);
                item.after(seconds, "reader", "IssueComment")
            },
            USED,
        ),
        (
            "a script and its owner share an account",
            "Issue",
            |item| item.after(5, "owner", "AssignedEvent").then("owner", "IssueComment"),
            USED,
        ),
        ("closed in one minute", "Issue", |item| on_the_last_day(item, "COMPLETED"), UNUSED),
        ("closed by one commit", "Issue", |item| on_the_last_day(item, "Commit"), USED),
        ("landed by a script", "PullRequest", |item| item.then("bot:lander", "Commit"), USED),
        (
            "landed by hand",
            "PullRequest",
            |it| it.then("reader", "ReferencedEvent").then("reader", "NOT_PLANNED"),
            USED,
        ),
        (
            "approved, then closed",
            "PullRequest",
            |it| it.then("reader", "APPROVED").then("reader", "NOT_PLANNED"),
            USED,
        ),
    ];
    for (name, kind, fate, expected) in cases {
        assert_eq!(verdict(&digest(kind, fate), "digest"), expected, "{name}");
    }
}

#[test]
fn a_page_that_is_too_heavy_is_asked_for_in_smaller_ones() {
    type Spoil = fn(Reply) -> Reply;
    let ways: [Spoil; 3] = [
        |_| Reply::json(504, &json!({ "message": "We couldn't respond to your request in time." })),
        |_| {
            Reply::json(
                200,
                &json!({ "data": null, "errors": [{ "type": "RESOURCE_LIMITS_EXCEEDED", "message": "" }] }),
            )
        },
        |reply| {
            let mut body: serde_json::Value = serde_json::from_slice(&reply.body).unwrap();
            for item in body["data"]["repository"]["items"]["nodes"].as_array_mut().unwrap() {
                (item["events"]["nodes"], item["comments"]["totalCount"]) = (json!([]), json!(1));
            }
            Reply::json(200, &body)
        },
    ];
    for spoil in ways {
        let github = digest("Issue", |item| item.then("reader", "IssueComment"));
        github.intercept(move |_, request, serve| {
            let is_heavy = request.url.ends_with("graphql") && request.json()["variables"]["size"].as_u64() > Some(12);
            if is_heavy { spoil(serve()) } else { serve() }
        });
        assert_eq!(explain(&github, "digest")["uses"].as_array().unwrap().len(), 30);
    }
}

#[test]
fn a_timeline_that_is_cut_may_hide_a_use() {
    let github = ignored();
    github.state().jobs.items[3].0["events"]["pageInfo"]["hasNextPage"] = json!(true);
    assert_eq!(verdict(&github, "digest"), UNKNOWN);
}

#[test]
fn in_a_crowd_of_issues_the_jobs_are_searched_for_past_the_cap_on_results() {
    let github = digest("Issue", |item| item);
    let at = |mut item: Item, minute: u64| {
        item.0["createdAt"] =
            json!(format!("{}T{:02}:{:02}:00Z", day(minute / 200), 7 + minute % 200 / 60, minute % 200 % 60));
        item.0["updatedAt"] = item.0["createdAt"].clone();
        item
    };
    let other = |number: u64| {
        let item = at(Item::new("Issue", TODAY, "A crash", ""), number);
        if number.is_multiple_of(5) { item } else { item.by("visitor") }
    };
    github.state().jobs.items.extend((0..6000).map(other));
    github.state().jobs.items.sort_by_key(|item| item.0["createdAt"].to_string());
    assert_eq!(explain(&github, "digest")["items"].as_array().unwrap().len(), 30);
    assert!(github.requests().len() < 50, "{}", github.requests().len());
    assert_eq!(verdict(&github, "digest"), UNUSED);

    // A search that lacks what the list shows is behind, and the list is too long.
    github.state().jobs.indexed_until = Some(WorkflowRun::new(0, &day(2), "").start);
    let job = explain(&github, "digest");
    assert!(job["use"] == "unknown" && job["unseen"].to_string().contains("so many issues"), "{}", job["unseen"]);
}
