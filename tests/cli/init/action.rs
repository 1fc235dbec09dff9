//! In the action, `init` proposes its files and never writes the workflow.

use super::*;
use crate::support::github::GitHub;
use crate::support::{Run, SETTINGS, STATE};

fn action(github: &GitHub, deliver: &str) -> (Repo, String) {
    let (checkout, summary) = (github.checkout(), tempfile::NamedTempFile::new().unwrap());
    let mut command = github.command(&checkout, &["action"]);
    command.envs([
        ("GITHUB_ACTIONS", "true"),
        ("INPUT_COMMAND", "init"),
        ("INPUT_TODAY", TODAY),
        ("INPUT_DELIVER", deliver),
    ]);
    Run::of(command.env("GITHUB_STEP_SUMMARY", summary.path())).ok();
    (checkout, std::fs::read_to_string(summary.path()).unwrap())
}

#[test]
fn proposes_the_tracker_file_and_settings_once() {
    for deliver in ["commit", "pr"] {
        let github = GitHub::hosting(harbour().commit_on(TODAY));
        let base = github.tip("main");
        let (_, summary) = action(&github, deliver);
        let pull = github.pull(1);
        assert_eq!(github.tip("main"), base);
        assert_eq!(github.git(&["diff", "--name-only", "main", &pull.branch]), format!("{SETTINGS}\n{STATE}\n"));
        for page in [&summary, &pull.body] {
            for part in ["**Never cited:** `berth-leaderboard`", "gathers data", "to add by hand", "6 weekly runs"] {
                assert!(page.contains(part), "{part} is not in:\n{page}");
            }
        }
        action(&github, deliver);
        assert_eq!(github.pulls(), [pull]);
        github.merge(1);
        action(&github, deliver);
        assert_eq!(github.pulls().len(), 1);
    }
}

#[test]
fn writes_no_workflow_into_the_workspace() {
    let (checkout, _) = action(&GitHub::hosting(harbour().commit_on(TODAY)), "write");
    assert!(checkout.read(STATE).contains("dredge-watch"));
    assert_eq!(checkout.read(WORKFLOW), "");
}
