//! Which runs the logs and records show, and whose they are.

use serde_json::{Value, json};

use super::{COUNTS, DAY, USAGE, report};
use crate::support::Repo;

const LOG: &str = "memory/logs/2026-03-30.md";
const SCHEDULE: &str = "skills:
  check-links: { enabled: true, schedule: \"0 6 * * *\" }
  tender-sweep: { enabled: true, schedule: \"0 7 * * *\" }
  heartbeat: { enabled: true, schedule: \"0 8 * * *\" }
";

pub fn scheduled() -> Repo {
    Repo::with(&[("aeon.yml", SCHEDULE)])
}

#[track_caller]
pub fn job(repo: &Repo, name: &str) -> Value {
    report(repo)["jobs"].as_array().unwrap().iter().find(|job| job["name"] == name).unwrap().clone()
}

/// The line and outcome of each.
fn runs(repo: &Repo, name: &str) -> Value {
    let explained = repo.json(&["explain", name, "--today", DAY]);
    explained["runs"].as_array().unwrap().iter().map(|run| json!([run["line"], run["outcome"]])).collect()
}

#[test]
fn each_section_is_one_run_of_the_skill_that_its_heading_means() {
    let repo = scheduled();
    let log = "# 2026-03-30
## Tender Sweep
### Result
Nothing new.
### tender-sweep — under the hood
- 12 tool calls
## Weekly Link Checker
- LINKS_TOKEN is not set. Nothing was checked.
### Heartbeat
- All clear.
## Afternoon pass
- **Skill:** tender-sweep
- Sent two tenders to the team.
## Heartbeat
## Heartbeat
- The shop is down. Alert sent.
";
    repo.write(LOG, log);
    assert_eq!(runs(&repo, "tender-sweep"), json!([[2, "quiet"], [11, "produced"]]));
    assert_eq!(runs(&repo, "check-links"), json!([[7, "blocked"]]));
    assert_eq!(runs(&repo, "heartbeat"), json!([[9, "quiet"], [15, "produced"]]));
}

#[test]
fn the_parts_of_a_skills_own_file_are_one_run() {
    let repo = scheduled();
    repo.write("memory/logs/2026-03-30-tender-sweep.md", "## Portals\n- Nine were read\n## Result\n- Nothing new\n");
    assert_eq!(runs(&repo, "tender-sweep"), json!([[1, "quiet"]]));
}

#[test]
fn a_file_or_a_failure_is_a_run_without_a_log() {
    let repo = scheduled();
    repo.write("articles/tender-sweep-2026-03-28.md", "# Tenders\n");
    repo.write(COUNTS, r#"{"tender-sweep": {"total_runs": 2, "last_failed": "2026-03-29T07:00:00Z"}}"#);
    assert_eq!(runs(&repo, "tender-sweep"), json!([[null, "produced"], [null, "failed"]]));
}

#[test]
fn a_removed_skill_keeps_its_runs() {
    let repo = scheduled();
    repo.write(
        USAGE,
        "date,skill,model,input_tokens,output_tokens,cache_read,cache_creation\n2026-03-30,old-digest,x,1,1,1,1\n",
    );
    repo.write(LOG, "## Old Digest\n- Nothing new.\n");
    assert_eq!(runs(&repo, "old-digest"), json!([[1, "quiet"]]));
    assert_eq!(job(&repo, "old-digest")["last_30_days"]["runs"], 1);
}

#[test]
fn a_job_fails_only_while_its_counter_is_current_and_no_scrap_of_json_is_quoted() {
    let repo = scheduled();
    let counter = |day: &str, error: &str| {
        json!({ "heartbeat": { "total_runs": 40, "consecutive_failures": 40, "last_failed": day, "last_error": error } }).to_string()
    };
    let why = || job(&repo, "heartbeat")["advice"]["why"].as_str().unwrap().to_owned();
    repo.write(COUNTS, counter("2026-03-29", r#"7f","is_error":true,"result":"Out of credit","usage":{"in"#));
    assert!(why().contains("Out of credit") && !why().contains("usage"), "{}", why());
    repo.write(COUNTS, counter("2026-03-29", r#"7f","usage":{"input_tokens":0"#));
    assert!(why().contains("40 times") && !why().contains("usage"), "{}", why());
    for (day, output) in [("2026-02-01", "stopped"), ("2026-04-20", "unknown")] {
        assert_eq!(job(repo.write(COUNTS, counter(day, "")), "heartbeat")["output"], output, "{day}");
    }
    repo.write(COUNTS, counter("2026-03-29", "")).write(LOG, "## Heartbeat\n- All clear.\n");
    assert_eq!(job(&repo, "heartbeat")["output"], "unknown");
}
