//! The message's forms and its limit.

use super::{ON_NOTHING, ON_RIVERS, fleet, verdict};
use crate::support::STATE;

#[test]
fn all_cited_is_one_line() {
    let result = verdict(fleet().write("articles/essay-2026-03-05.md", ON_RIVERS), "2026-03-09");
    assert_eq!(
        result["notification"],
        "signal verdict — 2026-03-09\n\nall 2 trackers cited this week. tracker fleet earning its schedule."
    );
}

#[test]
fn long_lists_end_in_a_count_of_the_rest() {
    let repo = fleet();
    let rows: String = (1..=60).map(|n| format!("| sector-scan-{n} | 2026-02-24 | | | | |\n")).collect();
    let keywords: String = (1..=60).map(|n| format!("sector-scan-{n}: sector {n}\n")).collect();
    repo.replace(STATE, "\n\n## Keyword Map\n\n```yaml\n", &format!("\n{rows}\n## Keyword Map\n\n```yaml\n{keywords}"));
    let messages =
        ["2026-03-09", "2026-03-30"].map(|day| verdict(&repo, day)["notification"].as_str().unwrap().to_owned());
    insta::assert_snapshot!(messages.join("\n=====\n"));
}

#[test]
fn a_first_week_with_no_article_puts_no_tracker_at_risk() {
    let repo = fleet();
    repo.remove("articles/essay-2026-03-04.md").write("articles/essay-2026-01-04.md", ON_RIVERS);
    let message = verdict(&repo, "2026-03-16")["notification"].as_str().unwrap().to_owned();
    assert!(message.contains("no tracker is at risk") && !message.contains("0 citations so far"), "{message}");
}

#[test]
fn an_article_from_before_its_first_run_puts_no_tracker_at_risk() {
    let repo = fleet();
    repo.replace(STATE, "| river-gauge | 2026-02-24", "| river-gauge | 2026-03-07");
    let run = repo.run(&["verdict", "--today", "2026-03-09", "--deliver", "dry-run"]).ok();
    assert!(run.stdout.contains("no outward article yet") && !run.stdout.contains("at risk"), "{}", run.stdout);
    repo.write("articles/essay-2026-03-08.md", ON_NOTHING);
    assert!(verdict(&repo, "2026-03-09")["notification"].as_str().unwrap().contains("river-gauge: at risk"));
}
