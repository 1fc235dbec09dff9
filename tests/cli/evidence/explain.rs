use super::{ESSAY, TODAY, TRACKER, explained, repo_with};
use crate::support::Repo;

fn example() -> Repo {
    let repo = repo_with(&["berth", "demurrage"]);
    repo.write("memory/logs/2026-05-06.md", "## Dock Watch\n- **Halden Freight**: 27,412 tonnes of cargo stranded\n");
    repo.write("articles/essay-2026-04-10.md", "# Fog\n\nBy noon every **berth** in Riga was taken.\n");
    repo.write("articles/essay-2026-04-17.md", "# Plans\n\nWe cover weather, berths, recipes and more.\n");
    repo.write("articles/essay-2026-04-24.md", "# Bread\n\nRye keeps longer than wheat.\n");
    repo.write(ESSAY, "# Stuck\n\nWhen Halden Freight folded, 27,400 tonnes of cargo had nowhere to go.\n");
    repo.write("articles/fuel-desk-2026-05-02.md", "Every berth was taken by noon.\n");
    repo.write("articles/self-review-2026-05-03.md", "Every berth was taken by noon.\n");
    repo
}

#[test]
fn shows_citations_misses_and_idle_keywords_and_changes_nothing() {
    let repo = example();
    let before = repo.files();
    insta::assert_snapshot!("text", repo.run(&["--today", TODAY, "explain", "Dock Watch"]).ok().stdout);
    insta::assert_snapshot!("json", format!("{:#}", explained(&repo)));
    assert_eq!(repo.files(), before);
}

#[test]
fn the_period_ends_today_at_the_latest() {
    let repo = example();
    let dates = |args: &[&str]| {
        let reply = repo.json(&[&["explain", TRACKER], args].concat());
        reply["articles"].as_array().unwrap().iter().map(|article| article["date"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(dates(&["--today", TODAY, "--from", "2026-04-17", "--to", "2026-04-24"]), ["2026-04-17", "2026-04-24"]);
    assert_eq!(dates(&["--today", "2026-04-12", "--to", "2026-06-01"]), ["2026-04-10"]);
    let empty = repo.run(&["--today", "2026-04-02", "explain", TRACKER]).ok();
    assert!(empty.stdout.ends_with("dock-watch: no outward article appeared from 2026-04-01 to 2026-04-02.\n"));
}

#[test]
fn says_what_is_wrong_with_the_question() {
    let repo = example();
    repo.run(&["explain", "dock-wacth"]).exits(1).says("did you mean `dock-watch`?");
    repo.run(&["explain", "???"]).exits(1).says("name one of dock-watch, ");
    repo.run(&["explain", TRACKER, "--from", "2026-05-02", "--to", "2026-05-01"]).exits(1).says("is after 2026-05-01");
    repo.run(&["explain", TRACKER, "--from", "soon"]).exits(2);
}

#[test]
fn an_unreadable_article_is_not_shown_as_silent() {
    let repo = example();
    repo.write(ESSAY, b"\0\x01\0\0\x02\xff\0");
    let run = repo.run(&["--today", TODAY, "explain", TRACKER]).ok().says(ESSAY);
    assert!(run.stdout.contains(&format!("{ESSAY} (could not be read)")), "{}", run.stdout);
}

#[test]
fn an_article_cannot_steer_the_terminal() {
    let repo = example();
    repo.write(ESSAY, "By noon \u{1b}[2J\u{202e}every berth&#27;[1m was taken.");
    let excerpt = &explained(&repo)["articles"][3]["evidence"][0]["excerpt"];
    assert_eq!(excerpt, "By noon [2J every berth [1m was taken.");
}
