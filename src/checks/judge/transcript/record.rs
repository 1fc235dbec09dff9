//! The fields of a transcript's record that matter here. Everything else is passed over without being decoded.

use std::borrow::Cow;
use std::fmt;

use serde::de::{IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::Clip;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RecordType {
    User,
    Assistant,
    System,
    Result,
    /// Known, and of no use to a judge.
    #[serde(alias = "summary", alias = "file-history-snapshot", alias = "queue-operation", alias = "pr-link")]
    #[serde(alias = "attachment", alias = "permission-mode", alias = "last-prompt", alias = "ai-title", alias = "mode")]
    #[serde(alias = "custom-title", alias = "agent-name", alias = "stream_event", alias = "rate_limit_event")]
    Progress,
    #[serde(other)]
    Unknown,
}

/// For a record whose other fields do not have the shapes that [`Record`] expects.
#[derive(Deserialize)]
pub struct TypeOnly {
    #[serde(rename = "type")]
    pub kind: Option<RecordType>,
}

/// A session's file writes names in camel case, and headless output in snake case.
#[derive(Deserialize)]
pub struct Record<'a> {
    #[serde(rename = "type")]
    pub kind: RecordType,
    #[serde(borrow)]
    pub subtype: Option<Word<'a>>,
    #[serde(borrow)]
    pub message: Option<Message<'a>>,
    #[serde(borrow, rename = "sessionId")]
    pub session: Option<Word<'a>>,
    #[serde(borrow)]
    pub session_id: Option<Word<'a>>,
    #[serde(rename = "isSidechain")]
    pub is_sidechain: Option<bool>,
    #[serde(borrow, rename = "agentId")]
    pub agent: Option<Word<'a>>,
    #[serde(borrow)]
    pub parent_tool_use_id: Option<Word<'a>>,
    #[serde(rename = "isMeta")]
    pub is_meta: Option<bool>,
    #[serde(rename = "isSynthetic")]
    pub is_synthetic: Option<bool>,
    #[serde(rename = "isCompactSummary")]
    pub is_compact_summary: Option<bool>,
    #[serde(rename = "isApiErrorMessage")]
    pub is_api_error: Option<bool>,
    #[serde(borrow, rename = "attributionSkill")]
    pub attribution: Option<Word<'a>>,
    pub is_error: Option<bool>,
    #[serde(borrow)]
    pub result: Option<Content<'a>>,
    pub num_turns: Option<usize>,
    pub permission_denials: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
pub struct Message<'a> {
    #[serde(borrow)]
    pub content: Option<Content<'a>>,
    #[serde(borrow)]
    pub stop_reason: Option<Word<'a>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BlockType {
    Text,
    Image,
    ToolUse,
    ToolResult,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block<'a> {
    #[serde(rename = "type")]
    pub kind: BlockType,
    #[serde(borrow)]
    pub text: Option<Content<'a>>,
    #[serde(borrow)]
    pub id: Option<Word<'a>>,
    #[serde(borrow)]
    pub name: Option<Word<'a>>,
    #[serde(borrow)]
    pub input: Option<&'a RawValue>,
    #[serde(borrow)]
    pub tool_use_id: Option<Word<'a>>,
    #[serde(borrow)]
    pub content: Option<Content<'a>>,
    pub is_error: Option<bool>,
}

/// A short string, borrowed from the record where it has no escapes.
#[derive(Deserialize)]
pub struct Word<'a>(#[serde(borrow)] Cow<'a, str>);

impl std::ops::Deref for Word<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

pub enum Content<'a> {
    Text(Clip),
    Blocks(Vec<Block<'a>>),
}

impl<'a> Content<'a> {
    pub fn into_blocks(self) -> Vec<Block<'a>> {
        match self {
            Self::Blocks(blocks) => blocks,
            text => vec![Block { kind: BlockType::Text, text: Some(text), ..Block::default() }],
        }
    }

    /// All of the text, without images and the like.
    pub fn clip(content: Option<Self>) -> Clip {
        match content {
            Some(Self::Text(clip)) => clip,
            Some(Self::Blocks(blocks)) => {
                let texts = blocks.into_iter().filter(|block| block.kind == BlockType::Text);
                texts.map(|block| Self::clip(block.text)).fold(Clip::default(), Clip::join)
            }
            None => Clip::default(),
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    /// Asked for bytes, the parser takes a list as well, and lets half of a surrogate pair pass.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(ContentVisitor)
    }
}

struct ContentVisitor;

impl<'de> Visitor<'de> for ContentVisitor {
    type Value = Content<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text or a list of blocks")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(Content::Text(Clip::of(bytes)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut blocks = Vec::with_capacity(1);
        while let Some(block) = items.next_element::<Block<'de>>()? {
            blocks.extend((block.kind != BlockType::Other).then_some(block));
        }
        Ok(Content::Blocks(blocks))
    }
}
