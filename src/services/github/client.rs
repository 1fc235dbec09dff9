//! Requests to the REST API: paced, retried as GitHub asks, and bounded in time and size.

use std::cell::Cell;
use std::time::{Duration, Instant};

use http_body_util::{BodyExt, LengthLimitError, Limited};
use octocrab::service::middleware::retry::RetryConfig;
use octocrab::{Octocrab, OctocrabBuilder};
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Method, Request};
use url::Url;

use super::Project;
use crate::formats::limits::{Limit, Limits};
use crate::formats::text::shorten;
use crate::problem::Problem;
use crate::services::http::Reply;
use crate::services::wait::Wait;

const ATTEMPTS: u32 = 4;
const TIMEOUT: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);
const MOST_PAGES: usize = 2000;

pub struct Client {
    crab: Octocrab,
    runtime: tokio::runtime::Runtime,
    pub(super) project: Project,
    token: SecretString,
    limits: Limits,
    pause: Wait,
    last_write: Cell<Option<Instant>>,
}

#[derive(Debug, thiserror::Error)]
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

impl Client {
    pub fn new(project: Project, token: SecretString, limits: Limits, pause: Wait) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        // Its own retries repeat a POST at once, and wait for a rate limit without bound.
        let builder = OctocrabBuilder::default().add_retry_config(RetryConfig::None).personal_token(token.clone());
        let crab = runtime.block_on(async { builder.base_uri(project.api().as_str())?.build() }).map_err(|error| {
            let cause = format!("cannot prepare to call GitHub: {}", root_cause(&error));
            Problem::error(cause, "install the system's certificate authorities, or set SSL_CERT_FILE")
        })?;
        Ok(Self { crab, runtime, project, token, limits, pause, last_write: Cell::new(None) })
    }

    /// `route` follows `/repos/OWNER/NAME/`.
    fn url(&self, route: &str) -> String {
        format!("{}/repos/{}/{route}", self.project.api().as_str().trim_end_matches('/'), self.project.full_name())
    }

    /// Every item of a list, from all its pages.
    pub(super) fn list<T: DeserializeOwned>(&self, route: &str) -> Result<Vec<T>, ApiError> {
        let (mut items, mut url) = (Vec::new(), self.url(route));
        for _ in 0..MOST_PAGES {
            let reply = self.retrying(|| self.exchange(Method::GET, &url, None))?;
            items.extend(parse::<Vec<T>>(&reply)?);
            match reply.header("link").and_then(next_page) {
                None => return Ok(items),
                Some(next) if next.origin() == self.project.api().origin() => url = next.into(),
                Some(_) => return Err(ApiError::Unusable("its next page is on another server".to_owned())),
            }
        }
        Err(ApiError::Unusable("its pages do not end".to_owned()))
    }

    /// One attempt. GitHub asks for writes to be a second apart.
    pub(super) fn write<T: DeserializeOwned>(&self, method: Method, route: &str, body: &Value) -> Result<T, ApiError> {
        if let Some(last) = self.last_write.get() {
            std::thread::sleep(self.pause.times(1).saturating_sub(last.elapsed()));
        }
        let reply = self.exchange(method, &self.url(route), Some(body));
        self.last_write.set(Some(Instant::now()));
        parse(&reply?)
    }

    /// `attempt` must be safe to repeat: a request that failed may still have taken effect.
    pub(super) fn retrying<T>(&self, attempt: impl Fn() -> Result<T, ApiError>) -> Result<T, ApiError> {
        for failures in 1..ATTEMPTS {
            let error = match attempt() {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            let wait = match &error {
                ApiError::RateLimited(asked) => asked.unwrap_or(self.pause.times(30 << failures)),
                ApiError::Unreachable(_) | ApiError::Refused { status: 408 | 500.., .. } => {
                    self.pause.backoff(failures)
                }
                // A new pull request takes a moment to reach the endpoints for issues.
                _ if error.says("could not resolve to a node") => self.pause.backoff(failures),
                _ => return Err(error),
            };
            if wait > LONGEST_WAIT {
                return Err(error);
            }
            crate::process::console::note(&format!("{error}; trying again in {:.0} s", wait.as_secs_f64()));
            std::thread::sleep(wait);
        }
        attempt()
    }

    fn exchange(&self, method: Method, url: &str, body: Option<&Value>) -> Result<Reply, ApiError> {
        let unreachable = |error: &(dyn std::error::Error + 'static)| ApiError::Unreachable(root_cause(error));
        let request = Request::builder().method(method).uri(url).header("accept", "application/vnd.github+json");
        let request = self.crab.build_request(request, body).map_err(|error| unreachable(&error))?;
        let receive = async {
            let (head, body) = self.crab.execute(request).await.map_err(|error| unreachable(&error))?.into_parts();
            let limit = usize::try_from(self.limits.bytes(Limit::Reply)).unwrap_or(usize::MAX);
            match Limited::new(body, limit).collect().await {
                Ok(body) => Ok(Reply { status: head.status, headers: head.headers, body: body.to_bytes().into() }),
                Err(error) if error.is::<LengthLimitError>() => {
                    Err(ApiError::Unusable(self.limits.exceeded(Limit::Reply).to_string()))
                }
                Err(error) => Err(unreachable(&*error)),
            }
        };
        let reply = self.runtime.block_on(async { tokio::time::timeout(TIMEOUT, receive).await });
        let reply = reply.map_err(|error| unreachable(&error))??;
        if reply.status.is_success() { Ok(reply) } else { Err(self.refusal(&reply)) }
    }

    fn refusal(&self, reply: &Reply) -> ApiError {
        let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
        let details =
            body["errors"].as_array().into_iter().flatten().map(|error| error.get("message").unwrap_or(error));
        let sentences: Vec<_> = [&body["message"]].into_iter().chain(details).filter_map(Value::as_str).collect();
        let message = match &sentences[..] {
            [] => reply.status.canonical_reason().unwrap_or("no reason given").to_owned(),
            _ => shorten(&sentences.join(": ").replace(self.token.expose_secret(), "***"), 300),
        };
        let (status, asked) = (reply.status.as_u16(), reply.retry_after().or_else(|| until_reset(reply)));
        let refused = ApiError::Refused { status, message };
        match status {
            429 => ApiError::RateLimited(asked),
            403 | 503 if asked.is_some() || refused.says("rate limit") => ApiError::RateLimited(asked),
            _ => refused,
        }
    }
}

impl ApiError {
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
            Self::RateLimited(Some(wait)) => format!("run again in {} min", wait.as_secs().div_ceil(60).max(1)),
            _ => "run again later; the next run finishes what this one could not".to_owned(),
        };
        Problem::error(format!("cannot {step}: {self}"), remedy)
    }
}

fn parse<T: DeserializeOwned>(reply: &Reply) -> Result<T, ApiError> {
    // The parser's own message would quote the reply.
    serde_json::from_slice(&reply.body)
        .map_err(|_| ApiError::Unusable("it is not the JSON that was expected".to_owned()))
}

fn until_reset(reply: &Reply) -> Option<Duration> {
    reply.header("x-ratelimit-remaining").filter(|remaining| *remaining == "0")?;
    let reset: i64 = reply.header("x-ratelimit-reset")?.parse().ok()?;
    let left = reset.saturating_sub(chrono::Utc::now().timestamp()).max(0);
    Some(Duration::from_secs(left.unsigned_abs() + 1))
}

fn next_page(link: &str) -> Option<Url> {
    let mut links = link.split('<').filter_map(|entry| entry.split_once('>'));
    links.find(|(_, relation)| relation.contains("rel=\"next\"")).and_then(|(url, _)| Url::parse(url).ok())
}

/// The outer layers of the library's errors print a backtrace.
fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let innermost = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
    innermost.to_string().lines().next().unwrap_or_default().to_owned()
}
