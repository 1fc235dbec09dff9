//! What the page says must add up, and lead to its sources.

use regex::Regex;

use super::{COUNTS, DAY, USAGE, printed};
use crate::support::Repo;
use crate::support::github::GitHub;

const DEMO_DAY: &str = "2026-05-11";

fn page_of(repo: &Repo) -> String {
    repo.run(&["report", "--today", DEMO_DAY, "--as", "html"]).ok().stdout
}

fn text_of(page: &str) -> String {
    Regex::new("<[^>]*>").unwrap().replace_all(page, "").into_owned()
}

/// What the pattern's first group holds at each match, in cents or in runs.
fn figures(text: &str, pattern: &str) -> Vec<i64> {
    let digits = |text: &str| text.replace("&lt;$0.01", "0").replace(|c: char| !c.is_ascii_digit(), "");
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| digits(&found[1]).parse().unwrap_or(0)).collect()
}

/// The demo, where the counters say that nearly every run failed, and two jobs were run again.
fn mostly_failed() -> Repo {
    let repo = Repo::from_fixtures(&["demo"]);
    let failing = r#"{"total_runs": 900, "total_failures": 880, "consecutive_failures": 870, "last_status": "failed", "last_success": "2026-05-01T07:00:00Z", "last_failed": "2026-05-11T07:00:00Z"}"#;
    let recovered = r#"{"total_runs": 500, "total_failures": 470, "consecutive_failures": 0}"#;
    repo.write(COUNTS, format!(r#"{{"patent-radar": {failing}, "freight-rates": {recovered}, "essay": {failing}}}"#));
    let reruns = ["patent-radar", "heartbeat"].map(|job| format!("2026-05-10,{job},claude-opus-4-6,33333,777,0,0\n"));
    repo.write(USAGE, repo.read(USAGE) + &reruns.concat());
    repo
}

#[test]
fn every_total_agrees_with_its_rows() {
    for (repo, has_failed) in [(Repo::from_fixtures(&["demo"]), false), (mostly_failed(), true)] {
        let page = page_of(&repo);
        let text = text_of(&page);
        let opening = &text_of(&page[page.find("<h1>").unwrap()..page.find("<h2>").unwrap()]);
        let sum = |pattern: &str| figures(opening, pattern).iter().sum::<i64>();
        let total = |title: &str| {
            let cells = figures(&page, &format!(r#"data-column="{title}">([^<]*)<"#));
            let (total, rows) = cells.split_last().unwrap();
            assert!(*total > 0 && rows.iter().sum::<i64>() == *total, "{title}: {cells:?}");
            *total
        };
        total("Runs");
        total("Spent");
        assert_eq!(total("A month"), sum(r"they cost about (\S+) a month"));
        assert_eq!(total("Saving"), sum(r"About (\S+) a month can be saved"));
        assert_eq!(total("Saving"), sum(r"saves about (\S+) a month"));
        assert_eq!(sum(r"About (\S+) of that goes"), sum(r"wastes about (\S+) a month"));
        assert_eq!(
            sum(r"(\d+) things to do") as usize,
            page[..page.find("<h2>").unwrap()].matches("<li class=").count()
        );
        assert_eq!(sum(r"(\d+) scheduled jobs") as usize, page.matches("data-state=").count());
        for state in ["working", "idle", "blocked", "failing", "stopped"] {
            let rows = page.matches(&format!(r#"data-state="{state}""#)).count() as i64;
            assert_eq!(sum(&format!(r"[:,] (\d+) {state}")), rows, "{state}");
            assert_eq!(figures(&text, &format!(r"{state} \((\d+)\)")).iter().sum::<i64>(), rows, "{state}");
        }
        if has_failed {
            assert!(text.contains("failing since 2026-05-0") && total("Reruns") == 1);
        }
    }
}

#[test]
fn a_row_shows_when_it_broke_and_what_its_log_says() {
    let text = text_of(&page_of(&Repo::from_fixtures(&["demo"])));
    assert!(text.contains("blocked since 2026-04-29"));
    assert!(text.contains("What the log says- CUSTOMS_API_KEY is not set, so nothing could be filed.memory/logs/"));
}

#[test]
fn a_job_that_gets_dearer_is_marked_and_a_missing_record_is_no_fall() {
    let repo = Repo::from_fixtures(&["demo"]);
    let row = |day: &str, job: &str, tokens: u32| format!("2026-{day},{job},claude-sonnet-4-6,{tokens},0,0,0\n");
    let mut rows = "date,skill,model,input_tokens,output_tokens,cache_read,cache_creation\n".to_owned();
    for day in ["03-20", "03-21", "03-22", "03-23", "03-24", "03-25"] {
        rows += &(row(day, "freight-rates", 100_000) + &row(day, "heartbeat", 100_000));
    }
    for day in ["05-01", "05-02", "05-03"] {
        rows += &(row(day, "freight-rates", 150_000) + &row(day, "heartbeat", 100_000));
    }
    let text = text_of(&page_of(repo.write(USAGE, rows)));
    assert_eq!((text.matches('▲').count(), text.matches('▼').count()), (1, 0));
    for words in ["▲ 50% a run", "a run went from $0.30 to $0.45 in the last 30 days", "Spent ≥$1.35"] {
        assert!(text.contains(words), "{words}");
    }
}

#[test]
fn the_items_that_nobody_used_are_listed_and_linked() {
    let github = crate::people::ignored();
    let shown = |form| github.run(&["report", "--today", crate::people::TODAY, "--as", form]).ok().stdout;
    let report: serde_json::Value = serde_json::from_str(&shown("json")).unwrap();
    let (items, page) = (report["jobs"][0]["items"].as_array().unwrap(), shown("html"));
    assert!(items.len() > 8);
    for item in items {
        assert!(item["used"] == false && page.contains(&format!("href={}", item["url"])), "{item}");
    }
}

#[test]
fn with_nothing_to_do_every_form_says_next_what_it_could_not_see() {
    let workflow = "on:\n  schedule: [{ cron: '0 6 * * *' }]\njobs:\n  a:\n    steps: [{ run: ./digest }]\n";
    let repo = Repo::with(&[(".github/workflows/digest.yml", workflow)]);
    for form in ["text", "markdown", "html"] {
        let shown = text_of(&printed(&repo, form));
        let order = ["Too little is on record to give advice.", "What could not be seen", "daily at 06:00"];
        assert!(order.map(|words| shown.find(words).expect(words)).is_sorted(), "{shown}");
    }
    assert_eq!(repo.run(&["check", "--strict"]).ok().stderr, "");
    assert!(!repo.run(&["backtest"]).exits(1).stderr.contains("memory/"));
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

#[test]
fn a_quote_links_to_its_source_if_the_repository_holds_that() {
    let page_on_github =
        |repo: &Repo| GitHub::hosting(repo).run(&["report", "--today", DEMO_DAY, "--as", "html"]).ok().stdout;
    let repo = Repo::from_fixtures(&["demo", "report"]);
    let page = page_on_github(&repo);
    assert!(page.contains("<code>calls/review.txt:2</code>") && !page.contains("calls/review.txt?"));
    let advice =
        Regex::new(r#"could be filed</q>[^<]*(<span[^>]*>[^<]*</span>[^<]*)*<a href="[^"]*/memory/logs/2026-05-11"#);
    assert!(advice.unwrap().is_match(&page));

    let repo = Repo::from_fixtures(&["demo", "report"]);
    assert!(page_on_github(repo.write("calls/review.txt", "One\nTwo\n")).contains("/calls/review.txt?plain=1#L2\""));
}

#[test]
fn an_excerpt_is_the_whole_of_its_run_and_no_more() {
    let skills = "skills:\n  dock-watch: { enabled: true, schedule: \"0 9 * * *\" }\n  fuel-desk: { enabled: true, schedule: \"0 9 * * *\" }\n";
    let repo = Repo::with(&[
        ("aeon.yml", skills),
        ("memory/logs/2026-05-10.md", "\u{feff}## Dock Watch\r\n- Quai fermé\r\n### Fuel Desk\r\n- Diesel rose\r\n"),
        ("memory/logs/2026-05-09.md", "## Dock Watch\n- Before\n```sh\n# a comment\n```\n- After\n"),
        ("memory/logs/2026-05-08-dock-watch.md", "- First\n- Second\n"),
        ("memory/logs/2026-05-07.md", "## Dock Watch: nine ships wait\n\n"),
    ]);
    let text = text_of(&page_of(&repo));
    let excerpt = Regex::new("What the log says(.*?)memory/logs/").unwrap();
    let shown: Vec<String> = excerpt.captures_iter(&text).map(|found| found[1].to_owned()).collect();
    for whole in ["- Quai fermé", "- Diesel rose", "- First- Second", "nine ships wait"] {
        assert!(shown.iter().any(|text| text == whole), "{whole}: {shown:?}");
    }
    assert!(shown.iter().any(|text| text.starts_with("- Before") && text.ends_with("- After")), "{shown:?}");
}
