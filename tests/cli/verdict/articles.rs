//! Which files are articles, when they appeared, and which of them may cite a tracker.

use super::{ON_RIVERS, fleet, standing, verdict};
use crate::support::{Repo, Run, SETTINGS};

/// Whether an article about rivers at `path` cites river-gauge, beside `others`.
fn cites(path: &str, others: &[(&str, &str)]) -> bool {
    let repo = fleet();
    repo.write(path, ON_RIVERS);
    for (path, text) in others {
        repo.write(path, text);
    }
    standing(&verdict(&repo, "2026-03-09"), "river-gauge").starts_with("cited")
}

#[test]
fn articles_are_found_under_every_usual_name() {
    let names = [
        "articles/2026-03-05.md",
        "articles/essay-2026-03-05-2.md",
        "output/articles/essay-2026-03-05-v2.md",
        "articles/2026/essay_2026_3_5.MD",
        "articles/20260305-barges.markdown",
        "articles/recap-2026-02-01-to-2026-03-05.md",
    ];
    for name in names {
        assert!(cites(name, &[]), "{name}");
    }
}

#[test]
fn ops_articles_reports_logs_and_other_days_do_not_cite() {
    let tags = [(
        "skills/audit/SKILL.md",
        "---\ndescription: Checks: everything\nmetadata:\n  tags:\n    - dev\n    - Ops\n---\n",
    )];
    let names = [
        "articles/self-review-2026-03-05.md",
        "articles/repo-pulse-2026-03-05.md",
        "articles/signal-verdict-2026-03-05.md",
        "articles/audit-2026-03-05.md",
        "articles/river-gauge-2026-03-05.md",
        "articles/river-2026-03-05.md",
        "articles/crop-watch-2026-03-05.md",
        "articles/essay-2026-03-10.md",
        "articles/essay-2026-03-01.md",
        "memory/logs/2026-03-05.md",
    ];
    for name in names {
        assert!(!cites(name, &tags), "{name}");
    }
}

#[test]
fn a_newsletter_is_outward_even_if_its_skill_is_tagged_meta() {
    assert!(cites(
        "articles/weekly-review-2026-03-05.md",
        &[("skills/weekly-review/SKILL.md", "---\ntags: [meta]\n---\n")]
    ));
}

#[test]
fn a_log_gives_an_article_to_the_tracker_that_wrote_it_and_not_to_one_that_read_it() {
    let with_log = |day: &str, line: &str| {
        cites(
            "articles/barge-notes-2026-03-05.md",
            &[(&format!("memory/logs/{day}.md"), &format!("## River Gauge — run 2\n- {line}\n"))],
        )
    };
    assert!(!with_log("2026-03-05", "**Saved:** `articles/barge-notes-2026-03-05.md`"));
    assert!(!with_log("2026-03-03", "Article: articles/barge-notes-2026-03-03.md"));
    assert!(with_log("2026-03-05", "Source article: articles/barge-notes-2026-03-05.md"));
}

#[test]
fn settings_narrow_and_widen_but_no_tracker_cites_itself() {
    let with = |path, settings| cites(path, &[(SETTINGS, settings)]);
    assert!(!with("articles/essay-2026-03-05.md", "articles:\n  outward: [\"articles/letter-*.md\"]\n"));
    assert!(!with("articles/drafts/essay-2026-03-05.md", "articles:\n  exclude: articles/drafts/**\n"));
    assert!(!with("articles/notes-2026-03-05.md", "trackers:\n  River-Gauge:\n    outputs: articles/notes-*.md\n"));
    assert!(!with("articles/river-gauge-2026-03-05.md", "articles:\n  outward: [\"articles/*.md\"]\n"));
    assert!(with("articles/crop-watch-2026-03-05.md", "articles:\n  include: [\"articles/crop-watch-*\"]\n"));
    assert!(with("blog/posts/2026-03-05-barges.md", "articles:\n  outward: [\"blog/**/*.md\"]\n"));
    assert!(with("site/2026-03-05.md", "articles:\n  folders: [site]\n"));
}

#[test]
fn an_undated_name_takes_its_date_from_front_matter_or_from_the_commit_that_added_it() {
    let date = |repo: &Repo| verdict(repo, "2026-03-09")["trackers"][1]["citations"][0]["date"].clone();
    let repo = fleet();
    repo.write("articles/barges.md", format!("---\ntitle: Barges: a story\ndate: \"March 6, 2026\"\n---\n{ON_RIVERS}"));
    assert_eq!(date(&repo), "2026-03-06");

    let repo = fleet();
    repo.commit_on("2026-03-01").write("articles/barges.md", ON_RIVERS).commit_on("2026-03-03");
    repo.remove("articles/barges.md").write("output/articles/barges.md", ON_RIVERS).commit_on("2026-03-07");
    repo.write("output/articles/barges.md", format!("{ON_RIVERS}\nThe end.\n")).commit_on("2026-03-08");
    let shallow = Repo::new();
    shallow.git(&["pull", "-q", "--depth=1", &format!("file://{}", repo.path().display())]);
    assert_eq!(date(&repo), "2026-03-03");
    let run = shallow
        .run(&["verdict", "--today", "2026-03-09", "--format", "json"])
        .ok()
        .says("barges.md: skipped")
        .says("fetch-depth: 0");
    assert_eq!(standing(&run.json(), "river-gauge"), "uncited pending 0/1");
}

