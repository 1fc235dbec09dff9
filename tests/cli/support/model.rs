//! A stand-in for a model's server.

use serde_json::json;

use super::server::{Reply, Server};
use super::{Repo, SETTINGS};

/// Points the settings at a server that gives `replies` in turn. `more` is further keys, such as `attempts: 1`.
pub fn stand_in(repo: &Repo, provider: &str, more: &str, replies: Vec<Reply>) -> Server {
    let server = Server::replying(replies);
    repo.write(SETTINGS, format!("model: {{provider: {provider}, url: '{}', {more}}}\n", server.url()));
    server
}

/// A reply of Anthropic's API.
pub fn says(text: &str) -> Reply {
    let content = json!([{ "type": "thinking", "thinking": "Let me see." }, { "type": "text", "text": text }]);
    Reply::json(200, &json!({ "type": "message", "content": content, "stop_reason": "end_turn" }))
}

pub fn json_block(value: &serde_json::Value) -> String {
    format!("```json\n{value:#}\n```")
}
