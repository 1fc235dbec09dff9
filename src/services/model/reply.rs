//! Reading a model's answer.

use std::sync::LazyLock;

use regex::Regex;
use serde::de::DeserializeOwned;

use crate::formats::text::pattern;

static OPENING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)```[ \t]*json\b"));

/// The value in the first fenced `json` block. If that block is not a `T`, no later one is tried.
pub fn first_json_block<T: DeserializeOwned>(reply: &str) -> Option<T> {
    let answer = without_thinking(reply);
    let block = &answer[OPENING.find(answer)?.end()..];
    // The parser finds the value's end, since its strings may hold backticks of their own.
    let mut values = serde_json::Deserializer::from_str(block).into_iter();
    let value = values.next()?.ok()?;
    let rest = block[values.byte_offset()..].trim_start();
    (rest.is_empty() || rest.starts_with("```")).then_some(value)
}

/// Local reasoning models put their drafts before the answer.
pub fn without_thinking(reply: &str) -> &str {
    match reply.trim_start().strip_prefix("<think>") {
        Some(thinking) => thinking.split_once("</think>").map_or("", |(_, answer)| answer),
        None => reply,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(reply: &str) -> Option<Vec<String>> {
        first_json_block(reply)
    }

    #[test]
    fn only_the_first_block_counts() {
        assert_eq!(read("So: ```JSON\r\n[\"a```b\"]\r\n```\n```json\n[\"c\"]\n```").unwrap(), ["a```b"]);
        assert_eq!(read("<think>```json\n[\"draft\"]\n```</think>```json\n[\"a\"]").unwrap(), ["a"]);
        for unreadable in ["[\"a\"]", "```json\n[\"a\",\n```\n```json\n[]\n```", "```json\n[] []\n```", "```jsonc\n[]"]
        {
            assert_eq!(read(unreadable), None, "{unreadable}");
        }
    }
}
