use serde_json::Value;

use super::{BUSY, PROPOSE, QUIET, SCHEDULES, TABLE, day, idle_for, ran};
use crate::support::SETTINGS;
use crate::support::github::GitHub;

/// With the watcher's slowing open as pull request 1.
fn proposed() -> (GitHub, Value) {
    let github = GitHub::hosting(idle_for(0..22).write(SETTINGS, PROPOSE));
    let result = week(&github, 21);
    (github, result)
}

fn week(github: &GitHub, number: u64) -> Value {
    github.run(&["verdict", "--deliver", "commit", "--format", "json", "--today", &day(number)]).ok().json()
}

#[test]
fn a_merged_change_is_restored_when_the_job_earns_it() {
    let (github, result) = proposed();
    let message = result["notification"].as_str().unwrap();
    assert!(message.ends_with("/pull/1") && !message.contains("signal-verdict slow"), "{message}");
    let pull = github.pull(1);
    let body = regex::Regex::new("http://[^)]*/blob/[0-9a-f]+").unwrap().replace_all(&pull.body, "BLOB");
    insta::assert_snapshot!(format!("{}\n\n{}", pull.title, body.rsplit_once("<!--").unwrap().0));
    github.merge(1);
    assert_eq!(github.read("main", "aeon.yml"), SCHEDULES.replace("0 6 * * *", "0 6 * * 1"));
    week(&github, 28);
    assert!(github.read("main", TABLE).contains("| done | 2026-03-30 | #1 |"));

    github.commit("main", |repo| ran(repo, "tender-watch", [28, 35, 42], BUSY));
    week(&github, 42);
    assert_eq!(github.pull(2).title, "Restore the schedule of tender-watch");
    github.merge(2);
    assert_eq!(github.read("main", "aeon.yml"), SCHEDULES);
    week(&github, 49);
    assert_eq!(github.pulls().len(), 2);
}

#[test]
fn a_closed_pull_request_stays_declined() {
    let (github, _) = proposed();
    github.close(1);
    github.commit("main", |repo| ran(repo, "tender-watch", 22..36, QUIET));
    for number in [28, 35] {
        week(&github, number);
    }
    assert!(github.read("main", TABLE).contains("| declined | 2026-03-30 | #1, closed |"));
    assert!(github.pulls().len() == 1 && !github.pull(1).open);
}

#[test]
fn it_is_withdrawn_when_the_job_recovers_and_not_for_a_few_finds() {
    let (github, _) = proposed();
    github.commit("main", |repo| {
        ran(repo, "tender-watch", 22..25, QUIET);
        ran(repo, "tender-watch", 25..36, BUSY);
    });
    week(&github, 28);
    assert!(github.pull(1).open);
    github.run(&["sync", "--today", &day(28)]).ok();
    assert!(github.pull(1).open);
    week(&github, 35);
    assert!(!github.pull(1).open && github.pull(1).comments[0].contains("no longer needs this change"));
    assert!(!github.read("main", TABLE).contains("tender-watch"));
}

#[test]
fn declining_in_the_table_closes_the_pull_request() {
    let (github, _) = proposed();
    week(&github, 22);
    github.commit("main", |repo| {
        _ = repo.replace(TABLE, "| proposed | 2026-03-23 | #1 |", "| declined | 2026-03-25 | #1 |")
    });
    week(&github, 28);
    assert!(!github.pull(1).open && github.read("main", TABLE).contains("| declined | 2026-03-25 | #1 |"));
}

#[test]
fn the_report_knows_at_once_that_a_pull_request_was_closed() {
    let (github, _) = proposed();
    let advice = || {
        super::job(&github.run(&["report", "--format", "json", "--today", &day(22)]).ok().json(), "tender-watch")["advice"].clone()
    };
    assert_eq!(advice()["pull_request"], 1);
    github.close(1);
    assert_eq!(advice(), Value::Null);
}
