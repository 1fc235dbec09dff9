//! Which files are jobs, and editing a plain workflow.

use super::*;
use crate::support::SETTINGS;

#[test]
fn three_fleets_share_a_repository_and_a_name() {
    let daily = |commands| workflow("0 6 * * *", commands);
    let repo = Repo::with(&[
        ("aeon.yml", "skills:\n  digest: { enabled: true, schedule: \"0 7 * * *\" }\n"),
        (&path_of("digest"), &daily("./digest.sh")),
        (".github/workflows/digest.yaml", &daily("./other.sh")),
        (&path_of("triage.lock"), &daily("agent")),
        (&path_of("Tide_Tables"), &daily("./tides.sh")),
        (&path_of("scheduler"), &daily("grep schedule aeon.yml")),
        (&path_of("audit"), &daily("signal-verdict verdict")),
        (&path_of("agentics-maintenance"), &daily("close")),
        (&path_of("old/retired"), &daily("./old.sh")),
        (&path_of("ci"), "on:\n  push:\n  # schedule:\n  #   - cron: '0 6 * * *'\njobs: {}\n"),
        (SETTINGS, "jobs:\n  laptop-notes: { commits: 'notes: *', schedule: '0 9 * * MON' }\n"),
    ]);
    assert_eq!(
        column(&repo, "fleet"),
        [
            "Tide_Tables workflow",
            "digest aeon",
            "digest-workflow workflow",
            "digest-workflow-2 workflow",
            "laptop-notes external",
            "triage agentic"
        ]
    );
    repo.run(&["slow", "digest-workflow-2"]).ok();
    assert_eq!(repo.read(&path_of("digest")), workflow("0 6 * * 1", "./digest.sh"));
    repo.run(&["slow", "laptop-notes"]).exits(1).says("change it where it is started");
}

#[test]
fn the_settings_correct_a_job_and_a_slip_in_its_name_is_told() {
    let repo = with_daily(&[("nightly", "./a.sh"), ("site-health", "./b.sh"), ("tests", "./c.sh")]);
    repo.write(SETTINGS, "jobs:\n  nightly: { work: content, usd-a-run: $0.50 }\n");
    assert_eq!(column(&repo, "work"), ["nightly content", "site-health watchdog", "tests automation"]);
    repo.write(SETTINGS, "jobs:\n  nightyl: { pinned: true }\n");
    repo.run(&["report"]).ok().says("did you mean `nightly`?");
    repo.write(SETTINGS, "jobs:\n  nightly: { schedule: '0 1 * * *' }\n");
    repo.run(&["report"]).ok().says("`jobs.nightly.schedule` has no effect");
    repo.write(SETTINGS, "jobs:\n  nightly:\n    commits: '*'\n");
    repo.run(&["report"]).exits(1).says("signal-verdict.yml:3");
}

#[test]
fn a_pause_leaves_a_valid_workflow_with_its_encoding() {
    let file = path_of("digest");
    let text = "\u{feff}on:\r\n  schedule:\r\n    - cron: '0 6 * * MON-FRI' # early\r\njobs: {}\r\n";
    let repo = Repo::with(&[(&file, text)]);
    repo.run(&["pause", "digest"]).ok();
    let paused = "\u{feff}on:\r\n  workflow_dispatch: # while paused\r\n  # paused: schedule:\r\n  \
                  # paused:   - cron: '0 6 * * MON-FRI' # early\r\njobs: {}\r\n";
    assert_eq!(repo.read(&file), paused);
    repo.run(&["pause", "digest"]).ok();
    assert_eq!(repo.read(&file), paused);
}

#[test]
fn a_script_that_knows_the_cron_stops_the_edit() {
    let text = workflow("0 6 * * *", "scripts/pick.sh '${{ github.event.schedule }}'");
    let repo = Repo::with(&[(&path_of("digest"), &text), ("scripts/pick.sh", "[ \"$1\" = '0 6 * * *' ] && brief\n")]);
    repo.run(&["slow", "digest"]).exits(1).says("digest.yml:3").says("github.event.schedule");
    assert_eq!(repo.read(&path_of("digest")), text);
}

#[test]
fn a_broken_workflow_is_listed_with_a_warning() {
    let repo = Repo::with(&[(&path_of("digest"), &(workflow("0 6 * * *", "./a.sh") + "  bad: [\n"))]);
    repo.run(&["report"]).ok().says("digest.yml:").says("invalid YAML");
    assert_eq!(column(&repo, "fleet"), ["digest workflow"]);
    repo.write(&path_of("tabs"), "on:\n\tschedule:\n\t\t- cron: '0 6 * * *'\n");
    repo.run(&["report"]).ok().says("tabs.yml:2").says("indent with spaces");
}
