//! What one run writes, and how runs add up to weeks.

use serde_json::json;

use super::{ON_CROPS, ON_RIVERS, fleet, from_heading, standing, verdict};
use crate::support::{Repo, STATE};

#[test]
fn an_ordinary_week_writes_the_state_the_log_and_the_message() {
    let repo = fleet();
    repo.write("memory/logs/2026-03-09.md", "## Essay\n- Drafted");
    insta::assert_snapshot!("terminal", repo.run(&["verdict", "--today", "2026-03-09"]).ok().stdout);
    insta::assert_snapshot!("state", repo.read(STATE));
    insta::assert_snapshot!("log", repo.read("memory/logs/2026-03-09.md"));
    insta::assert_snapshot!("message", repo.read(".pending-notify-temp/signal-verdict-2026-03-09.md"));
    assert!(!repo.git(&["status", "--porcelain", "-uall"]).contains("pending-notify"));
}

#[test]
fn a_dry_run_prints_the_diff_and_changes_nothing() {
    let repo = fleet();
    let before = repo.files();
    let printed = repo.run(&["--today", "2026-03-09", "verdict", "--deliver", "dry-run"]).ok().stdout;
    assert!(printed.contains("+| crop-watch | 2026-02-24 | 2026-03-30 | pending | 1 | 1 |"), "{printed}");
    assert_eq!(repo.files(), before);
}

#[test]
fn a_missing_tracker_file_is_seeded_and_its_placeholder_is_skipped() {
    let repo = fleet();
    repo.remove(STATE);
    let first = verdict(&repo, "2026-03-09");
    assert_eq!(
        (&first["outcome"], &first["notification"], &first["changed"]),
        (&json!("seeded"), &json!(null), &json!([STATE]))
    );
    let template = repo.read(STATE);
    repo.run(&["verdict", "--today", "2026-03-16"]).ok().says("tracked-skills.md:11: the template's placeholder row");
    assert_eq!(repo.read(STATE), template);
}

#[test]
fn the_first_run_without_articles_only_logs() {
    let repo = fleet();
    let before =
        repo.remove("articles/essay-2026-03-04.md").write("articles/essay-2026-03-10.md", ON_CROPS).read(STATE);
    let result = verdict(&repo, "2026-03-09");
    assert_eq!((&result["outcome"], &result["notification"]), (&json!("no-articles"), &json!(null)));
    assert_eq!(repo.read("memory/logs/2026-03-09.md"), "## Signal Verdict\n- SIGNAL_VERDICT_OK: no articles yet\n");
    assert_eq!(repo.read(STATE), before);
    repo.write("articles/essay-2025-01-01.md", ON_CROPS);
    assert_eq!(verdict(&repo, "2026-03-09")["outcome"], "ok");
    assert!(!repo.read("memory/logs/2026-03-09.md").contains("no articles yet"));
}

#[test]
fn a_re_run_replaces_its_week_and_loses_no_citation() {
    let repo = fleet();
    verdict(&repo, "2026-03-09");
    repo.replace(STATE, "scanned: 1\n", "scanned: 1 (quiet week)\n  - ask about the drought\n");
    repo.remove("articles/essay-2026-03-04.md").write("articles/essay-2026-03-12.md", ON_RIVERS);
    let result = verdict(&repo, "2026-03-15");
    assert_eq!([standing(&result, "crop-watch"), standing(&result, "river-gauge")], ["cited pending 1/1"; 2]);
    insta::assert_snapshot!(from_heading(&repo, "## Weekly Log"));
    assert_eq!(standing(&verdict(&repo, "2026-03-16"), "river-gauge"), "uncited pending 1/2");
}

#[test]
fn an_article_of_the_runs_own_day_counts_in_exactly_one_week() {
    let repo = fleet();
    repo.write("articles/my essay (draft 2)-2026-03-09.md", ON_RIVERS);
    assert_eq!(standing(&verdict(&repo, "2026-03-09"), "river-gauge"), "cited pending 1/1");
    assert_eq!(verdict(&repo, "2026-03-09")["changed"], json!([]));
    repo.write("articles/essay-2026-03-09-2.md", ON_CROPS);
    let late = verdict(&repo, "2026-03-18");
    assert_eq!(
        [standing(&late, "crop-watch"), standing(&late, "river-gauge")],
        ["cited pending 2/2", "uncited pending 1/2"]
    );
}

#[test]
fn a_dropped_run_loses_no_article() {
    let repo = fleet();
    verdict(&repo, "2026-03-02");
    verdict(&repo, "2026-03-05");
    repo.write("articles/essay-2026-03-06.md", ON_RIVERS);
    let result = verdict(&repo, "2026-03-23");
    assert_eq!(
        (standing(&result, "river-gauge").as_str(), &result["articles_scanned"]),
        ("cited pending 1/2", &json!(1))
    );
}

#[test]
fn weeks_are_iso_weeks_across_a_new_year() {
    let repo = fleet();
    let total = |day| verdict(&repo, day)["trackers"][0]["total_weeks"].clone();
    assert_eq!([total("2026-12-28"), total("2027-01-03"), total("2027-01-04")], [1, 1, 2]);
}

