//! The `check` command.

use super::fleet;
use crate::support::{SETTINGS, STATE};

#[test]
fn every_problem_is_reported_at_once() {
    let repo = fleet();
    repo.replace(STATE, "| crop-watch | 2026-02-24", "| crop-wacth | 02/03/2026").replace(
        STATE,
        "pending | 0 | 0 |\n\n",
        "maybe | x | 0 |\n\n",
    );
    repo.write(SETTINGS, "articles:\n  outwards: []\n").write("articles/essay-2026-03-05.md", b"\0");
    let before = repo.files();
    let run = repo.run(&["check", "--today", "2026-03-09"]).exits(1);
    insta::assert_snapshot!(run.stderr + &run.stdout);
    assert_eq!(repo.files(), before);
}

#[test]
fn warnings_fail_only_a_strict_check() {
    let repo = fleet();
    assert_eq!(repo.run(&["check", "--strict"]).ok().stdout, "No problems.\n");
    repo.write(SETTINGS, "trackers:\n  river-guage: { pinned: true }\n");
    repo.run(&["check"]).ok().says("did you mean `river-gauge`?");
    repo.run(&["check", "--strict"]).exits(1);
}

#[test]
fn wrong_usage_exits_with_two() {
    for args in [&["verdict", "--today", "2026-02-30"][..], &["verdict", "--deliver", "post"], &["judgement"], &[]] {
        fleet().run(args).exits(2);
    }
    fleet().run(&["--repo", "nowhere", "check"]).exits(1).says("nowhere: there is no such folder");
}
