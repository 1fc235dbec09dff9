#![cfg(unix)]

use super::*;
use crate::support::{Run, SETTINGS};

/// A shell writes the file: one that this process held open could be busy while another test forks.
fn with_script(script: &str) -> Repo {
    let repo = fleet("tide");
    let install = ["-c", "printf %s \"$0\" > notify && chmod +x notify", script];
    Run::of(Command::new("sh").args(install).current_dir(repo.path())).ok();
    repo
}

#[test]
fn the_script_gets_the_file_and_no_channel_is_sent_to_beside_it() {
    let (repo, server) = (with_script("#!/bin/sh\necho \"$@\" $INPUT_TOKEN > called\necho noise\n"), accepting());
    let run = Run::of(verdict(&repo).envs(every_channel(&server)).env("INPUT_TOKEN", "withheld")).ok();
    assert_eq!(repo.read("called"), format!("-f {PENDING}\n"));
    assert!(server.requests().is_empty() && !run.stdout.contains("noise"));
}

#[test]
fn an_older_script_gets_the_text_as_its_only_argument() {
    let repo = with_script("#!/bin/sh\nMSG=\"$1\"\nprintf '%s %s\\n' $# \"$MSG\" > called\n");
    repo.replace(STATE, "'tide'", "'$(touch expanded)'");
    Run::of(&mut verdict(&repo)).ok();
    assert_eq!(repo.read("called"), format!("1 {}", repo.read(PENDING)));
    assert!(repo.read("called").contains("$(touch expanded)") && !repo.path().join("expanded").exists());
}

#[test]
fn a_failing_script_is_a_warning_and_may_have_sent_already() {
    let (repo, server) = (with_script("#!/bin/sh\nexit 3\n"), accepting());
    Run::of(verdict(&repo).envs(discord(&server))).ok().says("warning: ./notify: failed with exit status: 3");
    assert!(repo.read(STATE).contains("- 2026-03-09: ") && server.requests().is_empty());
}

#[test]
fn a_hanging_script_is_stopped_with_what_it_started() {
    let repo = with_script("#!/bin/sh\n(sleep 20; echo survived) > pipe &\nwait\n");
    repo.write(SETTINGS, "notify:\n  timeout-seconds: 2\n");
    Run::of(Command::new("mkfifo").arg("pipe").current_dir(repo.path())).ok();
    let pipe = repo.path().join("pipe");
    let heard = std::thread::spawn(|| std::fs::read_to_string(pipe).unwrap());
    Run::of(&mut verdict(&repo)).ok().says("was stopped after 2 seconds").says("notify.timeout-seconds");
    assert_eq!(heard.join().unwrap(), "");
    assert!(repo.read(STATE).contains("- 2026-03-09: "));
}

#[test]
fn the_channels_take_over_from_a_script_that_is_not_started() {
    let switched_off = with_script("#!/bin/sh\n");
    switched_off.write(SETTINGS, "notify:\n  script: false\n");
    let not_executable = fleet("tide");
    not_executable.write("notify", "#!/bin/sh\n");
    let folder = fleet("tide");
    folder.write("notify/README.md", "");
    let cases = [
        (with_script("#!/no/such/shell\n"), Some("its interpreter is not installed")),
        (not_executable, Some("chmod +x notify")),
        (switched_off, None),
        (folder, None),
    ];
    for (repo, warning) in cases {
        let server = accepting();
        let run = Run::of(verdict(&repo).envs(discord(&server))).ok().says(warning.unwrap_or_default());
        assert_eq!((server.requests().len(), run.stderr.contains("warning")), (1, warning.is_some()));
    }
}
