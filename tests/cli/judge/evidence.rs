//! The window that a model is shown.

use super::{JUDGE, Script, judge, repo_with};
use crate::support::{Run, SETTINGS};

fn evidence(run: Run) -> String {
    run.ok().json()["sessions"][0]["evidence"].as_str().unwrap().to_owned()
}

fn window(script: &Script) -> String {
    evidence(judge(&repo_with(script), &["--show-evidence"]))
}

#[test]
fn it_holds_the_call_the_heading_the_spans_end_and_the_close() {
    let steps =
        |script: Script, word: &str| (0..8).fold(script, |script, n| script.bash(&format!("{word} {n}"), false));
    let first = steps(steps(Script::new(), "before").think("A private thought.").skill("ship"), "within").close();
    insta::assert_snapshot!(window(&steps(first.user("Something else."), "after").close()));
}

#[test]
fn a_cut_payload_says_how_much_is_missing() {
    let text = window(&Script::new().skill("ship").bash(&"é ".repeat(50_000), false).close());
    assert!(text.contains(&format!("result: {}…[+98500 chars]\n", "é ".repeat(750))), "{text}");
}

#[test]
fn every_skill_of_a_long_session_gets_its_share() {
    let noise = "lorem ipsum ".repeat(300);
    let turn = |script: Script, n| {
        script.user(&noise).skill(&format!("skill-{n}")).bash(&noise, false).say(&format!("end-{n} {noise}"))
    };
    let repo = repo_with(&(0..30).fold(Script::of("s1"), turn));
    for budget in [30_500, 12_000] {
        repo.write(SETTINGS, format!("judge: {{evidence-chars: {budget}}}"));
        let text = evidence(judge(&repo, &["--show-evidence"]));
        assert!((budget / 2..=budget).contains(&text.chars().count()), "{}", text.chars().count());
        for part in
            (0..30).flat_map(|n| [format!("Skill skill-{n}:"), format!("# About skill-{n}\n"), format!("end-{n} ")])
        {
            assert!(text.contains(&part), "{part} is missing from:\n{text}");
        }
    }
}

#[test]
fn subagents_skills_take_at_most_a_quarter() {
    let noise = "lorem ipsum ".repeat(300);
    let delegated =
        (0..12).fold(Script::of("s1"), |script, n| script.user(&noise).skill(&format!("sub-{n}")).say(&noise));
    let text = window(&delegated.in_subagent("1").user("Go on.").skill("ship").work().close());
    let taken: usize =
        text.lines().filter(|line| line.starts_with("(subagent)")).map(|line| line.chars().count()).sum();
    assert!((3000..=30_500 / 4).contains(&taken), "{taken}");
}

#[test]
fn secrets_are_redacted_even_where_a_cut_goes_through_one() {
    let token = format!("ghp_{}", "Zq7".repeat(12));
    let straddling = format!("{} {token} {}", "x".repeat(1485), "y".repeat(9000));
    let script = Script::new().skill("ship").bash(&straddling, false).say("It was correct-horse-battery.");
    let repo = repo_with(&script);
    let text =
        evidence(Run::of(repo.command(&JUDGE).arg("--show-evidence").env("DEPLOY_SECRET", "correct-horse-battery")));
    assert!(!text.contains("Zq7") && text.contains("It was [redacted]."), "{text}");
}
