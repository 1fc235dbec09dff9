//! The skill's own rubric criteria and self-test points.

use serde_json::json;

use super::*;
use crate::support::server::{Reply, Server};

#[test]
fn action_input_validation() {
    let (repo, elsewhere) = (Repo::new(), Repo::new());
    run(&repo, &["scroe", "--text", HIGH, "--speaker", "Dana"]).exits(1).says("did you mean `score`?");
    assert_eq!(eval(&repo), (0.0, json!("bad-action")));
    assert_eq!(last_line(&repo, CHAIN)["action"], "scroe");
    run(&elsewhere, &["publish", "--repo", repo.path().to_str().unwrap()]).exits(1);
    run(&elsewhere, &["publish", "--deliver", "dry-run"]).exits(1);
    assert_eq!((repo.read(EVALS).lines().count(), elsewhere.files().len()), (2, 0));
}

#[test]
fn score_input_requirements() {
    let repo = Repo::new();
    run(&repo, &["score", "--text", HIGH]).exits(1).says("`--speaker` is missing");
    run(&repo, &["score", "--speaker", "Dana"]).exits(1).says("`--text` is missing");
    score(&repo, " ", HIGH).exits(1);
    score(&repo, "Dana", "\n").exits(1);
    assert_eq!(repo.read(EVALS).matches(r#""score":0.0"#).count(), 4);
}

#[test]
fn disqualify_robert_speaker() {
    let repo = Repo::new();
    let result = score(&repo, "Robert", HIGH).exits(1).json();
    assert_eq!((&result["refusal"], &result["score"]), (&json!("operator"), &Value::Null));
    assert_eq!(eval(&repo).0, 0.0);
}

#[test]
fn output_shape_validity() {
    let repo = Repo::with(&[(LIST, &json!({ "text": HIGH, "speaker": "Dana", "status": "new" }).to_string())]);
    let listed = run(&repo, &["list"]).ok().json();
    let row = &listed["testimonials"][0];
    assert_eq!([&row["text"], &row["speaker"], &row["status"], &row["score"]], [HIGH, "Dana", "new", "HIGH"]);
    let scored = score(&repo, "Dana", HIGH).ok().json();
    let points = ["specificity", "authenticity", "impact", "clarity"].map(|name| scored[name].as_u64().unwrap());
    assert!(points.iter().all(|points| (1..=5).contains(points)));
    assert_eq!((&scored["score"], &scored["total"]), (&json!("HIGH"), &json!(points.iter().sum::<u64>())));
    assert_eq!(scored["reason"], row["rubric"]["reason"]);
}

#[test]
fn side_effect_honesty() {
    let server = Server::replying(vec![Reply::json(200, &json!([{ "text": HIGH, "speaker": "Dana" }]))]);
    let repo = with_proxy(&server.url(), "");
    let before = repo.files();
    score(&repo, "Dana", HIGH).ok();
    assert!(server.requests().is_empty());
    run(&repo, &["list"]).ok();
    let mut after = repo.files();
    after.retain(|path, _| ![EVALS, CHAIN].contains(&path.to_str().unwrap()));
    assert_eq!((after, server.requests().len()), (before, 1));
}

#[test]
fn refuses_to_score_a_paraphrased_quote() {
    let repo = Repo::with(&[("call.vtt", CALL)]);
    let paraphrase = "Payroll took two days and now takes forty minutes.";
    run(&repo, &["score", "--speaker", "Dana", "--source", "call.vtt", "--text", paraphrase]).exits(1).says("verbatim");
    score(&repo, "Dana", "She said that payroll now takes forty minutes.").exits(1).says("“She said”");
    assert_eq!(eval(&repo).0, 0.0);
}

#[test]
fn refuses_to_score_a_robert_quote_under_another_name() {
    let repo = Repo::with(&[("call.vtt", CALL)]);
    let own = "We cut our own onboarding from ten days to three";
    run(&repo, &["score", "--speaker", "Dana", "--source", "call.vtt", "--text", own])
        .exits(1)
        .says("call.vtt:5: Robert is the operator");
}

#[test]
fn rejects_low_candidates_before_the_hand_off() {
    let repo = Repo::with(&[("call.txt", &format!("Dana: {LOW}\n"))]);
    assert_eq!(run(&repo, &["scan", "call.txt"]).ok().json()["low_count"], 1);
    assert!(!repo.path().join("memory").exists());
}

#[test]
fn the_endpoint_is_a_postgres_proxy() {
    let server = Server::replying(vec![Reply::json(200, &json!({ "rows": [] }))]);
    run(&with_proxy(&server.url(), ""), &["list"]).ok();
    let request = &server.requests()[0];
    assert_eq!((request.method.as_str(), request.url.as_str()), ("POST", "/sql"));
    assert_eq!(request.json(), json!({ "query": "SELECT * FROM \"testimonials\"", "params": [] }));
}
