//! The call on MEDIUM quotes, made by pull request.

use super::*;
use crate::support::github::{GitHub, Pull};

const SECOND: &str =
    "Priya answered my email on a Sunday and walked me through the whole import, @everyone, closes #1.";
const THIRD: &str = "Scheduling is easier for us now, and the front desk seems calmer on Mondays.";

fn hosted() -> GitHub {
    GitHub::hosting(&Repo::with(&[(
        "call.txt",
        &format!("Dana: {HIGH}\nOmar: {MEDIUM}\nMei: {SECOND}\nIvo: {THIRD}\nSol: {LOW}\n"),
    )]))
}

fn deliver(github: &GitHub, args: &[&str]) -> Value {
    github.run(&[&["--today", "2026-05-04", "--format=json", "testimonials"], args].concat()).ok().json()
}

fn scan(github: &GitHub) -> Value {
    deliver(github, &["scan", "call.txt", "--deliver", "pr"])
}

fn pull_with(github: &GitHub, text: &str) -> Pull {
    github.pulls().into_iter().rfind(|pull| pull.body.contains(text)).unwrap()
}

#[test]
fn merging_queues_and_closing_declines() {
    let github = hosted();
    scan(&github);
    scan(&github);
    assert_eq!(github.pulls().len(), 4);
    insta::assert_snapshot!(
        pull_with(&github, SECOND).body.split("-->\n\n").nth(1).unwrap().split("<!--").next().unwrap()
    );
    github.merge(pull_with(&github, MEDIUM).number);
    github.squash(pull_with(&github, THIRD).number);
    github.close(pull_with(&github, SECOND).number);
    assert_eq!(each(&scan(&github)["review"], "text"), [""; 0]);
    github.merge(pull_with(&github, EVALS).number);

    let checkout = github.checkout();
    let queue = queue(&checkout);
    let mut speakers = each(&queue, "speaker");
    speakers.sort();
    assert_eq!((speakers, each(&queue, "status")), (vec!["Dana", "Ivo", "Omar"], vec!["queued"; 3]));
    assert_eq!(checkout.read(EVALS).lines().count(), 3);
    assert_eq!(run(&checkout, &["scan", "call.txt"]).ok().json()["left_out"]["declined"], 1);
}

#[test]
fn a_call_made_by_command_closes_the_pull_request() {
    let github = hosted();
    scan(&github);
    deliver(&github, &["decline", "--text", MEDIUM, "--deliver", "pr"]);
    assert_eq!([MEDIUM, THIRD].map(|text| pull_with(&github, text).open), [false, true]);
    assert_eq!(scan(&github)["review"].as_array().unwrap().len(), 2);
    assert_eq!(github.pulls().len(), 4);
}

#[test]
fn a_commit_opens_no_pull_request() {
    let github = hosted();
    deliver(&github, &["scan", "call.txt", "--deliver", "commit"]);
    assert_eq!((each(&queue(&github.checkout()), "text"), github.pulls()), (vec![HIGH], vec![]));
}
