use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::Instant;

use super::{RUN, run_under};
use crate::support::{Repo, STATE};
use crate::verdict::fleet;

const LOG: &str = "memory/logs/2026-03-30.md";

fn busy_fleet() -> Repo {
    let repo = fleet();
    repo.write(LOG, "## Essay\n- An agent's line\n".repeat(2000));
    repo
}

fn saved(repo: &Repo) -> [String; 2] {
    [repo.read(STATE), repo.read(LOG)]
}

fn assert_same_as(undisturbed: &Repo, repo: &Repo) {
    assert!(saved(repo) == saved(undisturbed));
    assert_eq!(repo.git(&["status", "--porcelain", "-uall"]), undisturbed.git(&["status", "--porcelain", "-uall"]));
}

#[test]
fn a_run_killed_at_any_point_leaves_whole_files_and_the_next_run_is_right() {
    let undisturbed = busy_fleet();
    let (before, start) = (saved(&undisturbed), Instant::now());
    undisturbed.run(&RUN).ok();
    let (length, after, mut random) = (start.elapsed(), saved(&undisturbed), fastrand::Rng::with_seed(8));
    for _ in 0..25 {
        let repo = busy_fleet();
        let mut child = repo.command(&RUN).stdout(Stdio::null()).spawn().unwrap();
        // Skewed towards the end of the run, where the writes are.
        std::thread::sleep(length.mul_f64(random.f64().sqrt()));
        child.kill().unwrap();
        child.wait().unwrap();
        for (index, text) in saved(&repo).iter().enumerate() {
            assert!(*text == before[index] || *text == after[index], "a file is half written");
        }
        repo.run(&RUN).ok();
        assert_same_as(&undisturbed, &repo);
    }
}

#[test]
fn a_full_disk_changes_nothing_and_a_death_in_mid_write_is_put_right() {
    let (undisturbed, repo) = (busy_fleet(), busy_fleet());
    undisturbed.run(&RUN).ok();
    let before = repo.files();
    // The tracker file fits under the limit, and the log does not.
    run_under("trap '' XFSZ; ulimit -f 16", &repo, &RUN)
        .exits(1)
        .says("2026-03-30.md: cannot be written")
        .says("free some space");
    assert!(repo.files() == before);
    let whole = saved(&repo);
    assert_eq!(run_under("ulimit -c 0; ulimit -f 16", &repo, &RUN).code, None);
    assert!(saved(&repo) == whole);
    repo.run(&RUN).ok();
    assert_same_as(&undisturbed, &repo);
}

#[test]
fn runs_at_once_count_one_week_and_notify_once() {
    let (undisturbed, repo) = (busy_fleet(), busy_fleet());
    undisturbed.run(&RUN).ok();
    let rivals: Vec<_> =
        (0..6).map(|_| repo.command(&RUN).arg("--format=json").stdout(Stdio::piped()).spawn().unwrap()).collect();
    let results = rivals
        .into_iter()
        .map(|rival| serde_json::from_slice::<serde_json::Value>(&rival.wait_with_output().unwrap().stdout).unwrap());
    assert_eq!(results.filter(|result| result["notification"].is_string()).count(), 1);
    assert_same_as(&undisturbed, &repo);
}

#[test]
fn a_file_keeps_its_permissions_and_a_link_stays_a_link() {
    let repo = fleet();
    let (link, target) = (repo.path().join(STATE), repo.path().join("trackers.md"));
    std::fs::rename(&link, &target).unwrap();
    std::os::unix::fs::symlink("../../trackers.md", &link).unwrap();
    std::fs::set_permissions(&target, std::fs::Permissions::from_mode(0o640)).unwrap();
    repo.run(&RUN).ok();
    assert!(link.is_symlink() && repo.read("trackers.md").contains("| demote |"));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_disk_that_fills_in_mid_append_leaves_the_log_as_it_was() {
    let repo = fleet();
    let before = repo.write(LOG, "- A line\n".repeat(900)).files();
    run_under("trap '' XFSZ; ulimit -f 16", &repo, &RUN).exits(1).says("2026-03-30.md: cannot be written");
    assert!(repo.files() == before);
}

#[test]
fn a_full_disk_leaves_the_checkout_whole_in_commit_mode() {
    let (repo, commit) = (busy_fleet(), [&RUN[..], &["--deliver", "commit"]].concat());
    let before = repo.commit_on("2026-03-29").files();
    run_under("trap '' XFSZ; ulimit -f 16", &repo, &commit).exits(1).says("the disk may be full");
    assert!(repo.files() == before);
    repo.run(&commit).ok();
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    assert!(repo.read(LOG).contains("SIGNAL_VERDICT_OK"));
}

#[test]
fn an_agent_that_holds_the_log_open_loses_no_line() {
    let repo = busy_fleet();
    let mut log = std::fs::File::options().append(true).open(repo.path().join(LOG)).unwrap();
    repo.run(&RUN).ok();
    std::io::Write::write_all(&mut log, b"- A late line\n").unwrap();
    assert!(repo.read(LOG).ends_with("SIGNAL_VERDICT_DEMOTE: river-gauge\n- A late line\n"));
}
