//! The life of a demotion's pull request.

use super::*;
use crate::support::github::Pull;

/// Both uncited trackers have an open pull request: `comets` has #1, and `quakes` #2.
fn demoted() -> World {
    let world = World::new();
    assert_eq!(outcomes(&world.verdict("commit", DEADLINE)), ["demote/comets opened", "demote/quakes opened"]);
    world
}

fn queue_entry(world: &World, tracker: &str) -> String {
    let state = world.read("main", STATE);
    let (_, queue) = state.split_once("## Demotion Queue").unwrap();
    queue.split("\n- ").find(|entry| entry.contains(tracker)).unwrap_or_default().to_lowercase()
}

#[test]
fn a_tracker_goes_from_pending_to_an_open_pull_request_to_merged() {
    let world = World::new();
    let first = world.verdict("commit", WEEKS[1]);
    assert_eq!(first["commit"]["sha"].as_str(), world.tip("main").as_deref());
    assert_eq!(
        world.git(&["show", "--name-only", "--format=", "main"]),
        format!("memory/logs/2026-05-11.md\n{STATE}\n")
    );
    assert!(world.read("main", STATE).contains("| comets | 2026-04-20 | 2026-05-18 | pending | 0 | 1 |"));
    assert_eq!(world.pulls(), []);

    world.verdict("commit", DEADLINE);
    let pull = world.pull(1);
    assert_eq!(
        (pull.open, pull.draft, &pull.branch[..], &pull.labels[..]),
        (true, false, DEMOTE_COMETS, &["needs-review".to_owned()][..])
    );
    assert_eq!(world.read("main", "aeon.yml"), SCHEDULES);
    assert_eq!(world.git(&["diff", "--name-only", "main", DEMOTE_COMETS]), "aeon.yml\n");
    let monthly = SCHEDULES.replace("0 7 * * *", "0 7 1 * *");
    assert_eq!(world.read(DEMOTE_COMETS, "aeon.yml"), monthly);

    world.merge(1);
    world.verdict("commit", WEEKS[3]);
    assert_eq!(world.read("main", "aeon.yml"), monthly);
    let entry = queue_entry(&world, "comets");
    assert!(entry.contains("done") && entry.contains("#1"), "{entry}");
    assert_eq!(world.branches(), [DEMOTE_QUAKES, "main"]);
    assert_eq!((world.pulls().len(), world.notifications()), (2, 3));
}

#[test]
fn the_terminal_names_the_commit_and_each_pull_request() {
    let world = World::new();
    let run = world.run(&["verdict", "--deliver", "commit", "--today", DEADLINE]).ok();
    let receipt = &run.stdout[run.stdout.find("Committed").unwrap()..];
    insta::assert_snapshot!(receipt.replace(world.url(), "SERVER").replace(&world.tip("main").unwrap()[..7], "SHA"));
}

#[test]
fn a_re_run_writes_nothing_though_the_base_has_moved() {
    let world = demoted();
    world.edit("main", "README.md", "Hello", "Hello again");
    let rerun = || {
        assert_eq!(outcomes(&world.verdict("commit", DEADLINE)), ["demote/comets unchanged", "demote/quakes unchanged"])
    };
    assert_eq!(world.writes_during(rerun), [""; 0]);
    assert_eq!(world.notifications(), 1);
}

#[test]
fn a_later_week_updates_the_body_and_keeps_what_a_person_wrote_below_it() {
    let world = demoted();
    let before = world.pull(1);
    world.state().pulls[0].body = format!("{}\n\nAsk the night shift.", before.body).replace('\n', "\r\n");
    assert_eq!(outcomes(&world.verdict("commit", WEEKS[3]))[0], "demote/comets updated");
    let after = world.pull(1);
    assert!(after.body.contains(WEEKS[3]) && after.body.ends_with("-->\n\nAsk the night shift."), "{}", after.body);
    assert_eq!((after.sha, world.pulls().len()), (before.sha, 2));
}

