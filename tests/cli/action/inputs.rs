use proptest::prelude::*;

use super::*;
use crate::support::seeded;

fn manifest() -> Value {
    serde_yaml::from_str(include_str!("../../../action.yml")).unwrap()
}

#[test]
fn with_no_inputs_it_commits_a_verdict_as_the_manifest_says() {
    let manifest = manifest();
    let defaults =
        ["command", "deliver", "path"].map(|name| (name, manifest["inputs"][name]["default"].as_str().unwrap()));
    let emptied = ["command", "args", "deliver", "path", "today"].map(|name| (name, ""));
    for inputs in [&[][..], &defaults, &emptied] {
        let github = GitHub::hosting(&Repo::with(&[("aeon.yml", SCHEDULES)]));
        let step = Step::hosted(&github, inputs).exits(0);
        assert_eq!(step.outputs["outcome"], "seeded");
        assert_eq!(Some(&step.outputs["commit"]), github.tip("main").as_ref());
    }
}

#[test]
fn the_manifest_declares_exactly_the_outputs_that_are_written() {
    let mut declared: Vec<String> = manifest()["outputs"].as_object().unwrap().keys().cloned().collect();
    declared.sort();
    let step = Step::local(&fleet(), &[("command", "check")]).exits(0);
    assert_eq!(step.outputs.into_keys().collect::<Vec<_>>(), declared);
}

#[test]
fn every_command_that_the_manifest_names_exists() {
    let manifest = manifest();
    let (_, commands) = manifest["inputs"]["command"]["description"].as_str().unwrap().split_once(": ").unwrap();
    for command in commands.trim_end_matches('.').replace(" or", ",").split(", ") {
        let step = Step::local(&fleet(), &[("command", command), ("args", "--help")]).exits(0);
        assert!(step.summary.contains(&format!("Usage: signal-verdict {command}")), "{}", step.summary);
    }
}

#[test]
fn deliver_reaches_a_subcommand_and_is_ignored_by_a_command_that_changes_nothing() {
    let github = GitHub::hosting(&fleet());
    let added =
        Step::hosted(&github, &[("command", "beats"), ("args", "add 'Ferry strike'"), ("deliver", "pr")]).exits(0);
    assert_eq!(added.json("pull-requests")[0]["number"], 1);
    let inputs = [("command", "explain tide-watch"), ("deliver", "pr"), ("today", PENDING_DAY)];
    let explained = Step::hosted(&github, &inputs).exits(0);
    assert!(explained.summary.contains("```text\n") && explained.summary.contains(ARTICLE), "{}", explained.summary);
    assert_eq!((explained.outputs["pull-requests"].as_str(), github.pulls().len()), ("", 1));
}

#[test]
fn arguments_are_split_without_a_shell_and_win_over_inputs() {
    let workspace = Repo::with(&[("an $(agent)/aeon.yml", SCHEDULES)]);
    let quoted = "--repo 'an $(agent)'\r\n# a comment\r\n--deliver dry-run";
    for args in [quoted, r#"["--repo", "an $(agent)", "--deliver=dry-run"]"#] {
        let step = Step::local(&workspace, &[("args", args), ("deliver", "write"), ("path", "elsewhere")]).exits(0);
        assert_eq!(step.json("result")["deliver"], "dry-run");
        assert_eq!(workspace.files().len(), 1);
    }
}

#[test]
fn a_wrong_input_is_named_with_its_remedy() {
    let wrong = [
        ("command", "verdikt"),
        ("command", "action"),
        ("deliver", "comit"),
        ("today", "9 March"),
        ("args", "--nonsense"),
        ("args", "it's"),
        ("args", "[--today]"),
        ("path", "missing"),
    ];
    let workspace = fleet();
    let before = workspace.files();
    let tell = |input: (&str, &str)| {
        let step = Step::local(&workspace, &[input]);
        assert!(step.summary.contains("### Errors") && step.outputs["error-count"] == "1");
        format!("{input:?} exits with {}\n{}\n", step.run.code.unwrap(), step.annotations().join("\n"))
    };
    insta::assert_snapshot!(wrong.map(tell).concat());
    assert_eq!(workspace.files(), before);
}

#[test]
fn a_missing_checkout_step_is_an_error() {
    let workspace = Repo::new();
    fs::remove_dir_all(workspace.path().join(".git")).unwrap();
    let step = Step::local(&workspace, &[]).exits(1);
    assert!(step.annotations()[0].contains("add an `actions/checkout` step"));
    assert!(workspace.files().is_empty());
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn mangled_inputs_never_panic(
        name in "args|deliver|today|command",
        value in r#"(--today|check|2026-0|['"\\\[\],#=é \n-]){1,8}"#,
    ) {
        let step = Step::local(&fleet(), &[("command", "check"), (&name, &value)]);
        prop_assert!(matches!(step.run.code, Some(0..=2)) && step.outputs.contains_key("result"));
    }
}
