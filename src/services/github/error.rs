//! Why a call to GitHub's API failed, and what to do about it.

use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::formats::text::shorten;
use crate::problem::Problem;
use crate::services::http::{Failure, Reply};

#[derive(Debug, Clone, thiserror::Error)]
pub enum ApiError {
    #[error("GitHub answered {status}: {message}")]
    Refused { status: u16, message: String },
    /// Without a time, GitHub did not say how long to wait.
    #[error("GitHub's rate limit is used up")]
    RateLimited(Option<Duration>),
    #[error("GitHub did not answer: {0}")]
    Unreachable(String),
    #[error("GitHub's reply cannot be used: {0}")]
    Unusable(String),
}

impl ApiError {
    /// For a reply whose status is not a success.
    pub(super) fn of_reply(reply: &Reply, token: &SecretString) -> Self {
        let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
        let details =
            body["errors"].as_array().into_iter().flatten().map(|error| error.get("message").unwrap_or(error));
        let sentences: Vec<_> = [&body["message"]].into_iter().chain(details).filter_map(Value::as_str).collect();
        let message = match &sentences[..] {
            [] => reply.status.canonical_reason().unwrap_or("no reason given").to_owned(),
            _ => quote(&sentences.join(": "), token),
        };
        let (status, asked) = (reply.status.as_u16(), asked_wait(reply));
        let refused = Self::Refused { status, message };
        match status {
            429 => Self::RateLimited(asked),
            403 | 503 if asked.is_some() || refused.says("rate limit") => Self::RateLimited(asked),
            _ => refused,
        }
    }

    pub(super) fn says(&self, words: &str) -> bool {
        matches!(self, Self::Refused { message, .. } if message.to_lowercase().contains(words))
    }

    /// GitHub answers 404 for what a token may not see.
    pub fn is_forbidden(&self) -> bool {
        matches!(self, Self::Refused { status: 403 | 404, .. })
    }

    pub fn is_invalid(&self) -> bool {
        matches!(self, Self::Refused { status: 422, .. })
    }

    /// `step` completes "cannot …".
    pub fn during(&self, step: &str) -> Problem {
        let remedy = match self {
            _ if self.says("not permitted to create") => {
                "turn on \"Allow GitHub Actions to create and approve pull requests\" in the repository's Settings > \
                 Actions > General"
                    .to_owned()
            }
            _ if self.says("create labels") => {
                "create the label, or give the token `issues: write` under the workflow's `permissions`".to_owned()
            }
            _ if self.says("draft pull requests") => "set `delivery.draft` to false".to_owned(),
            _ if self.is_forbidden() => {
                "give the token `pull-requests: write` under the workflow's `permissions`".to_owned()
            }
            Self::Refused { status: 401, .. } => "pass a valid token as GITHUB_TOKEN or the `token` input".to_owned(),
            Self::Unreachable(why) if why.contains("certificate") => {
                "name the server's certificate authority in SSL_CERT_FILE".to_owned()
            }
            Self::RateLimited(Some(wait)) => format!("run again in {} min", wait.as_secs().div_ceil(60).max(1)),
            _ => "run again later; the next run finishes what this one could not".to_owned(),
        };
        Problem::error(format!("cannot {step}: {self}"), remedy)
    }
}

impl From<Failure> for ApiError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::TooLarge(problem) => Self::Unusable(problem.to_string()),
            Failure::Invalid | Failure::Redirected => Self::Unusable(failure.to_string()),
            Failure::Timeout => Self::Unreachable(failure.to_string()),
            Failure::Connection(why) | Failure::Unreached(why) => Self::Unreachable(why),
        }
    }
}

impl From<octocrab::Error> for ApiError {
    fn from(error: octocrab::Error) -> Self {
        let ours = std::error::Error::source(&error).and_then(|source| source.downcast_ref::<Self>());
        ours.cloned().unwrap_or_else(unexpected_json)
    }
}

/// The parser's own message would quote the reply.
pub(super) fn unexpected_json() -> ApiError {
    ApiError::Unusable("it is not the JSON that was expected".to_owned())
}

/// GitHub's words, fit to be shown.
pub(super) fn quote(words: &str, token: &SecretString) -> String {
    shorten(&words.replace(token.expose_secret(), "***"), 300)
}

pub(super) fn asked_wait(reply: &Reply) -> Option<Duration> {
    reply.retry_after().or_else(|| until_reset(reply))
}

fn until_reset(reply: &Reply) -> Option<Duration> {
    reply.header("x-ratelimit-remaining").filter(|remaining| *remaining == "0")?;
    let reset: i64 = reply.header("x-ratelimit-reset")?.parse().ok()?;
    let left = reset.saturating_sub(chrono::Utc::now().timestamp()).max(0);
    Some(Duration::from_secs(left.unsigned_abs() + 1))
}
