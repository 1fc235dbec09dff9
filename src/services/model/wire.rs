//! The two APIs' requests and replies.

use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::ModelError;
use super::endpoint::Endpoint;
use super::reply::{first_json_block, without_thinking};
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

/// The answer in a reply that is no refusal of the server's. It is empty if the model declined.
pub fn answer(provider: Provider, reply: &Value) -> Result<String, ModelError> {
    let choice = &reply["choices"][0];
    let (content, stop) = match provider {
        Provider::Anthropic => (reply.get("content"), &reply["stop_reason"]),
        Provider::OpenAi => (choice.get("message").map(|message| &message["content"]), &choice["finish_reason"]),
    };
    let text: String = match content {
        Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.clone(),
        Some(Value::Array(blocks)) => {
            blocks.iter().filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str()).collect()
        }
        _ => return Err(ModelError::Malformed),
    };
    match stop.as_str().unwrap_or_default() {
        "refusal" | "content_filter" => Ok(String::new()),
        _ if choice["message"]["refusal"].as_str().is_some_and(|words| !words.is_empty()) => Ok(String::new()),
        // What was cut may be only a remark after the answer.
        _ if first_json_block::<IgnoredAny>(&text).is_some() => Ok(text),
        "max_tokens" | "length" | "model_context_window_exceeded" => Err(ModelError::CutOff),
        _ if without_thinking(&text).trim().is_empty() => Err(ModelError::NoAnswer),
        _ => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_read_with_its_stop_reason() {
        let (whole, torn) = ("```json\n[1]\n```\nAnd so", "```json\n[1,");
        for (stop, text, expected) in [
            ("stop", "No.", "Ok(\"No.\")"),
            ("length", whole, &format!("Ok({whole:?})")),
            ("length", torn, "Err(CutOff)"),
            ("max_tokens", "", "Err(CutOff)"),
            ("model_context_window_exceeded", torn, "Err(CutOff)"),
            ("end_turn", "", "Err(NoAnswer)"),
            ("stop", "<think>```json\n[1]\n```", "Err(NoAnswer)"),
            ("refusal", torn, "Ok(\"\")"),
            ("content_filter", "", "Ok(\"\")"),
        ] {
            let blocks = json!([{ "type": "thinking", "thinking": "Hm." }, { "type": "text", "text": text }]);
            let reply = json!({ "content": blocks, "stop_reason": stop,
                "choices": [{ "message": { "content": text }, "finish_reason": stop }] });
            for provider in [Provider::Anthropic, Provider::OpenAi] {
                assert_eq!(format!("{:?}", answer(provider, &reply)), expected, "{stop}: {text}");
            }
        }
    }
}
