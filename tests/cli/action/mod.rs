//! The action, started as a runner starts it.

mod checkouts;
mod container;
mod inputs;
mod results;

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::github::{GitHub, TOKEN};
use crate::support::{Repo, Run, STATE};

const TRACKERS: &str = "\
# Tracked Skills (signal-verdict)

## Verdict Bar
- **Deadline:** 2026-03-16

## Trackers Under Review

| Tracker | First Run | Verdict Bar | Status | Citation Weeks | Total Weeks |
|---|---|---|---|---|---|
| tide-watch | 2026-03-01 | 2026-03-16 | pending | 0 | 0 |
| moon-watch | 2026-03-01 | 2026-03-16 | pending | 0 | 0 |

## Keyword Map

```yaml
tide-watch: [spring tide]
moon-watch: [lunar eclipse]
```

## Weekly Log
";

const SCHEDULES: &str = "\
skills:
  tide-watch: { enabled: true, schedule: \"0 6 * * *\" }
  moon-watch: { enabled: true, schedule: \"30 7 * * *\" } # before breakfast
";

const ARTICLE: &str = "articles/2026-03-08.md";
const PENDING_DAY: &str = "2026-03-09";
const DEADLINE: &str = "2026-03-16";

/// One tracker is cited, and the other never.
fn fleet() -> Repo {
    let cited =
        "# Harbour\n\nThe spring tide rose 40 cm above the quay, so the ferry company moved its morning sailing.\n";
    let later = "# Bread\n\nThe bakery on the corner now opens an hour earlier on weekdays.\n";
    Repo::with(&[(STATE, TRACKERS), ("aeon.yml", SCHEDULES), (ARTICLE, cited), ("articles/2026-03-14.md", later)])
}

/// What one step leaves behind.
struct Step {
    run: Run,
    outputs: BTreeMap<String, String>,
    summary: String,
}

impl Step {
    /// In a workspace with no remote.
    fn local(workspace: &Repo, inputs: &[(&str, &str)]) -> Self {
        Self::of(workspace.command(&["action"]), inputs)
    }

    /// On a new checkout, with the token only where a runner puts it.
    fn hosted(github: &GitHub, inputs: &[(&str, &str)]) -> Self {
        let checkout = github.checkout();
        checkout.git(&["config", "--remove-section", &format!("http.{}/", github.url())]);
        let mut command = github.command(&checkout, &["action"]);
        command.env_remove("GITHUB_TOKEN").env("INPUT_TOKEN", TOKEN);
        Self::of(command, inputs)
    }

    fn of(mut command: Command, inputs: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let (outputs, summary) = (folder.path().join("outputs"), folder.path().join("summary"));
        command.env("GITHUB_ACTIONS", "true").env("GITHUB_OUTPUT", &outputs).env("GITHUB_STEP_SUMMARY", &summary);
        command.envs(inputs.iter().map(|(name, value)| (format!("INPUT_{}", name.to_uppercase()), value)));
        let run = Run::of(&mut command);
        let read = |path| fs::read_to_string(path).unwrap();
        Self { run, outputs: parse_outputs(&read(outputs)), summary: read(summary) }
    }

    #[track_caller]
    fn exits(self, code: i32) -> Self {
        Self { run: self.run.exits(code), ..self }
    }

    fn json(&self, output: &str) -> Value {
        serde_json::from_str(&self.outputs[output]).unwrap()
    }

    fn annotations(&self) -> Vec<&str> {
        self.run.stdout.lines().filter(|line| line.starts_with("::error ") || line.starts_with("::warning ")).collect()
    }
}

fn parse_outputs(text: &str) -> BTreeMap<String, String> {
    let (mut outputs, mut lines) = (BTreeMap::new(), text.lines());
    while let Some(line) = lines.next() {
        let (name, value) = match line.split_once("<<") {
            Some((name, end)) => (name, lines.by_ref().take_while(|line| *line != end).collect::<Vec<_>>().join("\n")),
            None => line.split_once('=').map(|(name, value)| (name, value.to_owned())).unwrap(),
        };
        assert_eq!(outputs.insert(name.to_owned(), value), None);
    }
    outputs
}
