//! `beats add`, `beats close` and `beats suggest`.

use insta::assert_snapshot;

use super::*;

fn beats(repo: &Repo, args: &[&str]) -> crate::support::Run {
    repo.run(&[&["--today", "2026-05-13", "beats"], args].concat())
}

#[test]
fn adds_closes_and_reopens() {
    let repo = repo(ONE_THREAD, &[]);
    beats(&repo, &["add", "The row over *Oban's* dredging"]).ok();
    beats(&repo, &["close", "skerry ferries STRIKE", "--reason", "settled"]).ok();
    assert_snapshot!("added_and_closed", repo.read(FILE));
    let before = repo.files();
    beats(&repo, &["add", "The row over *Oban's* dredging"]).ok();
    beats(&repo, &["close", "Skerry Ferries strike"]).ok();
    assert_eq!(repo.files(), before);
    beats(&repo, &["add", "Skerry Ferries strike", "--query", "\"Skerry Ferries\" -recipe"]).ok();
    let reopened = &run(&repo, 20)["threads"][1];
    assert_eq!((&reopened["status"], &reopened["beat_count"]), (&"active".into(), &1.into()));
    assert_eq!(reopened["query"], "\"Skerry Ferries\" -recipe");
}

#[test]
fn a_new_thread_has_fourteen_days() {
    let repo = repo("", &[]);
    beats(repo.remove(FILE), &["add", "Oban dredging"]).ok();
    assert_eq!(
        (thread(&repo, 26)["status"].take(), thread(&repo, 27)["status"].take()),
        ("active".into(), "stale".into())
    );
}

#[test]
fn refuses_names_that_it_cannot_use() {
    let repo = repo(ONE_THREAD, &[]);
    beats(&repo, &["close", "Skery Ferries strike"]).exits(1).says("did you mean `Skerry Ferries strike`");
    beats(&repo, &["add", "Closed Threads"]).exits(1).says("a heading of the file itself");
    beats(&repo, &["add", " # "]).exits(2);
    beats(&repo, &["add", "Oban dredging", "--deliver", "dry-run"]).ok();
    assert_eq!(repo.read(FILE), ONE_THREAD);
}

#[test]
fn suggests_what_recurs_with_new_links() {
    let repo = repo(ONE_THREAD, &[]);
    for (day, headline) in
        [(5, "Oban Harbour halts dredging"), (8, "Divers find wreck in Oban Harbour"), (11, "Oban Harbour reopens")]
    {
        let log = format!(
            "## Digest\n- [{headline}](https://news.example/oban/{day})\n\
             - Skerry Ferries strike goes on https://news.example/skerry/{day}\n\
             - Tide Tables, the same page as ever: https://tides.example/\n\
             - Further Reading:\n  https://blog.example/{day}\n\
             - Merged Dark Mode https://github.com/o/r/pull/{day}\n"
        );
        repo.write(&format!("memory/logs/2026-05-{day:02}.md"), log);
    }
    let before = repo.files();
    assert_snapshot!("suggestions", beats(&repo, &["suggest"]).ok().stdout);
    assert_eq!(repo.files(), before);
}
