//! The tracker file as people, agents and merges really leave it.

use serde_json::json;

use super::{ON_RIVERS, TRACKERS, fleet, from_heading, standing, verdict};
use crate::support::STATE;

const CROP_ROW: &str = "| crop-watch | 2026-02-24 | 2026-03-30 | pending | 0 | 0 |";

#[test]
fn a_file_typed_by_hand_keeps_its_style() {
    let repo = fleet();
    repo.write(
        STATE,
        "### verdict bar\n*Deadline*: March 30th, 2026, then we decide\n\n### TRACKERS UNDER REVIEW\n\
         Status | Tracker | Owner | First run | Total weeks | Citation weeks\n--- | --- | --- | --- | --- | ---\n\
         Pending | **Crop-Watch** | ops \\| farms | 2026/2/24 | — | —\n\n<!-- river is new -->\n\
         pending | [river-gauge](../../skills/river-gauge/SKILL.md) | | 24 Feb 2026\n\n\
         Use `a | b` for either.\n\n#### Retired\n| Tracker | Why |\n|---|---|\n| old-one | dull |\n\n\
         ### keyword map\n```yml\nCrop-Watch: wheat harvest\nriver-gauge: [water level, 4.10]\n```",
    );
    let result = verdict(&repo, "2026-03-30");
    assert_eq!((&result["problems"], &result["demoted"]), (&json!([]), &json!(["river-gauge"])));
    insta::assert_snapshot!(repo.read(STATE));
}

#[test]
fn a_cell_changes_in_its_own_style() {
    let cases = [
        (
            "| `crop-watch` | 2026-02-24 | — | **PENDING** | 3/5 | 5 |",
            "| `crop-watch` | 2026-02-24 | — | **PASS** | 4/6 | 6 |",
        ),
        ("|crop-watch|2026-02-24||pending|0|9|", "|crop-watch|2026-02-24||pass|1|10|"),
        (
            "| crop-watch   | 2026-02-24 |  | pending   | 0     |     9 |",
            "| crop-watch   | 2026-02-24 |  | pass      | 1     |    10 |",
        ),
        (
            "| crop-watch | 2026-02-24 | ~~2026-06-01~~ 2026-03-30 | ~~demote~~ pending | ~~7~~ 2 | ~~9~~ |",
            "| crop-watch | 2026-02-24 | ~~2026-06-01~~ 2026-03-30 | ~~demote~~ pass | ~~7~~ 3 | ~~9~~ 3 |",
        ),
        ("| crop-watch | 2026-02-24 |", "| crop-watch | 2026-02-24 | | pass | 1 | 1 |"),
        (
            "| Crop Watch (daily) | | | pending (new) | **0** | 2 weeks | extra |",
            "| Crop Watch (daily) | | | pass (new) | **1** | 3 weeks | extra |",
        ),
    ];
    for (typed, after) in cases {
        let repo = fleet();
        repo.replace(STATE, CROP_ROW, typed).write("articles/essay-2026-03-27.md", super::ON_CROPS);
        verdict(&repo, "2026-03-30");
        assert!(repo.read(STATE).contains(&format!("\n{after}\n")), "{typed}\n{}", repo.read(STATE));
    }
}

