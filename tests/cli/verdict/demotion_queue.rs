//! The recommended edit, and a demotion's life after it.

use serde_json::json;

use super::{ON_NOTHING, ON_RIVERS, fleet, from_heading, standing, verdict};
use crate::support::{Repo, SETTINGS, STATE};

fn queue(repo: &Repo) -> String {
    from_heading(repo, "## Demotion Queue").replace("## Demotion Queue\n", "")
}

fn demoted() -> Repo {
    let repo = fleet();
    assert_eq!(verdict(&repo, "2026-03-30")["demoted"], json!(["river-gauge"]));
    repo
}

#[test]
fn the_edit_is_monthly_or_else_a_note() {
    let cases = [
        (
            "river-gauge:\n    {\n      enabled: true,\n      schedule: \"45 18,6 1/2 * *\",\n    } # {odd}",
            "to `45 6 1 * *`",
        ),
        ("river-gauge:\n    schedule: \"*/10 * * * *\"", "to `0 0 1 * *`"),
        (
            "river-gauge: { enabled: true, schedule: \"1 1 * * *\" }\n  river-gauge: { enabled: true, schedule: \"2 2 * * *\" }",
            "to `2 2 1 * *`",
        ),
        ("river-gauge: { enabled: true, schedule: \"0 9 15 * *\" }", "no edit: it already runs monthly or less often"),
        (
            "river-gauge: { enabled: true, schedule: \"workflow_dispatch\" }",
            "no edit: it is manual, with no cron schedule",
        ),
        ("river-gauge: { schedule: \"0 9 * * *\" }", "no edit: it is disabled"),
        ("river-gauge2: { enabled: true, schedule: \"0 9 * * *\" }", "no edit: it is not in aeon.yml"),
    ];
    for (entry, advice) in cases {
        let repo = fleet();
        let result = verdict(repo.write("aeon.yml", format!("skills:\n  {entry}\n")), "2026-03-30");
        assert!(queue(&repo).ends_with(&format!("{advice}\n")), "{entry}: {}", queue(&repo));
        assert_eq!(
            result["notification"].as_str().unwrap().contains("update aeon.yml"),
            advice.starts_with("to"),
            "{entry}"
        );
        assert_eq!(verdict(&repo, "2026-03-30")["changed"], json!([]), "{entry}");
    }
}

#[test]
fn a_tracker_that_is_a_workflow_is_slowed_in_its_own_file() {
    let (repo, path) = (fleet(), ".github/workflows/river-gauge.yml");
    repo.write("aeon.yml", "skills:\n  crop-watch: { enabled: true, schedule: \"0 9 * * *\" }\n");
    repo.write(path, "on:\n  schedule:\n    - cron: '0 6 * * *'\njobs:\n  run:\n    steps:\n      - run: ./gauge\n");
    let told = verdict(&repo, "2026-03-30")["notification"].to_string();
    assert!(told.contains("update river-gauge.yml schedule for river-gauge to monthly"), "{told}");
    assert!(queue(&repo).contains(&format!("in `{path}`, change `schedule` from `0 6 * * *`")), "{}", queue(&repo));
    assert_eq!(verdict(&repo, "2026-03-30")["changed"], json!([]));
}

#[test]
fn an_entry_follows_the_schedule_and_leaves_when_its_tracker_is_cited() {
    let repo = demoted();
    verdict(repo.replace("aeon.yml", "20 9 * * 2,5", "5 8 * * *"), "2026-04-06");
    assert_eq!(
        queue(&repo),
        "- river-gauge: demoted 2026-03-30 — in `aeon.yml`, change `schedule` from `5 8 * * *` to `5 8 1 * *`\n"
    );
    assert_eq!(
        standing(&verdict(repo.write("articles/essay-2026-04-08.md", ON_RIVERS), "2026-04-13"), "river-gauge"),
        "cited pass 1/3"
    );
    assert_eq!(queue(&repo), "");
}

#[test]
fn an_entry_leaves_when_its_row_is_removed_or_its_tracker_pinned() {
    let repo = demoted();
    verdict(repo.replace(STATE, "| river-gauge | 2026-02-24 | 2026-03-30 | demote | 0 | 1 |\n", ""), "2026-04-06");
    assert_eq!(queue(&repo), "");
    let repo = demoted();
    let result = verdict(repo.write(SETTINGS, "trackers:\n  river-gauge:\n    pinned: true\n"), "2026-04-06");
    assert_eq!((standing(&result, "river-gauge").as_str(), queue(&repo).as_str()), ("uncited pending 0/2", ""));
}

