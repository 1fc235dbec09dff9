//! Reading a table through an HTTP proxy that runs SQL. The wire format is modelled on Neon's.

use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

use crate::formats::limits::Limits;
use crate::formats::text::shorten;
use crate::problem::Problem;
use crate::process::environment::secret;
use crate::services::http::{self, Client, Failure, Reply, Request};
use crate::services::wait::Wait;
use crate::settings;
use crate::settings::testimonials::SqlSettings;

const TOKEN: &str = "CONTENT_ENGINE_TOKEN";
const ATTEMPTS: u32 = 3;

/// Every record of the table.
pub fn fetch(url: &str, sql: &SqlSettings, limits: Limits) -> Result<Vec<Value>, Problem> {
    let body = json!({ &sql.request_key: sql.statement()?, "params": [] });
    let token = secret(TOKEN);
    let bearer = token.as_ref().map(|token| format!("Bearer {}", token.expose_secret()));
    let headers: Vec<_> = bearer.iter().map(|bearer| ("authorization", bearer.as_str())).collect();
    let client =
        Client::new(Duration::from_secs(sql.timeout_seconds.map_or(15, |seconds| seconds.get().into())), limits);
    let retries = Wait::from_env()?.retries(ATTEMPTS).waiting_at_most(Duration::from_secs(20));
    let reply =
        client.send_retrying(Request { url, headers: &headers, json: Some(&body) }, retries, http::is_transient);
    records(&reply.map_err(unreachable)?, token.as_ref())
}

fn check_setting(key: &str) -> String {
    format!("check `testimonials.sql.{key}` in {}", settings::PATH)
}

fn unreachable(failure: Failure) -> Problem {
    let key = if matches!(failure, Failure::Timeout) { "timeout-seconds" } else { "url" };
    Problem::error(format!("the SQL proxy gave no rows: {failure}"), check_setting(key))
}

fn records(reply: &Reply, token: Option<&SecretString>) -> Result<Vec<Value>, Problem> {
    let mut body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    let error = body.get("error").filter(|error| !error.is_null() && **error != false);
    if error.is_some() || !reply.status.is_success() {
        let message = error.and_then(|error| error.get("message")).or(error).or(body.get("message"));
        let detail = message.map_or_else(
            || String::from_utf8_lossy(&reply.body).into_owned(),
            |text| text.as_str().map_or_else(|| text.to_string(), str::to_owned),
        );
        let detail = token.map_or(detail.clone(), |token| detail.replace(token.expose_secret(), "[token]"));
        let remedy = match reply.status.as_u16() {
            401 | 403 => format!("set {TOKEN} to a token that it accepts"),
            300..=399 | 404 | 405 => check_setting("url"),
            429 | 502.. => "try again later".to_owned(),
            _ => check_setting("table` and `request-key"),
        };
        return Err(Problem::error(
            format!("the SQL proxy reported an error (status {}): {}", reply.status.as_u16(), shorten(&detail, 200)),
            remedy,
        ));
    }
    match if body.is_object() { body["rows"].take() } else { body } {
        Value::Array(records) => Ok(records),
        _ if reply.status.as_u16() == 204 => Ok(Vec::new()),
        _ => Err(Problem::error(
            "the SQL proxy's reply is neither an array nor an object with `rows`",
            check_setting("url"),
        )),
    }
}
