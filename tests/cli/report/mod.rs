//! The fleet report, on a fleet whose figures can be worked out by hand.

mod aeon;
mod claims;
mod cost;
mod forms;
mod page;
mod records;
mod runs;
mod spending;
mod trackers;

use serde_json::Value;

use crate::support::Repo;
use crate::verdict::fleet;

const USAGE: &str = "memory/token-usage.csv";
const COUNTS: &str = "memory/cron-state.json";
const DAY: &str = "2026-03-30";

/// A run of crop-watch costs $0.30 and then $0.90, and one of river-gauge 0.5 + 0.25 + 0.5 + 0.25 = $1.50.
const ROWS: &str = "date,skill,model,input_tokens,output_tokens,cache_read,cache_creation
2026-03-01,crop-watch,claude-sonnet-4-6,100000,0,0,0
2026-03-03,river-gauge,claude-opus-4-7,100000,10000,1000000,40000
2026-03-20,crop-watch,claude-sonnet-4-6,0,60000,0,0
";

const TOTALS: &str = r#"{
  "crop-watch": { "total_runs": 30, "total_failures": 2, "last_success": "2026-03-29T07:00:00Z" },
  "river-gauge": { "total_runs": 8, "total_successes": 8 },
  "chain:dawn": { "last_status": "success" }
}"#;

fn costed() -> Repo {
    let repo = fleet();
    repo.write(USAGE, ROWS).write(COUNTS, TOTALS);
    repo
}

#[track_caller]
fn report(repo: &Repo) -> Value {
    repo.json(&["report", "--today", DAY])
}

#[track_caller]
fn printed(repo: &Repo, form: &str) -> String {
    repo.run(&["report", "--today", DAY, "--as", form]).ok().stdout
}

#[track_caller]
fn skill(report: &Value, name: &str) -> Value {
    report["jobs"].as_array().unwrap().iter().find(|skill| skill["name"] == name).unwrap().clone()
}

#[track_caller]
fn assert_dollars(amount: &Value, expected: f64) {
    assert!(amount.as_f64().is_some_and(|amount| (amount - expected).abs() < 0.01), "{amount} is not {expected}");
}
