//! Each channel's variables, as Aeon names them, and the requests that carry a message to it.

use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

use super::format;
use super::post::Post;
use crate::formats::text::shorten;
use crate::problem::Problem;
use crate::process::environment::{secret, variable};
use crate::settings::notify::Channel;

const TELEGRAM_API: &str = "https://api.telegram.org";
const RESEND_API: &str = "https://api.resend.com";
const SENDGRID_API: &str = "https://api.sendgrid.com";
/// Needs no verified domain, and reaches only the owner of the Resend account.
const DEFAULT_SENDER: &str = "signal-verdict <onboarding@resend.dev>";

/// Counted after the markup is read.
const TELEGRAM_LENGTH: usize = 4096;
/// Half of Discord's limit, which counts the escapes too.
const DISCORD_LENGTH: usize = 1000;
const SLACK_LENGTH: usize = 4000;
const SUBJECT_LENGTH: usize = 120;
const DISCORD_SUPPRESS_EMBEDS: u8 = 1 << 2;

/// `None` for a channel that is not set up.
pub fn prepare(channel: Channel, subject_prefix: Option<&str>, text: &str) -> Result<Option<Post>, Problem> {
    match channel {
        Channel::Telegram => telegram(text),
        Channel::Discord => Ok(webhook(channel, "DISCORD_WEBHOOK_URL", discord_bodies(text))),
        Channel::Slack => Ok(webhook(channel, "SLACK_WEBHOOK_URL", slack_bodies(text))),
        Channel::Email => email(subject_prefix, text),
    }
}

fn telegram(text: &str) -> Result<Option<Post>, Problem> {
    let (token, chat) = match (secret("TELEGRAM_BOT_TOKEN"), variable("TELEGRAM_CHAT_ID")) {
        (Some(token), Some(chat)) => (token, chat),
        (Some(_), None) => return Err(half_set(Channel::Telegram, "TELEGRAM_BOT_TOKEN", "TELEGRAM_CHAT_ID")),
        (None, Some(_)) => return Err(half_set(Channel::Telegram, "TELEGRAM_CHAT_ID", "TELEGRAM_BOT_TOKEN")),
        (None, None) => return Ok(None),
    };
    let body = |part| {
        json!({
            "chat_id": chat,
            "text": format::telegram(part),
            "parse_mode": "HTML",
            "link_preview_options": { "is_disabled": true },
        })
    };
    Ok(Some(Post {
        channel: Channel::Telegram,
        variables: "TELEGRAM_BOT_TOKEN and TELEGRAM_CHAT_ID",
        url: format!("{}/bot{}/sendMessage", api("TELEGRAM_API_URL", TELEGRAM_API), token.expose_secret()).into(),
        headers: Vec::new(),
        bodies: format::split(text, TELEGRAM_LENGTH).into_iter().map(body).collect(),
        secret: token,
    }))
}

fn discord_bodies(text: &str) -> Vec<Value> {
    let body = |part| {
        json!({
            "content": format::discord(part),
            "allowed_mentions": { "parse": [] },
            "flags": DISCORD_SUPPRESS_EMBEDS,
        })
    };
    format::split(text, DISCORD_LENGTH).into_iter().map(body).collect()
}

fn slack_bodies(text: &str) -> Vec<Value> {
    let body = |part| {
        json!({
            "text": format::entities(part),
            "mrkdwn": false,
            "link_names": false,
            "unfurl_links": false,
            "unfurl_media": false,
        })
    };
    format::split(text, SLACK_LENGTH).into_iter().map(body).collect()
}

fn webhook(channel: Channel, name: &'static str, bodies: Vec<Value>) -> Option<Post> {
    let secret = secret(name)?;
    // Without a version Discord answers as its oldest API, which gives `retry-after` in milliseconds.
    let url = secret.expose_secret().replace("//discord.com/api/webhooks/", "//discord.com/api/v10/webhooks/").into();
    Some(Post { channel, variables: name, secret, url, headers: Vec::new(), bodies })
}