#[test]
fn articles_are_read_as_their_byte_order_mark_says() {
    let text = ON_RIVERS.replace("Kaub", "Köln").replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, format!("\u{feff}{text}").into_bytes()] {
        let result = verdict(fleet().write("articles/essay-2026-03-05.md", bytes), "2026-03-09");
        let citation = &result["trackers"][1]["citations"][0];
        assert!(citation["line"] == 3 && citation["excerpt"].as_str().unwrap().contains("Köln"), "{result}");
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_inside_the_repository_only() {
    use std::os::unix::fs::symlink;
    let (repo, outside) = (fleet(), Repo::with(&[("secret.md", ON_RIVERS)]));
    symlink(outside.path().join("secret.md"), repo.path().join("articles/essay-2026-03-05.md")).unwrap();
    symlink(".", repo.path().join("output")).unwrap();
    let run =
        repo.run(&["verdict", "--today", "2026-03-09", "--format", "json"]).ok().says("leads outside the repository");
    assert_eq!(
        (standing(&run.json(), "river-gauge").as_str(), &run.json()["articles_scanned"]),
        ("uncited pending 0/1", &2.into())
    );

    let repo = fleet();
    symlink(outside.path(), repo.path().join("memory/logs")).unwrap();
    let before = (repo.files(), outside.files());
    repo.run(&["verdict", "--today", "2026-03-09"]).exits(1).says("leads outside the repository");
    assert_eq!((repo.files(), outside.files()), before);
}

#[test]
fn the_repository_is_found_from_a_subfolder_and_a_sparse_one_is_refused() {
    let repo = fleet();
    let mut command = repo.commit_on("2026-03-05").command(&[
        "verdict",
        "--today",
        "2026-03-09",
        "--deliver",
        "dry-run",
        "--format",
        "json",
    ]);
    assert_eq!(Run::of(command.current_dir(repo.path().join("memory"))).ok().json()["articles_scanned"], 1);
    repo.git(&["sparse-checkout", "set", "memory"]);
    repo.run(&["verdict", "--today", "2026-03-09"]).exits(1).says("sparse");
}

#[test]
fn a_name_that_starts_with_its_date_is_a_report_if_its_rest_or_its_folder_says_so() {
    for name in [
        "articles/river-gauge/2026-03-05.md",
        "articles/2026-03-05-river-gauge.md",
        "articles/2026-03-05-self-review.md",
    ] {
        assert!(!cites(name, &[]), "{name}");
    }
    assert!(cites("articles/essay/2026-03-05.md", &[]));
}

#[test]
fn a_later_date_in_a_title_does_not_move_the_article() {
    assert!(cites("articles/essay-2026-03-05-ahead-of-the-2026-06-01-launch.md", &[]));
}

#[test]
fn an_essay_does_not_become_the_report_of_a_tracker_that_is_logged_near_it() {
    let logs = [
        "### River Gauge\n- Read the gauge\n### Essay\n- Saved: articles/2026-03-05.md\n",
        "## River Gauge\n- Report included in articles/2026-03-05.md\n",
        "## River Gauge\n- Updated: articles/2026-03-05.md\n## Essay\n- Saved: articles/2026-03-05.md\n",
    ];
    for log in logs {
        assert!(cites("articles/2026-03-05.md", &[("memory/logs/2026-03-05.md", log)]), "{log}");
    }
}

#[test]
fn an_article_that_cannot_be_judged_spares_the_tracker_that_it_may_cite() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 90\n";
    let cases = [
        ("articles/barges.md", ON_RIVERS, "pending"),
        ("articles/essay-2026-03-05.md", pointer, "pending"),
        ("articles/about.md", super::ON_NOTHING, "demote"),
    ];
    for (path, text, status) in cases {
        let result = verdict(fleet().write(path, text), "2026-03-30");
        assert_eq!(result["trackers"][1]["status"], status, "{path}");
        assert_eq!(result["problems"][0]["file"], path);
    }
}

#[test]
fn check_warns_of_a_pattern_whose_folder_is_missing() {
    let settings = "articles:\n  outward: [articles/essay-*.md, artcles/column-*.md]\n";
    fleet().write(SETTINGS, settings).run(&["check"]).ok().says("looks in `artcles`, which does not exist");
}

#[test]
fn a_watchdogs_check_is_not_outward_and_its_digest_is() {
    for (skill, is_outward) in [("security-audit", false), ("security-digest", true), ("horizon-scan", true)] {
        let repo = fleet();
        repo.write("aeon.yml", format!("{}  {skill}: {{ enabled: true }}\n", repo.read("aeon.yml")));
        let result = verdict(repo.write(&format!("articles/{skill}-2026-03-05.md"), ON_RIVERS), "2026-03-09");
        assert_eq!(result["trackers"][1]["cited"], is_outward, "{skill}");
    }
}