#[test]
fn a_tracker_is_nowhere_until_its_first_run() {
    let repo = fleet();
    repo.replace(STATE, "| river-gauge | 2026-02-24", "| river-gauge | 2026-03-13")
        .write("articles/essay-2026-03-10.md", ON_RIVERS);
    let mut result = verdict(&repo, "2026-03-09");
    result["jobs"].take();
    assert!(!(result.to_string() + &from_heading(&repo, "## Weekly Log")).contains("river-gauge"));
    assert_eq!(standing(&verdict(&repo, "2026-03-16"), "river-gauge"), "uncited pending 0/1");
}

#[test]
fn a_tracker_that_loses_and_regains_its_keywords_in_one_week_counts_once() {
    let repo = fleet();
    verdict(&repo, "2026-03-09");
    repo.replace(STATE, "- \"wheat harvest\"", "# none");
    assert_eq!(verdict(&repo, "2026-03-10")["skipped"], json!(["crop-watch"]));
    repo.replace(STATE, "# none", "- \"wheat harvest\"");
    assert_eq!(standing(&verdict(&repo, "2026-03-11"), "crop-watch"), "cited pending 1/1");
}

#[test]
fn a_day_before_the_latest_entry_is_refused() {
    let repo = fleet();
    verdict(&repo, "2026-03-16");
    let before = repo.files();
    repo.run(&["verdict", "--today", "2026-03-09"])
        .exits(1)
        .says("already has an entry for 2026-03-16")
        .says("backtest");
    assert_eq!(repo.files(), before);
}

#[test]
fn a_same_day_re_run_rewrites_only_our_section_of_the_log() {
    let (repo, log) = (fleet(), "memory/logs/2026-03-09.md");
    let torn: &[u8] = b"## Essay\r\n- torn \xe2\x80\r\n";
    repo.write(log, torn);
    verdict(&repo, "2026-03-09");
    let bytes = |repo: &Repo| std::fs::read(repo.path().join(log)).unwrap();
    repo.write(log, [&bytes(&repo)[..], b"- an agent's afterthought\r\n"].concat())
        .write("articles/essay-2026-03-08.md", ON_RIVERS);
    verdict(&repo, "2026-03-09");
    let text = repo.read(log);
    assert!(
        bytes(&repo).starts_with(torn) && text.ends_with("- SIGNAL_VERDICT_OK\r\n- an agent's afterthought\r\n"),
        "{text:?}"
    );
    assert_eq!((text.matches("## Signal Verdict").count(), text.matches("2/2").count()), (1, 1));
}

#[test]
fn an_article_of_the_last_runs_day_is_not_counted_again_after_a_move_or_after_the_prompt() {
    let repo = fleet();
    verdict(repo.write("articles/essay-2026-03-09.md", ON_RIVERS), "2026-03-09");
    repo.remove("articles/essay-2026-03-09.md").write("output/articles/essay-2026-03-09.md", ON_RIVERS);
    assert_eq!(standing(&verdict(&repo, "2026-03-16"), "river-gauge"), "uncited pending 1/2");

    let repo = fleet();
    let entry = "- 2026-03-09: [1/2 cited] — cited: [river-gauge] | uncited: [crop-watch] | articles scanned: 1";
    repo.replace(STATE, "(populated on each run)", entry).replace(STATE, "0 | 0 |\n\n", "1 | 1 |\n\n");
    repo.write("articles/essay-2026-03-09.md", ON_RIVERS);
    assert_eq!(standing(&verdict(&repo, "2026-03-16"), "river-gauge"), "uncited pending 1/2");
}

#[test]
fn a_remark_on_the_evidence_survives_a_re_run() {
    let repo = fleet();
    verdict(&repo, "2026-03-09");
    repo.replace(STATE, "the ministry said.", "the ministry said. Checked, and it is right.");
    verdict(repo.write("articles/essay-2026-03-10.md", ON_RIVERS), "2026-03-10");
    assert!(repo.read(STATE).contains("the ministry said. Checked, and it is right.\n"), "{}", repo.read(STATE));
}

#[test]
fn an_article_that_lands_late_counts_in_the_next_week_and_only_there() {
    let repo = fleet();
    let counts = |day| ["crop-watch", "river-gauge"].map(|name| standing(&verdict(&repo, day), name));
    repo.write("articles/essay-2026-03-05.md", ON_CROPS);
    assert_eq!(counts("2026-03-09"), ["cited pending 1/1", "uncited pending 0/1"]);
    repo.write("articles/essay-2026-03-08.md", ON_RIVERS);
    assert_eq!(counts("2026-03-16"), ["uncited pending 1/2", "cited pending 1/2"]);
    // Two weeks late, and for a tracker that was cited in the article's own week.
    repo.write("articles/essay-2026-03-07.md", ON_CROPS);
    assert_eq!(counts("2026-03-23"), ["cited pending 2/3", "uncited pending 1/3"]);
    assert_eq!(counts("2026-03-30"), ["uncited pass 2/4", "uncited pass 1/4"]);
}

#[test]
fn the_log_knows_the_day_of_an_article_whose_name_has_none() {
    let repo = fleet();
    repo.write("articles/barges.md", format!("---\ndate: 2026-03-05\n---\n{ON_RIVERS}"));
    verdict(&repo, "2026-03-09");
    assert!(repo.read(STATE).contains("<!-- signal-verdict: dated=river-gauge@2026-03-05 -->"));
    assert_eq!(verdict(&repo, "2026-03-09")["changed"], json!([]));
}