/// A key without a recipient is no mistake: Aeon's skills send their own mail with it.
fn email(usual_prefix: Option<&str>, text: &str) -> Result<Option<Post>, Problem> {
    let Some(recipients) = variable("NOTIFY_EMAIL_TO") else { return Ok(None) };
    let prefix = variable("NOTIFY_EMAIL_SUBJECT_PREFIX").or(usual_prefix.map(str::to_owned)).unwrap_or_default();
    let mut to: Vec<&str> = Vec::new();
    // SendGrid refuses a message that names one address twice.
    for address in recipients.split([',', ';', '\n']).map(str::trim).filter(|address| !address.is_empty()) {
        to.extend((!to.iter().any(|known| known.eq_ignore_ascii_case(address))).then_some(address));
    }
    let subject = shorten(format!("{prefix} {}", text.lines().next().unwrap_or_default()).trim_start(), SUBJECT_LENGTH);
    let mail = Mail { from: variable("NOTIFY_EMAIL_FROM"), to, subject, text };
    match (secret("RESEND_API_KEY"), secret("SENDGRID_API_KEY")) {
        (Some(key), _) => Ok(Some(mail.by_resend(key))),
        (None, Some(key)) => mail.by_sendgrid(key).map(Some),
        (None, None) => Err(Problem::error(
            "nothing was sent by e-mail: NOTIFY_EMAIL_TO is set, but RESEND_API_KEY is not, nor SENDGRID_API_KEY",
            "set one of the keys, or unset the address",
        )),
    }
}

struct Mail<'a> {
    from: Option<String>,
    to: Vec<&'a str>,
    subject: String,
    text: &'a str,
}

impl Mail<'_> {
    fn by_resend(self, key: SecretString) -> Post {
        let from = self.from.as_deref().unwrap_or(DEFAULT_SENDER);
        Post {
            channel: Channel::Email,
            variables: "RESEND_API_KEY, NOTIFY_EMAIL_TO and NOTIFY_EMAIL_FROM",
            url: format!("{}/emails", api("RESEND_BASE_URL", RESEND_API)).into(),
            headers: vec![
                bearer(&key),
                (Post::IDEMPOTENCY_KEY, format!("signal-verdict/{:032x}", fastrand::u128(..)).into()),
            ],
            bodies: vec![json!({ "from": from, "to": self.to, "subject": self.subject, "text": self.text })],
            secret: key,
        }
    }

    /// SendGrid has no test sender: it takes mail only from an address that the account has verified.
    fn by_sendgrid(self, key: SecretString) -> Result<Post, Problem> {
        let from = self.from.ok_or_else(|| {
            let cause = "nothing was sent by e-mail: SENDGRID_API_KEY is set, but NOTIFY_EMAIL_FROM is not";
            Problem::error(cause, "set it to a sender that your SendGrid account has verified")
        })?;
        let body = json!({
            "personalizations": [{ "to": self.to.into_iter().map(mailbox).collect::<Vec<_>>() }],
            "from": mailbox(&from),
            "subject": self.subject,
            "content": [{ "type": "text/plain", "value": self.text }],
            // Tracking would rewrite every link in the message.
            "tracking_settings": { "click_tracking": { "enable": false, "enable_text": false } },
        });
        Ok(Post {
            channel: Channel::Email,
            variables: "SENDGRID_API_KEY, NOTIFY_EMAIL_TO and NOTIFY_EMAIL_FROM",
            url: format!("{}/v3/mail/send", api("SENDGRID_BASE_URL", SENDGRID_API)).into(),
            headers: vec![bearer(&key)],
            bodies: vec![body],
            secret: key,
        })
    }
}

/// SendGrid wants `Name <address>` in two fields.
fn mailbox(typed: &str) -> Value {
    let Some((name, address)) = typed.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')) else {
        return json!({ "email": typed });
    };
    match name.trim().trim_matches('"') {
        "" => json!({ "email": address }),
        name => json!({ "email": address, "name": name }),
    }
}

fn bearer(key: &SecretString) -> (&'static str, SecretString) {
    ("authorization", format!("Bearer {}", key.expose_secret()).into())
}

fn api(name: &str, default: &str) -> String {
    variable(name).as_deref().unwrap_or(default).trim_end_matches('/').to_owned()
}

fn half_set(channel: Channel, set: &str, missing: &str) -> Problem {
    Problem::error(format!("nothing was sent by {channel}: {set} is set, but {missing} is not"), "set both or neither")
}
