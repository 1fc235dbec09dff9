//! A second scan changes only the logs, whatever was done to the quotes' files in between.

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::support::{harmless, harmless_json, seeded};

const REFUSED: &str = "We went from three bookings a week to nineteen.";

/// A quote in the queue, one in review and one declined, and the paths of their files.
fn scanned() -> (Repo, Vec<String>) {
    let repo = Repo::with(&[("a.txt", &format!("Dana: {HIGH}\nOmar: {MEDIUM}\nIvo: {REFUSED}\n"))]);
    run(&repo, &["decline", "--text", REFUSED]).ok();
    run(&repo, &["scan", "a.txt"]).ok();
    let paths = repo.files().into_keys().filter(|path| path.starts_with("memory/testimonials"));
    let paths: Vec<_> = paths.map(|path| path.to_string_lossy().into_owned()).collect();
    assert_eq!(paths.len(), 3);
    (repo, paths)
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn after_harmless_edits(edit in harmless_json::edits()) {
        let (repo, paths) = scanned();
        for path in paths.iter().map(String::as_str).chain([CHAIN, EVALS]) {
            repo.write(path, edit.apply(&repo.read(path)));
        }
        let (log, queued) = (repo.read(EVALS), paths.iter().find(|path| path.contains("queue")).unwrap());
        let comments = harmless::comments_in(&repo, queued);
        let again = run(&repo, &["scan", "a.txt"]).ok().json();
        prop_assert_eq!((&again["changed"], &again["queued"]), (&json!([CHAIN, EVALS]), &json!([])));
        prop_assert!(repo.read(EVALS).starts_with(&log));
        run(&repo, &["decline", "--text", HIGH]).ok();
        prop_assert_eq!(harmless::comments_in(&repo, queued), comments);
    }
}

#[test]
fn a_quote_that_a_person_has_reworded_is_not_filed_again() {
    let (repo, paths) = scanned();
    for path in &paths {
        repo.write(path, repo.read(path).replace(" a ", " one ").replace(" to ", " till ").replace(" so ", " and "));
    }
    assert_eq!(run(&repo, &["scan", "a.txt"]).ok().json()["changed"], json!([CHAIN, EVALS]));
}
