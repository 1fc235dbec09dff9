//! `list` through a proxy that misbehaves.

use std::time::Duration;

use serde_json::json;

use super::*;
use crate::support::server::{Reply, Server};

#[test]
fn sends_the_token_and_never_the_status() {
    let rows = json!([{ "quote": HIGH, "author": "Dana", "status": "o'k" }, { "quote": LOW, "status": "new" }]);
    let server = Server::replying(vec![Reply::new(503, "starting"), Reply::json(200, &rows)]);
    let repo = with_proxy(&server.url(), "    table: crm.quotes\n    request-key: sql\n");
    let result =
        Run::of(command(&repo, &["list", "--status", "o'k", "--format=json"]).env("CONTENT_ENGINE_TOKEN", "t0ken\n"));
    assert_eq!(each(&result.ok().json()["testimonials"], "speaker"), ["Dana"]);
    run(&repo, &["list"]).ok();
    let requests = server.requests();
    assert_eq!(requests[1].json(), json!({ "sql": "SELECT * FROM \"crm\".\"quotes\"", "params": [] }));
    assert_eq!([1, 2].map(|index| requests[index].header("authorization")), [Some("Bearer t0ken"), None]);
}

#[test]
fn a_failure_is_named_and_logged_without_the_token() {
    let failures = [
        (Reply::json(200, &json!({ "error": { "message": "no such relation" }, "rows": [] })), "no such relation"),
        (Reply::new(401, "t0ken has expired"), "set CONTENT_ENGINE_TOKEN"),
        (Reply::new(302, "").header("location", "/login"), "status 302"),
        (Reply::new(200, "<html>"), "neither an array"),
        (Reply::new(200, ""), "neither an array"),
        (Reply::json(200, &json!({ "rows": [[1, "a"]] })), "sql:testimonials:1: this row is left out"),
    ];
    for (reply, message) in failures {
        let server = Server::replying(vec![reply]);
        let repo = with_proxy(&server.url(), "");
        let result = Run::of(command(&repo, &["list"]).env("CONTENT_ENGINE_TOKEN", "t0ken")).exits(1).says(message);
        assert!(!format!("{result:?}{}", repo.read(EVALS)).contains("t0ken"));
        assert_eq!((eval(&repo), server.requests().len()), ((0.0, json!("sql-empty-or-error")), 1));
    }
}

#[test]
fn gives_up_on_a_silent_proxy() {
    let server = Server::start(|_| {
        std::thread::sleep(Duration::from_secs(30));
        Reply::json(200, &json!([]))
    });
    run(&with_proxy(&server.url(), "    timeout-seconds: 1\n"), &["list"]).exits(1).says("no reply came in time");
}

#[test]
fn a_table_is_only_a_name() {
    let server = Server::replying(vec![Reply::json(200, &json!([]))]);
    run(&with_proxy(&server.url(), "    table: 'quotes\" where true'\n"), &["list"])
        .exits(1)
        .says("is not a table's name");
    assert!(server.requests().is_empty());
}
