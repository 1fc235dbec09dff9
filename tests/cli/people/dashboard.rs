use serde_json::{Value, json};

use super::{DIGEST, TODAY, ignored, verdict};
use crate::support::github::GitHub;
use crate::support::server::Reply;

/// What GitHub answers the default token.
pub const NO_WORKFLOWS: &str = r#"#!/bin/sh
[ -n "$REMOTE_USER" ] || exit 0
echo 'refusing to allow a GitHub App to create or update workflow `.github/workflows/digest.yml` without `workflows` permission' >&2
exit 1
"#;

fn week(github: &GitHub) -> Value {
    github.run(&["verdict", "--deliver", "commit", "--today", TODAY, "--format", "json"]).ok().json()
}

fn body(github: &GitHub) -> String {
    let dashboards = &github.state().jobs.dashboards;
    assert_eq!(dashboards.len(), 1);
    dashboards[0].body.clone()
}

fn edit(github: &GitHub, change: impl Fn(String) -> String) {
    let changed = change(body(github));
    github.state().jobs.dashboards[0].body = changed;
}

#[test]
fn outside_aeon_a_run_commits_nothing_and_keeps_one_issue() {
    let github = ignored();
    let tip = github.tip("main");
    let first = week(&github);
    assert!(first["dashboard"].is_string() && first["notification"].as_str().unwrap().ends_with("/pull/1"), "{first}");
    assert_eq!(github.pull(1).title, "Slow digest: nobody uses its output");
    insta::assert_snapshot!(body(&github).replace(github.url(), "GITHUB"));
    assert_eq!(
        (week(&github)["notification"].clone(), github.tip("main"), github.pulls().len()),
        (Value::Null, tip, 1)
    );
    let settled = (body(&github), github.requests().iter().filter(|request| request.method == "PATCH").count());
    week(&github);
    assert_eq!((body(&github), github.requests().iter().filter(|request| request.method == "PATCH").count()), settled);

    github.merge(1);
    assert!(github.read("main", DIGEST).contains("cron: '0 6 * * 1'"));
    week(&github);
    assert!(body(&github).contains("| done | 2026-06-30 | #1 |") && github.pulls().len() == 1, "{}", body(&github));
}

#[test]
fn a_ticked_box_keeps_a_job_and_a_persons_words_stay() {
    let github = ignored();
    week(&github);
    edit(&github, |body| {
        format!("Ask the port first.\r\n\r\n{}\r\nThanks.", body.replace("- [ ]", "* [x]").replace('\n', "\r\n"))
    });
    week(&github);
    let text = body(&github);
    assert!(
        text.starts_with("Ask the port first.") && text.ends_with("Thanks.") && text.contains("- [x] `digest`"),
        "{text}"
    );
    assert_eq!((github.pull(1).open, verdict(&github, "digest").as_str()), (false, "working unused none"));
}

#[test]
fn a_closed_dashboard_stays_closed() {
    let github = ignored();
    week(&github);
    edit(&github, |_| "Not for us.".to_owned());
    github.state().jobs.dashboards[0].open = false;
    assert_eq!((week(&github)["dashboard"].clone(), body(&github).as_str()), (Value::Null, "Not for us."));
    github.intercept(
        |_, request, serve| if request.url.ends_with("graphql") { Reply::json(502, &json!({})) } else { serve() },
    );
    week(&github);
    assert!(github.pull(1).open, "a failed request withdraws nothing, even with no table");
}

#[test]
fn with_the_default_token_the_advice_comes_with_its_diff_and_command() {
    let github = ignored();
    github.before_receiving(NO_WORKFLOWS);
    assert_eq!(week(&github)["pull_requests"][0]["outcome"], "by-hand");
    let text = body(&github);
    assert!(
        text.contains("`signal-verdict slow digest --to '0 6 * * 1'`") && text.contains("+    - cron: '0 6 * * 1'"),
        "{text}"
    );
    assert_eq!(github.branches(), ["main"]);
}

#[test]
fn nothing_is_proposed_while_a_tick_may_be_out_of_sight() {
    let github = ignored();
    github.intercept(
        |_, request, serve| if request.url.contains("/issues?") { Reply::json(502, &json!({})) } else { serve() },
    );
    assert!(week(&github)["problems"].to_string().contains("cannot read the dashboard issue"));
    assert!(github.pulls().is_empty() && github.state().jobs.dashboards.is_empty());
}

#[test]
fn an_edit_during_the_run_is_not_overwritten() {
    let github = ignored();
    week(&github);
    github.intercept(|hub, request, serve| {
        let reply = serve();
        if request.url.contains("/issues?") {
            hub.state().jobs.dashboards[0].body += " Wait.";
        }
        reply
    });
    assert!(week(&github)["problems"].to_string().contains("someone changed the dashboard"));
    assert!(body(&github).ends_with("Wait."));
}
