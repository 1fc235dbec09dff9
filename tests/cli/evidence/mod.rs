//! How a citation is decided, seen through `explain`.

mod explain;
#[cfg(debug_assertions)]
mod fit;
mod keywords;
mod marks;
mod names;
mod properties;
mod remarks;
mod repeats;
mod traces;

use serde_json::Value;

use crate::support::{Repo, STATE};

const TRACKER: &str = "dock-watch";
const ESSAY: &str = "articles/essay-2026-05-08.md";
const TODAY: &str = "2026-05-11";

/// Two trackers, of which `dock-watch` has these keywords.
fn repo_with(keywords: &[&str]) -> Repo {
    let state = format!(
        "## Verdict Bar\n- **Deadline:** 2026-06-01\n\n## Trackers Under Review\n\n\
         | Tracker | First Run | Verdict Bar | Status | Citation Weeks | Total Weeks |\n|---|---|---|---|---|---|\n\
         | dock-watch | 2026-04-01 | 2026-06-01 | pending | 0 | 0 |\n\
         | fuel-desk | 2026-04-01 | 2026-06-01 | pending | 0 | 0 |\n\n\
         ## Keyword Map\n\n```yaml\ndock-watch: {}\nfuel-desk: [bunker]\n```\n\n## Weekly Log\n",
        serde_json::json!(keywords)
    );
    let skills = ["dock-watch", "fuel-desk", "essay", "morning-brief", "recap"];
    let entries = skills.map(|name| format!("  {name}: {{ enabled: true, schedule: \"0 9 * * *\" }}\n"));
    Repo::with(&[(STATE, &state), ("aeon.yml", &format!("skills:\n{}", entries.concat()))])
}

/// Adds two weeks of logs, so that there is something to compare an article with.
fn with_busy_fleet(repo: Repo) -> Repo {
    for day in 0..14 {
        let date = chrono::NaiveDate::from_ymd_opt(2026, 4, 24).unwrap() + chrono::Days::new(day);
        let docks = format!("- Queue off the terminal: {} vessels waiting, berths full, tugs idle\n", 40 + day);
        let recap = "- Reviewed the novel chapter where her family books sleeper berths on a night train\n\
                     - Merged the dashboard change, tidied settings, answered readers about pricing pages\n";
        let log = format!("## Dock Watch\n{}\n## Recap\n{}", docks.repeat(3), recap.repeat(20));
        repo.write(&format!("memory/logs/{date}.md"), log);
    }
    repo
}

fn explained(repo: &Repo) -> Value {
    repo.json(&["--today", TODAY, "explain", TRACKER])
}

/// The essay's entry in the explanation.
fn judged(repo: &Repo) -> Value {
    let reply = explained(repo);
    reply["articles"].as_array().unwrap().iter().find(|article| article["path"] == ESSAY).unwrap().clone()
}

#[track_caller]
fn assert_cited(repo: &Repo, essay: &str, cited: bool) -> Value {
    repo.write(ESSAY, essay);
    let article = judged(repo);
    assert_eq!(article["cited"], cited, "{essay}\n{article:#}");
    article["evidence"][0].clone()
}
