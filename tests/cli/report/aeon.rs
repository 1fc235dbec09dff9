//! What Aeon's archives, commits and workflows add to its logs and `aeon.yml`.

use serde_json::{Value, json};

use super::runs::{job, scheduled};
use super::{COUNTS, DAY, USAGE, assert_dollars, report};
use crate::support::Repo;

const ARCHIVE: &str = "memory/logs/archive/2026-02.md";
const RUNNER: &str = ".github/workflows/chain-runner.yml";
const HEADER: &str = "date,skill,model,input_tokens,output_tokens,cache_read,cache_creation\n";
const CHAINS: &str = r#"skills:
  draft: { enabled: false, schedule: "0 6 * * *" }
  polish: { enabled: false, schedule: "0 6 * * *" }
  recap: { enabled: false, schedule: "0 6 * * *" }
chains:
  morning:
    schedule: "workflow_dispatch"
    steps:
      - skill: draft
      - { skill: polish, consume: [draft], when: "score > 3" }
  evening:
    steps:
      - parallel: [recap]
"#;

/// These fields of each run of tender-sweep.
fn runs(repo: &Repo, fields: &[&str]) -> Value {
    let explained = repo.json(&["explain", "tender-sweep", "--today", DAY, "--from", "2026-01-01"]);
    let of = |run: &Value| fields.iter().map(|field| run[field].clone()).collect::<Value>();
    explained["runs"].as_array().unwrap().iter().map(of).collect()
}

/// `time` is `DDThh:mm` in March.
fn commit(repo: &Repo, time: &str, subject: &str) {
    let time = format!("2026-03-{time}:00Z");
    repo.git(&["add", "-A"]);
    let mut git = repo.git_command();
    git.env("GIT_AUTHOR_DATE", &time).env("GIT_COMMITTER_DATE", &time);
    assert!(git.args(["commit", "-q", "--allow-empty", "-m", subject]).status().unwrap().success());
}

fn with_history() -> Repo {
    let repo = scheduled();
    repo.git(&["init", "-q"]);
    commit(&repo, "01T00:00", "Start");
    repo
}

#[test]
fn an_archived_day_is_read_once_at_its_own_lines() {
    let repo = scheduled();
    let (first, second) = ("### tender-sweep\n- Nothing new.\n", "# Log\n### tender-sweep\n- Sent two tenders.\n");
    let month = format!("<!-- 2026-02-27.md -->\n{first}\n<!-- 2026-02-28.md -->\n{second}");
    let expected = json!([["2026-02-27", ARCHIVE, 2, "quiet"], ["2026-02-28", ARCHIVE, 7, "produced"]]);
    for text in [month.clone(), month.replace('\n', "\r\n"), month.repeat(2)] {
        assert_eq!(runs(repo.write(ARCHIVE, text), &["date", "path", "line", "outcome"]), expected);
    }
    repo.write("memory/logs/2026-02-27.md", first);
    assert_eq!(runs(&repo, &["path"]), json!([["memory/logs/2026-02-27.md"], [ARCHIVE]]));
    repo.write(ARCHIVE, format!("# 2026-02-03\n{first}"));
    assert_eq!(runs(&repo, &["date", "line"])[0], json!(["2026-02-03", 2]));
    repo.write(ARCHIVE, first).run(&["report", "--today", DAY]).says("does not say where its days begin");
}