#[test]
fn line_endings_and_encodings_survive() {
    let plain = fleet();
    verdict(&plain, "2026-03-30");
    let saves: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| text.replace('\n', "\r").into_bytes(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for save in saves {
        let repo = fleet();
        verdict(repo.write(STATE, save(TRACKERS)), "2026-03-30");
        assert_eq!(std::fs::read(repo.path().join(STATE)).unwrap(), save(&plain.read(STATE)));
        assert_eq!(verdict(&repo, "2026-03-30")["changed"], json!([]));
    }
}

#[test]
fn keywords_are_read_however_they_are_listed() {
    let stanzas = [
        "river-gauge: water level",
        "river-gauge: flood, water level",
        "river-gauge: flood,water level",
        "\"River Gauge\": [flood, 'water level']",
        "river-gauge:\n\t- “water level”",
        "river-gauge: [flood]\nriver-gauge: [water level]",
        "river-gauge: [41]",
        "river-gauge: 41",
    ];
    for stanza in stanzas {
        let repo = fleet();
        repo.replace(STATE, "river-gauge:\n  - \"water level\"", stanza)
            .write("articles/essay-2026-03-05.md", ON_RIVERS);
        assert_eq!(standing(&verdict(&repo, "2026-03-09"), "river-gauge"), "cited pending 1/1", "{stanza}");
    }
}

#[test]
fn a_merge_that_kept_both_sides_counts_nothing_twice() {
    let repo = fleet();
    let entry = |cited: &str, uncited: &str| {
        format!("- 2026-03-09: [1/2 cited] — cited: [{cited}] | uncited: [{uncited}] | articles scanned: 1\n")
    };
    repo.replace(STATE, CROP_ROW, &format!("{CROP_ROW}\n{}", CROP_ROW.replace("0 | 0", "1 | 1")));
    repo.replace(STATE, "pending | 0 | 0 |\n\n", "pending | 1 | 1 |\n\n");
    repo.replace(
        STATE,
        "(populated on each run)\n",
        &format!("{}\n## Weekly Log\n{}", entry("crop-watch", "river-gauge"), entry("river-gauge", "crop-watch")),
    );
    let run = repo.run(&["verdict", "--today", "2026-03-10", "--format", "json"]).ok();
    let result = run.says("tracked-skills.md:13: `crop-watch` has two rows").says("`Weekly Log` stands twice").json();
    assert_eq!([standing(&result, "crop-watch"), standing(&result, "river-gauge")], ["cited pending 1/1"; 2]);
    assert_eq!((repo.read(STATE).matches("| crop-watch").count(), repo.read(STATE).matches("cited]").count()), (1, 1));
}

#[test]
fn a_log_that_the_prompt_wrote_is_continued_in_its_order_and_style() {
    let repo = fleet();
    let log = "* **2026-03-02**: 0/2 cited — cited: none | uncited: crop-watch, river-gauge | articles scanned: 0\n\
               * 2026/2/23: [0/0 cited] — cited: [] | uncited: [] | articles scanned: 0\n* Nothing was cited in January.\n";
    verdict(repo.replace(STATE, "(populated on each run)\n", log), "2026-03-09");
    let after = from_heading(&repo, "## Weekly Log");
    assert!(after.starts_with("## Weekly Log\n* 2026-03-09: [1/2 cited]") && after.ends_with(log), "{after}");
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line_and_nothing_is_written() {
    let cases = [
        (
            "| crop-watch | 2026-02-24",
            "| crop-watch | 02/03/2026",
            ":12: `02/03/2026` could be read day first or month first",
        ),
        ("**Deadline:** 2026-03-30", "**Deadline:** 2026-02-30", ":6: `2026-02-30` is not a day of the calendar"),
        ("2026-03-30   #", "2026-03-30 -> 2026-04-27 #", ":6: there are two dates, 2026-03-30 and 2026-04-27"),
        ("2026-03-30 | pending", "2026-03-30 (extended to May 4, 2026) | pending", ":12: there are two dates"),
        ("(populated on each run)", "2026-03-09: [0/2 cited] — cited: []", ":25: this entry is not a list item"),
        ("(populated on each run)", "- 2026-03-09: [1/2 cited]", ":25: this week's entry counts more trackers"),
        ("# the bar", "\n- Deadline: 2026-04-06", ":7: there are two deadlines"),
        ("| pending | 0 | 0 |\n|", "| paused | 0 | 0 |\n|", ":12: `paused` is not a status"),
        ("| pending | 0 | 0 |\n|", "| pending | -1 | 0 |\n|", ":12: `-1` is not a number of weeks"),
        ("| Status |", "| State |", ":10: the table has no `Status` column"),
        ("- \"water level\"", "- @rivers", ":21: invalid YAML"),
        ("level\"\n```", "level\"", ":17: this code fence is never closed"),
        (
            "(populated on each run)",
            "<<<<<<< ours\n- a\n=======\n- b\n>>>>>>> theirs",
            ":25: a merge left a conflict marker",
        ),
        (
            "(populated on each run)",
            "- 03/02/2026: [0/2 cited] — cited: [] | uncited: []",
            ":25: `03/02/2026` could be read",
        ),
        ("## Weekly Log", "<!-- ## Weekly Log", ":24: a log entry added here could not be read back"),
    ];
    for (old, new, message) in cases {
        let repo = fleet();
        let before = repo.replace(STATE, old, new).files();
        repo.run(&["verdict", "--today", "2026-03-09"])
            .exits(1)
            .says(&format!("error: {STATE}{message}"))
            .says("help:");
        assert_eq!(repo.files(), before, "{new}");
    }
    fleet().write(STATE, b"# Tracked\n\ncaf\xe9\n").run(&["verdict"]).exits(1).says(":3: this line is not valid UTF-8");
}

#[test]
fn a_bar_that_was_put_off_demotes_nothing_on_the_old_day() {
    let edits: [&[(&str, &str)]; 3] = [
        &[("| 2026-03-30 | pending | 0 | 0 |\n\n", "| ~~2026-03-30~~ → 2026-04-27 | pending | 0 | 0 |\n\n")],
        &[
            ("| 2026-03-30 | pending | 0 | 0 |\n\n", "| | pending | 0 | 0 |\n\n"),
            ("2026-03-30   #", "~~2026-03-30~~ 2026-04-27 #"),
        ],
        &[
            ("| 2026-03-30 | pending | 0 | 0 |\n\n", "| 2026-04-27 | pending | 0 | 0 |\n\n"),
            ("| Verdict Bar |", "| Verdit Bar |"),
        ],
    ];
    for edits in edits {
        let repo = fleet();
        edits.iter().for_each(|(old, new)| _ = repo.replace(STATE, old, new));
        assert_eq!(verdict(&repo, "2026-03-30")["trackers"][1]["verdict_bar"], "2026-04-27", "{edits:?}");
    }
}

#[test]
fn keywords_that_share_a_list_item_are_warned_of_unless_they_are_quoted() {
    let problems = |item| verdict(fleet().replace(STATE, "\"water level\"", item), "2026-03-09")["problems"].clone();
    assert_eq!(problems("flood, water level")[0]["cause"], "`flood, water level` is searched for as one phrase");
    assert_eq!([problems("\"Kaub, Germany\""), problems("1,000 barges")], [json!([]), json!([])]);
}

#[test]
fn a_week_that_the_prompt_logged_in_its_own_words_is_not_counted_again() {
    let logs = [
        "## Weekly Log\n- 2026-03-09: [2/2 cited] — cited: all | uncited: none | articles scanned: 1",
        "## Weekly Logs\n- 2026-03-09: [2/2 cited] — cited: crop-watch and river-gauge | articles scanned: 1",
        "## 4. Weekly Log\n- 2026-03-09: [2/2 cited] — cited: [crop-watch; river-gauge] | uncited: []",
    ];
    for log in logs {
        let repo = fleet();
        let counted = TRACKERS.replace("0 | 0", "1 | 1").replace("## Weekly Log\n(populated on each run)", log);
        let result = verdict(repo.write(STATE, counted), "2026-03-09");
        assert_eq!(
            [standing(&result, "crop-watch"), standing(&result, "river-gauge")],
            ["cited pending 1/1"; 2],
            "{log}"
        );
    }
}
