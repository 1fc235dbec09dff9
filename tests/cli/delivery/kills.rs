//! A run killed at each change that it makes to the clone. `.ci/kills` runs these, since they need `strace`.

use super::plain::with_folder_remote;
use super::*;

/// `start` gives a new clone with a new remote, and the run to try in it.
fn recovers_from_every_kill<R>(start: impl Fn() -> (Repo, Command, R), branches: impl Fn(&R) -> String) {
    let outcome = |repo: &Repo, remote: &R| {
        repo.git(&["fsck", "--no-dangling"]);
        [branches(remote), repo.git(&["rev-parse", "HEAD^{tree}"]), repo.git(&["status", "--porcelain"])]
    };
    let (repo, mut command, remote) = start();
    Run::of(&mut command).ok();
    let (expected, mut kills) = (outcome(&repo, &remote), 0);
    for calls in ["/^rename", "/^link", "/^unlink"] {
        for nth in 1.. {
            let (repo, mut command, remote) = start();
            let mut traced = Command::new("strace");
            traced
                .current_dir(repo.path())
                .env_clear()
                .envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
            traced.args(["-o", "/dev/null", "-e", &format!("inject={calls}:signal=KILL:when={nth}")]);
            let run = Run::of(traced.arg(command.get_program()).args(command.get_args()));
            if run.code.is_some() {
                run.ok();
                break;
            }
            Run::of(&mut command).ok();
            assert_eq!(outcome(&repo, &remote), expected, "killed at {calls} {nth}");
            kills += 1;
        }
    }
    assert!(kills > 10, "only {kills} runs were killed");
}

const TREES: [&str; 3] = ["for-each-ref", "--format=%(refname) %(tree)", "refs/heads"];

#[test]
#[ignore = "needs strace"]
fn in_a_shallow_checkout() {
    let start = || {
        let world = World::new();
        let checkout = world.checkout();
        world.edit("main", "README.md", "Hello", "Hello again");
        let command = world.verdict_in(&checkout, "commit", WEEKS[0]);
        (checkout, command, world)
    };
    recovers_from_every_kill(start, |world| world.git(&TREES));
}

#[test]
#[ignore = "needs strace"]
fn with_a_folder_as_the_remote() {
    let start = || {
        let (repo, remote) = with_folder_remote();
        let command = repo.command(&["verdict", "--deliver", "commit", "--today", DEADLINE]);
        (repo, command, remote)
    };
    recovers_from_every_kill(start, |remote| {
        Run::of(Command::new("git").arg("-C").arg(remote.path()).args(TREES)).ok().stdout
    });
}
