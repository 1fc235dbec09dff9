//! A failure at each API call and git exchange in turn: the next run ends where an undisturbed one does.

use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use super::*;
use crate::support::server::Reply;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fault {
    /// This request and every later one fails.
    Outage,
    /// The request takes effect, but its reply is an error. The run must get over it by itself.
    LostReply,
    /// The request takes effect, and the run is killed before it hears so.
    Kill,
}

/// In the next run `comets` is withdrawn, `quakes` is rebuilt, and `stars` is opened, with reviewers.
fn eventful_week(mode: &str) -> World {
    let world = World::with_settings("delivery: { reviewers: [ada] }");
    world.commit("main", |repo| {
        repo.replace(STATE, "| quakes |", "| stars | 2026-04-20 | 2026-05-25 | pending | 0 | 0 |\n| quakes |");
        repo.replace(STATE, "quakes:\n", "stars:\n  - \"nova\"\nquakes:\n");
    });
    world.verdict(mode, DEADLINE);
    world.commit("main", |repo| {
        publish(repo, "2026-05-20", "perihelion");
        repo.write("aeon.yml", format!("{SCHEDULES}  stars: {{ enabled: true, schedule: \"0 9 * * *\" }}\n"));
    });
    world
}

/// Everything on the server but the ids of commits, which depend on the clock.
fn outcome(world: &World) -> String {
    let branches = world.git(&["for-each-ref", "--format=%(refname) %(tree)", "refs/heads"]);
    let commits = world.git(&["rev-list", "--count", "--branches"]);
    let pulls = format!("{:#?}", world.pulls());
    format!("{branches}{commits}{}", regex::Regex::new("[0-9a-f]{40}").unwrap().replace_all(&pulls, "SHA"))
}

fn run_with_fault(world: &World, mut command: Command, fault: Fault, step: usize) -> bool {
    let (child, seen) = (Arc::new(Mutex::new(None::<Child>)), AtomicUsize::new(0));
    let victim = Arc::clone(&child);
    world.intercept(move |_, _, serve| {
        let number = seen.fetch_add(1, SeqCst);
        if number < step || (number > step && fault != Fault::Outage) {
            return serve();
        }
        if fault != Fault::Outage {
            serve();
        }
        if fault == Fault::Kill {
            victim.lock().unwrap().as_mut().unwrap().kill().unwrap();
        }
        Reply::new(502, "Bad Gateway")
    });
    let mut output = {
        let mut slot = child.lock().unwrap();
        slot.insert(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()).stdout.take().unwrap()
    };
    std::io::copy(&mut output, &mut std::io::sink()).unwrap();
    world.stop_intercepting();
    let status = child.lock().unwrap().as_mut().unwrap().wait().unwrap();
    assert_eq!(status.code().is_none(), fault == Fault::Kill, "step {step}: {status}");
    status.success()
}

fn recovers(mode: &str, fault: Fault) {
    let world = eventful_week(mode);
    let (restore, before) = (world.checkpoint(), world.requests().len());
    let undisturbed = outcomes(&world.verdict(mode, WEEKS[3]));
    assert!(
        undisturbed
            .ends_with(&["demote/comets withdrawn", "demote/quakes updated", "demote/stars opened"].map(String::from)),
        "{undisturbed:?}"
    );
    let (expected, steps) = (outcome(&world), world.requests().split_off(before));
    for (step, request) in steps.iter().enumerate() {
        restore();
        let place = format!("{fault:?} at step {step}, {} {}", request.method, request.url);
        let (checkout, sent) = (world.checkout(), world.notifications());
        let succeeded = run_with_fault(&world, world.verdict_in(&checkout, mode, WEEKS[3]), fault, step);
        if fault == Fault::LostReply {
            assert!(succeeded, "{place}");
        } else {
            let next = Run::of(&mut world.verdict_in(&checkout, mode, WEEKS[3]));
            assert_eq!(next.code, Some(0), "{place}: {}", next.stderr);
        }
        assert_eq!(outcome(&world), expected, "{place}");
        assert_eq!(checkout.git(&["status", "--porcelain"]), "", "{place}");
        // The message waits for its pull requests' links. If the run dies with its state landed, the next sends none.
        let may_lose_message = fault == Fault::Kill && steps[..=step].iter().any(sends_push);
        let sent = world.notifications() - sent;
        assert!(sent == 1 || (sent == 0 && may_lose_message), "{place}: {sent} notifications");
    }
}

#[test]
fn commit_recovers_from_an_outage() {
    recovers("commit", Fault::Outage);
}

#[test]
fn commit_recovers_from_a_lost_reply() {
    recovers("commit", Fault::LostReply);
}

#[test]
fn commit_recovers_from_a_kill() {
    recovers("commit", Fault::Kill);
}

#[test]
#[ignore = "slow: see .ci/slow"]
fn pr_recovers_from_an_outage() {
    recovers("pr", Fault::Outage);
}

#[test]
#[ignore = "slow: see .ci/slow"]
fn pr_recovers_from_a_lost_reply() {
    recovers("pr", Fault::LostReply);
}

#[test]
#[ignore = "slow: see .ci/slow"]
fn pr_recovers_from_a_kill() {
    recovers("pr", Fault::Kill);
}

/// The lock makes the update of the checkout fail after it has written the files, as a kill would leave it.
#[test]
fn a_half_updated_checkout_is_finished_by_the_next_run() {
    let world = World::new();
    for lock in [".git/index.lock", ".git/refs/heads/main.lock"] {
        let (checkout, restore) = (world.checkout(), world.checkpoint());
        checkout.write(lock, "");
        Run::of(&mut world.verdict_in(&checkout, "commit", WEEKS[0])).ok().says("not brought up to date");
        let state = world.read("main", STATE);
        checkout.write(lock, "taken after the run's note").write(STATE, &state[..100]);

        assert_eq!(Run::of(&mut world.verdict_in(&checkout, "commit", WEEKS[1])).ok().stderr, "");
        assert_eq!(checkout.git(&["status", "--porcelain", "--branch"]), "## main...origin/main\n");
        assert_eq!(weeks_in(&checkout.read(STATE)), WEEKS[..2]);
        restore();
    }
}
