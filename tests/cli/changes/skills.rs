//! Aeon's skills and chains.

use super::*;

const SCHEDULES: &str = r#"skills:
  courier: { enabled: true, schedule: "30 11 * * *" } # sends the parcels
  tender-watch: { enabled: true, schedule: "0 6 * * *" }
"#;

fn fleet() -> Repo {
    Repo::with(&[("aeon.yml", SCHEDULES)])
}

#[test]
fn a_pause_is_undone_byte_for_byte_in_every_shape() {
    let shapes = [
        SCHEDULES,
        "skills:\n  courier:\n    var: x\n    schedule: \"0 7 * * *\" # early\n",
        "skills:\n  courier:\n    {\n      schedule: \"0 7 * * *\",\n    }",
        "chains:\n  dawn:\n    schedule: \"0 7 * * *\" # first\n    steps:\n      - skill: courier\n",
    ];
    for text in shapes.iter().flat_map(|shape| ["\n", "\r\n"].map(|ending| shape.replace('\n', ending))) {
        let repo = Repo::with(&[("aeon.yml", &text)]);
        assert!(repo.run(&["pause", "courier"]).ok().stdout.contains("to paused"));
        assert!(repo.run(&["pause", "courier"]).ok().stdout.contains("paused already"));
        repo.run(&["resume", "courier"]).ok();
        assert_eq!(repo.read("aeon.yml"), text);
        assert!(repo.run(&["resume", "courier"]).ok().stdout.contains("is not paused"));
    }
}

#[test]
fn a_model_is_written_where_aeon_reads_it() {
    let repo = fleet();
    for model in ["claude-haiku-4-5", "z-ai/glm-5", "z-ai/glm-5"] {
        assert_eq!(repo.json(&["model", "courier", model])["to"], model);
        assert_eq!(repo.read("aeon.yml"), SCHEDULES.replacen("\" }", &format!("\", model: \"{model}\" }}"), 1));
    }
    assert_refused(&repo, "model courier a\"b", "is not a model's name");
    assert_refused(&repo, "gate courier", "Only a workflow");
    repo.write("aeon.yml", "skills:\n  courier:\n    schedule: \"0 7 * * *\"\n");
    assert_refused(&repo, "model courier glm-5", "on one line");
}

#[test]
fn a_chain_is_not_slowed_past_the_window_of_any_member() {
    let chain = "chains:\n  dawn:\n    schedule: \"0 7 * * *\"\n    steps:\n      - parallel: [brief, sweep]\n";
    let repo = Repo::with(&[("aeon.yml", chain), ("skills/sweep/SKILL.md", "List the posts of the last 24 hours.")]);
    assert_refused(&repo, "slow dawn", "`sweep` runs when it does, and looks back 24 hours");
}

#[test]
fn a_typed_schedule_is_written_in_numbers() {
    let repo = fleet();
    for (typed, written) in [("0 6 * * MON", "0 6 * * 1"), ("00 06 * * 7", "0 6 * * 0")] {
        repo.run(&["slow", "courier", "--to", typed]).ok();
        assert_eq!(repo.read("aeon.yml"), SCHEDULES.replace("30 11 * * *", written));
        assert!(repo.run(&["slow", "courier", "--to", typed]).ok().stdout.contains("has that schedule already"));
    }
}

#[test]
fn each_step_changes_only_the_schedule() {
    let crlf = SCHEDULES.replace("30 11 * * *", "30 11,23 * * *").replace('\n', "\r\n");
    let repo = Repo::with(&[("aeon.yml", &crlf)]);
    for next in ["30 11 * * *", "30 11 * * 1", "30 11 1 * *"] {
        assert_eq!(repo.json(&["slow", "courier"])["to"], next);
        assert_eq!(repo.read("aeon.yml"), crlf.replace("30 11,23 * * *", next));
    }
    repo.run(&["slow", "courier"]).exits(1).says("aeon.yml:2").says("signal-verdict pause courier");
    repo.run(&["pause", "courier"]).ok();
    assert_eq!(repo.read("aeon.yml"), crlf.replace("30 11,23 * * *", "30 11 1 * *").replacen("true", "false", 1));
    assert_eq!(repo.json(&["pause", "courier"])["changed"], serde_json::json!([]));
    assert!(repo.run(&["pause", "courier"]).ok().stdout.starts_with("courier is paused already."));
}

#[test]
fn what_cannot_be_done_safely_changes_nothing() {
    let repo = fleet();
    repo.write("aeon.yml", format!("{SCHEDULES}  by-hand: {{ enabled: true, schedule: \"workflow_dispatch\" }}\n"));
    let before = repo.files();
    for cron in ["daily", "0 6 * * 1\" } # x", "0 6 31 2 *"] {
        repo.run(&["slow", "courier", "--to", cron]).exits(1).says("as numbers");
    }
    repo.run(&["slow", "by-hand"]).exits(1).says("no cron schedule");
    repo.run(&["pause", "couier"]).exits(1).says("did you mean `courier`");
    assert!(repo.run(&["slow", "courier", "--deliver", "dry-run"]).ok().stdout.contains("+  courier"));
    assert_eq!(repo.files(), before);
}

