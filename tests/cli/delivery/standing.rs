//! `--deliver pr`: no week is lost or counted twice, whatever happens to the standing pull request.

use std::sync::Once;

use super::*;

fn two_weeks_waiting() -> World {
    let world = World::new();
    assert_eq!(outcomes(&world.verdict("pr", WEEKS[0])), ["state opened"]);
    world.edit("main", "README.md", "Hello", "Hello again");
    assert_eq!(outcomes(&world.verdict("pr", WEEKS[1])), ["state updated"]);
    world
}

fn squash_during_next_push(world: &World) {
    let once = Once::new();
    world.intercept(move |hub, request, serve| {
        if sends_push(request) {
            once.call_once(|| hub.squash(1));
        }
        serve()
    });
}

/// Runs the third week, merges the standing pull request, and returns the tracker file.
#[track_caller]
fn finish(world: &World) -> String {
    world.verdict("pr", DEADLINE);
    let open: Vec<_> = world.pulls().into_iter().filter(|pull| pull.open && pull.branch == STANDING).collect();
    assert_eq!(open.len(), 1);
    world.merge(open[0].number);
    let state = world.read("main", STATE);
    assert_eq!(weeks_in(&state), WEEKS[..3]);
    for week in &WEEKS[..3] {
        assert_eq!(world.read("main", &format!("memory/logs/{week}-signal-verdict.md")).matches("## ").count(), 1);
    }
    state
}

#[test]
fn weeks_gather_in_one_commit_on_the_newest_base() {
    let world = two_weeks_waiting();
    assert_eq!(world.read("main", STATE), TRACKERS);
    assert_eq!(world.git(&["rev-parse", &format!("{STANDING}^")]).trim(), world.tip("main").unwrap());
    assert_eq!(world.pull(1).labels, ["needs-review"]);
    insta::assert_snapshot!(world.pull(1).body);
    assert_eq!(world.writes_during(|| drop(world.verdict("pr", WEEKS[1]))), [""; 0]);

    let committing = World::new();
    WEEKS[..3].iter().for_each(|week| drop(committing.verdict("commit", week)));
    assert_eq!(finish(&world), committing.read("main", STATE));
    assert_eq!(world.notifications(), 3);
}

#[test]
fn it_may_be_merged_squashed_or_closed_and_its_branch_deleted() {
    let world = two_weeks_waiting();
    let restore = world.checkpoint();
    let endings: [fn(&World); 3] = [|world| world.merge(1), |world| world.squash(1), |world| world.close(1)];
    for end in endings {
        for deletes_branch in [false, true] {
            restore();
            end(&world);
            if deletes_branch {
                world.delete_branch(STANDING);
            }
            finish(&world);
        }
    }
}

#[test]
fn it_may_be_merged_while_a_run_adds_to_it() {
    let world = World::new();
    world.verdict("pr", WEEKS[0]);
    squash_during_next_push(&world);
    world.verdict("pr", WEEKS[1]);
    finish(&world);
}

#[test]
fn the_operator_may_edit_the_tracker_file_meanwhile() {
    let world = two_weeks_waiting();
    world.commit("main", |repo| {
        repo.replace(
            STATE,
            "| comets | 2026-04-20 | 2026-05-18 |",
            "| stars | 2026-05-12 | 2026-07-01 | pending | 0 | 0 |\n| comets | 2026-04-20 | 2026-06-30 |",
        );
        repo.replace(STATE, "quakes:\n", "stars:\n  - \"nova\"\nquakes:\n");
    });
    assert_eq!(outcomes(&world.sync(WEEKS[1])), ["state updated"]);
    assert_eq!(weeks_in(&world.read(STANDING, STATE)), WEEKS[..2]);
    let state = finish(&world);
    assert!(state.contains("| stars | 2026-05-12 | 2026-07-01 | pending | 0 | 1 |"), "{state}");
    assert!(state.contains("| comets | 2026-04-20 | 2026-06-30 | pending | 0 | 3 |"), "{state}");
}

