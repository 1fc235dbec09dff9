//! Only a person's answer counts as one, and it answers only what was asked.

use serde_json::json;

use super::*;
use crate::people::{TODAY, ignored};
use crate::support::server::Reply;

fn event(name: &str, login: &str, label: Option<&str>) -> Value {
    let actor = json!({ "login": login, "type": if login.ends_with("[bot]") { "Bot" } else { "User" } });
    json!({ "event": name, "actor": actor, "label": label.map(|name| json!({ "name": name })) })
}

/// Every issue and pull request has had `events`.
fn after(github: &GitHub, events: Value) {
    github.intercept(
        move |_, request, serve| if request.url.contains("/events") { Reply::json(200, &events) } else { serve() },
    );
}

#[test]
fn a_stale_bots_close_declines_nothing() {
    let stale = |login| event("labeled", login, Some("Stale"));
    for (events, is_declined) in [
        (json!([event("closed", "stale[bot]", None)]), false),
        (json!([stale("robot-account"), event("closed", "robot-account", None)]), false),
        (json!([stale("stale[bot]"), event("closed", "ada", None)]), true),
    ] {
        let world = World::new();
        world.verdict("commit", DEADLINE);
        world.close(1);
        after(&world, events.clone());
        let is_open_again = outcomes(&world.verdict("commit", WEEKS[3])).contains(&"demote/comets opened".to_owned());
        assert_eq!(
            (world.read("main", STATE).contains("- declined"), is_open_again),
            (is_declined, !is_declined),
            "{events}"
        );
    }
}

#[test]
fn a_stale_bots_close_loses_no_week() {
    let world = World::new();
    world.verdict("pr", WEEKS[0]);
    world.close(1);
    after(&world, json!([event("closed", "stale[bot]", None)]));
    assert_eq!(outcomes(&world.verdict("commit", WEEKS[1])), ["state opened"]);
    assert_eq!(weeks_in(&world.read(STANDING, STATE)), WEEKS[..2]);
}

#[test]
fn each_requested_change_has_its_own_pull_request_and_a_closed_one_is_dropped() {
    let world = World::new();
    let ask = |command, job| world.run(&[command, job, "--deliver", "pr", "--today", WEEKS[0]]);
    let schedules = |number| world.read(&world.pull(number).branch, "aeon.yml");
    ask("pause", "comets").ok();
    ask("slow", "quakes").ok();
    world.close(1);
    ask("slow", "comets").ok();
    assert!(schedules(2).contains("0 7 * * *") && !schedules(2).contains("false"), "{}", schedules(2));
    assert!(schedules(3).contains("0 8 * * *") && !schedules(3).contains("false"), "{}", schedules(3));

    rules::refuse(&world, "true", "GH006: Branches that are queued for merging cannot be updated.");
    ask("pause", "quakes").exits(1).says("is locked");
}

#[test]
fn a_note_above_our_text_stays() {
    let world = World::new();
    world.verdict("commit", DEADLINE);
    world.state().pulls[0].body.insert_str(0, "Ask the crew first.\r\n\r\n");
    let before = world.pull(1).body;
    world.verdict("commit", WEEKS[3]);
    let after = world.pull(1).body;
    assert!(after != before && after.starts_with("Ask the crew first.\n\n<!--"), "{after}");
}

fn week(github: &GitHub) -> Run {
    github.run(&["verdict", "--deliver", "commit", "--today", TODAY])
}

fn last_edit(github: &GitHub) -> Value {
    github
        .requests()
        .iter()
        .rfind(|request| request.method == "PATCH" && request.url.contains("/issues/"))
        .unwrap()
        .json()
}

#[test]
fn a_dashboard_that_a_bot_closed_is_opened_again() {
    let github = ignored();
    week(&github).ok();
    github.state().jobs.dashboards[0].open = false;
    after(&github, json!([event("closed", "stale[bot]", None)]));
    week(&github).ok();
    assert_eq!(last_edit(&github)["state"], "open");
}

#[test]
fn a_dashboard_is_found_without_its_label_unless_a_stranger_made_it() {
    for (association, dashboards) in [("MEMBER", 1), ("NONE", 2)] {
        let github = ignored();
        week(&github).ok();
        let body = github.state().jobs.dashboards[0].body.clone();
        let issue = json!({
            "number": 900, "html_url": "", "state": "open", "body": body, "labels": [{ "name": "ops" }],
            "user": { "login": "ada", "type": "User" }, "author_association": association,
        });
        github.intercept(move |_, request, serve| match request.url.as_str() {
            url if url.contains("/search/issues?") => Reply::json(200, &json!({ "items": [issue] })),
            url if url.contains("/issues?") => Reply::json(200, &json!([])),
            url if url.ends_with("/issues/900") && request.method == "GET" => Reply::json(200, &issue),
            _ => serve(),
        });
        week(&github).ok();
        assert_eq!(github.state().jobs.dashboards.len(), dashboards);
        if dashboards == 1 {
            assert_eq!(last_edit(&github)["labels"], json!(["ops", "signal-verdict-dashboard"]));
        }
    }
}

#[test]
fn a_dashboard_that_github_fails_to_save_fails_the_run() {
    let github = ignored();
    github.intercept(
        |_, request, serve| if request.url.ends_with("/issues") { Reply::json(502, &json!({})) } else { serve() },
    );
    week(&github).exits(1).says("cannot update the dashboard issue");
}
