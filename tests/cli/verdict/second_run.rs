//! A second run changes and sends nothing, whatever harmless edit came between.

use proptest::prelude::*;
use serde_json::json;

use super::{ON_CROPS, ON_RIVERS, fleet, standing, verdict};
use crate::support::harmless::{self, Edit};
use crate::support::{Repo, STATE, seeded};

const DAY: &str = "2026-03-30";
const LOG: &str = "memory/logs/2026-03-30.md";
const ESSAY: &str = "articles/essay-2026-03-27.md";

/// Two weeks are counted, one tracker has passed and one is in the queue.
fn after_the_bar() -> Repo {
    let repo = fleet();
    repo.write(ESSAY, ON_CROPS).write("articles/essay-2026-03-30.md", ON_CROPS).write(LOG, "## Essay\n- Wrote one.\n");
    verdict(&repo, "2026-03-09");
    verdict(&repo, DAY);
    repo
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn harmless_edits_change_no_result_and_lose_no_comment(on_state in harmless::edits(), on_log in harmless::edits()) {
        let repo = after_the_bar();
        let comments = [harmless::apply(&repo, STATE, &on_state), harmless::apply(&repo, LOG, &on_log)];
        let (before, again) = (repo.files(), verdict(&repo, DAY));
        let shown = || repo.read(STATE) + &repo.read(LOG);
        prop_assert_eq!((&again["notification"], &again["problems"]), (&json!(null), &json!([])), "{}", shown());
        prop_assert!(repo.files() == before, "{}", shown());

        let news = verdict(repo.write("articles/river-notes-2026-03-29.md", ON_RIVERS), DAY);
        prop_assert_eq!([standing(&news, "crop-watch"), standing(&news, "river-gauge")], ["cited pass 2/2", "cited pass 1/2"]);
        prop_assert_eq!([STATE, LOG].map(|path| harmless::comments_in(&repo, path)), comments, "{}", shown());
        let log = repo.read(LOG);
        prop_assert!(log.matches("Signal Verdict").count() == 1 && log.contains("2/2") && !log.contains("DEMOTE"), "{log}");
        prop_assert_eq!(&verdict(&repo, DAY)["changed"], &json!([]), "{}", shown());
    }
}

#[test]
fn a_reformatted_article_and_sorted_rows_are_no_news() {
    let repo = fleet();
    verdict(repo.write(ESSAY, format!("{ON_CROPS}\n{ON_RIVERS}")), DAY);
    repo.write(ESSAY, Edit::BlankLineAfterHeadings.apply(&repo.read(ESSAY)));
    repo.replace(STATE, "| crop-watch", "| first").replace(STATE, "| river-gauge", "| crop-watch");
    let again = verdict(repo.replace(STATE, "| first", "| river-gauge"), DAY);
    assert_eq!((&again["changed"], &again["notification"]), (&json!([]), &json!(null)));
}
