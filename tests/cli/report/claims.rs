//! Every claim of the page can be checked: its links show what it quotes, and its counts are those of its lists.

use regex::Regex;
use serde_json::Value;

use crate::support::Repo;
use crate::support::github::GitHub;

const DAY: &str = "2026-05-11";

fn letters(text: &str) -> String {
    let text = Regex::new(r"<[^>]*>|&\w+;|\]\([^)]*\)").unwrap().replace_all(text, "");
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// The demo, with a tracker's output that each run overwrites, and an article that took a fact from an old version.
fn with_history() -> GitHub {
    let repo = Repo::from_fixtures(&["demo"]);
    repo.commit_on("2026-04-01");
    repo.write(
        ".outputs/weather-desk.md",
        "# Storms\n\nCalm seas.\nCyclone Oriel closed the Tasman lane for 41.5 hours.\n",
    )
    .commit_on("2026-05-02");
    repo.write("articles/essay-2026-05-03.md", "# Delays\n\nCyclone Oriel closed the Tasman lane for 41.5 hours.\n")
        .commit_on("2026-05-03");
    repo.write(".outputs/weather-desk.md", "# Storms\n\nNo storm is near.\n").commit_on("2026-05-09");
    GitHub::hosting(&repo)
}

#[test]
fn every_link_leads_to_its_line_and_every_quotation_stands_there() {
    let github = with_history();
    let page = github.run(&["report", "--today", DAY, "--as", "html"]).ok().stdout;
    let link = r##"href="[^"]*/blob/(?<commit>\w+)/(?<path>[^"?]+)\?plain=1#L(?<line>\d+)""##;
    let from_line = |found: &regex::Captures<'_>| {
        let (file, line) = (github.read(&found["commit"], &found["path"]), found["line"].parse::<usize>().unwrap());
        assert!(file.lines().count() >= line, "{}", &found[0]);
        file.lines().skip(line - 1).map(str::to_owned).collect::<Vec<_>>()
    };
    let followed: Vec<_> = Regex::new(link).unwrap().captures_iter(&page).map(|found| from_line(&found)).collect();
    assert!(followed.len() > 100);

    // A passage, its source, and a run's log; with the lines from the link on that may hold the words.
    let quotations = [
        (format!(r"<blockquote>(?<words>(?:[^<]|</?(?:span|mark)[^>]*>)*)</blockquote><figcaption><a {link}"), 1),
        (format!(r"From <a {link}[^>]*><code>[^<]*</code></a> <q>(?<words>.*?)</q>"), 1),
        (format!(r"says</summary><blockquote><p>(?<words>.*?)</p>.*?<a {link}"), 3),
    ];
    let mut old_versions = 0;
    for (pattern, lines) in quotations {
        let all: Vec<_> = Regex::new(&pattern).unwrap().captures_iter(&page).collect();
        assert!(!all.is_empty(), "{pattern}");
        for found in all {
            let there: String = from_line(&found).into_iter().take(lines).collect();
            assert!(letters(&there).contains(&letters(&found["words"])), "{}\n{there}", &found[0]);
            old_versions += usize::from(found["commit"] != github.tip("main").unwrap());
        }
    }
    assert!(old_versions > 0, "the overwritten output is quoted");
}

#[test]
fn each_counted_sentence_agrees_with_the_list_of_runs() {
    let repo = Repo::from_fixtures(&["demo"]);
    for log in (4..=10).map(|day| format!("memory/logs/2026-05-{day:02}.md")) {
        repo.write(&log, repo.read(&log) + "\n## freight-rates\n- Already ran today, so nothing was done.\n");
    }
    let sentence = Regex::new(
        r"(produced something|had nothing to report|was blocked) in (?:(\d+) of )?its last (\d+) (scheduled )?runs",
    )
    .unwrap();
    for job in repo.json(&["report", "--today", DAY])["jobs"].as_array().unwrap() {
        let found = sentence.captures(job["output_why"].as_str().unwrap()).expect("it counts its runs");
        let all: usize = found[3].parse().unwrap();
        let runs: Vec<&Value> = job["runs"].as_array().unwrap().iter().rev().collect();
        let has_reruns = runs.iter().take(all).any(|run| run["start"] == "rerun");
        assert!(
            !has_reruns || found.get(4).is_some() || job["output_why"].to_string().contains("rerun"),
            "{}",
            job["output_why"]
        );
        let outcome = [("produced", "produced"), ("had", "quiet"), ("was", "blocked")]
            .into_iter()
            .find(|it| found[1].starts_with(it.0))
            .unwrap()
            .1;
        let counted =
            runs.iter().filter(|run| run["start"] != "rerun").take(all).filter(|run| run["outcome"] == outcome).count();
        assert_eq!(counted, found.get(2).map_or(all, |part| part.as_str().parse().unwrap()), "{}", job["name"]);
    }
}

#[test]
fn each_count_in_the_advice_agrees_with_the_runs_since_its_day() {
    let sentence = Regex::new(r"(?:nothing to report in (\d+) of|In) its (\d+) scheduled runs since ([\d-]+)").unwrap();
    let mut checked = 0;
    for job in Repo::from_fixtures(&["demo"]).json(&["report", "--today", DAY])["jobs"].as_array().unwrap() {
        for found in sentence.captures_iter(&format!("{} {}", job["advice"]["why"], job["options"])) {
            let runs = job["runs"].as_array().unwrap().iter();
            let runs = runs.filter(|run| run["start"] == "schedule" && run["date"].as_str().unwrap() >= &found[3]);
            assert_eq!(runs.clone().count().to_string(), found[2], "{}", job["name"]);
            if let Some(quiet) = found.get(1) {
                assert_eq!(runs.filter(|run| run["outcome"] == "quiet").count().to_string(), quiet.as_str());
                checked += 1;
            }
        }
    }
    assert!(checked > 0);
}

#[test]
fn a_page_made_with_a_token_has_prices_and_options() {
    let github = crate::people::ignored();
    github.state().jobs.is_private = true;
    let page = github.run(&["report", "--today", crate::people::TODAY, "--as", "html"]).ok().stdout;
    assert!(
        ["billed", "data-saves=", "Slow digest", "/actions/runs/"].iter().all(|part| page.contains(part)),
        "{page}"
    );
    // `.ci/browser` opens it.
    std::env::var_os("REPORT_PAGE").into_iter().for_each(|file| std::fs::write(file, &page).unwrap());
}
