//! A repository's rules: no force pushes, locked branches, signed commits, and workflows that the token may not push.

use super::*;
use crate::support::github::SIGNER;

/// Refuses the pushes over HTTP for which `condition` holds.
pub fn refuse(world: &World, condition: &str, words: &str) {
    world.before_receiving(&format!(
        "#!/bin/sh\n[ -n \"$REMOTE_USER\" ] || exit 0\nwhile read old new ref; do\n\
         if {condition}; then echo '{words}' >&2; exit 1; fi\ndone\n"
    ));
}

fn committer(world: &World, branch: &str) -> String {
    world.git(&["log", "-1", "--format=%cn", branch]).trim().to_owned()
}

#[test]
fn where_force_is_blocked_our_branches_grow_and_stay_ours() {
    let world = World::new();
    world.git(&["config", "receive.denyNonFastForwards", "true"]);
    for week in &WEEKS[..3] {
        world.verdict("pr", week);
        world.commit("main", |repo| _ = repo.write(&format!("{week}.md"), "An agent's note\n"));
    }
    world.squash(2);
    world.sync(DEADLINE);
    assert_eq!(world.writes_during(|| assert_eq!(world.attempt("pr", DEADLINE).ok().stderr, "")).len(), 2);
    world.merge(3);
    world.merge(1);
    assert_eq!(weeks_in(&world.read("main", STATE)), WEEKS[..3]);
    assert_eq!(world.read("main", "aeon.yml"), SCHEDULES.replace("7 * *", "7 1 *").replace("8 * *", "8 1 *"));
}

#[test]
fn a_locked_base_gets_a_pull_request_and_a_change_that_lands_nowhere_fails() {
    let world = World::new();
    refuse(&world, "[ $ref = refs/heads/main ]", "Cannot change this locked branch");
    assert_eq!(outcomes(&world.verdict("commit", DEADLINE))[0], "state opened");

    refuse(&world, "true", "GH006: Branches that\nare queued for merging cannot be updated.");
    world.attempt("commit", WEEKS[3]).exits(1).says("so this run recorded nothing");
    assert_eq!(world.notifications(), 1);
    world.squash(2);
    world.run(&["sync", "--today", WEEKS[3]]).ok().says(&format!("{DEMOTE_QUAKES} is locked"));
}

#[test]
fn where_signatures_are_required_github_makes_the_commits() {
    let world = World::new();
    refuse(&world, "true", "GH013: Commits must have verified signatures.");
    let checkout = world.checkout();
    let result = Run::of(&mut world.verdict_in(&checkout, "commit", DEADLINE)).ok().json();
    assert_eq!(result["commit"]["sha"], world.tip("main").unwrap());
    assert_eq!(checkout.git(&["rev-parse", "HEAD"]).trim(), world.tip("main").unwrap());
    assert_eq!(["main", DEMOTE_COMETS].map(|branch| committer(&world, branch)), [SIGNER; 2]);
    world.squash(1);
    assert_eq!(outcomes(&world.sync(WEEKS[3])), ["demote/quakes updated"]);
    world.merge(2);
    assert_eq!((weeks_in(&world.read("main", STATE)), world.notifications()), (vec![DEADLINE], 1));
}

#[test]
fn a_signed_commit_never_replaces_one_that_came_first() {
    let world = World::new();
    refuse(&world, "true", "GH013: Commits must have verified signatures.");
    world.intercept(|hub, request, serve| {
        if request.method == "PATCH" && hub.read("main", "rival.md").is_empty() {
            hub.commit("main", |repo| _ = repo.write("rival.md", "First\n"));
        }
        serve()
    });
    world.attempt("commit", WEEKS[0]).ok().says("Someone else pushed first");
    assert_eq!(
        (world.read("main", "rival.md").as_str(), weeks_in(&world.read("main", STATE))),
        ("First\n", vec![WEEKS[0]])
    );
}

#[test]
fn a_pull_request_is_signed_if_its_base_requires_it_and_the_token_allows() {
    let world = World::new();
    refuse(&world, "[ $ref = refs/heads/main ]", "GH013: Commits must have verified signatures.");
    world.state().requires_signatures = true;
    world.verdict("pr", WEEKS[0]);
    assert_eq!(committer(&world, STANDING), SIGNER);

    world.squash(1);
    world.state().token_is_personal = true;
    let run = world.attempt("commit", WEEKS[1]).ok().says("must have verified signatures");
    assert_eq!(outcomes(&run.json()), ["state opened"]);
}

#[test]
fn a_workflow_that_the_token_may_not_push_is_given_as_a_diff() {
    let workflow = "name: Digest\non:\n  schedule:\n    - cron: '0 6 * * *'\njobs: {}\n";
    let world = World::with_settings("delivery: { max-new-pull-requests: 1 }");
    world.commit("main", |repo| {
        repo.write(".github/workflows/digest.yml", workflow)
            .write(".github/workflows/skills.yml", SCHEDULES)
            .remove("aeon.yml");
        std::os::unix::fs::symlink(".github/workflows/skills.yml", repo.path().join("aeon.yml")).unwrap();
    });
    let words = "refusing to allow a GitHub App to create or update workflow without `workflows` permission";
    refuse(&world, "git diff --name-only main $new | grep -q workflows/", words);
    let result = world.verdict("commit", DEADLINE);
    assert_eq!(outcomes(&result), ["demote/comets by-hand", "demote/quakes by-hand"]);
    let change = "+  comets: { enabled: true, schedule: \"0 7 1 * *\" }";
    assert!(result["pull_requests"][0]["diff"].as_str().unwrap().contains(change));

    let (summary, tip) = (NamedTempFile::new().unwrap(), world.tip("main"));
    let checkout = world.checkout();
    let mut action = world.command(&checkout, &["action"]);
    let log = Run::of(action.env("INPUT_TODAY", DEADLINE).env("GITHUB_STEP_SUMMARY", summary.path())).ok().stdout;
    for shown in [log, std::fs::read_to_string(summary).unwrap()] {
        assert!(shown.contains("may not push a workflow") && shown.contains(change), "{shown}");
        assert!(shown.contains(&format!("{}/edit/main/.github/workflows/skills.yml", world.clone_url())), "{shown}");
    }
    assert_eq!((world.branches(), world.tip("main")), (vec!["main".to_owned()], tip));
}
