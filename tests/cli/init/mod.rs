//! `init` on small repositories about harbours.

mod action;
mod choices;
mod existing;
mod jobs;
mod weeks;

use serde_json::Value;

use crate::support::Repo;

const TODAY: &str = "2026-05-11";
const WORKFLOW: &str = ".github/workflows/signal-verdict.yml";
const DAYS: [&str; 6] = ["2026-03-31", "2026-04-07", "2026-04-14", "2026-04-21", "2026-04-28", "2026-05-05"];
const SKILLS: [(&str, &str, &str); 7] = [
    ("dredge-watch", "Tracks dredgers and silt in the channel", "data"),
    ("berth-leaderboard", "Weekly ranking of the busiest berths by tonnage", "meta"),
    ("column", "Write an article about the harbour", "content"),
    ("push-recap", "Daily recap of all pushes", "dev"),
    ("heartbeat", "Checks that the other skills ran", "meta"),
    ("tide-lookup", "Fetches a tide table", "data"),
    ("ferry-watch", "Monitors ferry delays", "data"),
];
const SCHEDULES: &str = r#"skills:
  dredge-watch: { enabled: true, schedule: "0 6 * * *" }
  berth-leaderboard: { enabled: true, schedule: "0 7 * * 2" }
  column: { enabled: true, schedule: "0 16 * * 2" }
  push-recap: { enabled: true, schedule: "0 15 * * *" }
  heartbeat: { enabled: true, schedule: "0 20 * * *" }
  tide-lookup: { enabled: true, schedule: "workflow_dispatch" }
  ferry-watch: { enabled: false, schedule: "0 8 * * *" }
"#;

/// The column cites dredge-watch each week, and only the recap repeats berth-leaderboard.
fn harbour() -> Repo {
    let repo = Repo::with(&[("aeon.yml", SCHEDULES)]);
    for (name, description, tag) in SKILLS {
        repo.write(
            &format!("skills/{name}/SKILL.md"),
            format!("---\ndescription: {description}\ntags: [{tag}]\n---\n"),
        );
    }
    for (week, day) in DAYS.into_iter().enumerate() {
        let (silt, tonnage) = (4137 + 211 * week, 90_412 + 1733 * week);
        let dredging = format!("- **Silt:** {silt} tonnes\n- **Dredgers:** 3");
        let berths = format!("- **Tonnage:** {tonnage}\n- **TEU:** 512");
        let log =
            format!("## Dredge Watch\n{dredging}\n\n## Berth Leaderboard\n{berths}\n\n## Heartbeat\n- All is well\n");
        repo.write(&format!("memory/logs/{day}.md"), log);
        repo.write(&format!("articles/dredge-watch-{day}.md"), format!("# Dredging, {day}\n\n{dredging}\n"));
        repo.write(
            &format!("articles/push-recap-{day}.md"),
            format!("# Pushes, {day}\n\n- Tonnage reached {tonnage}\n"),
        );
        repo.write(&format!("articles/column-{day}.md"), essay(silt));
    }
    repo
}

fn essay(silt: usize) -> String {
    format!(
        "# The river gives it back\n\nA harbour is a hole that the river keeps trying to fill.\n\n\
         The dredgers lifted {silt} tonnes of silt out of the channel, and nobody on the quay looked up.\n"
    )
}

fn init(repo: &Repo) -> Value {
    repo.json(&["init", "--today", TODAY])
}

/// One field of each object in a list.
fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_settled(repo: &Repo) {
    let before = repo.files();
    assert_eq!(repo.json(&["init", "--today", "2026-06-30"])["changed"], serde_json::json!([]));
    assert!(before == repo.files());
}
