//! A secret in the repository's text reaches nothing that we print, send or save.

use chrono::{Days, NaiveDate};
use tempfile::NamedTempFile;

use crate::support::github::GitHub;
use crate::support::server::{Reply, Server};
use crate::support::{Repo, Run, SETTINGS, STATE};

/// Every made-up secret below repeats this, so that even a cut one shows.
const TRACE: &str = "Zq7x";
const TODAY: &str = "2026-04-13";
const SCHEDULES: &str = "aeon.yml";

const TRACKERS: &str = "# Tracked Skills (signal-verdict)\n\n## Verdict Bar\n- **Deadline:** 2026-06-01\n\n\
    ## Trackers Under Review\n\n| Tracker | First Run | Verdict Bar | Status | Citation Weeks | Total Weeks |\n\
    |---|---|---|---|---|---|\n| tides | 2026-03-01 | 2026-06-01 | pending | 0 | 0 |\n\n\
    ## Keyword Map\n\n```yaml\ntides:\n  - spring tide\n```\n\n## Weekly Log\n";

/// `secret` is in a blocked job's log and last error, a cited passage, a faulty cell and a line beside a schedule.
fn fleet(secret: &str) -> Repo {
    let schedules = format!(
        "skills:\n  courier: {{ enabled: true, schedule: \"0 10 * * *\" }}\n  # {secret}\n  \
         tides: {{ enabled: true, schedule: \"0 6 * * *\" }}\n"
    );
    let settings = "verdict: { propose: true, dashboard: true }\n";
    let repo = Repo::with(&[(SCHEDULES, &schedules), (SETTINGS, settings), (STATE, TRACKERS)]);
    for number in 0..42 {
        let day = NaiveDate::from_ymd_opt(2026, 3, 2).unwrap() + Days::new(number);
        // The padding moves the secret across the places at which quotations are cut.
        let line = format!("ERROR: 401 Unauthorized {}for **{secret}**", "again ".repeat(41 - number as usize));
        repo.write(
            &format!("memory/logs/{day}.md"),
            format!("## Courier\n- {line}\n\n## Tides\n- Spring tide of 4.{number} m\n"),
        );
    }
    let failing = serde_json::json!({ "tides": {
        "total_runs": 42, "total_failures": 3, "consecutive_failures": 3, "last_status": "failed",
        "last_failed": "2026-04-12T06:00:00Z", "last_error": format!("refused {secret}"),
    } });
    repo.write("memory/cron-state.json", failing.to_string());
    for (day, between) in [("2026-04-03", "so the"), ("2026-04-10", "and after a long, long wait at the quay the")] {
        let passage = format!(
            "# Notes of {day}\n\nThe gauge at the harbour mouth, which the pilots have trusted for years, took {secret} \
             {between} spring tide of 4.{} m on {day} was the strongest that it has measured with {secret} this year.\n",
            between.len()
        );
        repo.write(&format!("articles/{day}.md"), passage);
    }
    repo
}

#[test]
fn no_output_carries_a_secret() {
    let body = TRACE.repeat(9);
    let own = format!("{TRACE}-{TRACE}");
    for secret in [
        format!("sk-ant-api03-{body}"),
        format!("ghp_{body}"),
        format!("PARCEL_API_KEY={body}"),
        format!("Authorization: Bearer {body}"),
        format!("postgres://app:{body}@db.example/main"),
        own.clone(),
    ] {
        let (source, chat) = (fleet(&secret), Server::replying(vec![Reply::new(200, "ok")]));
        let github = GitHub::hosting(&source);
        let (mut shown, checkout) = (Vec::new(), github.checkout());
        let command = |args: &[&str]| {
            let mut command = github.command(&checkout, args);
            command.env("DISCORD_WEBHOOK_URL", format!("{}/hook", chat.url())).env("PARCEL_PASSWORD", &own);
            command
        };
        for args in [
            "report",
            "report --as markdown",
            "report --as html",
            "report --format json",
            "explain courier",
            "explain tides",
            "explain tides --format json",
            "backtest --format json",
            "pause courier --deliver dry-run",
            "verdict --deliver dry-run --format json",
        ] {
            let run = Run::of(command(&args.split(' ').collect::<Vec<_>>()).args(["--today", TODAY])).ok();
            shown.push((args, run.stdout + &run.stderr));
        }
        for today in ["2026-04-06", TODAY] {
            let files = [(); 2].map(|()| NamedTempFile::new().unwrap());
            let mut action = command(&["action"]);
            action
                .env("INPUT_TODAY", today)
                .env("GITHUB_STEP_SUMMARY", files[0].path())
                .env("GITHUB_OUTPUT", files[1].path());
            shown.push(("the action's log", Run::of(&mut action).ok().stdout));
            shown.extend(files.map(|file| ("the summary or the outputs", std::fs::read_to_string(file).unwrap())));
        }
        let sent = github.requests().into_iter().filter(|request| request.url.contains("/api/")).chain(chat.requests());
        shown.extend(sent.map(|request| ("a request", String::from_utf8_lossy(&request.body).into_owned())));
        let added =
            github.git(&["log", "--patch", "--unified=0", "main", "--not", source.git(&["rev-parse", "HEAD"]).trim()]);
        assert!(added.contains("[redacted"), "the cited passage is not in the state: {added}");
        shown.push(("a commit", added));
        checkout.replace(STATE, "| 2026-06-01 |", &format!("| {secret} |"));
        shown.push(("a problem", Run::of(&mut command(&["check"])).exits(1).stderr));

        for (place, text) in &shown {
            assert!(!text.contains(TRACE), "{secret} is in {place}:\n{text}");
        }
        assert!(github.pull(1).body.contains("[redacted]") && !chat.requests().is_empty(), "{:?}", github.pulls());
        assert!(github.read(&github.pull(1).branch, SCHEDULES).contains(&secret), "the owner's own line must stay");
    }
}
