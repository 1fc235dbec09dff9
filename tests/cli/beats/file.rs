//! The beat file as people type it.

use insta::assert_snapshot;
use proptest::prelude::*;

use super::*;
use crate::support::seeded;

const HAND_TYPED: &str = "\u{feff}Storylines
==========
_Last updated: May 6, 2026 (by hand)_

# ACTIVE THREADS (2)

Keep this short.

## [Skerry Ferries strike](https://wiki.example/skerry)
* **query**: `Skerry Ferries strike`
* Owner: the night desk
* __Status:__ **Active** (ask the union) <!-- was stale -->
* Last Checked: 2026/5/6
* Beat count: 7/3
* Beats:
    1. **4 May 2026** - Island Courier - Skerry Ferries deckhands vote
       to strike over winter rosters
        - 2026-05-05: rang them, no answer
    <!-- 2026-05-06: Rumour — not yet -->
* Notes:
    * 2026-05-07: find a photo

### Background
It began with the rosters.

## Port Ellen pier
Query: Port Ellen pier
Status: stale

---

# Ideas
- 2026-05-01: something else
";

#[test]
fn only_values_that_change_are_rewritten() {
    let repo = repo(&HAND_TYPED.replace('\n', "\r\n"), &[MEDIATOR, LAWSUIT]);
    assert_eq!(each(&run(&repo, 13)["threads"], "status"), ["article-ready", "stale"]);
    let after = repo.read(FILE);
    assert!(after.starts_with('\u{feff}') && after.matches('\n').count() == after.matches("\r\n").count());
    assert_snapshot!("hand_typed", after[3..].replace('\r', ""));
    assert_eq!(run(&repo, 13)["changed"], serde_json::json!([]));
}

#[test]
fn other_spellings_read_the_same() {
    let expected = thread(&repo(ONE_THREAD, &[MEDIATOR]), 13);
    for (old, new) in [
        ("\n", "\r"),
        ("\n", "\n\n"),
        ("\n", "  \n"),
        ("  - 2026", "- 2026"),
        ("  - 2026", "\t+ 2026"),
        ("  - 2026", "  2026"),
        ("- **", "**"),
        ("- **", "  - **"),
        (":**", "**:"),
        ("**", ""),
        ("### Sk", "## Sk"),
        (" ", "\u{a0}"),
        ("### Sk", "##### Sk"),
        ("## Active Threads\n", ""),
        ("- **Beats:**", "#### Beats"),
        ("2026-05-04:", "[2026-05-04 09:30]"),
        (" — ", " -- "),
        ("Beat count:** 1", "Beat count:** —"),
        ("- **Query:** Skerry Ferries strike\n", ""),
    ] {
        let repo = repo(&ONE_THREAD.replace(old, new), &[MEDIATOR]);
        assert_eq!(thread(&repo, 13), expected, "{old:?} as {new:?}");
        assert_eq!(thread(&repo, 13)["beats"], expected["beats"], "{old:?} as {new:?}:\n{}", repo.read(FILE));
    }
}

#[test]
fn what_a_merge_doubled_counts_once() {
    let other_side = ONE_THREAD.replace("- **Beat count", "  - 2026-05-06: Radio — Pickets go up\n- **Beat count");
    let repo = repo(&(ONE_THREAD.to_owned() + &other_side), &[]);
    let result = repo.run(&["--today", "2026-05-13", "beats", "--format", "json"]).ok().says("listed twice").json();
    assert_eq!((result["threads"].as_array().unwrap().len(), &result["threads"][0]["beat_count"]), (1, &2.into()));
    assert_eq!(thread(&repo, 20)["status"], "stale");
    assert_eq!(run(&repo, 27)["outcome"], "skip");
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line() {
    for (old, new, error) in [
        ("2026-05-04", "04/05/2026", "beat-tracker.md:14: `04/05/2026` could be read day first"),
        ("2026-05-04", "May 4", "beat-tracker.md:14: `May 4"),
        ("** active", "** actve", "did you mean `active`"),
        ("checked:** 2026-05-06", "checked:** last week", "beat-tracker.md:12: `last week` is not a date"),
        ("- **Topic", "<<<<<<< HEAD\n- **Topic", "beat-tracker.md:9: a merge left"),
        ("## Active", "```\n## Active", "beat-tracker.md:5: this code block or comment is never closed"),
    ] {
        let repo = repo(&ONE_THREAD.replace(old, new), &[MEDIATOR]);
        let before = repo.files();
        repo.run(&["--today", "2026-05-13", "beats"]).exits(1).says(error);
        assert_eq!(repo.files(), before);
    }
}

fn mangled(text: &str, cuts: &[(prop::sample::Index, usize, String)]) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for (at, length, new) in cuts {
        let start = at.index(characters.len());
        characters.splice(start..characters.len().min(start + length), new.chars());
    }
    characters.into_iter().collect()
}

fn cuts() -> impl Strategy<Value = Vec<(prop::sample::Index, usize, String)>> {
    prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize, "[-#*:<>&!`(\\[\n\r\t é港—0-9]{0,4}"), 1..5)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn mangled_files_are_refused_or_settle_in_one_run(by_hand: bool, state in cuts(), notes in cuts(), feed in cuts(), day in 12..28_u32) {
        let repo = repo(&mangled(if by_hand { HAND_TYPED } else { ONE_THREAD }, &state), &[]);
        repo.write("memory/MEMORY.md", mangled("## Signals\n- **Oban dredging row** — 2 beats (May 8: Port — digs; May 9: Court — objects)\n", &notes));
        repo.write("news.xml", mangled(&rss(&[MEDIATOR, LAWSUIT]), &feed[1..]));
        let args = ["--today", &format!("2026-05-{day}"), "beats"];
        let (typed, first) = (repo.read(FILE), repo.run(&args));
        prop_assert!(matches!(first.code, Some(0 | 1)), "{}", first.stderr);
        let (written, files) = (repo.read(FILE), repo.files());
        for prose in ["Keep this short.", "find a photo", "It began with the rosters.", "something else"] {
            prop_assert_eq!(typed.contains(prose), written.contains(prose), "{}", written);
        }
        prop_assert_eq!(repo.run(&args).code, first.code);
        prop_assert!(repo.files() == files, "{typed}\n=====\n{written}\n=====\n{}", repo.read(FILE));
    }
}

#[test]
fn what_would_stall_a_thread_is_warned_of() {
    let cases = [
        (ONE_THREAD.replace("2026-05-04:", "2062-05-04:"), "has a beat of 2062-05-04"),
        (ONE_THREAD.replace("(none yet)", "### Oban pier\n- **Status:** active"), "stands among the closed ones"),
        (ONE_THREAD.replace("## Closed", "| 2026-05-05 | Post | Talks fail |\n\n## Closed"), "in a table are not read"),
    ];
    for (state, warning) in cases {
        repo(&state, &[]).run(&["--today", "2026-05-13", "beats"]).ok().says(warning);
    }
}
