//! What each provider is asked, and how often.

use std::fmt;
use std::time::Duration;

use chrono::NaiveTime;
use secrecy::{ExposeSecret, SecretString};
use ureq::http::StatusCode;
use url::Url;

use super::item::{Found, host_of};
use super::pace::Pace;
use super::{Question, feed, gdelt, hacker_news, json};
use crate::formats::date::{Date, days_after, days_before};
use crate::formats::text::shorten;
use crate::problem::Problem;
use crate::process::environment;
use crate::services::http::{Client, Reply, Request};
use crate::settings::beats::{Endpoint, QUERY_SLOT, Remote, Service};

const BRAVE_KEY: &str = "BRAVE_API_KEY";

pub fn interval(remote: &Remote) -> Duration {
    let published = match remote.endpoint {
        // One request in five seconds, with a margin for the way there.
        Endpoint::Service(Service::Gdelt, _) => 5500,
        // 10,000 requests an hour.
        Endpoint::Service(Service::HackerNews, _) => 400,
        Endpoint::Service(Service::Brave, _) => 1100,
        Endpoint::Service(Service::GoogleNews, _) | Endpoint::Feed(_) => 1000,
    };
    Duration::from_millis(remote.interval_ms.unwrap_or(published).into())
}

/// One request. Threads that need the same one share it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Call {
    /// `None` for a feed.
    service: Option<Service>,
    url: String,
    query: Option<String>,
}

impl Call {
    pub fn new(remote: &Remote, question: &Question) -> Self {
        let query = Some(question.query.clone());
        match &remote.endpoint {
            Endpoint::Service(service, address) => {
                let base = address.as_ref().map_or(own_address(*service), Url::as_str);
                let base = base.split('#').next().unwrap_or(base);
                let pairs =
                    parameters(*service, question).into_iter().map(|(key, value)| format!("{key}={}", encode(&value)));
                let url = format!(
                    "{base}{}{}",
                    if base.contains('?') { '&' } else { '?' },
                    pairs.collect::<Vec<_>>().join("&")
                );
                Self { service: Some(*service), url, query }
            }
            Endpoint::Feed(address) => {
                let url = address.replace(QUERY_SLOT, &encode(&question.query));
                let url = Url::parse(&url).map_or(url, String::from);
                Self { service: None, url, query: query.filter(|_| address.contains(QUERY_SLOT)) }
            }
        }
    }

    pub fn needs_key(&self) -> bool {
        self.service == Some(Service::Brave)
    }

    pub fn send(&self, client: &Client, pace: &Pace) -> Result<Found, Problem> {
        let key = self.needs_key().then(brave_key).transpose()?;
        let key = key.as_ref().map(ExposeSecret::expose_secret);
        let headers = key.map(|key| [("x-subscription-token", key), ("accept", "application/json")]);
        let request = Request { url: &self.url, headers: headers.as_ref().map_or(&[], |headers| headers), json: None };
        let results =
            match pace.send(|| client.send(request).map(|reply| self.with_true_status(reply))) {
                Some(Ok(reply)) => self.read(&reply),
                Some(Err(failure)) => Err(failure.to_string()),
                None => Err("not asked, since the provider kept failing, asked for a long pause or has no quota left"
                    .to_owned()),
            };
        let remedy =
            "the next run searches these days again; if it keeps failing, change the query or `beats.providers`";
        results.map_err(|cause| Problem::warning(format!("{self} failed: {cause}"), remedy))
    }

    fn with_true_status(&self, reply: Reply) -> Reply {
        let status = match self.service {
            Some(Service::Gdelt) if gdelt::is_rate_limit(&reply.body) => StatusCode::TOO_MANY_REQUESTS,
            Some(Service::Brave) if reply.status == 429 && json::is_brave_quota_spent(&reply.body) => {
                StatusCode::PAYMENT_REQUIRED
            }
            _ => reply.status,
        };
        Reply { status, ..reply }
    }