#[test]
fn commits_give_each_run_its_time_and_tell_a_retry_from_a_run_by_hand() {
    let repo = with_history();
    commit(&repo, "28T07:05", "chore(cron): tender-sweep failed");
    commit(&repo, "28T07:40", "chore(cron): tender-sweep failed");
    repo.write("memory/logs/2026-03-29.md", "### tender-sweep\n- Nothing new.\n".repeat(3));
    for (tick, end) in [(Some("29T07:00"), "29T07:04"), (Some("29T08:30"), "29T08:34"), (None, "29T15:00")] {
        tick.into_iter().for_each(|time| commit(&repo, time, "chore(scheduler): update cron state"));
        commit(&repo, end, "chore(cron): tender-sweep success");
    }
    // This one skipped its model.
    commit(&repo, "30T07:01", "chore(cron): tender-sweep success");
    let expected = json!([
        ["2026-03-28T07:05:00Z", "failed", "schedule"],
        ["2026-03-28T07:40:00Z", "failed", "rerun"],
        ["2026-03-29T07:04:00Z", "quiet", "schedule"],
        ["2026-03-29T08:34:00Z", "quiet", "rerun"],
        ["2026-03-29T15:00:00Z", "quiet", "hand"],
    ]);
    assert_eq!(runs(&repo, &["at", "outcome", "start"]), expected);
}

#[test]
fn a_streak_of_failures_is_counted_from_commits_and_else_is_unknown() {
    let repo = with_history();
    let counter = json!({ "consecutive_failures": 7, "last_success": "2026-03-20", "last_failed": "2026-03-29" });
    repo.write(COUNTS, json!({ "tender-sweep": counter }).to_string());
    assert!(job(&repo, "tender-sweep")["last_30_days"]["runs"].is_null());
    (24..30).for_each(|day| commit(&repo, &format!("{day}T07:05"), "chore(cron): tender-sweep failed"));
    assert_eq!(job(&repo, "tender-sweep")["last_30_days"]["runs"], 6);
}

#[test]
fn failures_on_the_day_of_the_last_success_belong_to_the_streak() {
    let repo = with_history();
    let counter = json!({ "consecutive_failures": 4, "last_success": "2026-03-28", "last_failed": "2026-03-29" });
    repo.write(COUNTS, json!({ "tender-sweep": counter }).to_string());
    commit(&repo, "28T07:05", "chore(cron): tender-sweep success");
    for time in ["28T08:05", "28T09:05", "28T10:05", "29T07:05"] {
        commit(&repo, time, "chore(cron): tender-sweep failed");
    }
    assert_eq!(job(&repo, "tender-sweep")["last_30_days"]["runs"], 5);
}

#[test]
fn a_pause_saves_the_runs_that_fail_for_free_and_no_dollars_for_them() {
    let (repo, mut rows) = (with_history(), HEADER.to_owned());
    for day in 10..30 {
        let ending = if day % 4 == 1 { "success" } else { "failed" };
        if ending == "success" {
            rows += &format!("2026-03-{day},tender-sweep,claude-sonnet-4-6,1000000,0,0,0\n");
        }
        commit(repo.write(USAGE, &rows), &format!("{day}T07:05"), &format!("chore(cron): tender-sweep {ending}"));
    }
    let sweep = job(&repo, "tender-sweep");
    let pause = sweep["options"].as_array().unwrap().last().unwrap();
    assert_eq!([&pause["action"], &pause["saves_runs"]], [&json!("pause"), &json!(30.4)]);
    assert_dollars(&sweep["usd_a_run"], 3.0);
    assert_dollars(&pause["saves_usd"], 3.0 * 30.4375 / 4.0);
}

