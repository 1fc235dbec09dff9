use serde_json::json;

use super::*;
use crate::support::github::basic_credentials;

/// The lines that a runner would obey if commands were never suspended.
fn commands(run: &Run) -> Vec<&str> {
    let lines = run.stdout.split(['\r', '\n']).chain(run.stderr.split(['\r', '\n']));
    lines.filter(|line| line.trim_start().starts_with("::") || line.contains("##[")).collect()
}

#[test]
fn a_demotion_is_reported_in_the_outputs_and_the_summary() {
    let github = GitHub::hosting(&fleet());
    let evidence = format!("/blob/{}/{ARTICLE}?plain=1#L3", github.tip("main").unwrap());
    let summary = Step::hosted(&github, &[("today", PENDING_DAY)]).exits(0).summary;
    assert!(summary.contains(&evidence), "{summary}");
    let mut step = Step::hosted(&github, &[("today", DEADLINE)]).exits(0);
    let (result, pulls) = (step.json("result"), step.json("pull-requests"));
    assert_eq!((&result["schema_version"], &result["pull_requests"]), (&json!(1), &pulls));
    assert_eq!((&pulls[0]["number"], &pulls[0]["outcome"]), (&json!(1), &json!("opened")));
    assert_eq!(step.outputs.remove("commit"), github.tip("main"));
    assert!(step.summary.contains(pulls[0]["url"].as_str().unwrap()), "{}", step.summary);
    step.outputs.retain(|name, _| !["result", "pull-requests"].contains(&name.as_str()));
    insta::assert_snapshot!(format!("{:#}", json!(step.outputs)).replace(pulls[0]["url"].as_str().unwrap(), "[url]"));
}

#[test]
fn a_first_run_says_what_to_do_next() {
    let github = GitHub::hosting(&Repo::with(&[("aeon.yml", SCHEDULES)]));
    let summary = Step::hosted(&github, &[]).exits(0).summary;
    for step in [STATE, "Allow GitHub Actions to create and approve pull requests"] {
        assert!(summary.contains(step), "{summary}");
    }
}

#[test]
fn check_fails_with_an_annotation_on_the_faulty_line() {
    let faulty = TRACKERS.replace("| moon-watch | 2026-03-01", "| moon-watch | 04/05/2026");
    let workspace = Repo::with(&[(&format!("a,b/{STATE}"), &faulty)]);
    let check = || Step::local(&workspace, &[("command", "check"), ("path", "a,b")]).exits(1);
    let step = check();
    assert!(step.annotations()[0].starts_with(&format!("::error title=signal-verdict,file=a%2Cb/{STATE},line=11::")));
    assert!(step.summary.contains(&format!("{STATE}:11:")));

    workspace.git(&["init", "-q", "a,b"]);
    assert!(check().annotations()[0].contains(&format!(",file={STATE},line=11::")));
}

#[test]
fn other_peoples_text_starts_no_workflow_command() {
    let workspace = fleet();
    let hostile = "::error::boo ##[error]boo %0A::error::boo";
    workspace.replace(ARTICLE, "rose 40 cm", &format!("rose {hostile} 40 cm"));
    workspace.replace(STATE, "## Weekly Log", &format!("{hostile}\n\n## Weekly Log"));
    workspace.replace(STATE, "[lunar eclipse]", &format!("['{hostile}']"));
    workspace.write("articles/a\n::error::boo ##[error]boo-2026-03-07.md", b"\0\xff\0");
    workspace.write(&format!("memory/logs/{PENDING_DAY}.md"), format!("{hostile}\n"));

    let step = Step::local(&workspace, &[("deliver", "dry-run"), ("today", PENDING_DAY)]).exits(0);
    let given = commands(&step.run);
    let password = given[0].strip_prefix("::stop-commands::").unwrap();
    assert_eq!(given[1], format!("::{password}::"));
    assert_eq!(given[2..], step.annotations());
    assert!(step.run.stdout.contains("boo") && !step.run.stdout.contains("##["));
    assert!(step.outputs["result"].contains("##[error]boo"));

    let in_a_run_step = |format| {
        let arguments = ["verdict", "--deliver", "dry-run", "--today", PENDING_DAY, "--format", format];
        Run::of(workspace.command(&arguments).env("GITHUB_ACTIONS", "true")).ok()
    };
    assert_eq!(commands(&in_a_run_step("text")), [""; 0]);
    assert_eq!(commands(&in_a_run_step("json")), [""; 0]);
    assert_eq!(in_a_run_step("json").json(), step.json("result"));
}

#[test]
fn the_token_is_masked_first_and_shown_nowhere_else() {
    let github = GitHub::hosting(&fleet());
    github.state().read_only = true;
    let step = Step::hosted(&github, &[("today", DEADLINE)]).exits(1);
    let log = step.run.stdout.strip_prefix(&format!("::add-mask::{TOKEN}\n")).unwrap();
    let everything = format!("{log}{}{}{:?}", step.run.stderr, step.summary, step.outputs);
    assert!(everything.contains("contents: write"), "{everything}");
    assert!(!everything.contains(TOKEN) && !everything.contains(&basic_credentials()));

    let elsewhere = Run::of(fleet().command(&["action"]).env("INPUT_COMMAND", "check").env("INPUT_TOKEN", TOKEN)).ok();
    assert!(!elsewhere.stdout.contains(TOKEN));
}

#[test]
fn a_matrix_job_delivers_to_the_repository_that_it_checked_out() {
    let github = GitHub::hosting(&fleet());
    let checkout = github.checkout();
    let mut command = github.command(&checkout, &["action"]);
    command.env("GITHUB_REPOSITORY", "acme/control-room").env("GITHUB_REF", "refs/heads/trunk");
    let step = Step::of(command, &[("today", DEADLINE), ("token", TOKEN)]).exits(0);
    assert_eq!((Some(&step.outputs["commit"]), github.pulls().len()), (github.tip("main").as_ref(), 1));
    assert!(!step.summary.contains("control-room"), "{}", step.summary);
}

#[test]
fn a_refused_pull_request_links_its_branch_and_names_the_setting() {
    let github = GitHub::hosting(&fleet());
    github.state().refuses_to_open = true;
    let summary = Step::hosted(&github, &[("today", DEADLINE)]).summary;
    assert!(summary.contains(&format!("[Open its pull request]({}/compare/main...", github.clone_url())), "{summary}");
    assert!(summary.contains("Allow GitHub Actions to create and approve pull requests"), "{summary}");
}

#[test]
fn a_dry_run_shows_its_diff() {
    let summary = Step::local(&fleet(), &[("deliver", "dry-run"), ("today", PENDING_DAY)]).exits(0).summary;
    insta::assert_snapshot!(summary.split_once("### Changes").unwrap().1);
}
