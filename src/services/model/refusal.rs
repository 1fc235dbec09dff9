//! A server's error, in the shapes that providers give it.

use std::time::Duration;

use serde_json::Value;

use crate::services::http::Reply;

/// The codes by which OpenAI and Anthropic say that credit or a spending limit is used up.
const SPENT: [&str; 4] = ["insufficient_quota", "credit_balance_exhausted", "spend_limit", "usage_limit"];

pub struct Refusal {
    pub status: u16,
    pub message: String,
    pub asked_wait: Option<Duration>,
    /// Waiting does not cure this, though its status is that of a rate limit.
    pub is_quota_spent: bool,
}

impl Refusal {
    /// `body` is the reply's. OpenRouter sends an error with status 200 once the model has started.
    pub fn of(reply: &Reply, body: &Value) -> Option<Self> {
        let choice = &body["choices"][0];
        let reported = [unwrapped(body).get("error"), choice.get("error")];
        let reported = reported.into_iter().flatten().find(|error| error.is_object() || error.is_string());
        let error = reported.unwrap_or(unwrapped(body));
        let (status, reason) = match reply.status.is_success() {
            false => (reply.status.as_u16(), reply.status.canonical_reason()),
            true if reported.is_none() && choice["finish_reason"] != "error" => return None,
            true => {
                let code = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
                (code.filter(|code| (400..600).contains(code)).unwrap_or(502), None)
            }
        };
        let message = words_of(error).or(reason).unwrap_or("no reason was given");
        let message = cause_upstream(error).map_or(message.to_owned(), |cause| format!("{message}: {cause}"));
        let details = || error["details"].as_array().into_iter().flatten();
        // Gemini gives its wait in the body, as `37s`.
        let delay = details().find_map(|detail| detail["retryDelay"].as_str()?.strip_suffix('s')?.parse().ok());
        let asked_wait = reply.retry_after().or_else(|| Duration::try_from_secs_f64(delay?).ok());

        let codes = [&error["code"], &error["type"], &error["details"]["error_code"]];
        let is_unpaid =
            codes.into_iter().filter_map(Value::as_str).any(|code| SPENT.iter().any(|it| code.contains(it)));
        let quotas = details().filter_map(|detail| detail["violations"].as_array()).flatten();
        let is_daily = quotas
            .filter_map(|quota| quota["quotaId"].as_str())
            .chain([message.as_str()])
            .any(|limit| limit.to_lowercase().replace(['-', '_', ' '], "").contains("perday"));
        let is_quota_spent = is_unpaid || status == 429 && is_daily || status == 402 && asked_wait.is_none();
        Some(Self { status, message, asked_wait, is_quota_spent })
    }

    pub fn may_pass(&self) -> bool {
        !self.is_quota_spent && matches!(self.status, 402 | 408 | 429 | 500..)
    }

    pub fn wants_newer_length_field(&self) -> bool {
        self.status == 400 && self.message.contains("max_completion_tokens")
    }
}

/// Gemini puts its error in a list.
fn unwrapped(body: &Value) -> &Value {
    body.get(0).unwrap_or(body)
}

fn words_of(error: &Value) -> Option<&str> {
    [&error["message"], &error["detail"], error].into_iter().filter_map(Value::as_str).find(|words| !words.is_empty())
}

/// OpenRouter says only "Provider returned error", and passes on the provider's own reply beside it.
fn cause_upstream(error: &Value) -> Option<String> {
    let raw = &error["metadata"]["raw"];
    let parsed = raw.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let inner = unwrapped(parsed.as_ref().unwrap_or(raw));
    words_of(inner.get("error").unwrap_or(inner)).or(raw.as_str()).map(str::to_owned)
}
