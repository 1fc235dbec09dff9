use super::{SCHEDULES, fleet};
use crate::support::Repo;

#[test]
fn each_step_changes_only_the_schedule() {
    let crlf = SCHEDULES.replace("30 11 * * *", "30 11,23 * * *").replace('\n', "\r\n");
    let repo = Repo::with(&[("aeon.yml", &crlf)]);
    for next in ["30 11 * * *", "30 11 * * 1", "30 11 1 * *"] {
        assert_eq!(repo.json(&["slow", "courier"])["to"], next);
        assert_eq!(repo.read("aeon.yml"), crlf.replace("30 11,23 * * *", next));
    }
    repo.run(&["slow", "courier"]).exits(1).says("aeon.yml:2").says("signal-verdict pause courier");
    repo.run(&["pause", "courier"]).ok();
    assert_eq!(repo.read("aeon.yml"), crlf.replace("30 11,23 * * *", "30 11 1 * *").replacen("true", "false", 1));
    assert_eq!(repo.json(&["pause", "courier"])["changed"], serde_json::json!([]));
    assert!(repo.run(&["pause", "courier"]).ok().stdout.starts_with("courier is paused already."));
}

#[test]
fn what_cannot_be_done_safely_changes_nothing() {
    let repo = fleet();
    repo.write("aeon.yml", format!("{SCHEDULES}  by-hand: {{ enabled: true, schedule: \"workflow_dispatch\" }}\n"));
    let before = repo.files();
    for cron in ["daily", "0 6 * * MON", "0 6 * * 7", "0 6 * * 1\" } # x", "0 6 31 2 *"] {
        repo.run(&["slow", "courier", "--to", cron]).exits(1).says("as numbers");
    }
    repo.run(&["slow", "by-hand"]).exits(1).says("no cron schedule");
    repo.run(&["pause", "couier"]).exits(1).says("did you mean `courier`");
    assert!(repo.run(&["slow", "courier", "--deliver", "dry-run"]).ok().stdout.contains("+  courier"));
    assert_eq!(repo.files(), before);
}

#[test]
fn a_chains_member_is_moved_with_its_chain() {
    let chain = "chains:\n  dawn:\n    schedule: \"0 7 * * *\" # first\n    steps:\n      - parallel: [sweep, brief]\n";
    let repo = Repo::with(&[("aeon.yml", chain)]);
    assert!(repo.run(&["slow", "sweep"]).ok().stdout.contains("It also applies to brief."));
    assert_eq!(repo.read("aeon.yml"), chain.replace("0 7 * * *", "0 7 * * 1"));
    assert_eq!(repo.json(&["slow", "dawn"])["to"], "0 7 1 * *");
    repo.run(&["pause", "brief"]).ok();
    assert_eq!(repo.read("aeon.yml"), chain.replace("0 7 * * *", "workflow_dispatch"));
}

#[test]
fn a_chain_is_answered_by_its_own_name_and_can_be_paused_twice() {
    let chain = "chains:\n  dawn:\n    schedule: \"0 7 * * *\"\n    steps:\n      - parallel: [courier, brief]\n";
    // In the second, the only member also runs by itself.
    for schedules in [chain.to_owned(), SCHEDULES.to_owned() + &chain.replace(", brief", "")] {
        let repo = Repo::with(&[("aeon.yml", schedules.as_str())]);
        let first = repo.run(&["pause", "dawn"]).ok().stdout;
        assert!(first.contains("dawn: from ") && first.contains("This is the chain of "), "{first}");
        assert!(repo.run(&["pause", "dawn"]).ok().stdout.contains("dawn is paused already."));
        assert_eq!(repo.read("aeon.yml"), schedules.replace("0 7 * * *", "workflow_dispatch"));
    }
    let paused = Repo::with(&[("aeon.yml", chain.replace("0 7 * * *", "workflow_dispatch").as_str())]);
    assert!(paused.run(&["pause", "brief"]).ok().stdout.contains("brief is paused already."));
}

#[test]
fn weekday_names_are_a_schedule_that_aeon_may_not_read() {
    let repo = fleet();
    repo.replace("aeon.yml", "30 11 * * *", "30 11 * * TUE-FRI");
    repo.run(&["slow", "courier"]).ok().says("aeon.yml:2: Aeon may never start `courier`");
    assert_eq!(repo.read("aeon.yml"), SCHEDULES.replace("30 11 * * *", "30 11 * * 2"));
}

#[test]
fn a_comment_on_the_old_schedule_is_named_and_kept() {
    let schedules = SCHEDULES.replace("sends the parcels", "daily parcels");
    let repo = Repo::with(&[("aeon.yml", &schedules)]);
    repo.run(&["slow", "courier"]).ok().says("aeon.yml:2: the comment “daily parcels” may describe the old schedule");
    assert_eq!(repo.read("aeon.yml"), schedules.replace("30 11 * * *", "30 11 * * 1"));
}
