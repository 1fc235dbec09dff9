//! The owner rejects a citation or credits one, and every command respects it.

use serde_json::json;

use super::{ON_CROPS, ON_NOTHING, fleet, from_heading, standing, verdict};
use crate::support::{Repo, STATE};

const REJECT: &str = "- crop-watch: reject articles/essay-2026-03-04.md";
const CREDIT: &str = "- river-gauge: credit articles/essay-2026-03-04.md";

fn correct<'a>(repo: &'a Repo, lines: &str) -> &'a Repo {
    repo.replace(STATE, "## Weekly Log", &format!("## Corrections\n{lines}\n\n## Weekly Log"))
}

#[test]
fn every_command_reads_the_corrections() {
    let repo = fleet();
    correct(&repo, &format!("{REJECT} — that was barley\n{CREDIT}:3"));
    let run = |args: &[&str]| repo.json(&[args, &["--today", "2026-03-09"]].concat());
    assert_eq!(run(&["backtest"])["weeks"][1]["cited"], json!(["river-gauge"]));
    let rejected = &run(&["explain", "crop-watch"])["articles"][0];
    assert_eq!(rejected["cited"], false);
    assert_eq!(rejected["evidence"][0]["why"], format!("It is rejected by hand, in {STATE}:25."));
    let credited = &run(&["explain", "river-gauge"])["articles"][0]["evidence"][0];
    assert_eq!((&credited["kind"], &credited["line"]), (&json!("hand"), &json!(3)));
    let report = run(&["report"]);
    let last = |name: &str| {
        let skills = report["jobs"].as_array().unwrap();
        skills.iter().find(|skill| skill["name"] == name).unwrap()["tracker"]["last_citation"].clone()
    };
    assert_eq!([last("crop-watch"), last("river-gauge")], [json!(null), json!("2026-03-04")]);
    assert_eq!(run(&["verdict"])["cited"], json!(["river-gauge"]));
}

#[test]
fn a_week_of_a_backtest_stays_cited_when_only_its_last_citation_is_rejected() {
    let repo = fleet();
    repo.write("articles/essay-2026-03-03.md", ON_CROPS);
    let text = correct(&repo, REJECT).run(&["backtest", "--today", "2026-03-09"]).ok().stdout;
    assert!(text.lines().any(|row| row.starts_with("crop-watch") && row.contains('●')), "{text}");
}

#[test]
fn a_correction_amends_the_week_that_was_counted_and_the_verdict_that_followed() {
    let repo = fleet();
    verdict(&repo, "2026-03-09");
    assert_eq!(verdict(&repo, "2026-03-30")["demoted"], json!(["river-gauge"]));
    let result = verdict(correct(&repo, &format!("{REJECT}\n{CREDIT}")), "2026-04-06");
    assert_eq!(standing(&result, "crop-watch"), "uncited demote 0/3");
    assert_eq!(standing(&result, "river-gauge"), "uncited pass 1/3");
    insta::assert_snapshot!(from_heading(&repo, "## Weekly Log"));
    assert_eq!(verdict(&repo, "2026-04-06")["changed"], json!([]));
    let later = verdict(&repo, "2026-04-13");
    assert_eq!(
        [standing(&later, "crop-watch"), standing(&later, "river-gauge")],
        ["uncited demote 0/4", "uncited pass 1/4"]
    );
}

#[test]
fn a_week_with_another_citation_stays_cited() {
    for day in ["2026-03-10", "2026-03-16"] {
        let repo = fleet();
        verdict(repo.write("articles/essay-2026-03-06.md", ON_CROPS), "2026-03-09");
        assert_eq!(verdict(correct(&repo, REJECT), day)["trackers"][0]["citation_weeks"], 1);
        assert!(repo.read(STATE).contains("  - crop-watch: [essay-2026-03-06.md:3]"), "{}", repo.read(STATE));
    }
}

#[test]
fn a_correction_is_read_however_it_is_typed() {
    let lines = [
        "* **Crop-Watch** — rejected `essay-2026-03-04.md`, it was barley",
        "- crop-watch: reject [essay-2026-03-04.md:3](../../articles/essay-2026-03-04.md?plain=1#L3) — The wheat",
        "- crop-watch: Reject https://example.org/o/r/blob/main/articles/essay-2026-03-04.md#L3",
        "crop-watch: reject ./articles/essay-2026-03-04.md.",
        "| crop-watch | reject | articles/essay-2026-03-04.md |",
        "- crop-watch: credit articles/essay-2026-03-04.md\n- crop-watch: reject articles/essay-2026-03-04.md",
    ];
    for line in lines {
        let result = verdict(correct(&fleet(), line), "2026-03-09");
        assert_eq!((&result["cited"], &result["problems"]), (&json!([]), &json!([])), "{line}");
    }
}

#[test]
fn a_credit_that_is_not_understood_holds_the_demotion_back() {
    let cases = [
        ("- river-gauge: count articles/essay-2026-03-04.md", "is not understood as a correction"),
        ("- river-gauge: credit essay-2026-03-04.md, essay-2026-03-11.md", "is not understood as a correction"),
        ("- river-guage: credit articles/essay-2026-03-04.md", "did you mean `river-gauge`?"),
        ("- river-gauge: credit articles/essay-2026-03-05.md", "is not a dated article here"),
        ("- river-gauge: credit articles/river-gauge-2026-03-11.md", "is not an outward article for it"),
    ];
    for (line, warning) in cases {
        let repo = fleet();
        correct(repo.write("articles/river-gauge-2026-03-11.md", ON_NOTHING), line);
        let result = repo.run(&["verdict", "--today", "2026-03-30", "--format", "json"]).ok().says(warning).json();
        assert_eq!(result["trackers"][1]["spared"], "not-understood", "{line}");
    }
}
