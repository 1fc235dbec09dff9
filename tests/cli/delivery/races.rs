//! Others push while we run.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::*;

const RUNS: usize = 50;

/// Makes an agent append a numbered line to the day's log each time that `strikes` says so.
fn write_during(
    world: &World,
    day: &str,
    strikes: impl Fn(&Request, usize) -> bool + Send + Sync + 'static,
) -> Arc<AtomicUsize> {
    let (log, written) = (format!("memory/logs/{day}.md"), Arc::new(AtomicUsize::new(0)));
    let count = Arc::clone(&written);
    world.intercept(move |hub, request, serve| {
        if strikes(request, count.load(SeqCst)) {
            let line = format!("## Agent\n- line {}\n", count.fetch_add(1, SeqCst));
            hub.commit("main", |repo| _ = repo.write(&log, repo.read(&log) + &line));
        }
        serve()
    });
    written
}

#[test]
#[ignore = "slow: see .ci/slow"]
fn fifty_runs_against_a_writer_lose_and_double_nothing() {
    let world = World::new();
    let first: chrono::NaiveDate = WEEKS[0].parse().unwrap();
    let days: Vec<_> = (0..RUNS as u64).map(|week| (first + chrono::Days::new(7 * week)).to_string()).collect();
    world.commit("main", |repo| _ = repo.replace(STATE, "2026-05-18", "2028-01-01"));
    // Every third run reuses a checkout that earlier runs have left behind the remote.
    let kept = world.checkout();
    for (run, day) in days.iter().enumerate() {
        // The writer strikes once or twice: before the server lists its branches, or as our commit is on its way.
        let (moment, strikes) = (if run % 2 == 0 { starts_push } else { sends_push }, 1 + usize::from(run % 5 == 0));
        let written = write_during(&world, day, move |request, written| moment(request) && written < strikes);
        let fresh = (run % 3 != 0).then(|| world.checkout());
        Run::of(&mut world.verdict_in(fresh.as_ref().unwrap_or(&kept), "commit", day)).ok().says("pushed first");

        let log = world.read("main", &format!("memory/logs/{day}.md"));
        let theirs: String = (0..strikes).map(|line| format!("## Agent\n- line {line}\n")).collect();
        let ours = log.strip_prefix(&format!("{theirs}\n## Signal Verdict\n")).unwrap_or_else(|| panic!("{log}"));
        assert!(
            ours.lines().all(|line| line.starts_with("- ")) && ours.matches("SIGNAL_VERDICT_OK").count() == 1,
            "{log}"
        );
        assert_eq!((written.load(SeqCst), world.notifications()), (strikes, run + 1));
    }
    assert_eq!(weeks_in(&world.read("main", STATE)), days);
    let subjects = world.git(&["log", "--format=%s", "main"]);
    assert_eq!((subjects.matches("verdict 20").count(), subjects.matches("Work").count()), (RUNS, RUNS + RUNS / 5 + 2));
    kept.git(&["fsck", "--no-dangling"]);
}

#[test]
fn a_run_that_always_loses_gives_up_without_notifying() {
    let world = World::new();
    write_during(&world, WEEKS[0], |request, _| starts_push(request));
    world.attempt("commit", WEEKS[0]).exits(1).says("pushed first 12 times");
    assert_eq!((world.read("main", STATE), world.notifications()), (TRACKERS.to_owned(), 0));
}

#[test]
fn the_retry_decides_on_what_the_winner_pushed() {
    let (world, once) = (World::new(), std::sync::Once::new());
    world.intercept(move |hub, request, serve| {
        if sends_push(request) {
            once.call_once(|| hub.commit("main", |repo| publish(repo, "2026-05-16", "perihelion")));
        }
        serve()
    });
    assert_eq!(outcomes(&world.verdict("commit", DEADLINE)), ["demote/quakes opened"]);
}

#[test]
fn a_commit_that_reaches_our_branch_as_we_rebuild_it_survives() {
    let (world, once) = (World::new(), std::sync::Once::new());
    world.verdict("commit", DEADLINE);
    world.edit("main", "aeon.yml", "0 6", "5 6");
    world.intercept(move |hub, request, serve| {
        if starts_push(request) {
            once.call_once(|| hub.commit(DEMOTE_COMETS, |repo| _ = repo.write("NOTES.md", "Mine\n")));
        }
        serve()
    });
    assert_eq!(outcomes(&world.sync(DEADLINE)), ["demote/comets left-alone", "demote/quakes updated"]);
    assert_eq!(world.read(DEMOTE_COMETS, "NOTES.md"), "Mine\n");
}

#[test]
fn runs_at_once_count_and_notify_once() {
    for (mode, branch, pulls) in [("commit", "main", 2), ("pr", STANDING, 3)] {
        let world = World::new();
        let (shared, other) = (world.checkout(), world.checkout());
        std::thread::scope(|scope| {
            for checkout in [&shared, &shared, &other] {
                scope.spawn(|| Run::of(&mut world.verdict_in(checkout, mode, DEADLINE)).ok());
            }
        });
        assert_eq!(weeks_in(&world.read(branch, STATE)), [DEADLINE]);
        assert_eq!((world.notifications(), world.pulls().len()), (1, pulls));
    }
}
