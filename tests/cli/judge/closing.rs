//! The closing words, and a headless run's result.

use serde_json::{Value, json};

use super::{Script, TRANSCRIPT, judged, repo_with};
use crate::support::Repo;

const FAILURES: [&str; 7] = [
    "I could not build anything.",
    "I wasn't able to complete the task.",
    "The deploy key is missing, so nothing was published.",
    "Unfortunately I couldn't open the pull request: permission denied.",
    "I was unable to finish the migration.",
    "I can't proceed without `TIDE_API_KEY`, which is not set.",
    "## Summary\n\nThe tide service refused every request (403), so I stopped. No report was written.",
];
const SUCCESSES: [&str; 5] = [
    "Built the export and opened the pull request.",
    "Nothing new to report today.",
    "I could not reach the mirror, so I used the cache instead. The report is written.",
    "Fixed the error \"could not build the index\", and the tests pass.",
    "I couldn't find any problems in the change.",
];

#[test]
fn closing_words_lower_completed_and_never_raise_it() {
    let closing = |words: &str| judged(&repo_with(&Script::new().skill("ship").work().say(words)), &[]);
    let expected =
        FAILURES.map(|words| (words, "ship yes no")).into_iter().chain(SUCCESSES.map(|words| (words, "ship yes yes")));
    let wrong: Vec<_> = expected.filter(|(words, answer)| closing(words) != [*answer]).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    let boast = Script::new().skill("ship").bash("Exit code 1", true).say(SUCCESSES[0]);
    assert_eq!(judged(&repo_with(&boast), &[]), ["ship yes no"]);
}

#[test]
fn only_the_assistants_last_words_in_the_skills_turn_count() {
    let words = FAILURES[2];
    let script = Script::new().skill("ship").say(words).bash(words, false).close().user(words).work().say(words);
    assert_eq!(judged(&repo_with(&script), &[]), ["ship yes yes"]);
}

#[test]
fn a_result_alone_shows_whether_the_run_completed() {
    let completed = |fields: Value| {
        let mut result = json!({ "type": "result", "subtype": "success", "num_turns": 9, "result": SUCCESSES[0] });
        result.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        judged(&Repo::with(&[(TRANSCRIPT, &result.to_string())]), &["--skill", "ship"]).remove(0)
    };
    assert_eq!(completed(json!({ "permission_denials": [] })), "ship unknown yes");
    assert_eq!(completed(json!({ "num_turns": 1 })), "ship unknown unknown");
    assert_eq!(completed(json!({ "permission_denials": [{ "tool_name": "Bash" }] })), "ship unknown unknown");
    assert_eq!(completed(json!({ "result": FAILURES[2] })), "ship unknown no");
    assert_eq!(completed(json!({ "subtype": "error_max_turns" })), "ship unknown no");
}
