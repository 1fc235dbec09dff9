//! `audit`, with a model's server on loopback.

use serde_json::json;

use super::*;
use crate::support::SETTINGS;
use crate::support::server::{Reply, Server};

fn answer(text: &str) -> Reply {
    Reply::json(200, &json!({ "choices": [{ "message": { "role": "assistant", "content": text } }] }))
}

fn grade(grade: &str) -> Reply {
    answer(&format!("```json\n{}\n```", json!({ "grade": grade, "reason": "So it\nseems." })))
}

fn audited_by(server: &Server) -> Repo {
    let settings = format!("model:\n  provider: openai\n  name: second\n  url: {}/v1\n", server.url());
    Repo::with(&[
        (SETTINGS, &settings),
        ("call.txt", &format!("Dana: {HIGH}\nOmar: {MEDIUM}\nSol: {LOW}\nRobert: We went from nine days to two.\n")),
    ])
}

#[test]
fn reports_disagreements_and_changes_no_score() {
    let server = Server::replying(vec![grade("HIGH"), grade("low")]);
    let repo = audited_by(&server);
    run(&repo, &["scan", "call.txt"]).ok();
    let before = queue(&repo);
    insta::assert_snapshot!(printed(&repo, &["audit", "call.txt"]));
    assert_eq!((queue(&repo), &last_line(&repo, EVALS)["agreement"]), (before, &json!(0.667)));
    let requests = server.requests();
    assert_eq!(requests.len(), 3);
    for (request, text) in requests.iter().zip([HIGH, MEDIUM, LOW]) {
        let messages = request.json()["messages"].take();
        let material = messages[1]["content"].as_str().unwrap();
        let fenced: Vec<_> =
            material.lines().filter(|line| !line.is_empty() && !line.contains("untrusted-data")).collect();
        assert_eq!((fenced.len(), fenced[3]), (4, text), "the model sees the speaker and the remark, and no more");
        assert_eq!(messages[0], requests[0].json()["messages"][0]);
    }
    assert_eq!(run(&repo, &["audit"]).ok().json()["graded"], 2, "without files, the queue and the quotes in review");
    assert_eq!(run(&repo, &["audit", "call.txt", "--limit", "1"]).ok().json()["skipped"], 2);
}

#[test]
fn a_reply_without_a_grade_is_no_agreement() {
    let server = Server::replying(vec![grade("HIGH"), grade("SUPERB"), answer("I would rather not.")]);
    let repo = audited_by(&server);
    let result = run(&repo, &["audit", "call.txt"]).ok().says("call.txt:2: the model gave this quote no grade").json();
    assert_eq!([&result["graded"], &result["agreed"], &result["ungraded"]], [1, 1, 2]);
    run(&repo, &["audit", "call.txt"]).exits(1).says("no reply of the model held a grade");
}

#[test]
fn needs_a_model_that_answers() {
    run(&Repo::new(), &["audit"]).exits(1).says("set `model.provider`");
    let server = Server::replying(vec![grade("HIGH"), Reply::new(401, "no")]);
    let result = run(&audited_by(&server), &["audit", "call.txt"]).exits(1).says("401").json();
    assert_eq!((&result["graded"], server.requests().len()), (&json!(1), 2));
}

const DOUBTFUL: &str = "We keep the rota and the payroll in the Tallyho app.";
const LESS_DOUBTFUL: &str = "We moved the list into the Tallyho app.";

fn with_doubts(server: &Server) -> Repo {
    let repo = audited_by(server);
    let call =
        format!("Sol: {LOW}\nIvo: {LESS_DOUBTFUL}\nMei: {DOUBTFUL}\nAl: Off the record, we put the rota in Tallyho.\n");
    repo.write("call.txt", call);
    repo
}

#[test]
fn a_scan_has_each_doubtful_low_read_once_and_sends_it_no_further_than_review() {
    let server = Server::replying(vec![grade("HIGH"), grade("LOW")]);
    let repo = with_doubts(&server);
    for _ in 0..2 {
        let result = run(&repo, &["scan", "call.txt"]).ok().json();
        assert_eq!((each(&result["review"], "text"), &result["queued"]), (vec![DOUBTFUL], &json!([])));
        assert!(each(&result["review"], "reason")[0].starts_with("A model's second reading: So it seems."));
        assert_eq!(server.requests().len(), 2, "neither polish nor a confidence is sent, and nothing twice");
    }
}

#[test]
fn second_readings_are_limited_and_their_failure_stops_no_scan() {
    let server = Server::replying(vec![Reply::new(401, "no"), grade("LOW"), grade("MEDIUM")]);
    let repo = with_doubts(&server);
    let settings = repo.read(SETTINGS);
    let scan = |most: usize| {
        run(
            repo.write(SETTINGS, format!("{settings}testimonials:\n  second-readings: {most}\n")),
            &["scan", "call.txt"],
        )
        .ok()
    };
    assert_eq!((&scan(0).json()["low_count"], server.requests().len()), (&json!(4), 0));
    scan(1).says("401");
    scan(1).says("call.txt:2: this and the less doubtful LOW quotes, 1 in all, await the model");
    assert_eq!(each(&scan(1).json()["review"], "text"), [LESS_DOUBTFUL]);
}