#[test]
fn a_demotion_is_done_then_disabled_then_restored() {
    let (repo, mut story) = (demoted(), String::new());
    let mut run = |day: &str, article: &str| {
        let result = verdict(repo.write(&format!("articles/essay-{day}.md"), article), day);
        let asked = result["notification"]
            .as_str()
            .unwrap()
            .lines()
            .filter(|line| line.starts_with("disable:") || line.starts_with("restore:"));
        story +=
            &format!("{day}: {} {:?}\n{}\n", standing(&result, "river-gauge"), asked.collect::<Vec<_>>(), queue(&repo));
        assert_eq!(verdict(&repo, day)["changed"], json!([]), "{day}");
    };
    repo.replace("aeon.yml", "20 9 * * 2,5", "20 9 1 * *");
    run("2026-04-06", ON_NOTHING);
    run("2026-06-29", ON_NOTHING);
    run("2026-07-06", ON_NOTHING);
    repo.replace("aeon.yml", "river-gauge: { enabled: true", "river-gauge: { enabled: false");
    run("2026-07-13", ON_NOTHING);
    run("2026-07-20", ON_RIVERS);
    repo.replace("aeon.yml", "enabled: false, schedule: \"20 9 1 * *\"", "enabled: true, schedule: \"20 9 * * 2,5\"");
    run("2026-07-27", ON_NOTHING);
    insta::assert_snapshot!(story);
}

#[test]
fn a_persons_words_in_the_queue_survive() {
    let repo = fleet();
    repo.replace(
        STATE,
        "| river-gauge | 2026-02-24 | 2026-03-30 | pending",
        "| river-gauge | 2026-02-24 | 2026-03-30 | demote",
    );
    repo.replace(STATE, "## Weekly Log", "## Demotion Queue\n* **river-gauge** — make it monthly\n  * the lock keeper reads it\n* review in June\n\n## Weekly Log");
    verdict(&repo, "2026-03-30");
    assert_eq!(verdict(&repo, "2026-03-30")["changed"], json!([]));
    let queued = queue(&repo);
    verdict(repo.write("articles/essay-2026-04-01.md", ON_RIVERS), "2026-04-06");
    assert_eq!(verdict(&repo, "2026-04-06")["changed"], json!([]));
    insta::assert_snapshot!(
        [queued, queue(&repo)].map(|text| text.split("## Weekly Log").next().unwrap().to_owned()).concat()
    );
}

#[test]
fn remarks_on_our_own_lines_outlive_the_entry() {
    let repo = demoted();
    repo.replace(STATE, "to `20 9 1 * *`\n", "to `20 9 1 * *` — ask the harbour office first\n");
    verdict(repo.replace("aeon.yml", "20 9 * * 2,5", "5 8 * * *"), "2026-04-06");
    repo.replace(
        STATE,
        "`5 8 1 * *` — ask the harbour office first\n",
        "`5 8 1 * *` — ask the harbour office first\n  - declined, we read it daily\n",
    );
    assert_eq!(verdict(&repo, "2026-04-06")["changed"], json!([]));
    verdict(repo.write("articles/essay-2026-04-08.md", ON_RIVERS), "2026-04-13");
    assert_eq!(
        queue(&repo),
        "- river-gauge: left the queue 2026-04-13 — ask the harbour office first\n  - earlier: declined, we read it daily\n"
    );
}

#[test]
fn a_better_keyword_undoes_a_demotion_that_was_carried_out() {
    let repo = fleet();
    verdict(repo.write("articles/essay-2026-03-05.md", ON_RIVERS).replace(STATE, "water level", "flood"), "2026-03-30");
    verdict(repo.replace("aeon.yml", "20 9 * * 2,5", "20 9 1 * *"), "2026-04-06");
    let result = verdict(repo.replace(STATE, "\"flood\"", "\"water level\""), "2026-04-13");
    assert_eq!(standing(&result, "river-gauge"), "cited pass 1/3");
    assert!(queue(&repo).contains("restore proposed"), "{}", queue(&repo));
}

#[test]
fn a_day_with_weekdays_is_not_taken_for_monthly() {
    let repo = fleet();
    verdict(repo.replace("aeon.yml", "20 9 * * 2,5", "20 9 1 * 1-5"), "2026-03-30");
    assert!(from_heading(&repo, "## Demotion Queue").contains("to `20 9 1 * *`"));
}
