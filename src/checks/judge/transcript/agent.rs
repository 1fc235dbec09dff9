//! Knowing the logs of other coding agents, which the judge cannot read, by one of their first records.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Agent {
    Codex,
    #[strum(to_string = "Copilot CLI")]
    CopilotCli,
    Cursor,
    #[strum(to_string = "Gemini CLI")]
    GeminiCli,
    OpenCode,
}

#[derive(Deserialize)]
struct Signs {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(rename = "projectHash")]
    project_hash: Option<IgnoredAny>,
    role: Option<IgnoredAny>,
    message: Option<IgnoredAny>,
    info: Option<IgnoredAny>,
    messages: Option<IgnoredAny>,
}

impl Agent {
    pub fn that_wrote(record: &[u8]) -> Option<Self> {
        let signs: Signs = serde_json::from_slice(record).ok()?;
        match signs.kind.as_deref() {
            Some("session_meta" | "response_item" | "event_msg" | "thread.started") => Some(Self::Codex),
            Some("session.start") => Some(Self::CopilotCli),
            None if signs.project_hash.is_some() => Some(Self::GeminiCli),
            None if signs.info.and(signs.messages).is_some() => Some(Self::OpenCode),
            None if signs.role.and(signs.message).is_some() => Some(Self::Cursor),
            _ => None,
        }
    }
}