#[test]
fn a_chains_member_is_moved_with_its_chain() {
    let chain = "chains:\n  dawn:\n    schedule: \"0 7 * * *\" # first\n    steps:\n      - parallel: [sweep, brief]\n";
    let repo = Repo::with(&[("aeon.yml", chain)]);
    assert!(repo.run(&["slow", "sweep"]).ok().stdout.contains("It also applies to brief."));
    assert_eq!(repo.read("aeon.yml"), chain.replace("0 7 * * *", "0 7 * * 1"));
    assert_eq!(repo.json(&["slow", "dawn"])["to"], "0 7 1 * *");
    repo.run(&["pause", "brief"]).ok();
    assert_eq!(
        repo.read("aeon.yml"),
        chain.replace("0 7 * * *\" # first", "workflow_dispatch\" # first # paused: 0 7 1 * *")
    );
}

#[test]
fn a_chain_is_answered_by_its_own_name_and_can_be_paused_twice() {
    let chain = "chains:\n  dawn:\n    schedule: \"0 7 * * *\"\n    steps:\n      - parallel: [courier, brief]\n";
    // In the second, the only member also runs by itself.
    for schedules in [chain.to_owned(), SCHEDULES.to_owned() + &chain.replace(", brief", "")] {
        let repo = Repo::with(&[("aeon.yml", schedules.as_str())]);
        let first = repo.run(&["pause", "dawn"]).ok().stdout;
        assert!(first.contains("dawn: from ") && first.contains("This is the chain of "), "{first}");
        assert!(repo.run(&["pause", "dawn"]).ok().stdout.contains("dawn is paused already."));
        assert_eq!(repo.read("aeon.yml"), schedules.replace("0 7 * * *\"", "workflow_dispatch\" # paused: 0 7 * * *"));
    }
    let paused = Repo::with(&[("aeon.yml", chain.replace("0 7 * * *", "workflow_dispatch").as_str())]);
    assert!(paused.run(&["pause", "brief"]).ok().stdout.contains("brief is paused already."));
}

#[test]
fn weekday_names_are_a_schedule_that_aeon_may_not_read() {
    let repo = fleet();
    repo.replace("aeon.yml", "30 11 * * *", "30 11 * * TUE-FRI");
    repo.run(&["slow", "courier"]).ok().says("aeon.yml:2: only newer versions of Aeon read");
    assert_eq!(repo.read("aeon.yml"), SCHEDULES.replace("30 11 * * *", "30 11 * * 2"));
}

#[test]
fn a_comment_on_the_old_schedule_is_named_and_kept() {
    let schedules = SCHEDULES.replace("sends the parcels", "daily parcels");
    let repo = Repo::with(&[("aeon.yml", &schedules)]);
    repo.run(&["slow", "courier"]).ok().says("aeon.yml:2: the comment “daily parcels” may describe the old schedule");
    assert_eq!(repo.read("aeon.yml"), schedules.replace("30 11 * * *", "30 11 * * 1"));
}

#[test]
fn a_skill_takes_only_one_cron() {
    let repo = fleet();
    repo.run(&["slow", "courier", "--to", "0 6 * * 1; 0 7 * * 2"]).exits(1).says("only one cron");
    assert_eq!(repo.read("aeon.yml"), SCHEDULES);
}

#[test]
fn a_slip_in_a_models_name_is_refused_and_a_doubtful_model_warns() {
    let repo = Repo::with(&[("aeon.yml", &format!("model: claude-opus-4-6\n{SCHEDULES}"))]);
    for slip in ["sonet", "claude-sonet-4-6", "sonnet-4-6"] {
        assert_refused(&repo, &format!("model courier {slip}"), "did you mean `claude-sonnet-");
    }
    repo.run(&["model", "courier", "sonnet"]).ok().says("not a model with a known price");
    repo.run(&["model", "courier", "gpt-5.4"]).ok().says("from OpenAI, and `courier` runs on one from Anthropic");
    repo.run(&["model", "courier", "house-model"]).ok().says("check its spelling");
}

#[test]
fn a_model_with_no_value_is_filled_in() {
    for (blank, filled) in [("model: }", "model: \"glm-5\" }"), ("model:, var: x }", "model: \"glm-5\", var: x }")] {
        let entry = |end| format!("skills:\n  courier: {{ enabled: true, schedule: \"0 7 * * *\", {end}\n");
        let repo = Repo::with(&[("aeon.yml", &entry(blank))]);
        repo.run(&["model", "courier", "glm-5"]).ok();
        assert_eq!(repo.read("aeon.yml"), entry(filled));
    }
}
