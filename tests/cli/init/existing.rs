//! On files that exist, `init` adds what is missing and nothing else.

use insta::assert_snapshot;
use proptest::prelude::*;

use super::*;
use crate::support::{SETTINGS, STATE, seeded};

const TYPED: &str = "# Ours

Deadline: 2026-04-06

### trackers under review
| Status  | Skill               | Owner | Total Weeks | Citation Weeks | Verdict Bar | First Run  |
|---------|---------------------|-------|-------------|----------------|-------------|------------|
| Pass    | `dredge-watch`      | quay  | 4           | 3              |             | 2026/3/1   |

A note | with a pipe.

### keyword map
```yml
dredge-watch: ['spoil ground'] # keep
```
";
const SETTINGS_TYPED: &str =
    "# Mine\narticles: # where\n    folders: [articles]\n\n# The window\nverdict: ~ # none yet\n";

fn after_init(path: &str, text: &str) -> String {
    let repo = harbour();
    repo.write(path, text);
    init(&repo);
    assert_settled(&repo);
    repo.read(path)
}

#[test]
fn rows_and_stanzas_take_the_files_own_style() {
    let bare =
        "Tracker | Status | Citation Weeks | Total Weeks | Note\n--|--|--|--|--\ndredge-watch | pending | 0 | 0 | x";
    let half_filled = "## Verdict Bar\n- **Deadline:** TBD\n\n\
        |Tracker|First Run|Verdict Bar|Status|Citation Weeks|Total Weeks|\n|-|-|-|-|-|-|\n\
        |**dredge-watch**|YYYY-MM-DD|YYYY-MM-DD|pending|0|0|\n\n\
        ## Keyword Map\n```yaml\ndredge-watch: # to do\n- \"<keyword 1>\"\n<skill-name-2>:\n- \"<keyword 1>\"\n```\n";
    let files = [TYPED, bare, half_filled, "# Notes\n\n## Weekly Log\n"].map(|text| after_init(STATE, text));
    assert_snapshot!(files.join("=====\n"));
}

#[test]
fn the_template_ends_as_a_new_file_does() {
    let (seeded, fresh) = (harbour(), harbour());
    assert_eq!(seeded.json(&["verdict", "--today", TODAY])["outcome"], "seeded");
    init(&seeded);
    init(&fresh);
    assert_eq!(seeded.read(STATE), fresh.read(STATE));
}

#[test]
fn line_endings_and_the_byte_order_mark_stay() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for (path, text) in [(STATE, TYPED), (SETTINGS, SETTINGS_TYPED)] {
        assert_eq!(after_init(path, &windows(text)), windows(&after_init(path, text)));
    }
}

#[test]
fn a_row_that_is_struck_through_does_not_come_back() {
    let struck = TYPED.replace("\n\nA note", "\n| pending | ~~berth-leaderboard~~ | | 0 | 0 | | |\n\nA note");
    assert_eq!(after_init(STATE, &struck), struck);
}

#[test]
fn a_new_row_under_a_past_deadline_is_a_warning() {
    let repo = harbour();
    repo.write(STATE, TYPED.replace("Verdict Bar", "Remarks    "));
    repo.run(&["init", "--today", TODAY]).ok().says("`berth-leaderboard` is judged from 2026-04-06 on");
}

#[test]
fn a_broken_tracker_file_is_refused_and_nothing_is_written() {
    let repo = harbour();
    let before = repo.write(STATE, TYPED.replace("2026/3/1", "04/05/2026")).files();
    repo.run(&["init", "--today", TODAY]).exits(1).says("tracked-skills.md:8");
    assert!(before == repo.files());
}

#[test]
fn settings_keep_their_comments_and_values() {
    let chosen = "articles:\n  outward: [articles/*.md]\nverdict:\n  propose: false\n  rolling-window-days: # never\n";
    assert_eq!(after_init(SETTINGS, chosen), chosen);
    let files = [SETTINGS_TYPED, "articles: { folders: [articles] }\nverdict: {}", "# Nothing yet"];
    assert_snapshot!(files.map(|text| after_init(SETTINGS, text)).join("\n=====\n"));
}

#[test]
fn settings_that_cannot_take_a_key_are_left_with_a_warning() {
    let repo = harbour();
    repo.write(SETTINGS, r#"{"articles": {"outward": "articles/column-*.md"}}"#);
    let before = repo.read(SETTINGS);
    repo.run(&["init", "--today", TODAY]).ok().says("add `rolling-window-days: 28` under `verdict`");
    assert_eq!(repo.read(SETTINGS), before);
}

#[test]
fn a_workflow_is_added_only_if_none_runs_the_verdict() {
    let manual = "on:\n  workflow_dispatch: # mine\njobs:\n  a:\n    steps:\n      - uses: o/signal-verdict@v1\n";
    let scheduled = after_init(WORKFLOW, manual);
    assert!(scheduled.contains("  schedule:\n    - { cron: \"17 8 * * 1\" }\n  workflow_dispatch: # mine\n"));

    let repo = harbour();
    init(repo.write(".github/workflows/audit.yaml", scheduled));
    assert_eq!(repo.read(WORKFLOW), "");

    let (repo, once) = (harbour(), format!("{manual}        with: {{ command: init }}\n"));
    init(repo.write(WORKFLOW, &once));
    assert_eq!(repo.read(WORKFLOW), once);
    assert!(repo.read(".github/workflows/signal-verdict-weekly.yml").contains("cron:"));
    assert_settled(&repo);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_mangled_file_is_refused_or_completed_for_good(
        in_settings: bool,
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize, "[|:`#'\"{}<~é \n-]{0,3}"), 1..4),
    ) {
        let (path, text) = if in_settings { (SETTINGS, SETTINGS_TYPED) } else { (STATE, TYPED) };
        let mut characters: Vec<char> = text.chars().collect();
        for (place, length, new) in edits {
            let start = place.index(characters.len());
            characters.splice(start..(start + length).min(characters.len()), new.chars());
        }
        let (repo, mangled) = (harbour(), String::from_iter(characters));
        let before = repo.write(path, &mangled).files();
        let run = repo.run(&["init", "--today", TODAY]);
        if run.code == Some(0) {
            let after = repo.read(path);
            let mut kept = after.chars();
            prop_assert!(mangled.chars().filter(|c| c.is_alphanumeric()).all(|c| kept.any(|other| other == c)), "{after}");
            assert_settled(&repo);
        } else {
            run.exits(1).says("error");
            prop_assert!(before == repo.files());
        }
    }
}

#[test]
fn a_rolling_window_is_not_sprung_on_trackers_that_have_passed() {
    let repo = harbour();
    repo.write(
        STATE,
        format!("{TYPED}\n### weekly log\n- 2026-04-06: [1/1 cited] — cited: [dredge-watch] | uncited: []\n"),
    );
    repo.run(&["init", "--today", TODAY]).ok().says("`verdict.rolling-window-days` is left as it is");
    assert!(!repo.read(SETTINGS).contains("rolling-window-days"));
}
