//! What people do to the repository and to our pull requests on GitHub.

use serde_json::json;

use super::*;
use crate::support::github::{Pull, REPOSITORY};
use crate::support::server::Reply;

fn demoted() -> World {
    let world = World::new();
    world.verdict("commit", DEADLINE);
    world
}

#[test]
fn update_branch_leaves_a_pull_request_ours_unless_a_person_adds_to_it() {
    for (how, adds, outcome) in
        [("merge", false, "updated"), ("rebase", false, "updated"), ("merge", true, "left-alone")]
    {
        let world = demoted();
        for note in ["# One", "# Two"] {
            world.commit("main", |repo| _ = repo.write("aeon.yml", format!("{note}\n{}", repo.read("aeon.yml"))));
            world.work_on(DEMOTE_QUAKES, |repo| {
                repo.git(&[how, "-q", "origin/main"]);
                if adds {
                    repo.write("README.md", note).git(&["commit", "-qa", "--amend", "--no-edit"]);
                }
            });
        }
        world.squash(1);
        assert_eq!(outcomes(&world.sync(WEEKS[3])), [format!("demote/quakes {outcome}")], "{how}");
        if !adds {
            world.merge(2);
        }
    }
}

#[test]
fn a_pull_request_stays_declined_without_its_description_branch_and_commit() {
    let world = demoted();
    for (number, branch) in [(1, DEMOTE_COMETS), (2, DEMOTE_QUAKES)] {
        world.state().pulls[number - 1].body = "Not now.".to_owned();
        world.delete_branch(branch);
    }
    world.git(&["update-ref", "-d", "refs/pull/2/head"]);
    assert_eq!(outcomes(&world.verdict("commit", WEEKS[3])), [""; 0]);
    assert_eq!(world.read("main", STATE).matches("- declined").count(), 2);
}

#[test]
fn an_open_pull_request_with_a_new_description_keeps_it_and_is_still_withdrawn() {
    let world = demoted();
    world.state().pulls.iter_mut().for_each(|pull| pull.body = "Ask the crew first.".to_owned());
    world.commit("main", |repo| publish(repo, "2026-05-20", "perihelion"));
    assert_eq!(outcomes(&world.verdict("commit", WEEKS[3])), ["demote/comets withdrawn", "demote/quakes updated"]);
    assert!(world.pulls().iter().all(|pull| pull.body.ends_with("-->\n\nAsk the crew first.")));
}

#[test]
fn among_many_pull_requests_only_ours_are_looked_up() {
    let world = demoted();
    world.delete_branch(DEMOTE_COMETS);
    let other = |number| Pull { number, branch: format!("work-{number}"), base: "main".to_owned(), ..Pull::default() };
    world.state().pulls.extend((3..100).map(other));
    world.state().page_size = Some(2);
    let before = world.requests().len();
    assert_eq!(outcomes(&world.verdict("commit", WEEKS[3])), ["demote/quakes updated"]);
    assert!(world.read("main", STATE).contains("- declined"));
    assert_eq!(world.requests()[before..].iter().filter(|request| request.url.contains("/pulls?")).count(), 4);
}

#[test]
fn neither_the_author_nor_a_stranger_keeps_other_reviewers_from_being_asked() {
    let world = World::with_settings("delivery: { reviewers: [Acme, stranger, ada] }");
    let run = world.attempt("pr", WEEKS[0]).ok().says("cannot ask stranger");
    assert!(!run.stderr.contains("Acme"));
    assert_eq!(world.pull(1).reviewers, ["ada"]);
}

#[test]
fn a_renamed_repository_is_followed_by_git_and_the_api() {
    let world = World::new();
    world.intercept(|hub, request, serve| {
        if !request.url.contains("/old/name/") {
            return serve();
        }
        let moved = format!("{}{}", hub.url(), request.url.replace("old/name", REPOSITORY));
        Reply::json(if request.method == "GET" { 301 } else { 307 }, &json!({})).header("location", &moved)
    });
    let checkout = world.checkout();
    checkout.git(&["remote", "set-url", "origin", &format!("{}/old/name", world.url())]);
    let result = Run::of(&mut world.verdict_in(&checkout, "commit", DEADLINE)).ok().json();
    assert_eq!(outcomes(&result), ["demote/comets opened", "demote/quakes opened"]);
    assert!(world.requests().iter().all(|request| request.header("authorization").is_some()));
}
