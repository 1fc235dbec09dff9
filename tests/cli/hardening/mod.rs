//! Accidents and limits: kills, full disks, rivals, and files at and past each bound.
#![cfg(unix)]

mod accidents;
mod limits;

use std::process::Command;

use crate::support::{Repo, Run};

const RUN: [&str; 3] = ["verdict", "--today", "2026-03-30"];

/// Runs the binary after `setup`, a line of shell such as a `ulimit`.
fn run_under(setup: &str, repo: &Repo, args: &[&str]) -> Run {
    let mut shell = Command::new("sh");
    shell.env_clear().env("RAYON_NUM_THREADS", "2").current_dir(repo.path());
    Run::of(shell.args(["-c", &format!("{setup}; exec \"$@\""), "sh", env!("CARGO_BIN_EXE_signal-verdict")]).args(args))
}
