//! A second run loses nothing, changes nothing and sends nothing.

use proptest::prelude::*;

use super::*;
use crate::support::{harmless, seeded};

const LOG: &str = "memory/logs/2026-05-13.md";

#[test]
fn beats_typed_straight_under_the_heading_stay() {
    for bullet in ["- ", "  - ", "    * ", "1. ", ""] {
        for (first, second) in [("2026-05-04", "2026-05-06"), ("May 4, 2026", "May 6, 2026")] {
            let beats = format!("{bullet}{first}: Courier — Deckhands vote\n{bullet}{second}: Radio — Pickets go up\n");
            let repo = repo(&format!("## Active Threads\n\n### Skerry Ferries strike\n{beats}"), &[MEDIATOR]);
            assert_eq!(thread(&repo, 13)["beat_count"], 3, "{beats}");
            let before = repo.files();
            assert_eq!((thread(&repo, 13)["beat_count"].take(), repo.files()), (3.into(), before), "{beats}");
        }
    }
}

#[test]
fn a_persons_words_outlive_the_values_that_they_stand_by() {
    for (old, new) in [
        ("need 3+)", "need 3+, ask the desk)"),
        ("NO (1 beats, need 3+)", "not until we ask the desk"),
        ("count:** 1", "count:** just one, ask the desk"),
        ("count:** 1", "count:** 1 <!-- ask the desk -->"),
        ("checked:** 2026-05-06", "checked:** 2026-05-06 (ask the desk)"),
        ("checked:** 2026-05-06", "checked:** 2026-05-06\n  - ask the desk"),
        ("(none yet)", "(none yet, ask the desk)"),
        ("**Beats:**", "**Beats:** <!-- ask the desk -->"),
        ("**Beats:**", "**Beats:**\n  - <!-- ask the desk -->"),
    ] {
        let repo = repo(&ONE_THREAD.replace(old, new), &[MEDIATOR]);
        for (day, status) in [(13, "active"), (27, "stale")] {
            assert_eq!(thread(&repo, day)["status"], status);
            assert_eq!(repo.read(FILE).matches("ask the desk").count(), 1, "{}", repo.read(FILE));
            assert_eq!(run(&repo, day)["changed"], serde_json::json!([]), "{}", repo.read(FILE));
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn whatever_harmless_edit_came_between(in_file in harmless::edits(), in_log in harmless::edits()) {
        let reworded = (13, "Late Post", "Winter rosters: deckhands at Skerry Ferries vote for walkout");
        let repo = repo(ONE_THREAD, &[MEDIATOR, LAWSUIT, reworded]);
        repo.write("memory/MEMORY.md", "- **Oban pier inquiry** — 2 beats\n  - 2026-05-08: Auditor — finds rot\n");
        let counts = |result: &Value| [0, 1].map(|at| result["threads"][at]["beat_count"].as_u64());
        let first = run(&repo, 13);
        let comments = harmless::apply(&repo, FILE, &in_file);
        harmless::apply(&repo, LOG, &in_log);
        let (edited, files) = (repo.read(FILE), repo.files());
        let second = run(&repo, 13);
        prop_assert!(repo.files() == files && second["notification"].is_null(), "{edited}\n=====\n{}", repo.read(FILE));

        // Both threads close: one gets its article, and the other goes stale.
        let last = run(repo.write("articles/essay-2026-05-15.md", "# The Skerry Ferries strike\n"), 28);
        prop_assert_eq!(each(&last["threads"], "status"), ["converted", "stale"]);
        prop_assert_eq!([counts(&second), counts(&run(&repo, 29))], [counts(&first); 2]);
        prop_assert_eq!(harmless::comments_in(&repo, FILE), comments, "{}\n=====\n{}", edited, repo.read(FILE));
    }
}
