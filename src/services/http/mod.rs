//! The one HTTP client: [`Client`] for news, models, chat and SQL, and [`Remote`] for git and GitHub's API.
//! Errors never quote the address, since webhooks and bot tokens are part of it.

mod deadline;
mod proxy;
mod remote;

use std::io::Read;
use std::time::Duration;

use ureq::http::{HeaderMap, Method, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};

pub use self::remote::{Download, Remote};
use crate::formats::limits::{Limit, Limits};
use crate::services::wait::Retries;

pub const USER_AGENT: &str = concat!("signal-verdict/", env!("CARGO_PKG_VERSION"));

#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    limits: Limits,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub url: &'a str,
    pub headers: &'a [(&'a str, &'a str)],
    /// With a body the request is a POST, and without one a GET.
    pub json: Option<&'a serde_json::Value>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the address or a header is not valid")]
    Invalid,
    #[error("no reply came in time")]
    Timeout,
    #[error("the reply was refused: {0}")]
    TooLarge(Box<crate::problem::Problem>),
    #[error("the connection failed: {0}")]
    Connection(String),
    /// Nothing was sent.
    #[error("the connection failed: {0}")]
    Unreached(String),
    #[error("it redirects to another server, or in a circle")]
    Redirected,
}

impl Client {
    pub fn new(timeout: Duration, limits: Limits) -> Self {
        Self::with_redirects(timeout, limits, 0)
    }

    /// Only for requests without secrets, since a redirect would carry their headers elsewhere.
    pub fn with_redirects(timeout: Duration, limits: Limits, redirects: u32) -> Self {
        Self { agent: agent(Some(timeout), redirects), limits }
    }

    /// One attempt. Any status is a reply.
    pub fn send(&self, request: Request<'_>) -> Result<Reply, Failure> {
        let builder = ureq::http::Request::builder().uri(request.url);
        let builder = request.headers.iter().fold(builder, |builder, (name, value)| builder.header(*name, *value));
        let sent = match request.json {
            Some(json) => builder
                .method(Method::POST)
                .header("content-type", "application/json")
                .body(json.to_string())
                .map(|request| run(&self.agent, request, None)),
            None => builder.body(()).map(|request| run(&self.agent, request, None)),
        };
        let (head, body) = sent.map_err(|_| Failure::Invalid)??.into_parts();
        Ok(Reply { status: head.status, headers: head.headers, body: read_whole(body.into_reader(), self.limits)? })
    }

    /// Tries again while `again` says so, and returns the last result.
    pub fn send_retrying(
        &self,
        request: Request<'_>,
        mut retries: Retries,
        again: impl Fn(&Result<Reply, Failure>) -> bool,
    ) -> Result<Reply, Failure> {
        loop {
            let result = self.send(request);
            if !(again(&result) && retries.wait(result.as_ref().ok().and_then(Reply::retry_after))) {
                return result;
            }
        }
    }
}

fn agent(timeout: Option<Duration>, redirects: u32) -> ureq::Agent {
    let config = ureq::Agent::config_builder()
        .timeout_global(timeout)
        .max_redirects(redirects)
        .http_status_as_error(false)
        .user_agent(USER_AGENT)
        .proxy(None)
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build());
    config.build().into()
}

/// `configured_proxy` comes before the environment's.
fn run(
    agent: &ureq::Agent,
    request: ureq::http::Request<impl ureq::AsSendBody>,
    configured_proxy: Option<&str>,
) -> Result<ureq::http::Response<ureq::Body>, Failure> {
    let request = match proxy::for_address(request.uri(), configured_proxy)? {
        Some(proxy) => agent.configure_request(request).proxy(Some(proxy)).build(),
        None => request,
    };
    Ok(agent.run(request)?)
}

/// The limit counts bytes after decompression, which the library's own does not.
fn read_whole(body: impl Read, limits: Limits) -> Result<Vec<u8>, Failure> {
    let (limit, mut bytes) = (limits.bytes(Limit::Reply), Vec::new());
    body.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(Failure::TooLarge(Box::new(limits.exceeded(Limit::Reply))));
    }
    Ok(bytes)
}

/// Whether the same request may well succeed later.
pub fn is_transient(result: &Result<Reply, Failure>) -> bool {
    match result {
        Ok(reply) => reply.status.is_server_error() || matches!(reply.status.as_u16(), 408 | 429),
        Err(failure) => failure.may_pass(),
    }
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The `retry-after` header, given in seconds or as a date.
    pub fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?.trim();
        match value.parse::<f64>() {
            Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
            Err(_) => {
                let time = chrono::DateTime::parse_from_rfc2822(value).ok()?;
                Some((time.to_utc() - chrono::Utc::now()).to_std().unwrap_or_default())
            }
        }
    }
}

impl Failure {
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::Timeout | Self::Connection(_) | Self::Unreached(_))
    }

    pub fn is_about_certificate(&self) -> bool {
        matches!(self, Self::Connection(words) if words.contains("certificate"))
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| ureq::Error::from(error).into())
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Timeout(_) => Self::Timeout,
            ureq::Error::BadUri(_) | ureq::Error::Http(_) | ureq::Error::RequireHttpsOnly(_) => Self::Invalid,
            ureq::Error::HostNotFound | ureq::Error::ConnectionFailed => Self::Unreached(error.to_string()),
            ureq::Error::Io(ref io) if io.kind() == std::io::ErrorKind::ConnectionRefused => {
                Self::Unreached(error.to_string())
            }
            other => Self::Connection(other.to_string()),
        }
    }
}
