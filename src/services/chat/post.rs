//! Sending prepared requests, so that a message never arrives twice and an error never shows a secret.

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::formats::text::shorten;
use crate::problem::Problem;
use crate::services::http::{self, Client, Failure, Reply, Request};
use crate::services::wait::Wait;
use crate::settings::notify::Channel;

const ATTEMPTS: u32 = 3;
const REASON_LENGTH: usize = 200;
/// Shorter parts of a secret, such as `api` in a webhook's address, are ordinary words.
const SHORTEST_SECRET_PART: usize = 9;

pub struct Post {
    pub channel: Channel,
    /// What to check when the service refuses.
    pub variables: &'static str,
    pub url: SecretString,
    pub headers: Vec<(&'static str, SecretString)>,
    /// One request each, in order.
    pub bodies: Vec<Value>,
    /// Taken out of whatever the service says back.
    pub secret: SecretString,
}

impl Post {
    /// With this header, the service drops a repeat of a request that it has carried out.
    pub const IDEMPOTENCY_KEY: &str = "idempotency-key";

    pub fn send(&self, client: &Client) -> Result<(), Problem> {
        let headers: Vec<_> = self.headers.iter().map(|(name, value)| (*name, value.expose_secret())).collect();
        for body in &self.bodies {
            let request = Request { url: self.url.expose_secret(), headers: &headers, json: Some(body) };
            match client.send_retrying(request, Wait::from_env()?.retries(ATTEMPTS), |result| self.may_repeat(result)) {
                Ok(reply) if reply.status.is_success() => {}
                Ok(reply) => return Err(self.failure(&format!("{} {}", reply.status, reason(&reply)))),
                Err(failure) => return Err(self.failure(&failure.to_string())),
            }
        }
        Ok(())
    }

    /// After a timeout or most server errors, the message may have arrived all the same.
    fn may_repeat(&self, result: &Result<Reply, Failure>) -> bool {
        let turned_away = match result {
            Ok(reply) => matches!(reply.status.as_u16(), 429 | 503),
            Err(failure) => matches!(failure, Failure::Unreached(_)),
        };
        let repeats_are_dropped = self.headers.iter().any(|(name, _)| *name == Self::IDEMPOTENCY_KEY);
        turned_away || repeats_are_dropped && http::is_transient(result)
    }

    fn failure(&self, why: &str) -> Problem {
        let secret = self.secret.expose_secret();
        let parts = secret.split(['/', ':', '?', '&']).filter(|part| part.len() >= SHORTEST_SECRET_PART);
        let why = parts.fold(why.replace(secret, "***"), |why, part| why.replace(part, "***"));
        Problem::error(
            format!("the notification by {} failed: {}", self.channel, shorten(&why, REASON_LENGTH)),
            format!("check {}; the result itself is saved", self.variables),
        )
    }
}

/// Telegram explains in `description`, Discord and Resend in `message`, SendGrid in `errors`, and Slack in the bare body.
fn reason(reply: &Reply) -> String {
    let json: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    let body = String::from_utf8_lossy(&reply.body);
    let explained = ["/description", "/message", "/errors/0/message"]
        .iter()
        .find_map(|place| json.pointer(place)?.as_str())
        .unwrap_or(&body)
        .trim();
    if explained.is_empty() || explained.starts_with('<') { String::new() } else { format!("({explained})") }
}
