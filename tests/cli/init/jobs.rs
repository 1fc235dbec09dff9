//! `init` where there is no tracker, or no Aeon.

use serde_json::json;

use super::*;
use crate::support::{SETTINGS, STATE};

const DIGEST: &str = "name: News digest\non:\n  schedule:\n    - cron: '0 6 * * *'\njobs:\n  a:\n    steps:\n      \
    - run: python fetch_news.py && git commit -am 'Add the digest'\n";

#[test]
fn a_fleet_with_no_tracker_gets_proposals_and_no_tracker_file() {
    let repo = Repo::with(&[("aeon.yml", "skills:\n  heartbeat: { enabled: true, schedule: \"0 20 * * *\" }\n")]);
    let proposes = || repo.json(&["verdict", "--today", TODAY, "--deliver", "dry-run"])["proposes"].clone();
    assert_eq!(proposes(), false);
    let setup = init(&repo);
    assert_eq!((&setup["changed"], &setup["problems"]), (&json!([SETTINGS, WORKFLOW]), &json!([])));
    assert_eq!(proposes(), true);
    repo.run(&["verdict", "--today", TODAY]).ok();
    assert_eq!(repo.read(STATE), "");
    assert_settled(&repo);
}

#[test]
fn an_owner_who_said_no_to_proposals_is_not_overruled() {
    let repo = harbour();
    init(repo.write(SETTINGS, "verdict:\n  propose: false\n"));
    assert_eq!(repo.json(&["verdict", "--today", TODAY])["proposes"], false);
}

#[test]
fn outside_aeon_only_the_workflow_is_written() {
    let repo = Repo::with(&[(".github/workflows/news-digest.yml", DIGEST), ("articles/2026-05-01.md", &essay(1))]);
    let run = repo.commit_on(TODAY).run(&["init", "--today", TODAY]).ok();
    assert_eq!((run.stderr.as_str(), repo.files().len()), ("", 3));
    insta::assert_snapshot!(run.stdout);
    assert_eq!(repo.read(WORKFLOW), include_str!("../../../examples/workflows/jobs.yml"));
    assert_eq!(each(&init(&repo)["jobs"], "name"), ["news-digest"]);
    assert_settled(&repo);
}

#[test]
fn with_nothing_scheduled_it_says_how_to_name_a_job_and_writes_nothing() {
    let repo = Repo::with(&[("articles/2026-05-01.md", &essay(1))]);
    repo.run(&["init"]).ok().says("name it under `jobs`");
    assert_eq!(repo.files().len(), 1);
}

#[test]
fn a_tracker_that_is_enabled_later_is_noticed_until_it_has_a_row() {
    let repo = harbour();
    let unreviewed = || repo.json(&["verdict", "--today", TODAY, "--deliver", "dry-run"])["unreviewed"].clone();
    init(&repo);
    assert_eq!(unreviewed(), json!([]));
    repo.replace("aeon.yml", "enabled: false", "enabled: true");
    assert_eq!(unreviewed(), json!(["ferry-watch"]));
    init(&repo);
    assert_eq!(unreviewed(), json!([]));
    repo.replace(STATE, "| ferry-watch |", "| ~~ferry-watch~~ |");
    assert_eq!(unreviewed(), json!([]));
}

#[test]
fn a_job_that_was_never_cited_and_delivers_by_chat_is_offered_and_not_enrolled() {
    let repo = harbour();
    let skill = "skills/berth-leaderboard/SKILL.md";
    repo.write(skill, repo.read(skill) + "Send it with `./notify`.\n");
    let setup = init(&repo);
    assert_eq!(
        [each(&setup["trackers"], "name"), each(&setup["offered"], "name")],
        [["dredge-watch"], ["berth-leaderboard"]]
    );
    assert!(!repo.read(STATE).contains("berth-leaderboard"));
    let later = repo.json(&["verdict", "--today", "2026-06-01", "--deliver", "dry-run"]);
    assert_eq!([&later["demoted"], &later["unreviewed"]], [&json!([]); 2]);
    assert_settled(&repo);
    repo.write(SETTINGS, repo.read(SETTINGS) + "trackers: { berth-leaderboard: {} }\n");
    assert_eq!(each(&init(&repo)["trackers"], "name"), ["dredge-watch", "berth-leaderboard"]);
}

#[test]
fn the_readmes_workflow_is_known_and_no_word_is_said_of_what_is_not_there() {
    let workflow = include_str!("../../../README.md").split("```yaml\n").find(|it| it.starts_with("name: Signal"));
    let workflow = workflow.unwrap().split("```").next().unwrap();
    let repo = Repo::with(&[(".github/workflows/news-digest.yml", DIGEST), (WORKFLOW, workflow)]);
    let said = repo.commit_on(TODAY).run(&["init", "--today", TODAY]).ok().stdout.to_lowercase();
    assert_eq!(repo.files().len(), 2);
    assert!(!["article", "tracker", "aeon"].iter().any(|word| said.contains(word)), "{said}");
}
