//! `list` against a real PostgreSQL. `.ci/postgres` starts it and its proxy, and runs these.

use serde_json::json;

use super::*;

fn reading(table: &str) -> Repo {
    let url = std::env::var("SQL_PROXY_URL").expect("run these tests with .ci/postgres");
    with_proxy(&url, &format!("    table: {table}\n    timeout-seconds: 2\n"))
}

fn ask(repo: &Repo, args: &[&str]) -> Run {
    Run::of(command(repo, args).arg("--format=json").env("CONTENT_ENGINE_TOKEN", "test-token"))
}

#[test]
#[ignore = "needs PostgreSQL"]
fn lists_rows_and_names_the_bad_one() {
    let repo = reading("testimonials");
    let result = ask(&repo, &["list"]).ok().says("this row (id 4) is left out").json();
    assert_eq!(each(&result["testimonials"], "speaker"), ["Dana", "Zoë O'Neill", "Unknown"]);
    assert_eq!(each(&result["testimonials"], "score"), ["HIGH", "LOW", "MEDIUM"]);
    assert_eq!(eval(&repo), (1.0, Value::Null));
    assert_eq!(each(&ask(&repo, &["scan"]).ok().json()["queued"], "file"), ["sql:testimonials"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_status_is_only_compared() {
    let repo = reading("public.testimonials");
    let found =
        |status| ask(&repo, &["list", "--status", status]).ok().json()["testimonials"].as_array().unwrap().len();
    assert_eq!(
        ["' OR '1'='1", "x'; DELETE FROM testimonials; --", "client's call", "pending"].map(found),
        [0, 0, 1, 2]
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_empty_table_is_no_failure() {
    let repo = reading("empty");
    assert_eq!(ask(&repo, &["list"]).ok().json()["testimonials"], json!([]));
    assert_eq!(eval(&repo), (0.5, json!("sql-empty-or-error")));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn survives_errors_and_timeouts() {
    for (table, message) in [("absent", "relation \"absent\" does not exist"), ("slow", "no reply came in time")] {
        let repo = reading(table);
        ask(&repo, &["list"]).exits(1).says(message);
        assert_eq!(eval(&repo), (0.0, json!("sql-empty-or-error")));
    }
    run(&reading("testimonials"), &["list"]).exits(1).says("set CONTENT_ENGINE_TOKEN");
}
