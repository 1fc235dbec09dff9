//! What releases promised and wrote, as frozen in `fixtures/compatibility/`. Add to those files; never edit them.

use serde_json::{Value, json};

use crate::support::github::{GitHub, Pull};
use crate::support::{Repo, Run, STATE, binary};

/// The day of the last run that wrote the stored files.
const STORED_ON: &str = "2026-05-11";
const BEATS: &str = "memory/topics/beat-tracker.md";

fn stored() -> Repo {
    Repo::from_fixtures(&["demo", "examples", "beats-demo", "compatibility/stored"])
}

/// Each value below `value`, as `.path[].to.it type`.
fn fields(value: &Value, path: &str) -> Vec<String> {
    let (kind, below): (_, Vec<_>) = match value {
        Value::Object(map) => ("object", map.iter().map(|(key, value)| (format!("{path}.{key}"), value)).collect()),
        Value::Array(items) => ("list", items.iter().map(|item| (format!("{path}[]"), item)).collect()),
        Value::String(_) => ("text", Vec::new()),
        Value::Number(_) => ("number", Vec::new()),
        Value::Bool(_) => ("boolean", Vec::new()),
        Value::Null => ("any", Vec::new()),
    };
    let below = below.into_iter().flat_map(|(path, value)| fields(value, &path));
    below.chain([format!("{path} {kind}"), format!("{path} any")]).collect()
}

/// The field after the upgrade steps in `CHANGELOG.md`, or `None` if they remove it.
fn upgraded(command: &str, field: &str) -> Option<String> {
    let removed = [
        ".uncited",
        ".totals.runs",
        ".totals.recorded_runs",
        ".totals.uncited_",
        ".totals.demotion_",
        ".skills[].tracker.pinned",
        ".skills[].tracker.backtest_status",
    ];
    let moved = ["tracker.", "name", "usd ", "usd_a_", "runs_a_month", "articles_written"];
    match field.strip_prefix(".skills[].") {
        _ if command.starts_with("explain") && field == ".tracker text" => Some(".name text".to_owned()),
        _ if command == "report" && removed.iter().any(|start| field.starts_with(start)) => None,
        Some(rest) => moved.iter().any(|start| rest.starts_with(start)).then(|| format!(".jobs[].{rest}")),
        None => Some(field.to_owned()),
    }
}

/// Each block of the file is an exit code and a command, and then the fields of its result.
#[test]
fn results_keep_their_exit_codes_and_fields() {
    let repo = stored();
    for block in include_str!("../../fixtures/compatibility/json.txt").split("\n\n") {
        let mut lines = block.lines();
        let (code, typed) = lines.next().unwrap().split_once(' ').unwrap();
        let mut command = repo.command(&["--today", STORED_ON, "--format", "json"]);
        let run = Run::of(command.args(shlex::split(typed).unwrap())).exits(code.parse().unwrap());
        let found = fields(&run.json(), "");
        let missing: Vec<_> =
            lines.filter_map(|field| upgraded(typed, field)).filter(|field| !found.contains(field)).collect();
        assert!(missing.is_empty(), "`{typed}` lacks {missing:#?}");
    }
}

#[test]
fn commands_keep_their_flags() {
    for line in include_str!("../../fixtures/compatibility/flags.txt").lines() {
        let (command, flags) = line.split_once(": ").unwrap();
        let help = Run::of(binary().args(command.split_whitespace()).arg("--help")).ok().stdout;
        let (options, _examples) = help.split_once("\nExample").unwrap();
        for flag in flags.split(' ') {
            assert!(options.split_whitespace().any(|word| word == flag), "`{command}` lacks {flag}");
        }
    }
}

#[test]
fn the_action_keeps_its_inputs_and_outputs() {
    let frozen: Value = serde_yaml::from_str(include_str!("../../fixtures/compatibility/action.yml")).unwrap();
    let action: Value = serde_yaml::from_str(include_str!("../../action.yml")).unwrap();
    for (name, default) in frozen["inputs"].as_object().unwrap() {
        assert_eq!(action["inputs"].get(name).map(|input| &input["default"]), Some(default), "{name}");
    }
    for name in frozen["outputs"].as_array().unwrap() {
        assert!(action["outputs"].get(name.as_str().unwrap()).is_some(), "{name}");
    }
    assert!(action["inputs"].as_object().unwrap().values().all(|input| input["required"] != true));
}

#[test]
fn the_tracker_file_and_the_settings_go_on_from_where_they_stood() {
    let repo = stored();
    let before = repo.read(STATE);
    repo.run(&["--today", STORED_ON, "check", "--strict"]).ok();
    let result = repo.json(&["--today", "2026-05-18", "verdict"]);
    let row = |it: &Value| format!("{} {} {}/{}", it["name"], it["status"], it["citation_weeks"], it["total_weeks"]);
    let rows: Vec<_> = result["trackers"].as_array().unwrap().iter().map(|it| row(it).replace('"', "")).collect();
    assert_eq!(
        rows,
        ["freight-rates pass 5/7", "port-watch pass 2/7", "patent-radar demote 0/7", "weather-desk pending 0/4"]
    );
    let after = repo.read(STATE);
    assert!(before.lines().filter(|line| !line.starts_with('|')).all(|line| after.contains(line)), "{after}");
}

