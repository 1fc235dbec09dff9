use serde_json::json;

use super::*;
use crate::support::{Run, SETTINGS};

#[test]
fn each_channel_gets_the_message_as_plain_text_with_no_mention() {
    let (repo, server) = (fleet("@everyone <!channel> *tide* & [x](y)"), accepting());
    Run::of(verdict(&repo).envs(every_channel(&server))).ok().says("Notified by Telegram.");
    let requests = server.requests();
    let shown: Vec<String> = requests.iter().map(|request| format!("{}\n{:#}", request.url, request.json())).collect();
    insta::assert_snapshot!(shown.join("\n\n"));
    assert_eq!(requests[3].header("authorization"), Some(format!("Bearer {RESEND_KEY}").as_str()));
    assert_eq!(requests[3].json()["text"], repo.read(PENDING).trim_end());
}

#[test]
fn neither_a_dry_run_nor_a_repeated_run_sends() {
    let (repo, server) = (fleet("tide"), accepting());
    Run::of(verdict(&repo).args(["--deliver", "dry-run"]).envs(discord(&server))).ok();
    assert_eq!(server.requests().len(), 0);
    for _ in 0..2 {
        Run::of(verdict(&repo).envs(discord(&server))).ok();
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
fn the_settings_choose_among_the_channels() {
    for (setting, sent) in [("[slack, slack]", 1), ("[]", 0), ("", 4)] {
        let (repo, server) = (fleet("tide"), accepting());
        repo.write(SETTINGS, format!("notify:\n  channels: {setting}\n"));
        Run::of(verdict(&repo).envs(every_channel(&server))).ok();
        assert_eq!(server.requests().len(), sent, "{setting}");
    }
}

#[test]
fn empty_variables_are_unset_and_half_a_pair_is_a_warning() {
    let server = accepting();
    let run = |emptied: &[&str]| {
        let emptied = emptied.iter().map(|name| (name, ""));
        Run::of(verdict(&fleet("tide")).envs(every_channel(&server)).envs(emptied)).ok()
    };
    let quiet =
        run(&["TELEGRAM_BOT_TOKEN", "TELEGRAM_CHAT_ID", "DISCORD_WEBHOOK_URL", "SLACK_WEBHOOK_URL", "NOTIFY_EMAIL_TO"]);
    assert_eq!((quiet.stderr.as_str(), server.requests().len()), ("", 0));
    run(&["TELEGRAM_CHAT_ID", "RESEND_API_KEY"])
        .says("TELEGRAM_BOT_TOKEN is set, but TELEGRAM_CHAT_ID is not")
        .says("NOTIFY_EMAIL_TO is set, but RESEND_API_KEY is not");
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn a_refusal_is_a_warning_that_shows_no_secret_and_stops_no_other_channel() {
    let repo = fleet("tide");
    let server = Server::start(|request| {
        let echo = format!("no {} for {}", request.url, request.header("authorization").unwrap_or("you"));
        Reply::json(404, &json!({ "description": echo }))
    });
    let run = Run::of(verdict(&repo).envs(every_channel(&server))).ok();
    insta::assert_snapshot!(run.stderr);
    assert!(!run.stderr.contains("secret"));
    assert!(repo.read(STATE).contains("- 2026-03-09: "));
}

#[test]
fn a_malformed_webhook_is_not_quoted() {
    let run = Run::of(verdict(&fleet("tide")).env("SLACK_WEBHOOK_URL", "slack hook-secret")).ok();
    assert!(!run.says("check SLACK_WEBHOOK_URL").stderr.contains("hook-secret"));
}

#[test]
fn a_request_is_repeated_only_if_it_cannot_arrive_twice() {
    let failing =
        |status| Server::replying(vec![Reply::new(status, "").header("retry-after", "0"), Reply::new(200, "")]);
    for (status, requests) in [(429, 2), (503, 2), (502, 1), (400, 1)] {
        let server = failing(status);
        Run::of(verdict(&fleet("tide")).envs(discord(&server))).ok();
        assert_eq!(server.requests().len(), requests, "{status}");
    }
    let server = failing(502);
    Run::of(verdict(&fleet("tide")).envs(email(&server))).ok().says("Notified by e-mail.");
    let requests = server.requests();
    assert_eq!(requests[0].header("idempotency-key").unwrap(), requests[1].header("idempotency-key").unwrap());
}

#[test]
fn a_long_wait_is_not_sat_out() {
    let server = Server::replying(vec![Reply::new(429, "").header("retry-after", "3600")]);
    Run::of(verdict(&fleet("tide")).envs(discord(&server))).ok().says("429 Too Many Requests");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn mail_goes_by_sendgrid_where_that_is_the_key() {
    let send = |server: &Server, from: &str| {
        let variables = [
            ("SENDGRID_BASE_URL", server.url()),
            ("SENDGRID_API_KEY", "SG.mailing-secret".to_owned()),
            ("NOTIFY_EMAIL_TO", "ops@example.org; OPS@example.org, Desk <desk@example.org>".to_owned()),
            ("NOTIFY_EMAIL_FROM", from.to_owned()),
        ];
        Run::of(verdict(&fleet("tide")).envs(variables)).ok()
    };
    let server = Server::replying(vec![Reply::new(202, "")]);
    send(&server, "").says("SENDGRID_API_KEY is set, but NOTIFY_EMAIL_FROM is not");
    send(&server, "\"Harbour\" <bot@example.org>").says("Notified by e-mail.");
    let [request] = &server.requests()[..] else { panic!("one request is due") };
    assert_eq!(
        (request.url.as_str(), request.header("authorization")),
        ("/v3/mail/send", Some("Bearer SG.mailing-secret"))
    );
    let (body, to) =
        (request.json(), json!([{ "email": "ops@example.org" }, { "email": "desk@example.org", "name": "Desk" }]));
    assert_eq!(body["personalizations"], json!([{ "to": to }]));
    assert_eq!(body["from"], json!({ "email": "bot@example.org", "name": "Harbour" }));
    assert!(body["content"][0]["value"].as_str().unwrap().contains("tide-watch"));

    let server = Server::replying(vec![Reply::json(502, &json!({ "errors": [{ "message": "try later" }] }))]);
    send(&server, "bot@example.org").says("(try later)");
    assert_eq!(server.requests().len(), 1, "it has no idempotency key, so a repeat could arrive twice");
}

#[test]
fn the_subject_names_aeon_only_where_it_is_present() {
    for (has_aeon, set, expected) in
        [(false, "", "signal"), (true, "", "[Aeon] signal"), (true, "[ops]", "[ops] signal")]
    {
        let (repo, server) = (fleet("tide"), accepting());
        if has_aeon {
            repo.write("aeon.yml", "skills:\n  tide-watch: { enabled: true, schedule: \"0 6 * * *\" }\n");
        }
        Run::of(verdict(&repo).envs(email(&server)).env("NOTIFY_EMAIL_SUBJECT_PREFIX", set)).ok();
        assert_eq!(server.requests()[0].json()["subject"], format!("{expected} verdict — 2026-03-09"));
    }
}
