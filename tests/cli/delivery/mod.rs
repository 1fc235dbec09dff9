//! Commits and pull requests, against a real git server and the stand-in for GitHub's API.

mod api;
mod checkouts;
mod decisions;
mod demotions;
mod faults;
mod jobs;
mod kills;
mod people;
mod plain;
mod races;
mod reads;
mod rules;
mod standing;

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::Value;
use tempfile::NamedTempFile;

use crate::support::github::GitHub;
use crate::support::server::Request;
use crate::support::{Repo, Run, STATE};

/// Five Mondays. The deadline is the third.
const WEEKS: [&str; 5] = ["2026-05-04", "2026-05-11", "2026-05-18", "2026-05-25", "2026-06-01"];
const DEADLINE: &str = WEEKS[2];

const STANDING: &str = "bot/signal-verdict/state";
const DEMOTE_COMETS: &str = "bot/signal-verdict/demote/comets";
const DEMOTE_QUAKES: &str = "bot/signal-verdict/demote/quakes";

const SCHEDULES: &str = r#"skills:
  tides: { enabled: true, schedule: "0 6 * * *" }
  comets: { enabled: true, schedule: "0 7 * * *" } # seldom useful
  quakes: { enabled: true, schedule: "0 8 * * *" }
"#;

const TRACKERS: &str = r#"# Tracked Skills (signal-verdict)

## Verdict Bar
- **Deadline:** 2026-05-18

## Trackers Under Review

| Tracker | First Run | Verdict Bar | Status | Citation Weeks | Total Weeks |
|---------|-----------|-------------|--------|----------------|-------------|
| tides | 2026-04-20 | 2026-05-18 | pending | 0 | 0 |
| comets | 2026-04-20 | 2026-05-18 | pending | 0 | 0 |
| quakes | 2026-04-20 | 2026-05-18 | pending | 0 | 0 |

## Keyword Map

```yaml
tides:
  - "spring tide"
comets:
  - "perihelion"
quakes:
  - "aftershock"
```

## Weekly Log
(populated on each run)
"#;

/// An agent whose weekly article cites `tides`, and never `comets` or `quakes`.
fn agent() -> Repo {
    let notify = "#!/bin/sh\necho sent >> \"${SENT:-/dev/null}\"\n";
    let repo = Repo::with(&[("aeon.yml", SCHEDULES), (STATE, TRACKERS), ("notify", notify), ("README.md", "Hello\n")]);
    std::fs::set_permissions(repo.path().join("notify"), std::fs::Permissions::from_mode(0o755)).unwrap();
    for day in ["2026-05-01", "2026-05-08", "2026-05-15", "2026-05-22", "2026-05-29"] {
        publish(&repo, day, "spring tide");
    }
    repo.commit_on("2026-04-20");
    repo
}

fn publish(repo: &Repo, day: &str, topic: &str) {
    let text = format!(
        "# Notes of {day}\n\nThe {topic} of {day} was the strongest that the station has measured this year, and it \
         changed the plans of every crew along the coast. Pilots now expect the next {topic} to close the channel for \
         a whole morning.\n"
    );
    repo.write(&format!("articles/{day}.md"), text);
}

/// The hosted agent, and a count of the notifications that runs sent.
struct World {
    github: GitHub,
    sent: NamedTempFile,
}

impl std::ops::Deref for World {
    type Target = GitHub;

    fn deref(&self) -> &GitHub {
        &self.github
    }
}

impl World {
    fn new() -> Self {
        Self { github: GitHub::hosting(&agent()), sent: NamedTempFile::new().unwrap() }
    }

    fn with_settings(settings: &str) -> Self {
        let world = Self::new();
        world.commit("main", |repo| _ = repo.write(crate::support::SETTINGS, settings));
        world
    }

    fn verdict_in(&self, checkout: &Repo, mode: &str, day: &str) -> Command {
        let mut command = self.command(checkout, &["verdict", "--deliver", mode, "--today", day, "--format", "json"]);
        command.env("SENT", self.sent.path());
        command
    }

    /// A run on a new checkout.
    fn attempt(&self, mode: &str, day: &str) -> Run {
        Run::of(&mut self.verdict_in(&self.checkout(), mode, day))
    }

    #[track_caller]
    fn verdict(&self, mode: &str, day: &str) -> Value {
        self.attempt(mode, day).ok().json()
    }

    #[track_caller]
    fn sync(&self, day: &str) -> Value {
        self.run(&["sync", "--today", day, "--format", "json"]).ok().json()
    }

    fn notifications(&self) -> usize {
        std::fs::read_to_string(self.sent.path()).unwrap().lines().count()
    }

    fn edit(&self, branch: &str, path: &str, old: &str, new: &str) {
        self.commit(branch, |repo| _ = repo.replace(path, old, new));
    }

    /// Everything that `action` sent to change something.
    fn writes_during(&self, action: impl FnOnce()) -> Vec<String> {
        let before = self.requests().len();
        action();
        let is_write = |request: &&Request| request.method != "GET" && !request.url.ends_with("upload-pack");
        self.requests()[before..].iter().filter(is_write).map(|request| request.url.clone()).collect()
    }
}

/// `key outcome` for each pull request of a result.
fn outcomes(result: &Value) -> Vec<String> {
    let line = |pull: &Value| format!("{} {}", pull["key"].as_str().unwrap(), pull["outcome"].as_str().unwrap());
    result["pull_requests"].as_array().unwrap().iter().map(line).collect()
}

/// The dates of a tracker file's Weekly Log, after checking that the table counts each of them once.
#[track_caller]
fn weeks_in(state: &str) -> Vec<&str> {
    let weeks: Vec<_> = state.lines().filter(|line| line.starts_with("- 202")).map(|line| &line[2..12]).collect();
    let row = state.lines().find(|line| line.starts_with("| tides ")).unwrap();
    assert_eq!(row.split('|').nth(6).unwrap().trim(), weeks.len().to_string(), "{state}");
    weeks
}

fn starts_push(request: &Request) -> bool {
    request.url.ends_with("service=git-receive-pack")
}

fn sends_push(request: &Request) -> bool {
    request.url.ends_with("/git-receive-pack")
}