#[test]
fn the_beat_file_keeps_its_threads_and_beats() {
    let repo = stored();
    let before = repo.read(BEATS);
    let result = repo.json(&["--today", "2026-04-22", "beats"]);
    let threads = result["threads"].as_array().unwrap().iter();
    let threads: Vec<_> = threads.map(|it| json!([it["name"], it["status"], it["beat_count"]])).collect();
    assert_eq!(threads, [json!(["Skerry Ferries strike", "article-ready", 4]), json!(["Harbour tolls", "stale", 0])]);
    assert!(before.lines().filter(|line| line.starts_with("  - ")).all(|beat| repo.read(BEATS).contains(beat)));
}

#[test]
fn quotes_and_sessions_that_were_recorded_are_not_recorded_again() {
    let repo = stored();
    let scan = repo.json(&["--today", STORED_ON, "testimonials", "scan", "calls"]);
    assert_eq!(json!([scan["queued"], scan["review"], scan["left_out"]["declined"]]), json!([[], [], 1]));
    let sidecar = ".orchestrator/metrics/skill-judgments.jsonl";
    let before = repo.read(sidecar);
    repo.json(&["judge", "--transcript", "session.jsonl"]);
    assert_eq!((repo.read(sidecar), before.lines().count()), (before.clone(), 3));
}

#[test]
fn a_declined_pull_request_is_still_known_by_its_branch_and_marker() {
    let github = GitHub::hosting(&stored());
    let sha = github.tip("main").unwrap();
    github.state().pulls.push(Pull {
        number: 1,
        body: r#"<!-- signal-verdict {"job":"signal-verdict","key":"demote/patent-radar","since":"2026-05-11"} -->"#
            .into(),
        branch: "bot/signal-verdict/demote/patent-radar".into(),
        base: "main".into(),
        sha,
        ..Pull::default()
    });
    github.run(&["--today", "2026-05-18", "verdict", "--deliver", "commit"]).ok();
    assert!(github.read("main", STATE).contains("declined 2026-05-18"));
    assert_eq!(github.pulls().len(), 1);
}

fn format_2(name: &str) -> std::path::PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "fixtures/compatibility/format-2", name].iter().collect()
}

/// The branches, pull requests and dashboard that 0.2.0 left on `github`.
fn left_by_format_2(github: &GitHub, name: &str) {
    let mut import = std::process::Command::new("git");
    let stream = std::fs::File::open(format_2(&format!("{name}.git.txt"))).unwrap();
    Run::of(import.current_dir(github.bare()).args(["fast-import", "--force", "--quiet"]).stdin(stream)).ok();
    let left: Value = serde_json::from_slice(&std::fs::read(format_2(&format!("{name}.json"))).unwrap()).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    for (pull, number) in left["pulls"].as_array().unwrap().iter().zip(1..) {
        let [title, body, branch, sha] = ["title", "body", "branch", "sha"].map(|field| text(&pull[field]));
        let (open, labels) = (pull["open"] == true, vec!["needs-review".to_owned()]);
        github.state().pulls.push(Pull {
            number,
            title,
            body,
            branch,
            sha,
            open,
            labels,
            base: "main".into(),
            ..Pull::default()
        });
    }
    github
        .state()
        .jobs
        .dashboards
        .push(crate::support::github::Dashboard { body: text(&left["dashboard"]), open: true });
}

fn handled(github: &GitHub, day: &str) -> (Vec<String>, Value) {
    let result = github.run(&["verdict", "--deliver", "commit", "--format", "json", "--today", day]).ok().json();
    let pulls = result["pull_requests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", it["key"], it["outcome"]).replace('"', ""));
    (pulls.collect(), result)
}

#[test]
fn the_table_the_queue_and_the_pull_requests_of_format_2_are_carried_on() {
    let github = GitHub::hosting(&Repo::with(&[("README.md", "")]));
    left_by_format_2(&github, "aeon");
    let table = github.read("main", crate::jobs::TABLE);
    let (pulls, result) = handled(&github, STORED_ON);
    assert!(
        pulls.contains(&"demote/patent-radar updated".to_owned())
            && !pulls.iter().any(|it| it.contains("strike-alert")),
        "{pulls:?}"
    );
    assert!(
        table.contains("| declined |")
            && table.lines().all(|line| github.read("main", crate::jobs::TABLE).contains(line))
    );
    assert!(!result["notification"].to_string().contains("strike-alert"), "{}", result["notification"]);
    assert_eq!(github.state().jobs.dashboards.len(), 1);
}

#[test]
fn the_dashboard_of_format_2_keeps_its_table_and_its_pull_request() {
    let github = crate::people::ignored();
    left_by_format_2(&github, "workflows");
    let (pulls, result) = handled(&github, crate::people::TODAY);
    assert_eq!((pulls, &result["notification"]), (vec!["slow/digest updated".to_owned()], &Value::Null));
    let dashboards = github.state().jobs.dashboards.clone();
    assert!(
        dashboards.len() == 1
            && dashboards[0].body.contains("| proposed | 2026-06-30 | #1 |")
            && dashboards[0].body.contains("As of")
    );
}
