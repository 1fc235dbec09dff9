//! What a configured model decides and writes.

use serde_json::json;

use super::*;
use crate::support::model::{json_block, says, stand_in};
use crate::support::server::{Reply, Server};

/// The rules accept it, but not by much.
const DOUBTFUL: Item = (12, "Fish Weekly", "Skerry Ferries sells two tugs to survive strike");

fn with_model(items: &[Item], more: &str, replies: Vec<Reply>) -> (Repo, Server) {
    let repo = repo(ONE_THREAD, items);
    let server = stand_in(&repo, "anthropic", "attempts: 1", replies);
    repo.write(SETTINGS, format!("{}beats: {{providers: [{{feed: news.xml}}], {more}}}", repo.read(SETTINGS)));
    (repo, server)
}

fn answer(value: &Value) -> Reply {
    says(&json_block(value))
}

fn hook(diagnosis: &str) -> Reply {
    answer(&json!({ "diagnosis": diagnosis, "implication": "The bill now lands on Skerry." }))
}

#[test]
fn it_decides_a_doubtful_headline_and_a_rerun_keeps_its_answer() {
    let (repo, server) = with_model(&[MEDIATOR, DOUBTFUL], "", vec![answer(&json!(["filler"]))]);
    let thread = thread(&repo, 13);
    assert_eq!((&thread["beat_count"], each(&thread["rejected"], "reason")), (&2.into(), vec!["model"]));
    let before = repo.files();
    run(&repo, 13);
    assert_eq!((repo.files(), server.requests().len()), (before, 1));
}

#[test]
fn it_writes_the_hook() {
    let replies = vec![answer(&json!(["new"])), hook("Each week a new party pays for the rosters.")];
    let (repo, _server) = with_model(&[MEDIATOR, DOUBTFUL], "", replies);
    let line = "→ Skerry Ferries strike: Each week a new party pays for the rosters. The bill now lands on Skerry.";
    assert_eq!(run(&repo, 13)["notification"].as_str().unwrap().lines().last(), Some(line));
}

#[test]
fn the_rules_decide_when_it_fails() {
    let new = || answer(&json!(["new"]));
    for (replies, warning) in [
        (vec![Reply::new(500, "")], "answered 500"),
        (vec![answer(&json!(["filler", "new"]))], "did not label"),
        (vec![says("Not a beat.")], "is not in the form"),
        (vec![new(), hook("It is all down to Okafor.")], "name or number that its beats lack"),
        (vec![new(), hook("Read more at strike.example now.")], "a link, a mention or markup"),
        (vec![new(), hook(&"It goes on. ".repeat(20))], "is too long"),
    ] {
        let (repo, _server) = with_model(&[MEDIATOR, DOUBTFUL], "", replies);
        let result = repo.run(&["--today", "2026-05-13", "beats", "--format", "json"]).ok().says(warning).json();
        assert!(result["notification"].as_str().unwrap().contains("3 developments in 9 days"), "{warning}");
    }
}

#[test]
fn it_is_not_asked_without_a_doubt_or_against_the_settings() {
    for (items, more) in [(&[MEDIATOR][..], ""), (&[MEDIATOR, DOUBTFUL], "ask-model: false")] {
        let (repo, server) = with_model(items, more, vec![Reply::new(500, "")]);
        assert_eq!(thread(&repo, 13)["beat_count"], items.len() + 1);
        assert!(server.requests().is_empty());
    }
}