#[test]
fn jobs_with_one_error_are_one_repair_that_counts_their_failed_reruns() {
    let repo = with_history();
    for (name, first) in [("tender-sweep", 10), ("heartbeat", 27)] {
        for (day, hour) in (first..30).flat_map(|day| [10, 11, 12].map(|hour| (day, hour))) {
            commit(&repo, &format!("{day}T{hour}:05"), &format!("chore(cron): {name} failed"));
        }
    }
    let todo = |errors: [&str; 2]| {
        let counter =
            |count, error| json!({ "consecutive_failures": count, "last_failed": "2026-03-29", "last_error": error });
        let counters = json!({ "tender-sweep": counter(60, errors[0]), "heartbeat": counter(9, errors[1]) });
        report(repo.write(COUNTS, counters.to_string()))["todo"].as_array().unwrap().clone()
    };
    let cut = r#"de":7,"turns":0"#;
    let why = "2 jobs are failing with the same error. Of their 69 runs in the last 30 days, 46 were reruns that \
               failed. Look for one cause, such as a key or credit that they share.";
    assert_eq!(todo([cut, cut]).iter().map(|it| &it["why"]).collect::<Vec<_>>(), [why]);
    assert_eq!([todo([cut, r#"de":9,"turns":0"#]).len(), todo(["", ""]).len()], [2, 2]);
}

#[test]
fn the_runs_of_a_faster_earlier_schedule_are_no_reruns() {
    let repo = with_history();
    commit(repo.replace("aeon.yml", "0 7 * * *", "0 7,19 * * *"), "10T12:00", "Sweep twice a day");
    commit(repo.replace("aeon.yml", "0 7,19 * * *", "0 7 * * *"), "20T12:00", "Once is enough");
    for day in ["05", "15", "25"] {
        repo.write(&format!("memory/logs/2026-03-{day}.md"), "### tender-sweep\n- Nothing new.\n".repeat(2));
    }
    let starts = ["schedule", "rerun", "schedule", "schedule", "schedule", "rerun"].map(|start| [start]);
    assert_eq!(runs(&repo, &["start"]), json!(starts));
}

#[test]
fn a_day_with_nothing_due_has_a_scheduled_run_only_if_one_is_late_or_the_schedule_is_in_doubt() {
    let starts = |cron: &str| {
        let repo = with_history();
        commit(&repo, "04T07:05", "chore(cron): tender-sweep failed");
        commit(repo.replace("aeon.yml", "0 7 * * *", cron), "05T12:00", "Sweep on Mondays");
        // The 9th, 16th and 23rd are Mondays.
        for time in ["09T23:05", "10T00:35", "11T07:05", "17T00:35", "17T01:05"] {
            commit(&repo, time, "chore(cron): tender-sweep failed");
        }
        commit(&repo, "23T23:00", "chore(scheduler): update cron state");
        for time in ["23T23:05", "26T15:00"] {
            commit(&repo, time, "chore(cron): tender-sweep success");
        }
        runs(&repo, &["start"])
    };
    let weekly = ["schedule", "schedule", "rerun", "rerun", "schedule", "rerun", "schedule", "hand"];
    assert_eq!(starts("0 23 * * 1"), json!(weekly.map(|start| [start])));
    assert_eq!(starts("0 23 8-14 * 1")[3], json!(["schedule"]));
}

#[test]
fn a_cron_in_a_workflow_starts_the_chain_or_skill_that_it_names() {
    let repo = Repo::with(&[("aeon.yml", CHAINS)]);
    let due = |name: &str| job(&repo, name)["runs_a_month"].as_f64().unwrap().round();
    let on = "on:\n  schedule:\n    - cron: '0 7 * * *'\n";
    repo.write(RUNNER, format!("{on}env:\n  CHAIN: ${{{{ inputs.chain || 'morning' }}}}\n"));
    assert_eq!(due("draft"), 30.0);
    let before = repo.files();
    let refused = repo.run(&["slow", "draft", "--today", DAY]);
    assert!(refused.stderr.contains("chain-runner.yml") && repo.files() == before, "{}", refused.stderr);

    let tests =
        "run: |\n  case \"$CRON\" in\n    '0 7 * * *') CHAIN=morning ;;\n    '0 20 * * 5')\n      CHAIN=evening ;;\n";
    repo.write(RUNNER, format!("{on}    - cron: '0 20 * * 5'\n{tests}"));
    assert_eq!([due("draft"), due("recap")], [30.0, 4.0]);
    repo.write(RUNNER, on).run(&["report", "--today", DAY]).says("which chain this cron starts cannot be told");
    repo.remove(RUNNER)
        .write(".github/workflows/dawn.yml", format!("{on}run: gh workflow run aeon.yml -f skill=recap\n"));
    assert_eq!(due("recap"), 30.0);
}

#[test]
fn a_step_whose_condition_does_not_hold_has_not_stopped() {
    let repo = Repo::with(&[("aeon.yml", &CHAINS.replace("workflow_dispatch", "0 7 * * *"))]);
    repo.write("memory/logs/2026-03-02.md", "### draft\n- Sent a draft.\n### polish\n- Sent it again.\n");
    assert_eq!([&job(&repo, "draft")["output"], &job(&repo, "polish")["output"]], ["stopped", "unknown"]);
}

#[test]
fn counters_that_no_longer_follow_the_runs_show_neither_failure_nor_silence() {
    let repo = scheduled();
    repo.write(USAGE, format!("{HEADER}2026-03-02,heartbeat,x,1,1,1,1\n2026-03-29,tender-sweep,x,1,1,1,1\n"));
    let left_behind = r#"{"tender-sweep": {"total_runs": 9, "consecutive_failures": 9, "last_failed": "2026-03-25"}}"#;
    for counters in ["{}", left_behind] {
        repo.write(COUNTS, counters);
        let (silent, running) = (job(&repo, "heartbeat"), job(&repo, "tender-sweep"));
        assert_eq!([&silent["output"], &running["output"]], ["unknown"; 2]);
        assert!(silent["previous_30_days"]["runs"].is_null() && silent["unseen"].to_string().contains("failures"));
    }
}

#[test]
fn a_skill_has_its_own_model_or_the_fleets_and_its_latest_marks() {
    let repo = scheduled();
    repo.replace("aeon.yml", "0 7 * * *\"", "0 7 * * *\", model: \"claude-haiku-4-5\"");
    repo.replace(
        "aeon.yml",
        "0 8 * * *\" }",
        "0 8 * * *\", harness: \"codex\" }\nmodel: claude-opus-4-6 # the default",
    );
    let marks = [("03-27", 4), ("03-28", 0), ("03-29", 5), ("04-02", 1)];
    let history = marks.map(|(day, score)| json!({ "date": format!("2026-{day}"), "score": score }));
    repo.write("memory/skill-health/tender-sweep.json", json!({ "history": history }).to_string());
    let seen = ["tender-sweep", "check-links", "heartbeat"].map(|name| job(&repo, name));
    let seen = seen.map(|job| json!([job["uses_model"], job["model"], job["quality"]]));
    assert_eq!(
        json!(seen),
        json!([[true, "claude-haiku-4-5", 4.5], [true, "claude-opus-4-6", null], [true, null, null]])
    );
}

#[test]
fn codex_pays_once_for_its_cached_tokens_before_and_after_aeon_took_them_out() {
    let repo = scheduled();
    let row = |day, input| format!("2026-03-{day},tender-sweep,openai/gpt-5.3-codex,{input},0,4000000,0\n");
    repo.write(USAGE, [HEADER.to_owned(), row(27, 5_000_000), row(28, 1_000_000), row(29, 5_000_000)].concat());
    assert_dollars(&job(&repo, "tender-sweep")["last_30_days"]["usd"], (1.0 + 1.0 + 5.0) * 1.75 + 3.0 * 0.7);
}

#[test]
fn skills_outside_aeon_are_no_jobs() {
    let workflow = "on:\n  schedule:\n    - cron: '5 9 * * *'\njobs:\n  go:\n    steps:\n      - run: make\n";
    let repo = Repo::with(&[("skills/build/SKILL.md", "Build it."), (".github/workflows/build.yml", workflow)]);
    let listed = || {
        report(&repo)["jobs"]
            .as_array()
            .unwrap()
            .iter()
            .map(|job| json!([job["name"], job["fleet"]]))
            .collect::<Vec<_>>()
    };
    assert_eq!(listed(), [json!(["build", "workflow"])]);
    repo.write("memory/logs/2026-03-29.md", "# Notes\n");
    assert_eq!(listed(), [json!(["build", "workflow"])]);
}