    fn read(&self, reply: &Reply) -> Result<Found, String> {
        match (reply.status.as_u16(), self.service) {
            (402, _) => Err("the provider's quota is spent".to_owned()),
            (429, _) => Err("the provider's rate limit was reached".to_owned()),
            (status @ (401 | 403 | 422), Some(Service::Brave)) => {
                Err(format!("HTTP {status}; check {BRAVE_KEY} and its plan"))
            }
            _ if !reply.status.is_success() => Err(format!("HTTP {}", reply.status)),
            (_, Some(Service::Gdelt)) => json::gdelt(&reply.body).map(Found::from),
            (_, Some(Service::HackerNews)) => json::hacker_news(&reply.body).map(Found::from),
            (_, Some(Service::Brave)) => json::brave(&reply.body).map(Found::from),
            (_, Some(Service::GoogleNews) | None) => feed::parse(&reply.body, Some(&self.url)),
        }
    }
}

/// Only a feed's host is shown, since the rest of its address may hold a token.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.service {
            Some(Service::Gdelt) => f.write_str("GDELT"),
            Some(Service::HackerNews) => f.write_str("Hacker News"),
            Some(Service::GoogleNews) => f.write_str("Google News"),
            Some(Service::Brave) => f.write_str("Brave"),
            None => {
                write!(f, "The feed at {}", Url::parse(&self.url).ok().as_ref().and_then(host_of).unwrap_or_default())
            }
        }?;
        self.query.as_ref().map_or(Ok(()), |query| write!(f, " for `{}`", shorten(query, 80)))
    }
}

fn brave_key() -> Result<SecretString, Problem> {
    environment::secret(BRAVE_KEY).ok_or_else(|| {
        Problem::warning(
            format!("Brave was not searched: {BRAVE_KEY} is not set"),
            "set it, or remove `brave` from `beats.providers`",
        )
    })
}

fn own_address(service: Service) -> &'static str {
    match service {
        Service::Gdelt => "https://api.gdeltproject.org/api/v2/doc/doc",
        Service::HackerNews => "https://hn.algolia.com/api/v1/search_by_date",
        Service::GoogleNews => "https://news.google.com/rss/search?hl=en-US&gl=US&ceid=US:en",
        Service::Brave => "https://api.search.brave.com/res/v1/news/search",
    }
}

fn parameters(service: Service, Question { query, period }: &Question) -> Vec<(&'static str, String)> {
    let (from, to, next_day) = (period.from, period.to, days_after(period.to, 1));
    let second = |date: Date| date.and_time(NaiveTime::MIN).and_utc().timestamp();
    match service {
        Service::Gdelt => vec![
            ("query", gdelt::query(query)),
            ("mode", "artlist".into()),
            ("format", "json".into()),
            ("maxrecords", "250".into()),
            ("startdatetime", from.format("%Y%m%d000000").to_string()),
            ("enddatetime", to.format("%Y%m%d235959").to_string()),
        ],
        Service::HackerNews => {
            let (query, optional) = hacker_news::query(query);
            let mut parameters = vec![
                ("query", query),
                ("tags", "story".into()),
                ("numericFilters", format!("created_at_i>={},created_at_i<{}", second(from), second(next_day))),
                // The most that it gives, since other news of the names comes too.
                ("hitsPerPage", "1000".into()),
            ];
            parameters.extend((!optional.is_empty()).then_some(("optionalWords", optional)));
            parameters
        }
        Service::GoogleNews => vec![("q", format!("{query} after:{} before:{next_day}", days_before(from, 1)))],
        Service::Brave => vec![
            ("q", query.clone()),
            ("count", "50".into()),
            ("spellcheck", "false".into()),
            ("freshness", format!("{from}to{to}")),
        ],
    }
}

/// `%20` is a space in a path as well as in a query, which `+` is not.
fn encode(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20")
}
