//! What `init` chooses in a repository that has nothing of ours.

use insta::assert_snapshot;
use serde_json::json;

use super::*;
use crate::support::{SETTINGS, STATE};

fn remove_articles(repo: &Repo, family: &str) {
    for day in DAYS {
        repo.remove(&format!("articles/{family}-{day}.md"));
    }
}

#[test]
fn sets_up_three_files_and_shows_the_backtest() {
    let repo = harbour();
    let run = repo.run(&["init", "--today", TODAY]).ok();
    assert_eq!(run.stderr, "");
    assert_snapshot!([run.stdout, repo.read(STATE), repo.read(SETTINGS)].join("\n=====\n"));
    assert_eq!(repo.read(WORKFLOW), include_str!("../../../examples/workflows/weekly.yml"));
    repo.run(&["check", "--strict", "--today", TODAY]).ok();
    assert_settled(&repo);
}

#[test]
fn a_dry_run_writes_nothing_and_shows_the_backtest_that_the_files_give() {
    let repo = harbour();
    let before = repo.files();
    let shown = repo.json(&["init", "--today", TODAY, "--deliver", "dry-run"]);
    assert!(before == repo.files());
    assert_eq!(each(&shown["outlook"], "prospect"), ["uncited", "earning"]);
    init(&repo);
    assert_eq!(shown["backtest"]["weeks"], repo.json(&["backtest", "--today", TODAY])["weeks"]);
}

#[test]
fn nothing_is_demoted_before_two_weeks_have_passed() {
    let repo = harbour();
    init(&repo);
    let demoted = |day| repo.json(&["verdict", "--today", day])["demoted"].clone();
    assert_eq!([TODAY, "2026-05-18", "2026-05-25"].map(demoted), [json!([]), json!([]), json!(["berth-leaderboard"])]);
}

#[test]
fn a_tracker_that_never_ran_gets_four_weeks_and_keywords_from_its_description() {
    let repo = harbour();
    repo.replace("aeon.yml", "enabled: false", "enabled: true");
    repo.write(
        "skills/ferry-watch/SKILL.md",
        "---\ndescription: >\n  Monitors hovercraft delays\n  and AIS gaps\n---\n",
    );
    let tracker = &init(&repo)["trackers"][2];
    assert_eq!((&tracker["first_run"], &tracker["verdict_bar"]), (&json!(TODAY), &json!("2026-06-08")));
    assert_eq!(each(&tracker["keywords"], "keyword"), ["ferry", "AIS"]);
}

#[test]
fn with_no_essay_the_reports_are_excluded_and_any_later_essay_counts() {
    let repo = harbour();
    remove_articles(&repo, "column");
    assert_eq!(each(&init(&repo)["outlook"], "prospect"), ["no-chance", "no-chance"]);
    assert!(repo.read(SETTINGS).contains("exclude:\n    - \"articles/push-recap-*.md\"\n\n"));
    assert_settled(&repo);
    assert_eq!(repo.json(&["verdict", "--today", "2026-05-25"])["demoted"], json!([]));
    repo.write("articles/musings-2026-05-27.md", essay(5192));
    assert_eq!(repo.json(&["verdict", "--today", "2026-06-01"])["cited"], json!(["dredge-watch"]));
}

#[test]
fn logs_alone_give_trackers_and_keywords() {
    let repo = harbour();
    ["column", "push-recap", "dredge-watch"].into_iter().for_each(|family| remove_articles(&repo, family));
    let setup = init(&repo);
    assert_eq!(each(&setup["trackers"], "first_run"), [DAYS[0]; 2]);
    assert!(each(&setup["trackers"][1]["keywords"], "keyword").contains(&"Silt"));
    assert!(!repo.read(SETTINGS).contains("articles:"));
    repo.run(&["check", "--strict", "--today", TODAY]).ok();
}

#[test]
fn a_newsletter_that_starts_later_is_outward() {
    let repo = harbour();
    init(&repo);
    repo.write("articles/newsletter-2026-05-20.md", essay(5192));
    assert_eq!(repo.json(&["verdict", "--today", "2026-05-25"])["articles_scanned"], 1);
}

#[test]
fn a_pattern_does_not_take_in_reports_with_a_longer_name() {
    let repo = harbour();
    repo.write("skills/column-watch/SKILL.md", "---\ndescription: Tracks the depth of water\n---\n");
    repo.write("articles/column-watch-2026-05-01.md", "| Berth | Depth |\n|---|---|\n| North | 11.5 |\n");
    let setup = init(&repo);
    assert_eq!(setup["outward"][0], "articles/column-[0-9]*.md");
    assert_eq!(repo.json(&["verdict", "--today", TODAY])["articles_scanned"], 2);
}

#[test]
fn without_a_schedule_file_the_settings_give_the_trackers() {
    let settings = "articles:\n  folders: [posts]\ntrackers:\n  soundings:\n    outputs: posts/data-*.md\n";
    let repo = Repo::with(&[(SETTINGS, settings)]);
    for (week, (day, title)) in DAYS.into_iter().zip(["mud", "rope", "gulls", "fog", "rust", "salt"]).enumerate() {
        let silt = 4137 + 211 * week;
        repo.write(&format!("posts/data-{day}.md"), format!("- Silt: {silt} tonnes\n"));
        repo.write(&format!("posts/{title}.md"), format!("---\ndate: {day}\n---\n{}", essay(silt)));
    }
    let setup = init(&repo);
    assert_eq!(each(&setup["trackers"], "first_run"), [DAYS[0]]);
    assert_eq!(each(&setup["outlook"], "prospect"), ["earning"]);
    assert_eq!(setup["outward"], json!(["posts/*.md"]));
    assert_eq!(repo.json(&["verdict", "--today", TODAY])["articles_scanned"], 2);
    assert_settled(&repo);
}

#[test]
fn a_tracker_whose_output_is_traced_needs_no_keyword() {
    let repo = harbour();
    repo.replace("aeon.yml", "skills:\n", "skills:\n  paper-radar: { enabled: true, schedule: \"0 5 * * *\" }\n");
    let skill =
        "---\ndescription: Finds papers with the Quayindex API\n---\nAsk https://api.quayindex.example/search\n";
    repo.write("skills/paper-radar/SKILL.md", skill);
    for (week, day) in DAYS.into_iter().chain(["2026-05-06", "2026-05-07"]).enumerate() {
        let text = format!("- Quayindex: 14 IDs, 2 stale, cutoff 3\n- https://papers.example/abs/77{week}41 (pdf)\n");
        repo.write(&format!("articles/paper-radar-{day}.md"), text);
    }
    let run = repo.run(&["init", "--today", TODAY]).ok();
    assert!(
        run.stdout.contains("no keyword is needed") && !repo.read(STATE).contains("paper-radar:"),
        "{}",
        run.stdout
    );
    repo.run(&["check", "--strict", "--today", TODAY]).ok();
    let result = repo.json(&["verdict", "--today", TODAY]);
    assert_eq!((&result["skipped"], &result["uncited"]), (&json!([]), &json!(["berth-leaderboard", "paper-radar"])));
}
