//! Carries octocrab's requests over our own HTTP client. A refusal becomes an error here, while its headers are at hand.

use std::sync::{Arc, Mutex};

use http_body_util::BodyExt;
use octocrab::{AuthState, OctoBody, Octocrab, OctocrabBuilder};
use secrecy::SecretString;
use ureq::http::header::{ACCEPT, CONTENT_LENGTH};
use ureq::http::{HeaderValue, Request, Response};

use super::error::ApiError;
use super::graphql;
use crate::formats::limits::Limits;
use crate::services::http::{Download, Failure, Remote, Reply};

#[derive(Clone)]
pub struct Service {
    pub remote: Remote,
    /// The address of the GraphQL API, which reports failures with status 200.
    pub graphql: String,
    pub token: SecretString,
    pub limits: Limits,
    pub meter: Arc<Mutex<Meter>>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Meter {
    /// The requests to either API.
    pub sent: usize,
    /// Of the REST API's hourly limit. `None` until a reply tells, and on a server with no limit.
    pub left: Option<usize>,
}

impl Service {
    /// Must be called inside the runtime.
    pub fn into_octocrab(self) -> Octocrab {
        let service = tower::service_fn(move |request| self.clone().answer(request));
        let Ok(crab) = OctocrabBuilder::new_empty().with_service(service).with_auth(AuthState::None).build();
        crab
    }

    /// It blocks, which holds nothing up: the runtime has one request at a time.
    async fn answer(self, request: Request<OctoBody>) -> Result<Response<OctoBody>, ApiError> {
        let (mut head, body) = request.into_parts();
        let is_graphql = head.uri == *self.graphql;
        head.headers.remove(CONTENT_LENGTH);
        head.headers.insert(ACCEPT, HeaderValue::from_static("application/vnd.github+json"));
        let body = body.collect().await.map_err(|_| Failure::Invalid)?.to_bytes().to_vec();
        let reply = self.receive(self.remote.send(&Request::from_parts(head, body))?, !is_graphql)?;
        if is_graphql {
            graphql::check(&reply, &self.token)?;
        }
        let mut response = Response::new(OctoBody::from(reply.body));
        *response.headers_mut() = reply.headers;
        Ok(response)
    }

    pub fn receive(&self, download: Download, is_rest: bool) -> Result<Reply, ApiError> {
        let reply = download.whole(self.limits)?;
        if let Ok(mut meter) = self.meter.lock() {
            let left = reply.header("x-ratelimit-remaining").filter(|_| is_rest).and_then(|left| left.parse().ok());
            *meter = Meter { sent: meter.sent + 1, left: left.or(meter.left) };
        }
        if reply.status.is_success() { Ok(reply) } else { Err(ApiError::of_reply(&reply, &self.token)) }
    }
}
