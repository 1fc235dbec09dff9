//! Requests to GitHub's API: paced, retried as GitHub asks, and bounded in time and size.
//!
//! A route such as `pulls/7` follows `/repos/OWNER/NAME/`. One that starts with a slash follows the API's address.

use std::cell::Cell;
use std::time::{Duration, Instant};

use octocrab::{FromResponse, GraphqlOkResponse, Octocrab, Page};
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use ureq::http::{Method, Request};

use super::error::ApiError;
use super::project::Project;
use super::service::{Meter, Service};
use crate::formats::limits::Limits;
use crate::process::console;
use crate::services::http::Remote;
use crate::services::wait::Wait;

const ATTEMPTS: u32 = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);
const MOST_PAGES: usize = 2000;

pub struct Client {
    crab: Octocrab,
    runtime: tokio::runtime::Runtime,
    service: Service,
    pub(super) project: Project,
    pause: Wait,
    longest_wait: Duration,
    last_write: Cell<Option<Instant>>,
}

impl Client {
    pub fn new(project: Project, token: SecretString, limits: Limits, pause: Wait) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().build()?;
        let remote = Remote::new(project.api().clone(), Some(format!("Bearer {}", token.expose_secret()).into()));
        let service = Service { remote, graphql: project.graphql(), token, limits, meter: Default::default() };
        let crab = runtime.block_on(async { service.clone().into_octocrab() });
        Ok(Self { crab, runtime, service, project, pause, longest_wait: LONGEST_WAIT, last_write: Cell::new(None) })
    }

    /// A rate limit that lasts longer is an error at once.
    pub fn waiting_at_most(self, longest_wait: Duration) -> Self {
        Self { longest_wait, ..self }
    }

    pub fn meter(&self) -> Meter {
        self.service.meter.lock().map(|meter| *meter).unwrap_or_default()
    }

    fn url(&self, route: &str) -> String {
        let api = self.project.api().as_str().trim_end_matches('/');
        if route.starts_with('/') {
            return format!("{api}{route}");
        }
        format!("{api}/repos/{}/{route}", self.project.full_name()).trim_end_matches('/').to_owned()
    }

    fn wait_for<T>(&self, call: impl Future<Output = octocrab::Result<T>>) -> Result<T, ApiError> {
        Ok(self.runtime.block_on(call)?)
    }

    pub(super) fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T, ApiError> {
        self.retrying(|| self.wait_for(self.crab.get(self.url(route), None::<&()>)))
    }

    pub(super) fn page<T: DeserializeOwned>(&self, route: &str) -> Result<Page<T>, ApiError> {
        self.retrying(|| self.wait_for(self.crab.get(self.url(route), None::<&()>)))
    }

    /// A file that GitHub keeps on another host. One attempt, since a firewall may let no request through to it.
    pub(super) fn download(&self, route: &str) -> Result<Vec<u8>, ApiError> {
        Ok(self.service.receive(self.service.remote.download(&self.url(route))?, true)?.body)
    }

    /// A list's pages, each asked for only when it is wanted. An error is the last item.
    pub(super) fn pages<T: DeserializeOwned>(
        &self,
        route: &str,
    ) -> impl Iterator<Item = Result<Page<T>, ApiError>> + use<'_, T> {
        let (mut next, mut count) = (Some(self.url(route)), 0);
        std::iter::from_fn(move || {
            let url = next.take()?;
            count += 1;
            if count > MOST_PAGES {
                return Some(Err(ApiError::Unusable("its pages do not end".to_owned())));
            }
            let page = self.retrying(|| self.wait_for(self.crab.get::<Page<T>, _, ()>(&url, None)));
            next = page.as_ref().ok().and_then(|page| page.next.as_ref()).map(ToString::to_string);
            Some(page)
        })
    }

    /// Every item of a list, from all its pages.
    pub(super) fn list<T: DeserializeOwned>(&self, route: &str) -> Result<Vec<T>, ApiError> {
        Ok(self.pages(route).collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// For queries alone, since it is repeated after a failure. A field that the token may not see is null.
    pub(super) fn graphql<T: DeserializeOwned>(&self, query: &str, variables: &Value) -> Result<T, ApiError> {
        self.retrying(|| self.query(query, variables))
    }

    /// `None` where a smaller query may do. Repeating one that timed out would only cost time and points.
    pub(super) fn graphql_unless_heavy(&self, query: &str, variables: &Value) -> Result<Option<Value>, ApiError> {
        self.retrying(|| match self.query(query, variables) {
            Err(ApiError::Refused { status: 502 | 504, .. } | ApiError::Unusable(_)) => Ok(None),
            answer => answer.map(Some),
        })
    }

    fn query<T: DeserializeOwned>(&self, query: &str, variables: &Value) -> Result<T, ApiError> {
        let body = json!({ "query": query, "variables": variables });
        let reply: GraphqlOkResponse<T> = self.wait_for(self.crab.post(self.project.graphql(), Some(&body)))?;
        Ok(reply.data)
    }

    /// One attempt. GitHub asks for writes to be a second apart.
    pub(super) fn write<T: DeserializeOwned>(&self, method: Method, route: &str, body: &Value) -> Result<T, ApiError> {
        if let Some(last) = self.last_write.get() {
            std::thread::sleep(self.pause.times(1).saturating_sub(last.elapsed()));
        }
        let reply = self.wait_for(async {
            let request =
                self.crab.build_request(Request::builder().method(method).uri(self.url(route)), Some(body))?;
            T::from_response(self.crab.execute(request).await?).await
        });
        self.last_write.set(Some(Instant::now()));
        reply
    }

    /// `attempt` must be safe to repeat: a request that failed may still have taken effect.
    pub(super) fn retrying<T>(&self, attempt: impl Fn() -> Result<T, ApiError>) -> Result<T, ApiError> {
        let (mut retries, mut failures) = (self.pause.retries(ATTEMPTS).waiting_at_most(self.longest_wait), 0);
        loop {
            let error = match attempt() {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            failures += 1;
            let asked = match &error {
                // Where GitHub names no time, it asks for a minute, and for longer each time.
                ApiError::RateLimited(asked) => Some(asked.unwrap_or(self.pause.times(30 << failures))),
                ApiError::Unreachable(_) | ApiError::Refused { status: 408 | 500.., .. } => None,
                // A new pull request takes a moment to reach the endpoints for issues.
                _ if error.says("could not resolve to a node") => None,
                _ => return Err(error),
            };
            let wait = retries.next_wait(asked).filter(|_| !self.service.remote.is_given_up());
            let Some(wait) = wait else { return Err(error) };
            console::note(&format!("{error}; trying again in {:.0} s", wait.as_secs_f64()));
            std::thread::sleep(wait);
        }
    }
}
