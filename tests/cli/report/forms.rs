use include_dir::{Dir, include_dir};

use super::{DAY, ROWS, USAGE, costed, printed, report};
use crate::support::Repo;

static JUDGMENTS_AND_QUOTES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures/report");

fn with_every_section() -> Repo {
    let repo = costed();
    JUDGMENTS_AND_QUOTES.extract(repo.path()).unwrap();
    repo.replace(".orchestrator/metrics/skill-judgments.jsonl", "port-watch", "crop-watch");
    repo
}

#[test]
fn each_form_has_every_section() {
    let repo = Repo::from_fixtures(&["demo", "report"]);
    let shown = |form| repo.run(&["report", "--today", "2026-05-11", "--as", form]).ok().stdout;
    insta::assert_snapshot!("text", shown("text"));
    insta::assert_snapshot!("markdown", shown("markdown"));
    let (page, json) = (shown("html"), shown("json"));
    for part in ["<mark>", "Latest runs", "2 judged sessions", "Authenticity"] {
        assert!(page.contains(part), "{part}");
    }
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["testimonials"]["queue"][0]["impact"], 5);
    assert_eq!(json["judgments"]["port-watch"]["applied"], 1);
}

#[test]
fn a_file_gets_the_form_of_its_extension() {
    let repo = costed();
    for (file, form) in [("a.txt", "text"), ("b.MD", "markdown"), ("c.json", "json"), ("site/d.html", "html")] {
        let run = repo.run(&["report", "--today", DAY, "--out", file]).ok();
        assert!(run.stdout.contains("3 scheduled jobs") && run.stdout.contains(file));
        assert_eq!(repo.read(file), printed(&repo, form));
    }
    assert_eq!(serde_json::from_str::<serde_json::Value>(&repo.read("c.json")).unwrap(), report(&repo));
}

#[test]
fn a_failure_leaves_the_old_file_as_it_was() {
    let repo = costed();
    repo.write("old.html", "old").write("folder.html/file", "");
    let before = repo.files();
    repo.run(&["report", "--out", "report.pdf"]).exits(2).says(".html, .md, .json or .txt");
    repo.run(&["report", "--out", "folder.html"]).exits(1).says("not a plain file");
    repo.run(&["report", "--out", "old.html/report.html"]).exits(1).says("cannot be written");
    assert_eq!(repo.files(), before);
    repo.write(crate::support::SETTINGS, "repot: 1").run(&["report", "--out", "old.html"]).exits(1);
    assert_eq!(repo.read("old.html"), "old");
}

#[test]
fn other_peoples_words_stay_text() {
    let repo = with_every_section();
    repo.write(USAGE, format!("{ROWS}2026-03-21,essay,<script>`a|b`\u{1b}[2J</script>,1,1,1,1\n"));
    repo.replace("articles/essay-2026-03-04.md", "dry April", "dry `<script>` April");
    repo.replace("memory/testimonials/queue/1dc0157c9cfe.json", "Ines Okafor", "<script> | @all");
    let page = printed(&repo, "html");
    assert!(page.matches("<script").count() == 1 && page.contains("&lt;script&gt;"));
    let markdown = printed(&repo, "markdown");
    let live = pulldown_cmark::Parser::new_ext(&markdown, pulldown_cmark::Options::ENABLE_TABLES).find(|event| {
        use pulldown_cmark::Event::{Html, InlineHtml, Text};
        matches!(event, Html(_) | InlineHtml(_)) || matches!(event, Text(text) if text.contains("@all"))
    });
    assert_eq!(live, None);
    repo.run(&["report", "--today", DAY, "--out", "report.json"]).ok();
    assert!(!repo.read("report.json").contains('\u{1b}'));
}

#[test]
fn the_report_never_replaces_a_record() {
    let repo = costed();
    let before = repo.files();
    repo.run(&["report", "--out", "memory/../memory/topics/tracked-skills.md"]).exits(1).says("another name");
    assert_eq!(repo.files(), before);
}
