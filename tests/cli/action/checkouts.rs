//! Workspaces with no checkout that can be used as it is, and the runner's paths.

use super::*;
use crate::support::github::REPOSITORY;

fn in_workspace(github: &GitHub, workspace: &Repo, inputs: &[(&str, &str)]) -> Step {
    let mut command = github.command(workspace, &["action"]);
    command.env("GITHUB_WORKSPACE", workspace.path()).env("INPUT_TODAY", DEADLINE);
    Step::of(command, inputs)
}

fn without_git(workspace: Repo) -> Repo {
    fs::remove_dir_all(workspace.path().join(".git")).unwrap();
    workspace
}

/// As git 2.45 and later leave it, to a reader that knows no reftable.
fn as_reftable(workspace: Repo) -> Repo {
    let config = workspace.read(".git/config").replace("repositoryformatversion = 0", "repositoryformatversion = 1");
    workspace.write(".git/config", config + "[extensions]\n\trefstorage = reftable\n");
    workspace.write(".git/HEAD", "ref: refs/heads/.invalid\n");
    workspace
}

fn sparse(workspace: Repo) -> Repo {
    workspace.git(&["sparse-checkout", "set", "memory"]);
    workspace
}

#[test]
fn the_repository_is_fetched_where_the_checkout_will_not_do() {
    let kinds: [fn(Repo) -> Repo; 4] = [|_| without_git(Repo::new()), without_git, as_reftable, sparse];
    for kind in kinds {
        let github = GitHub::hosting(&fleet());
        let workspace = kind(github.checkout());
        let before = workspace.files();
        for mode in ["dry-run", "commit"] {
            let step = in_workspace(&github, &workspace, &[("deliver", mode)]).exits(0);
            assert_eq!((step.outputs["newly-demoted"].as_str(), step.annotations()), (r#"["moon-watch"]"#, vec![]));
        }
        assert_eq!((github.pulls().len(), workspace.files()), (1, before));
        assert!(github.read("main", STATE).contains(&format!("- {DEADLINE}: ")));
    }
}

#[test]
fn what_is_written_lands_in_the_workspace() {
    let github = GitHub::hosting(&fleet());
    for workspace in [without_git(Repo::new()), as_reftable(github.checkout())] {
        in_workspace(&github, &workspace, &[("deliver", "write")]).exits(0);
        assert!(workspace.read(STATE).contains(&format!("- {DEADLINE}: ")));
    }
}

#[test]
fn an_empty_path_is_not_taken_for_the_workflows_own_repository() {
    let (github, workspace) = (GitHub::hosting(&fleet()), without_git(Repo::new()));
    fs::create_dir(workspace.path().join("other")).unwrap();
    let step = in_workspace(&github, &workspace, &[("path", "other")]).exits(1);
    assert!(step.annotations()[0].contains("add an `actions/checkout` step") && github.requests().is_empty());
}

#[test]
fn the_runners_paths_are_translated_and_a_file_that_would_vanish_is_refused() {
    let (workspace, temp) = (fleet(), TempDir::new().unwrap());
    let report = |args: &str, runner_workspace: &str| {
        let mut command = workspace.command(&["action"]);
        command.env("GITHUB_WORKSPACE", workspace.path()).env("RUNNER_TEMP", temp.path());
        command.env("GITHUB_REPOSITORY", REPOSITORY).env("RUNNER_WORKSPACE", runner_workspace);
        Step::of(command, &[("command", "report"), ("args", args)])
    };
    for (known, name) in [("/no/runner/work/agent", "a.md"), ("", "b.md")] {
        report(&format!("--out /no/runner/work/agent/agent/{name}"), known).exits(0);
        report(&format!("--out=/no/runner/work/_temp/{name}"), known).exits(0);
        assert!(workspace.path().join(name).exists() && temp.path().join(name).exists());
    }
    for outside in ["--out /no/such/report.md", "--out ../report.md"] {
        assert!(report(outside, "/no/runner/work/agent").exits(2).annotations()[0].contains("would vanish"));
    }
}
