//! Advice is told once: however often a run is repeated, and wherever one is killed.

use std::sync::{Arc, Mutex};

use super::*;
use crate::people::{NO_WORKFLOWS, TODAY, ignored};
use crate::support::github::GitHub;
use crate::support::server::{Reply, Server};
use crate::support::{Run, SETTINGS};

fn hosted() -> GitHub {
    GitHub::hosting(idle_for(0..42).write(SETTINGS, PROPOSE))
}

fn chat(statuses: &[u16]) -> Server {
    Server::replying(statuses.iter().map(|status| Reply::new(*status, "")).collect())
}

fn verdict(github: &GitHub, checkout: &Repo, chat: &Server, today: &str) -> std::process::Command {
    let mut command = github.command(checkout, &["verdict", "--deliver", "commit", "--today", today]);
    command.env("DISCORD_WEBHOOK_URL", format!("{}/hook", chat.url()));
    command
}

/// How many messages have named `job` after each run.
fn times_told(github: &GitHub, chat: &Server, job: &str, days: &[&str]) -> Vec<usize> {
    let run = |today: &&str| {
        Run::of(&mut verdict(github, &github.checkout(), chat, today)).ok();
        chat.requests().iter().filter(|request| String::from_utf8_lossy(&request.body).contains(job)).count()
    };
    days.iter().map(run).collect()
}

#[test]
fn a_repeated_run_tells_nothing_again() {
    let days = [&*day(42), &*day(42), &*day(43)].map(str::to_owned);
    assert_eq!(times_told(&hosted(), &chat(&[200]), "tender-watch", &days.each_ref().map(String::as_str)), [1, 1, 1]);
    let github = ignored();
    github.before_receiving(NO_WORKFLOWS);
    assert_eq!(times_told(&github, &chat(&[200]), "digest", &[TODAY; 2]), [1, 1], "even with no pull request");
}

#[test]
fn without_a_dashboard_to_write_only_a_new_pull_request_is_told() {
    for (status, may_push, was_opened, told) in
        [(410, true, false, [1, 1, 1]), (403, false, false, [0, 0, 1]), (403, false, true, [0, 0, 1])]
    {
        let (github, refusing) = (ignored(), chat(&[400]));
        let chat = chat(&[200]);
        if !may_push {
            github.before_receiving(NO_WORKFLOWS);
        }
        if was_opened {
            times_told(&github, &refusing, "digest", &[TODAY]);
        }
        github.intercept(move |_, request, serve| {
            let is_dashboard =
                request.method == "PATCH" || request.method == "POST" && request.url.ends_with("/issues");
            if is_dashboard { Reply::json(status, &serde_json::json!({ "message": "Refused" })) } else { serve() }
        });
        let mut times = times_told(&github, &chat, "digest", &[TODAY; 2]);
        github.stop_intercepting();
        times.extend(times_told(&github, &chat, "digest", &[TODAY]));
        assert_eq!(times, told, "{status}, {was_opened}");
    }
}

#[test]
fn advice_that_chat_refused_is_told_by_the_next_run() {
    assert_eq!(times_told(&hosted(), &chat(&[400, 200]), "tender-watch", &[day(42).as_str(); 3]), [1, 2, 2]);
    assert_eq!(times_told(&ignored(), &chat(&[400, 200]), "digest", &[TODAY; 3]), [1, 2, 2]);
}

#[test]
fn advice_is_told_after_a_kill_on_the_way_to_its_pull_request() {
    for step in ["/pulls", "/labels"] {
        let (github, chat) = (hosted(), chat(&[200]));
        let (checkout, child) = (github.checkout(), Arc::new(Mutex::new(None::<std::process::Child>)));
        let (victim, (killed, was_killed)) = (Arc::clone(&child), std::sync::mpsc::channel());
        github.intercept(move |_, request, serve| {
            if request.method != "POST" || !request.url.ends_with(step) {
                return serve();
            }
            let mut child = victim.lock().unwrap().take().unwrap();
            child.kill().unwrap();
            killed.send(child.wait().unwrap()).unwrap();
            Reply::new(500, "")
        });
        child.lock().unwrap().get_or_insert_with(|| verdict(&github, &checkout, &chat, &day(42)).spawn().unwrap());
        was_killed.recv_timeout(std::time::Duration::from_secs(120)).unwrap();
        github.stop_intercepting();
        assert_eq!(times_told(&github, &chat, "tender-watch", &[&day(43), &day(44)]), [1, 1], "{step}");
        assert_eq!(github.pulls().len(), 1);
    }
}

#[test]
fn what_version_0_2_logged_counts_as_told() {
    let repo = idle_for(0..42);
    let log = format!("memory/logs/{}.md", day(35));
    let section = "\n## Signal Verdict\n- **Advice:** slow tender-watch\n- SIGNAL_VERDICT_OK: no trackers to review\n";
    let before = repo.json(&["verdict", "--deliver", "dry-run", "--today", &day(42)]);
    repo.write(&log, repo.read(&log) + section);
    let after = repo.json(&["verdict", "--today", &day(42)]);
    assert_eq!((before["notification"].is_string(), &after["notification"]), (true, &Value::Null));
}
