//! `slow`, `gate`, `model`, `pause` and `resume`, and the check before each.

mod gate;
mod skills;
mod ties;

use crate::support::Repo;

const FILE: &str = ".github/workflows/nightly.yml";

/// A workflow of one step. `crons` are the lines below `schedule:`.
fn workflow(crons: &str, commands: &str) -> String {
    let (crons, commands) = (crons.replace('\n', "\n    "), commands.replace('\n', "\n          "));
    format!(
        "on:\n  schedule:\n    {crons}\njobs:\n  run:\n    runs-on: ubuntu-latest\n    steps:\n      - run: |\n          {commands}\n"
    )
}

fn daily(commands: &str) -> String {
    workflow("- cron: '0 9 * * *'", commands)
}

#[track_caller]
fn assert_refused(repo: &Repo, command: &str, reason: &str) {
    let before = repo.files();
    repo.run(&command.split(' ').collect::<Vec<_>>()).exits(1).says(reason);
    assert_eq!(repo.files(), before);
}
