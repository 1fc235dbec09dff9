//! Rare names, copied facts, and files that are not Markdown.

use super::{TODAY, TRACKER, assert_cited, explained, repo_with, with_busy_fleet};
use crate::support::{Repo, SETTINGS, STATE};

fn logged(repo: Repo, finding: &str) -> Repo {
    repo.write("memory/logs/2026-05-06-dock-watch.md", format!("- {finding}\n"));
    repo
}

#[test]
fn a_rare_name_that_the_tracker_had_first_is_enough() {
    let cases = [
        ("Licence lost by Halden Freight", "Few will miss Halden Freight and its habits.", true),
        ("QuayLink opened a second gate", "We gave QuayLink a try last night.", true),
        ("Zorvane opened a second gate", "We asked Zorvane for a comment.", true),
        ("Zorvane opened a second gate", "Zorvane has built another gate.", true),
        ("Dredgers left at noon", "Dredgers make for poor neighbours.", false),
        ("A notice on GitHub", "We moved our recipes to GitHub at last.", false),
        ("Cargo for New York is late", "She grew up in New York and never left.", false),
        ("Zorvane opened a second gate", "It works with Brontel, Zorvane and Kelvara.", false),
    ];
    for (finding, sentence, cited) in cases {
        assert_cited(&logged(repo_with(&["berth"]), finding), sentence, cited);
    }
    let busy = logged(with_busy_fleet(repo_with(&["berth"])), "Zorvane opened a second gate");
    let evidence = assert_cited(&busy, "We asked Zorvane for a comment.", true);
    assert_eq!(evidence["why"], "the tracker had “Zorvane” before the article");
}

#[test]
fn a_fact_that_the_tracker_only_copied_earns_nothing() {
    let (link, fact) = ("https://example.org/notices/88", "Halden Freight stranded 27,412 tonnes");
    let essay = format!("Halden Freight left 27,412 tonnes behind, says [a notice]({link}).");
    let finding = format!("{fact}: {link}");
    assert_cited(&logged(repo_with(&["berth"]), &finding), &essay, true);
    for (path, text) in [
        ("memory/logs/2026-05-05.md", format!("## Fuel Desk\n- {finding}\n")),
        ("skills/dock-watch/SKILL.md", format!("Remind the reader that {finding}\n")),
        ("memory/logs/2026-05-06-dock-watch.md", format!("- From MEMORY.md: {finding}\n")),
    ] {
        assert_cited(logged(repo_with(&["berth"]), &finding).write(path, text), &essay, false);
    }
}

#[test]
fn a_line_about_wasted_runs_or_a_status_code_earns_nothing() {
    let cases = [
        ("Checked 40 berths", "- Stopped 40 wasted runs a month, in which dock-watch reported the same berths."),
        ("See https://example.org/pull/88", "- [Cut its redundant runs](https://example.org/pull/88) at last."),
        ("Every page gave HTTP-200", "Our checker now wants an HTTP-200 from every page."),
    ];
    for (finding, sentence) in cases {
        assert_cited(&logged(repo_with(&["berth"]), finding), sentence, false);
    }
}

#[test]
fn a_keyword_counts_in_a_label_in_capitals() {
    assert_cited(&repo_with(&["berth"]), "2 NEW BERTHS\n• One at the north quay.\n• One by the lock.\n", true);
}

#[test]
fn outputs_in_json_and_csv_are_traced() {
    let essay = "The pilots [walked out](https://example.org/notices/88), leaving 27,412 tonnes of cargo.";
    let cases = [
        ("data/2026-05-06.json", r#"[{"state":"FETCH_ERROR"},{"url":"https:\/\/example.org\/notices\/88"}]"#),
        ("data/2026-05-06.csv", "port,ships,tonnes\nRiga,12,27412,cargo\n"),
        ("articles/dock-watch-2026-05-06.jsonl", "{\"note\": \"Riga:\\n27,412 tonnes of cargo\"}\n"),
    ];
    for (path, text) in cases {
        let repo = repo_with(&["berth"]);
        repo.write(SETTINGS, "trackers:\n  dock-watch:\n    outputs: [\"data/*\"]\n").write(path, text);
        assert_eq!(assert_cited(&repo, essay, true)["origin"]["path"], path);
    }
}

#[test]
fn an_output_that_each_run_overwrites_is_read_from_the_history() {
    let repo = repo_with(&["berth"]);
    repo.write(SETTINGS, "trackers:\n  dock-watch:\n    outputs: [data/latest.json]\n");
    for (day, notice) in [("2025-01-01", 1), ("2026-05-06", 88), ("2026-05-10", 99)] {
        repo.write("data/latest.json", format!("[\n\"https://example.org/notices/{notice}\"\n]\n")).commit_on(day);
    }
    let origin = &assert_cited(&repo, "The pilots [walked out](https://example.org/notices/88).", true)["origin"];
    assert_eq!((&origin["commit"], &origin["line"]), (&repo.git(&["rev-parse", "HEAD~"]).trim().into(), &2.into()));
    assert_cited(&repo, "The pilots [walked out](https://example.org/notices/99).", false);
}

#[test]
fn an_output_that_cannot_be_read_or_dated_holds_the_demotion_back() {
    for (path, bytes) in [("data/2026-05-06.json", &b"\0\0\x01\0\x02"[..]), ("data/latest.json", b"[]")] {
        let repo = repo_with(&["berth"]);
        repo.replace(STATE, "2026-06-01", TODAY).write(super::ESSAY, "Bread is good.").write(path, bytes);
        repo.write(SETTINGS, "trackers:\n  dock-watch:\n    outputs: [\"data/*\"]\n");
        let tracker = &repo.json(&["--today", TODAY, "verdict"])["trackers"][0];
        assert_eq!([&tracker["name"], &tracker["spared"]], [TRACKER, "unreadable-article"], "{path}");
    }
}

#[test]
fn an_article_in_plain_text_is_read() {
    let repo = repo_with(&["berth"]);
    repo.write("articles/2026-05-08.txt", "THE WEEK\n\n    Every berth was taken by Friday.\n");
    let article = &explained(&repo)["articles"][0];
    assert_eq!((&article["cited"], &article["evidence"][0]["line"]), (&true.into(), &3.into()));
}
