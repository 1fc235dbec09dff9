//! What the page says must add up, and lead to its sources.

use regex::Regex;

use super::{COUNTS, DAY, printed};
use crate::support::Repo;
use crate::support::github::GitHub;

const DEMO_DAY: &str = "2026-05-11";

/// In cents, or in runs: the rows' figures, and then the total.
fn column(page: &str, title: &str) -> Vec<i64> {
    let cell = Regex::new(&format!(r#"data-column="{title}">([^<]*)<"#)).unwrap();
    let digits = |text: &str| text.replace("&lt;$0.01", "0").replace(|c: char| !c.is_ascii_digit(), "");
    cell.captures_iter(page).map(|found| digits(&found[1]).parse().unwrap_or(0)).collect()
}

#[test]
fn every_total_agrees_with_its_rows() {
    let mostly_failed = Repo::from_fixtures(&["demo"]);
    let failing = r#"{"total_runs": 900, "total_failures": 880, "consecutive_failures": 870, "last_status": "failed", "last_success": "2026-05-01T07:00:00Z", "last_failed": "2026-05-11T07:00:00Z"}"#;
    let recovered = r#"{"total_runs": 500, "total_failures": 470, "consecutive_failures": 0}"#;
    mostly_failed
        .write(COUNTS, format!(r#"{{"patent-radar": {failing}, "freight-rates": {recovered}, "essay": {failing}}}"#));
    let tags = Regex::new("<[^>]*>").unwrap();
    for repo in [Repo::from_fixtures(&["demo"]), mostly_failed] {
        let page = repo.run(&["report", "--today", DEMO_DAY, "--as", "html"]).ok().stdout;
        let text = tags.replace_all(&page, "");
        let total = |title: &str| {
            let figures = column(&page, title);
            let (total, rows) = figures.split_last().unwrap();
            assert!(rows.len() == 8 && *total > 0, "{title}: {figures:?}");
            assert_eq!(rows.iter().sum::<i64>(), *total, "{title}");
            format!("${}.{:02}", total / 100, total % 100)
        };
        let [_, _, monthly, saving] = ["Runs", "Recorded", "A month", "Saving"].map(total);
        assert!(text.contains(&format!("they cost about {monthly} a month")), "{monthly}");
        assert!(text.contains(&format!("About {saving} a month can be saved")), "{saving}");
    }
}

#[test]
fn runs_passages_and_schedules_link_to_github() {
    let github = GitHub::hosting(&Repo::from_fixtures(&["demo"]));
    let page = github.run(&["report", "--today", DEMO_DAY, "--as", "html"]).ok().stdout;
    let files = format!("href=\"{}/blob/{}", github.clone_url(), github.tip("main").unwrap());
    for place in
        ["memory/logs/2026-05-11.md?plain=1#L", "articles/essay-2026-04-08.md?plain=1#L", "aeon.yml?plain=1#L9"]
    {
        assert!(page.contains(&format!("{files}/{place}")), "{place}");
    }
}

#[test]
fn with_nothing_scheduled_it_says_so_and_names_no_file_of_aeons() {
    let repo = Repo::with(&[("README.md", "# A library\n")]);
    for form in ["text", "markdown", "html"] {
        let shown = printed(&repo, form);
        assert!(
            shown.contains("No scheduled job was found.") && !shown.contains("aeon") && !shown.contains("memory/"),
            "{shown}"
        );
    }
    assert_eq!(repo.run(&["report", "--today", DAY]).ok().stderr, "");
}
