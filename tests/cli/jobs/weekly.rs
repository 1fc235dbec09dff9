use proptest::prelude::*;
use serde_json::{Value, json};

use super::{BLOCKED, BUSY, PROPOSE, QUIET, TABLE, advice_on, day, idle_for, job, ran};
use crate::support::{Repo, SETTINGS, STATE, harmless, seeded};

fn week(repo: &Repo, number: u64) -> Value {
    repo.json(&["verdict", "--today", &day(number)])
}

fn proposed() -> Repo {
    let repo = idle_for(0..29);
    week(repo.write(SETTINGS, PROPOSE), 21);
    repo
}

#[test]
fn the_message_tells_each_finding_once() {
    let repo = idle_for(0..22);
    repo.write(SETTINGS, PROPOSE);
    insta::assert_snapshot!(week(&repo, 21)["notification"].as_str().unwrap());
    assert_eq!((week(&repo, 21)["changed"].clone(), repo.read(STATE)), (json!([]), String::new()));
    ran(&repo, "tender-watch", 22..36, QUIET);
    ran(&repo, "courier", 22..29, BUSY);
    assert_eq!(week(&repo, 28)["notification"], Value::Null);
    ran(&repo, "courier", 29..36, BLOCKED);
    let message = week(&repo, 35)["notification"].as_str().unwrap().to_owned();
    assert!(
        message.contains("repair courier (wastes about $9.13 a month)") && !message.contains("tender"),
        "{message}"
    );
}

#[test]
fn a_repository_that_was_set_up_before_sees_the_advice_and_gains_no_file() {
    let repo = idle_for(0..22);
    let run = repo.run(&["verdict", "--today", &day(21)]).ok();
    assert!(
        run.stdout.contains("Slow tender-watch: saves about $7.82 a month") && run.stdout.contains("propose: true"),
        "{}",
        run.stdout
    );
    assert_eq!(
        (repo.read(TABLE), job(&week(&repo, 21), "tender-watch")["advice"]["action"].clone()),
        (String::new(), json!("slow"))
    );
}

#[test]
fn a_person_declines_in_the_table_in_their_own_style() {
    let repo = proposed();
    insta::assert_snapshot!(repo.read(TABLE));
    repo.replace(TABLE, "| proposed |", "| **Declined** (we need it daily) |").replace(
        TABLE,
        "`0 6 * * *`",
        "0 6 * * *",
    );
    let typed = repo.read(TABLE);
    assert_eq!((advice_on(&repo, 28, "tender-watch"), week(&repo, 28)["problems"].clone()), (Value::Null, json!([])));
    assert_eq!(repo.read(TABLE), typed);
    repo.replace(TABLE, "**Declined**", "perhaps");
    repo.run(&["verdict", "--today", &day(28)])
        .exits(1)
        .says("schedule-changes.md:7")
        .says("proposed, declined or done");
}

#[test]
fn a_refusal_under_a_mistyped_name_gets_a_warning() {
    let repo = proposed();
    repo.replace(TABLE, "| proposed |", "| declined |").replace(TABLE, "tender-watch", "tendre-watch");
    repo.run(&["check", "--today", &day(28)]).says("schedule-changes.md:7").says("did you mean `tender-watch`?");
    repo.run(&["verdict", "--today", &day(28)]).ok().says("did you mean `tender-watch`?");
    repo.replace(TABLE, "tendre-watch", "long-gone");
    assert_eq!(week(&repo, 28)["problems"], json!([]));
}

#[test]
fn a_withdrawn_row_keeps_a_persons_remark() {
    let repo = proposed();
    let with_column =
        repo.read(TABLE).replace("Pull request |", "Pull request | Note |").replace("|  |\n", "|  | ask the port |\n");
    repo.write(TABLE, with_column).write(SETTINGS, format!("{PROPOSE}jobs:\n  tender-watch: {{ pinned: true }}\n"));
    week(&repo, 28);
    assert!(repo.read(TABLE).contains("| ~~tender-watch~~ |") && repo.read(TABLE).contains("ask the port"));
    assert_eq!(week(&repo, 28)["changed"], json!([]));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_second_run_changes_nothing_whatever_harmless_edit_came_between(edits in harmless::edits()) {
        let repo = proposed();
        let comments = harmless::apply(&repo, TABLE, &edits);
        let again = week(&repo, 21);
        prop_assert_eq!((&again["changed"], &again["notification"]), (&json!([]), &Value::Null));
        repo.run(&["slow", "tender-watch"]).ok();
        week(&repo, 28);
        prop_assert!(repo.read(TABLE).contains(" done ") && !repo.read(TABLE).contains(" proposed "));
        prop_assert_eq!(harmless::comments_in(&repo, TABLE), comments);
    }
}

#[test]
fn a_job_that_stops_gets_no_advice_and_keeps_its_proposal() {
    let repo = idle_for(0..14);
    repo.write(SETTINGS, PROPOSE).json(&["verdict", "--today", &day(14)]);
    let watch = job(&repo.json(&["verdict", "--today", &day(28)]), "tender-watch");
    assert!(watch["output"] == "stopped" && watch["advice"].is_null(), "{watch}");
    assert!(repo.read(TABLE).contains("| proposed |"));
}