#[test]
fn where_both_changed_one_cell_the_operators_value_stands() {
    let world = two_weeks_waiting();
    world.edit("main", STATE, "| pending | 0 | 0 |\n\n", "| pending | 0 | 7 |\n\n");
    world.attempt("pr", WEEKS[1]).ok().says("tracked-skills.md:12: this was edited while a change to it waited");
    assert!(finish(&world).contains("| demote | 0 | 8 |"));
}

#[test]
fn a_persons_commits_stay_in_the_branch() {
    let world = World::new();
    world.verdict("pr", WEEKS[0]);
    world
        .commit(STANDING, |repo| _ = repo.replace(STATE, "\"perihelion\"", "\"aphelion\"").write("NOTES.md", "Mine\n"));
    let theirs = world.tip(STANDING).unwrap();
    world.edit("main", STATE, "\"aftershock\"", "\"tremor\"");
    world.verdict("pr", WEEKS[1]);
    let state = finish(&world);
    world.git(&["merge-base", "--is-ancestor", &theirs, "main"]);
    assert!(state.contains("aphelion") && state.contains("tremor"));
    assert_eq!(world.read("main", "NOTES.md"), "Mine\n");

    world.verdict("pr", WEEKS[3]);
    assert_eq!(world.git(&["rev-list", "--count", &format!("main..{STANDING}")]), "1\n");
}

#[test]
fn a_demotion_holds_only_the_schedule_while_the_state_waits() {
    let world = two_weeks_waiting();
    assert_eq!(
        outcomes(&world.verdict("pr", DEADLINE)),
        ["state updated", "demote/comets opened", "demote/quakes opened"]
    );
    assert_eq!(world.git(&["diff", "--name-only", "main", DEMOTE_COMETS]), "aeon.yml\n");
    world.merge(2);
    assert_eq!(outcomes(&world.sync(DEADLINE)), ["state unchanged", "demote/quakes updated"]);
}

#[test]
fn a_protected_branch_turns_the_commit_into_a_pull_request() {
    let world = World::new();
    world.protect();
    let result = world.attempt("commit", WEEKS[0]).ok().says("main is protected").json();
    assert!(result["fallback"].as_str().unwrap().contains("Changes must be made through a pull request"));
    assert_eq!(result["commit"]["branch"], STANDING);
    world.attempt("commit", WEEKS[1]).ok().says("earlier changes still wait for review");
    assert_eq!((world.read("main", STATE), world.notifications()), (TRACKERS.to_owned(), 2));

    world.close(1);
    world.verdict("commit", DEADLINE);
    assert_eq!(weeks_in(&world.read(STANDING, STATE)), WEEKS[..3]);
}

#[test]
fn a_direct_commit_supersedes_a_closed_pull_request() {
    let world = World::new();
    world.verdict("pr", WEEKS[0]);
    world.close(1);
    assert_eq!(outcomes(&world.verdict("commit", WEEKS[1])), ["state withdrawn"]);
    world.verdict("pr", DEADLINE);
    assert_eq!(weeks_in(&world.read(STANDING, STATE)), WEEKS[1..3]);
}

#[test]
fn it_may_be_squashed_with_a_persons_commit_while_a_run_adds_to_it() {
    let world = World::new();
    world.verdict("pr", WEEKS[0]);
    world.edit(STANDING, "README.md", "Hello", "Hello from the branch");
    squash_during_next_push(&world);
    world.verdict("pr", WEEKS[1]);
    assert!(finish(&world).contains("| demote | 0 | 3 |"));
}

#[test]
fn closing_it_does_not_make_sync_withdraw_the_demotions_that_it_held() {
    let world = two_weeks_waiting();
    world.verdict("pr", DEADLINE);
    world.close(1);
    world.squash(2);
    assert_eq!(outcomes(&world.sync(DEADLINE)), ["demote/quakes updated"]);
    world.merge(3);
}
