//! The weekly verdict, on a small fleet with one tracker that is cited and one that is not.

mod articles;
mod backtest;
mod check;
mod corrections;
mod deadline;
mod demotion_queue;
mod fair_trial;
mod not_understood;
mod notification;
mod properties;
mod second_run;
mod typing;
mod unread;
mod weeks;

use serde_json::Value;

use crate::support::{Repo, STATE};

const TRACKERS: &str = r#"# Tracked Skills (signal-verdict)

Mind   the *spacing*  here.

## Verdict Bar
- **Deadline:** 2026-03-30   # the bar

## Trackers Under Review

| Tracker | First Run | Verdict Bar | Status | Citation Weeks | Total Weeks |
|---------|-----------|-------------|--------|----------------|-------------|
| crop-watch | 2026-02-24 | 2026-03-30 | pending | 0 | 0 |
| river-gauge | 2026-02-24 | 2026-03-30 | pending | 0 | 0 |

## Keyword Map

```yaml
crop-watch:
  - "wheat harvest"
river-gauge:
  - "water level"
```

## Weekly Log
(populated on each run)
"#;

const SCHEDULES: &str = r#"skills:
  crop-watch: { enabled: true, schedule: "0 7 * * *" }
  river-gauge: { enabled: true, schedule: "20 9 * * 2,5" } # twice a week
  essay: { enabled: true, schedule: "0 16 * * *" }
"#;

pub const ON_CROPS: &str =
    "# Bread\n\nThe wheat harvest fell 12% to 31 million tonnes after a dry April, the ministry said.\n";
pub const ON_RIVERS: &str =
    "# Barges\n\nThe water level at Kaub dropped to 41 cm on Friday, and barges now sail a third full.\n";
pub const ON_NOTHING: &str = "# Chairs\n\nA good chair is one that its owner forgets about by the second afternoon.\n";

pub fn fleet() -> Repo {
    Repo::with(&[(STATE, TRACKERS), ("aeon.yml", SCHEDULES), ("articles/essay-2026-03-04.md", ON_CROPS)])
}

#[track_caller]
pub fn verdict(repo: &Repo, day: &str) -> Value {
    repo.json(&["verdict", "--today", day])
}

/// `cited pending 1/2`: this week, the status, and the counts.
#[track_caller]
pub fn standing(result: &Value, name: &str) -> String {
    let trackers = result["trackers"].as_array().unwrap();
    let tracker =
        trackers.iter().find(|tracker| tracker["name"] == name).unwrap_or_else(|| panic!("no {name} in {result}"));
    let week = if tracker["cited"] == true { "cited" } else { "uncited" };
    format!("{week} {} {}/{}", tracker["status"].as_str().unwrap(), tracker["citation_weeks"], tracker["total_weeks"])
}

/// The tracker file from `heading` on.
fn from_heading(repo: &Repo, heading: &str) -> String {
    let text = repo.read(STATE);
    text.find(heading).map_or_else(String::new, |at| text[at..].to_owned())
}

#[test]
fn the_demo_shows_a_pass_and_a_demotion_and_leaves_nothing_behind() {
    let elsewhere = Repo::new();
    insta::assert_snapshot!(elsewhere.run(&["demo"]).ok().stdout);
    assert_eq!(elsewhere.json(&["demo"])["demoted"], serde_json::json!(["patent-radar"]));
    assert!(elsewhere.files().is_empty());
}
