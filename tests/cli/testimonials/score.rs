//! `score`, its gate, and the logs.

use serde_json::json;

use super::*;
use crate::support::SETTINGS;

#[test]
fn shows_the_words_that_earned_and_lost_points() {
    let repo = Repo::new();
    let complaint = "Onboarding used to take two days. Since the redesign it takes eleven.";
    let shown = [("Dana", HIGH), ("Unknown", MEDIUM), ("Dana", LOW), ("Dana", complaint)]
        .map(|(speaker, text)| printed(&repo, &["score", "--speaker", speaker, "--text", text]));
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn operators_are_whole_words_in_any_case() {
    let repo = Repo::new();
    for own in ["ROBERT", "robert (host)", "Robert B.", "Dr. Robert", "robert@example.org"] {
        score(&repo, own, HIGH).exits(1).says("only the default");
    }
    for namesake in ["Robert Adeyemi", "Anne Robert", "Robert (Tidewater)", "robert.lund@example.org"] {
        score(&repo, namesake, HIGH).ok().says("testimonials.operators");
    }
    for client in ["Roberta", "Ann Robertson"] {
        score(&repo, client, HIGH).ok();
    }
    repo.write(SETTINGS, "testimonials:\n  operators: [Zoë Park, '']\n");
    score(&repo, "zoe\u{308} park", HIGH).exits(1);
    score(&repo, "Zoë Lund", HIGH).ok();
    score(&repo, "Robert", HIGH).ok();
}

#[test]
fn a_source_allows_only_for_spacing_and_quotation_marks() {
    let repo = Repo::with(&[
        ("call.vtt", CALL),
        (
            "mail.txt",
            "Hello,\r\n\r\nWe’ve saved 20,000\u{a0}dollars on\r\n“rush” freight.\r\nShe said it was luck.\r\n",
        ),
        ("rows.csv", "name,text\nMei,\"We call it \"\"the robot\"\" now.\"\n"),
    ]);
    let check = |file, text| run(&repo, &["score", "--speaker", "Mei", "--source", file, "--text", text]);
    let found = [
        ("call.vtt", HIGH, 9),
        ("mail.txt", "\"We've  saved 20,000 dollars on \"rush\" freight.\"", 3),
        ("mail.txt", "She said it was luck.", 5),
        ("rows.csv", "We call it “the robot” now", 2),
    ];
    for (file, text, line) in found {
        let result = check(file, text).ok().json();
        assert_eq!((&result["verified"], &result["source"]), (&json!(true), &json!({ "file": file, "line": line })));
    }
    for altered in
        ["We've saved 20", "we've saved 20,000 dollars", "We have saved 20,000 dollars", "aved 20,000", "\"\""]
    {
        assert_eq!(check("mail.txt", altered).exits(1).json()["refusal"], "not-verbatim", "{altered}");
    }
    check("call.vtt", "on a Monday. The reminders go out").exits(1);
    check("gone.txt", HIGH).exits(1).says("gone.txt: cannot be read");
    assert_eq!(score(&repo, "Mei", HIGH).ok().json()["verified"], false);
}

#[test]
fn another_language_is_not_called_bad() {
    let repo = Repo::new();
    let result = score(&repo, "Inés", "Antes tardábamos nueve días y ahora dos.").exits(1).says("English").json();
    assert_eq!((&result["score"], eval(&repo)), (&Value::Null, (0.5, Value::Null)));
    assert_eq!(last_line(&repo, EVALS)["low_count"], 0);
}

#[test]
fn each_run_appends_and_leaves_other_lines_as_they_are() {
    let repo = Repo::new();
    repo.write(EVALS, b"{\"skill\":\"other\",\"note\":\"\xff\"}");
    score(&repo, "Dana", HIGH).ok();
    assert!(repo.files()[std::path::Path::new(EVALS)].starts_with(b"{\"skill\":\"other\",\"note\":\"\xff\"}\n{"));
    let (chain, eval) = (last_line(&repo, CHAIN), last_line(&repo, EVALS));
    let (ts, run_id) = (chain["ts"].as_str().unwrap(), &chain["run_id"]);
    assert!(ts.starts_with("2026-05-04T") && ts.len() == 20);
    let mut expected = json!({ "ts": ts, "run_id": run_id, "skill": "testimonial-scan", "action": "score", "candidates": 1, "high": 1 });
    assert_eq!(chain, expected);
    let more = json!({ "score": 1.0, "high_count": 1, "medium_count": 0, "low_count": 0, "primary_issue": null });
    expected.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    assert_eq!(eval, expected);
    score(&repo, "Dana", HIGH).ok();
    assert_ne!(&last_line(&repo, CHAIN)["run_id"], run_id);
}

#[test]
fn feedback_is_one_line() {
    let repo = Repo::new();
    for args in [&["no rule\nfor chats"][..], &["added one", "--fixed"], &["too big", "--logged"]] {
        run(&repo, &[&["feedback"], args].concat()).ok();
    }
    run(&repo, &["feedback", " "]).exits(1);
    let log = repo.read("state/log/loader-feedback.log");
    assert!(log.lines().all(|line| line.starts_with("[2026-05-04T")));
    let lines: Vec<_> = log.lines().map(|line| &line[20..]).collect();
    assert_eq!(
        lines,
        [
            "Z] testimonial-scan: no rule for chats",
            "Z] testimonial-scan: added one [FIXED]",
            "Z] testimonial-scan: too big [LOGGED]"
        ]
    );
}

#[test]
fn a_dry_run_writes_nothing() {
    let repo = Repo::with(&[("call.vtt", CALL)]);
    let before = repo.files();
    let runs: [&[&str]; 5] = [
        &["list"],
        &["score", "--speaker=A", "--text", HIGH],
        &["scan", "call.vtt"],
        &["decline", "--text", HIGH],
        &["feedback", "x"],
    ];
    for args in runs {
        run(&repo, &[args, &["--deliver", "dry-run"]].concat()).ok();
    }
    assert_eq!(repo.files(), before);
}
