//! Notifications: `./notify`, and the chat services, each played by a server on loopback.

mod channels;
mod script;

use std::process::Command;

use crate::support::server::{Reply, Server};
use crate::support::{Repo, STATE};

const BOT_TOKEN: &str = "4242:telegram-bot-secret";
const RESEND_KEY: &str = "re_mailing_secret";
const PENDING: &str = ".pending-notify-temp/signal-verdict-2026-03-09.md";

/// The keyword is never cited, so it is quoted in the message.
fn fleet(keyword: &str) -> Repo {
    let state = format!(
        "# Tracked Skills (signal-verdict)\n\n## Verdict Bar\n- **Deadline:** 2026-06-01\n\n\
         ## Trackers Under Review\n\n\
         | Tracker | First Run | Verdict Bar | Status | Citation Weeks | Total Weeks |\n|---|---|---|---|---|---|\n\
         | tide-watch | 2026-03-01 | 2026-06-01 | pending | 0 | 0 |\n\n\
         ## Keyword Map\n\n```yaml\ntide-watch:\n  - '{keyword}'\n```\n\n## Weekly Log\n"
    );
    let article = "# Bread\n\nThe bakery on the corner now opens an hour earlier on weekdays.\n";
    Repo::with(&[(STATE, &state), ("articles/2026-03-08.md", article)])
}

fn verdict(repo: &Repo) -> Command {
    repo.command(&["verdict", "--today", "2026-03-09"])
}

fn accepting() -> Server {
    Server::replying(vec![Reply::new(200, "ok")])
}

fn discord(server: &Server) -> [(&'static str, String); 1] {
    [("DISCORD_WEBHOOK_URL", format!("{}/api/webhooks/7/discord-hook-secret", server.url()))]
}

fn email(server: &Server) -> [(&'static str, String); 3] {
    [
        ("RESEND_BASE_URL", format!("{}/", server.url())),
        ("RESEND_API_KEY", format!("{RESEND_KEY}\n")),
        ("NOTIFY_EMAIL_TO", "ops@example.org, desk@example.org".to_owned()),
    ]
}

fn every_channel(server: &Server) -> Vec<(&'static str, String)> {
    let others = [
        ("TELEGRAM_API_URL", server.url()),
        ("TELEGRAM_BOT_TOKEN", BOT_TOKEN.to_owned()),
        ("TELEGRAM_CHAT_ID", "-1001".to_owned()),
        ("SLACK_WEBHOOK_URL", format!("{}/services/T1/B2/slack-hook-secret", server.url())),
    ];
    others.into_iter().chain(discord(server)).chain(email(server)).collect()
}
