//! What looks like an article is understood, or else named in a warning that holds demotions back.

use super::{ON_NOTHING, ON_RIVERS, fleet};
use crate::support::{Repo, SETTINGS};

/// The status of river-gauge on its deadline, and the files that warnings name.
fn outcome_in(repo: &Repo, mode: &str) -> String {
    let result = repo.json(&["verdict", "--today", "2026-03-30", "--deliver", mode]);
    let files = result["problems"].as_array().unwrap().iter().filter_map(|problem| problem["file"].as_str());
    result["trackers"][1]["status"].as_str().into_iter().chain(files).collect::<Vec<_>>().join(" ")
}

/// The same in a dry run and in a commit.
#[track_caller]
fn outcome(repo: &Repo) -> String {
    let dry = outcome_in(repo.commit_on("2026-03-06"), "dry-run");
    assert_eq!(outcome_in(repo, "commit"), dry);
    dry
}

fn dated(fields: &str) -> String {
    format!("---\n{fields}\n---\n{ON_RIVERS}")
}

#[test]
fn a_date_is_found_in_folders_and_front_matter_whatever_the_name_says() {
    let cases = [
        ("articles/2026-03-05-barges/index.md", ON_RIVERS.to_owned(), "pass"),
        ("articles/2026/03/05/barges.qmd", ON_RIVERS.to_owned(), "pass"),
        ("articles/2026-03/05.md", ON_RIVERS.to_owned(), "pass"),
        ("articles/barges/README.md", dated("publishDate: 2026-03-05"), "pass"),
        ("articles/README.md", dated("date: 2026-03-05"), "pass"),
        ("articles/drought-of-2018-10-22.md", dated("date: 2026-03-05"), "pass"),
        ("articles/2026-09-01-lock-closure.md", dated("date: 2026-03-05"), "pass"),
        ("articles/the-2018-10-22-drought.md", ON_RIVERS.to_owned(), "pending articles/the-2018-10-22-drought.md"),
        ("articles/barges-2026-03-05.md", dated("date: 2025-03-05"), "pending articles/barges-2026-03-05.md"),
        ("articles/chairs.md", ON_NOTHING.to_owned(), "pending articles/chairs.md"),
        ("articles/2025-03-05-barges/index.md", ON_RIVERS.to_owned(), "demote"),
        ("articles/river-gauge-2026-03-05/index.md", ON_RIVERS.to_owned(), "demote"),
        ("articles/river-gauge/2026/03/05.md", ON_RIVERS.to_owned(), "demote"),
        ("articles/README.md", ON_RIVERS.to_owned(), "demote"),
    ];
    for (path, text, expected) in cases {
        let repo = fleet();
        // A tracker is demoted only if an article came after its first output.
        repo.write("articles/essay-2026-03-06.md", ON_NOTHING).write(path, text);
        assert_eq!(outcome_in(&repo, "dry-run"), expected, "{path}");
    }
    assert_eq!(outcome(fleet().write("articles/barges/README.md", ON_RIVERS)), "pass");
}

#[test]
fn a_draft_neither_cites_nor_gives_a_chance() {
    let repo = fleet();
    repo.write("articles/essay-2026-03-05.md", dated("draft: true")).write("articles/_drafts/barges.md", ON_RIVERS);
    assert_eq!(outcome_in(&repo, "dry-run"), "demote");
    assert_eq!(outcome_in(repo.remove("articles/essay-2026-03-04.md"), "dry-run"), "pending");
    repo.write(SETTINGS, "articles:\n  include: articles/essay-*\n");
    assert_eq!(outcome_in(&repo, "dry-run"), "pass");
}

#[test]
fn an_article_in_another_format_or_encoding_holds_the_demotion_back() {
    let cyrillic = encoding_rs::WINDOWS_1251.encode("Уровень воды в реке упал до сорока сантиметров.").0.into_owned();
    let cases = [
        ("essay-2026-03-05.html", vec![b'a']),
        ("barges.rst", vec![b'a']),
        ("essay-2026-03-05.md", cyrillic),
        ("essay-2026-03-05.md", b"K\xf6ln".to_vec()),
    ];
    for (name, bytes) in cases {
        let (repo, path) = (fleet(), format!("articles/{name}"));
        repo.write(SETTINGS, "articles:\n  outward: articles/*.md\n").write(&path, bytes);
        assert_eq!(outcome(&repo), format!("pending {path}"));
        repo.write(SETTINGS, format!("articles:\n  exclude: {path}\n"));
        assert_eq!(outcome_in(&repo, "dry-run"), "demote");
    }
}

#[test]
fn copies_attachments_reports_and_old_files_in_other_formats_hold_nothing_back() {
    let repo = fleet();
    let others = [
        "essay-2026-03-04.html",
        "index.html",
        "assets/a.pdf",
        "chairs/a.pdf",
        "river-gauge-2026-03-05.txt",
        "2025-03-05.rst",
    ];
    for name in others {
        repo.write(&format!("articles/{name}"), ON_RIVERS);
    }
    assert_eq!(outcome(repo.write("articles/chairs/index.md", ON_NOTHING)), "demote");
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_read_or_named() {
    let outside = Repo::new();
    let cases = [
        ("../posts", "pass"),
        ("../gone", "pending articles/blog"),
        (outside.path().to_str().unwrap(), "pending articles/blog"),
        ("..", "demote"),
    ];
    for (target, expected) in cases {
        let repo = fleet();
        repo.write("posts/2026-03-05.md", ON_RIVERS).write(SETTINGS, "articles:\n  outward: articles/**/*.md\n");
        std::os::unix::fs::symlink(target, repo.path().join("articles/blog")).unwrap();
        assert_eq!(outcome(&repo), expected, "{target}");
    }
}

#[test]
fn a_submodule_is_read_if_it_is_checked_out_and_named_if_not() {
    let blog = Repo::with(&[("articles/2026-03-05.md", ON_RIVERS)]);
    blog.commit_on("2026-03-05");
    for folder in ["articles/blog", "output"] {
        for (is_checked_out, expected) in [(true, "pass".to_owned()), (false, format!("pending {folder}"))] {
            let repo = fleet();
            repo.git(&[
                "-c",
                "protocol.file.allow=always",
                "submodule",
                "add",
                "-q",
                blog.path().to_str().unwrap(),
                folder,
            ]);
            if !is_checked_out {
                repo.git(&["submodule", "deinit", "-q", "-f", folder]);
            }
            assert_eq!(outcome(&repo), expected);
        }
    }
}

#[test]
fn a_shallow_clone_that_reaches_back_far_enough_dates_what_matters() {
    let repo = fleet();
    repo.write("articles/barges.md", ON_RIVERS).commit_on("2025-01-01").commit_on("2025-06-01").commit_on("2026-03-06");
    let shallow = Repo::new();
    shallow.git(&["pull", "-q", "--depth=2", &format!("file://{}", repo.path().display())]);
    assert_eq!(outcome_in(&shallow, "dry-run"), "demote");
}
