//! Whatever looks like a row or a keyword is understood, or is named in a warning that holds the demotion back.

use serde_json::{Value, json};

use super::{ON_RIVERS, fleet, standing, verdict};
use crate::support::{Repo, STATE};

const BAR: &str = "2026-03-30";
const STANZA: &str = "river-gauge:\n  - \"water level\"\n";
const ROW: &str = "| river-gauge | 2026-02-24 | 2026-03-30 | pending | 0 | 0 |\n";

#[track_caller]
fn assert_held_back(repo: &Repo, warning: &str) -> Value {
    let result = repo.run(&["verdict", "--today", BAR, "--format", "json"]).ok().says(warning).json();
    assert_eq!(result["demoted"], json!([]), "{warning}");
    repo.run(&["check", "--strict"]).exits(1).says(warning);
    result
}

#[test]
fn keywords_are_read_one_to_a_line_with_any_marker_or_none() {
    let bodies = [
        "\n  flood\n  water level",
        "\n  -flood\n  -water level",
        "\n-flood\n-water level",
        "\n  • flood\n  • water level",
        "\n  * flood\n  * water level",
        "\n  – flood\n  – water level # in cm",
        "\n  1. flood\n  2. water level",
        "\n  \"flood\"\n  \"water level\"",
        "\n  - flood\n    water level",
        "\n  - flood\n    - water level",
        "\n  - flood\n  -water level",
        "\n  drought, flood\n  water level, weir",
        " flood\n  water level",
        " flood\n  - water level",
        " >\n  flood\n  water level",
        " |\n  - flood\n  - water level",
        "\n  - ‘water level’",
        "\n  [\n    flood,\n    water level,\n  ]",
    ];
    for body in bodies {
        let repo = fleet();
        repo.replace(STATE, STANZA, &format!("river-gauge:{body}\n")).write("articles/essay-2026-03-27.md", ON_RIVERS);
        let result = verdict(&repo, BAR);
        assert_eq!(
            (standing(&result, "river-gauge"), &result["problems"]),
            ("cited pass 1/1".into(), &json!([])),
            "{body}"
        );
    }
}

#[test]
fn a_keyword_that_cannot_be_what_was_meant_holds_the_demotion_back() {
    let cases = [
        ("\"flood|water level\"", "`flood|water level` is searched for as one phrase"),
        ("flood, water level", "`flood, water level` is searched for as one phrase"),
        ("water lev*", "`water lev*` is searched for letter for letter"),
        ("flood\n  - #waterlevel", "a keyword of `river-gauge` is empty"),
    ];
    for (item, warning) in cases {
        let result = assert_held_back(fleet().replace(STATE, "\"water level\"", item), warning);
        assert_eq!(result["trackers"][1]["spared"], "not-understood");
    }
}

#[test]
fn keywords_outside_the_yaml_block_are_named() {
    let warning = "these keywords of `river-gauge` are not read";
    for typed in ["\n- **river-gauge**: water level\n", "\n```toml\nriver-gauge = [\"water level\"]\n```\n"] {
        assert_held_back(fleet().replace(STATE, &format!("{STANZA}```\n"), &format!("```\n{typed}")), warning);
    }
    assert_held_back(fleet().replace(STATE, "```\n\n##", "```\nriver-gauge:\n  - weir\n\n##"), warning);
    let note = verdict(fleet().replace(STATE, "```\n\n##", "```\nriver-gauge: tuned in March.\n\n##"), BAR);
    assert_eq!((&note["problems"], &note["demoted"]), (&json!([]), &json!(["river-gauge"])));
}

#[test]
fn a_row_outside_the_table_is_named() {
    let html = "<table><tr><td>river-gauge</td><td>pending</td><td>0</td><td>0</td></tr></table>\n";
    for typed in [format!("\n    {ROW}"), format!("> {ROW}"), format!("\n### New\n{ROW}"), format!("\n{html}")] {
        assert_held_back(fleet().replace(STATE, ROW, &typed), "this looks like a row for `river-gauge`");
    }
    assert_eq!(verdict(fleet().replace(STATE, ROW, &format!("\n<!--\n{ROW}-->\n")), BAR)["problems"], json!([]));
}

#[test]
fn a_date_that_is_not_decided_gets_no_verdict() {
    for bar in ["TBD", "**tba**", "?", "TBD (ask in May)", "~~2026-03-30~~"] {
        let repo = fleet();
        repo.replace(STATE, ROW, &ROW.replace(BAR, bar));
        let result = assert_held_back(&repo, "`river-gauge` stays pending: its Verdict Bar is not decided");
        assert_eq!(result["trackers"][1]["verdict_bar"], json!(null));
    }
    assert_held_back(fleet().replace(STATE, ROW, &ROW.replace("2026-02-24", "TBD")), "its First Run is not decided");
}

#[test]
fn a_later_date_under_an_unknown_title_may_be_the_bar() {
    let repo = fleet();
    repo.replace(STATE, "| Verdict Bar |", "| Until |").replace(STATE, ROW, &ROW.replace(BAR, "2026-06-01"));
    assert_held_back(&repo, "2026-06-01 in the row of `river-gauge` may be its verdict bar");
}

#[test]
fn a_repeated_warning_is_counted() {
    let repo = fleet();
    repo.replace(STATE, ROW, &"| ~~old~~ | | | pending | 0 | 0 |\n".repeat(1500));
    let run = repo.run(&["verdict", "--today", BAR, "--format", "json"]).ok().says("1480 more like this one");
    assert_eq!((run.stderr.matches("warning:").count(), run.json()["problems"].as_array().unwrap().len()), (21, 1001));
}
