//! `overview`: clones, saved reports and an organisation.

use serde_json::{Value, json};

use crate::people::{TODAY, ignored};
use crate::support::github::REPOSITORY;
use crate::support::server::Reply;
use crate::support::{Repo, Run, SETTINGS};

fn saved(name: &str, usd: Option<f64>, saves: &[f64]) -> String {
    let task =
        |usd: &f64| json!({ "action": "slow", "jobs": ["digest"], "saves_usd": usd, "why": "It said <b>@ada</b>." });
    let saves_usd = saves.iter().copied().reduce(|a, b| a + b);
    json!({
        "schema_version": 1, "repository": name, "url": format!("https://git.example/{name}"), "date": TODAY,
        "todo": saves.iter().map(task).collect::<Vec<_>>(),
        "totals": { "last_30_days": { "runs": 30, "usd": usd }, "usd_a_month": usd, "saves_usd": saves_usd, "saved_usd": null },
        "jobs": [{ "name": "digest", "output": "working", "schedule": {}, "usd_a_month": usd, "priced_runs": 2 }], "problems": [],
    })
    .to_string()
}

fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

#[test]
fn reports_are_ranked_and_added_up_and_one_that_fails_loses_no_other() {
    let desk = Repo::with(&[
        ("reports/a.json", &saved("acme/api", Some(10.1), &[4.0, 1.0])),
        ("reports/b.json", &format!("\u{feff}{}", saved("acme/site", Some(20.2), &[2.5]))),
        ("reports/c.json", &saved("acme/docs", None, &[])),
        ("again.json", &saved("acme/api", Some(10.1), &[4.0, 1.0])),
        ("failed.json", r#"{"schema_version": 1, "repository": "acme/lost"}"#),
        ("torn.json", "{\n\"schema_version\": 1,\n\"todo\": ["),
    ]);
    let args =
        ["overview", "reports", "reports/a.json", "again.json", "failed.json", "torn.json", "gone", "--today", TODAY];
    let run = Run::of(desk.command(&args).args(["--format", "json"])).exits(1);
    let result =
        run.says("[7/7]").says("acme/lost has no report").says("torn.json:3").says("gone: cannot be read").json();
    assert_eq!(column(&result["todo"], "repository"), json!(["acme/api", "acme/site", "acme/api"]));
    let totals = json!({ "last_30_days": { "runs": 90, "usd": 30.3 }, "usd_a_month": 30.3, "saves_usd": 7.5, "saved_usd": null });
    assert_eq!(result["totals"], totals);
    let names = json!(["acme/site", "acme/api", "acme/docs", "acme/lost", "gone", "torn"]);
    assert_eq!(column(&result["repositories"], "name"), names);
    assert_eq!(result["skipped"], json!([{ "name": "again.json", "why": "given-twice" }]));

    insta::assert_snapshot!(desk.run(&["overview", "reports", "failed.json", "--today", TODAY]).exits(1).stdout);
    for out in ["all.html", "all.md", "reports/all.json", "reports/all.json"] {
        desk.run(&["overview", "reports", "--out", out]).ok();
        assert!(desk.read(out).contains("acme/site"), "{out}");
    }
    assert!(!desk.read("all.html").contains("<b>@ada") && desk.read("all.md").contains("`<b>@ada</b>"));
}

#[test]
fn a_clone_gives_what_its_saved_report_gives_and_is_left_as_it_was() {
    let (demo, desk, broken) =
        (Repo::from_fixtures(&["demo"]), Repo::new(), Repo::with(&[(SETTINGS, "no-such-key: 1")]));
    let (before, path) = (demo.files(), demo.path().to_str().unwrap());
    let last_log = before.keys().rfind(|path| path.starts_with("memory/logs")).unwrap();
    let today = last_log.file_stem().unwrap().to_str().unwrap();
    desk.run(&["report", "--repo", path, "--today", today, "--out", "demo.json"]).ok();
    let result = desk.json(&["overview", path, "--today", today]);
    assert_eq!(result, desk.json(&["overview", "demo.json", "--today", today]));
    assert_eq!(result, demo.json(&["overview", "--today", today]));
    let report: Value = serde_json::from_str(&desk.read("demo.json")).unwrap();
    assert_eq!(
        (&result["totals"], column(&result["todo"], "why")),
        (&report["totals"], column(&report["todo"], "why"))
    );
    let dearest = &result["repositories"][0]["dearest"];
    let said = format!("The dearest is `{}`, at", dearest["name"].as_str().unwrap());
    assert!(demo.run(&["report", "--today", today]).ok().stdout.replace('\n', " ").contains(&said), "{said}");
    assert!(result["todo"][0]["saves_usd"].as_f64() > Some(0.0) && demo.files() == before);

    let both = desk.run(&["overview", broken.path().to_str().unwrap(), path, "--today", today, "--format", "json"]);
    assert_eq!(both.exits(1).says(SETTINGS).json()["todo"], result["todo"]);
}

#[test]
fn of_an_organisation_only_what_runs_on_a_schedule_is_cloned_and_nothing_is_written() {
    let github = ignored();
    github.intercept(|_, request, serve| {
        let repository = |name, archived| json!({ "full_name": format!("acme/{name}"), "archived": archived });
        match request.url.split('?').next().unwrap() {
            "/api/v3/orgs/acme/repos" => Reply::json(
                200,
                &json!([
                    repository("agent", false),
                    repository("old", true),
                    repository("quiet", false),
                    repository("lost", false)
                ]),
            ),
            path if path.ends_with("/actions/runs") && request.url.ends_with("per_page=1") => {
                Reply::json(200, &json!({ "total_count": u8::from(!path.contains("quiet")), "workflow_runs": [] }))
            }
            path if path.starts_with("/acme/lost") => Reply::new(404, "Not Found"),
            _ => serve(),
        }
    });
    let desk = Repo::new();
    let overview = |name| github.command(&desk, &["overview", "--org", name, "--today", TODAY, "--format", "json"]);
    let result = Run::of(&mut overview("acme")).exits(1).says("acme/lost has no report").json();
    assert_eq!([&result["todo"][0]["repository"], &result["todo"][0]["action"]], [REPOSITORY, "slow"]);
    assert_eq!(column(&result["skipped"], "why"), json!(["archived", "no-scheduled-run"]));
    for request in github.requests() {
        assert!(request.method == "GET" || ["upload-pack", "graphql"].iter().any(|end| request.url.ends_with(end)));
        assert!(!request.url.contains("/old") && !request.url.starts_with("/acme/quiet"), "{}", request.url);
    }
    Run::of(&mut overview("nobody")).exits(1).says("cannot list the repositories of nobody");
    Run::of(&mut overview("a/b")).exits(1).says("not the name of an organisation");
    Run::of(overview("acme").env_remove("GITHUB_TOKEN")).exits(1).says("needs a token");
}

#[test]
fn the_action_joins_reports_without_a_checkout() {
    let desk = Repo::with(&[("reports/a.json", &saved("acme/api", Some(10.0), &[4.0])), ("outputs", "")]);
    std::fs::remove_dir_all(desk.path().join(".git")).unwrap();
    let mut action = desk.command(&["action"]);
    action.env("GITHUB_WORKSPACE", desk.path()).env("GITHUB_OUTPUT", desk.path().join("outputs"));
    Run::of(action.env("INPUT_COMMAND", "overview").env("INPUT_ARGS", "reports --out overview.html")).ok();
    let outputs = desk.read("outputs");
    let output =
        |name: &str| outputs.lines().skip_while(|line| !line.starts_with(&format!("{name}<<"))).nth(1).unwrap();
    assert_eq!(["job-count", "todo-count", "usd-a-month", "saves-usd"].map(output), ["1", "1", "10.0", "4.0"]);
    assert!(desk.read("overview.html").contains("acme/api"));
}

#[test]
fn a_repository_whose_jobs_have_all_stopped_is_a_thing_to_do() {
    let demo = Repo::from_fixtures(&["demo"]);
    let result = demo.json(&["overview", "--today", "2026-08-01"]);
    assert_eq!(column(&result["todo"], "action"), json!(["repair"]));
    assert_eq!(result["todo"][0]["why"], "No job has left a trace since 2026-05-11. Check the scheduler and its keys.");
    assert_eq!(result["repositories"][0]["stopped_count"], result["job_count"]);
}

#[test]
fn what_has_no_price_is_ranked_by_its_runs_and_says_so() {
    let report = |runs: u32| {
        let mut report: Value = serde_json::from_str(&saved(&format!("acme/r{runs}"), None, &[0.0])).unwrap();
        report["todo"][0]["saves_runs"] = runs.into();
        report["todo"][0]["effect"] = format!("saves up to {runs} runs a month").into();
        report.to_string()
    };
    let desk = Repo::with(&[("a.json", &report(18)), ("b.json", &report(700))]);
    let text = desk.run(&["overview", "a.json", "b.json", "--today", TODAY]).ok().stdout;
    assert!(text.contains("1. acme/r700: Slow digest: saves up to 700 runs a month"), "{text}");
}