#[test]
fn a_declined_pull_request_is_recorded_and_never_reopened() {
    let world = demoted();
    world.close(1);
    for week in [WEEKS[3], WEEKS[4]] {
        world.verdict("commit", week);
    }
    assert!(queue_entry(&world, "comets").contains("declined"));
    assert_eq!(world.pulls().iter().map(|pull| pull.open).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_citation_withdraws_the_pull_request_with_a_comment() {
    let world = demoted();
    world.commit("main", |repo| publish(repo, "2026-05-20", "perihelion"));
    for week in [WEEKS[3], WEEKS[4]] {
        world.verdict("commit", week);
    }
    let pull = world.pull(1);
    assert_eq!((pull.open, pull.comments.len()), (false, 1));
    assert!(!world.read("main", STATE).to_lowercase().contains("declined"));
    assert_eq!(world.branches(), [DEMOTE_QUAKES, "main"]);
}

#[test]
fn sync_rebuilds_a_neighbour_that_would_conflict_and_counts_no_week() {
    let world = demoted();
    world.squash(1);
    let tip = world.tip("main");
    assert_eq!(outcomes(&world.sync(WEEKS[3])), ["demote/quakes updated"]);
    assert_eq!((world.tip("main"), world.notifications()), (tip, 1));
    world.merge(2);
    assert_eq!(world.read("main", "aeon.yml"), SCHEDULES.replace("7 * *", "7 1 *").replace("8 * *", "8 1 *"));
}

#[test]
fn a_persons_commit_or_amendment_is_never_overwritten() {
    let world = demoted();
    world.edit(DEMOTE_COMETS, "aeon.yml", "7 1 *", "7 15 *");
    world.work_on(DEMOTE_QUAKES, |repo| {
        repo.replace("aeon.yml", "8 1 *", "8 15 *").git(&["commit", "-qa", "--amend", "--no-edit"]);
    });
    world.edit("main", "aeon.yml", "0 6", "5 6");
    let tips = || [DEMOTE_COMETS, DEMOTE_QUAKES].map(|branch| world.tip(branch));
    let before = tips();
    let run = world.attempt("commit", WEEKS[3]).ok().says("holds a person's commits");
    assert_eq!(outcomes(&run.json()), ["demote/comets left-alone", "demote/quakes left-alone"]);

    world.commit("main", |repo| publish(repo, "2026-05-27", "perihelion"));
    world.verdict("commit", WEEKS[4]);
    assert_eq!((world.pull(1).open, tips()), (false, before));
}

#[test]
fn settings_choose_reviewers_labels_drafts_and_a_cap() {
    let settings =
        "delivery:\n  reviewers: ['@ada', acme/ops]\n  labels: [fleet]\n  draft: true\n  max-new-pull-requests: 1\n";
    let world = World::with_settings(settings);
    let run = world.attempt("commit", DEADLINE).ok().says("1 pull request left for a later run");
    assert_eq!(outcomes(&run.json()), ["demote/comets opened", "demote/quakes deferred"]);
    let pull = world.pull(1);
    assert!(pull.draft);
    assert_eq!([pull.reviewers, pull.labels], [["acme/ops", "ada"], ["fleet", "needs-review"]]);

    world.state().pulls[0].reviewers.clear();
    assert_eq!(outcomes(&world.sync(DEADLINE)), ["demote/comets unchanged"]);
    assert_eq!(outcomes(&world.verdict("commit", DEADLINE)), ["demote/comets unchanged", "demote/quakes opened"]);
    assert_eq!(world.pull(1).reviewers, [""; 0], "a reviewer who has answered is not asked again");
}

#[test]
fn a_reviewer_who_cannot_be_asked_is_only_a_warning() {
    let world = World::with_settings("delivery: { reviewers: [stranger] }");
    world.attempt("commit", DEADLINE).ok().says("only be requested from collaborators");
    assert_eq!(world.pull(2).labels, ["needs-review"]);
}

#[test]
fn a_forks_copy_of_our_branch_and_marker_declines_nothing() {
    let world = demoted();
    let copy = Pull { number: 3, open: false, from_fork: true, ..world.pull(1) };
    world.state().pulls = vec![Pull { number: 1, ..copy }];
    world.verdict("commit", WEEKS[3]);
    assert!(!queue_entry(&world, "comets").contains("declined"));
    assert_eq!(world.pull(2).branch, DEMOTE_COMETS);
}

#[test]
fn a_trial_on_another_branch_leaves_the_real_pull_requests_alone() {
    let world = demoted();
    let before = world.pulls();
    world.git(&["branch", "trial", "main"]);
    let checkout = world.checkout();
    checkout.git(&["checkout", "-qb", "trial"]);
    Run::of(&mut world.verdict_in(&checkout, "commit", WEEKS[3])).ok();
    assert_eq!(world.pulls()[..2], before);
    let pull = world.pull(3);
    assert_eq!([pull.branch, pull.base], ["bot/signal-verdict-on-trial/demote/comets", "trial"]);
}

#[test]
fn a_person_may_reopen_what_they_declined() {
    let world = demoted();
    world.close(1);
    world.verdict("commit", WEEKS[3]);
    world.state().pulls[0].open = true;
    world.verdict("commit", WEEKS[4]);
    assert!(world.pull(1).open && !queue_entry(&world, "comets").contains("declined"));
    world.merge(1);
    world.verdict("commit", WEEKS[4]);
    assert!(queue_entry(&world, "comets").contains("done"));
}

#[test]
fn a_pull_request_is_declined_even_if_its_body_was_written_over() {
    let world = demoted();
    world.state().pulls[0].body = "No, we keep this one.".to_owned();
    world.close(1);
    world.verdict("commit", WEEKS[3]);
    assert!(queue_entry(&world, "comets").contains("declined"));
    assert_eq!(world.pulls().len(), 2);
}

#[test]
fn the_case_names_the_articles_that_the_settings_left_out() {
    let world = World::with_settings("articles:\n  outward: articles/2026-*.md\n");
    world.commit("main", |repo| _ = repo.write("articles/column-2026-05-12.md", "A new kind of essay.\n"));
    world.verdict("commit", DEADLINE);
    assert!(world.pull(1).body.contains("| Left out by the settings | `column-DATE` |"), "{}", world.pull(1).body);
}

#[test]
fn a_credit_by_hand_closes_the_pull_request_at_the_next_sync() {
    let world = demoted();
    world.edit("main", STATE, "## Weekly Log", "## Corrections\n- comets: credit 2026-05-08.md\n\n## Weekly Log");
    assert_eq!(outcomes(&world.sync(DEADLINE))[0], "demote/comets withdrawn");
    assert_eq!((world.pull(1).open, world.pull(2).open), (false, true));
}

#[test]
fn the_pull_request_shows_that_another_job_reused_the_output() {
    let world = World::new();
    world.commit("main", |repo| {
        let link = "https://example.org/orbits/c2026-k4";
        repo.write("memory/logs/2026-05-05.md", format!("### comets\n- A new orbit is out: {link}\n"));
        repo.write("articles/tides-2026-05-07.md", format!("# Tides\n\nCompared the tables with {link}\n"));
        // A tracker that has stopped running is not demoted.
        for day in 12..18 {
            repo.write(&format!("memory/logs/2026-05-{day}.md"), format!("### comets\n- Orbit {day} is out.\n"));
        }
    });
    world.verdict("commit", DEADLINE);
    let body = world.pulls().into_iter().find(|pull| pull.branch == DEMOTE_COMETS).unwrap().body;
    assert!(body.contains("**Used** on 2026-05-07") && body.contains("articles/tides-2026-05-07.md"), "{body}");
}

#[test]
fn a_comment_that_the_demotion_makes_untrue_is_named_and_kept() {
    let world = World::new();
    world.edit("main", "aeon.yml", "seldom useful", "daily sky check");
    world.verdict("commit", DEADLINE);
    assert!(world.pull(1).body.contains("The comment `daily sky check` may describe the old schedule."));
    assert!(world.read(DEMOTE_COMETS, "aeon.yml").contains("\"0 7 1 * *\" } # daily sky check"));
    assert!(!world.pull(2).body.contains("The comment"));
}

#[test]
fn a_tracker_that_was_demoted_by_hand_has_its_near_misses_shown() {
    let world = World::new();
    world.commit("main", |repo| {
        repo.replace(
            STATE,
            "| comets | 2026-04-20 | 2026-05-18 | pending | 0 | 0 |",
            "| comets | 2026-04-20 | 2026-05-18 | demote | 1 | 2 |",
        );
        repo.write(
            "articles/2026-05-02.md",
            "# Perihelion\n\nThe harbour was quiet on Saturday, and no ship came in.\n",
        );
    });
    world.verdict("commit", WEEKS[0]);
    let pulls = world.pulls();
    assert!(pulls[0].body.contains("is only in a heading"), "{pulls:#?}");
}
