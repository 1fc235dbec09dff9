//! The two APIs' requests and replies.

use serde_json::{Value, json};

use super::endpoint::Endpoint;
use crate::services::http::Reply;
use crate::settings::model::Provider;

/// Most servers know only the first, and OpenAI's reasoning models only the second.
#[derive(Clone, Copy)]
pub enum LengthField {
    MaxTokens,
    MaxCompletionTokens,
}

/// No tools are offered, and no temperature is set, since some models reject one.
pub fn body(endpoint: &Endpoint, system: &str, user: &str, (field, tokens): (LengthField, u32)) -> Value {
    let user = json!({ "role": "user", "content": user });
    let mut body = match endpoint.provider {
        Provider::Anthropic => json!({ "model": endpoint.model, "system": system, "messages": [user] }),
        Provider::OpenAi => {
            json!({ "model": endpoint.model, "messages": [{ "role": "system", "content": system }, user] })
        }
    };
    let field = match field {
        LengthField::MaxTokens => "max_tokens",
        LengthField::MaxCompletionTokens => "max_completion_tokens",
    };
    body[field] = tokens.into();
    body
}

pub fn text(provider: Provider, body: &[u8]) -> Option<String> {
    let reply: Value = serde_json::from_str(&String::from_utf8_lossy(body)).ok()?;
    let content = match provider {
        Provider::Anthropic => reply.get("content")?,
        Provider::OpenAi => &reply.pointer("/choices/0/message")?["content"],
    };
    match content {
        Value::Null => Some(String::new()),
        Value::String(text) => Some(text.clone()),
        Value::Array(blocks) => Some(
            blocks.iter().filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str()).collect(),
        ),
        _ => None,
    }
}

fn error(reply: &Reply) -> Value {
    let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    body.get("error").cloned().unwrap_or(body)
}

pub fn error_message(reply: &Reply) -> String {
    let error = error(reply);
    let message = error["message"].as_str().or(error.as_str()).or(reply.status.canonical_reason());
    message.unwrap_or("no reason was given").to_owned()
}

/// The one 429 that waiting does not cure.
pub fn is_out_of_credit(reply: &Reply) -> bool {
    let error = error(reply);
    error["code"] == "insufficient_quota" || error["type"] == "insufficient_quota"
}

pub fn wants_newer_length_field(reply: &Reply) -> bool {
    reply.status == 400 && error_message(reply).contains("max_completion_tokens")
}
