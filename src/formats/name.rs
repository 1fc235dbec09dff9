//! A job's name.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

/// In lower case, and made of letters, digits, `-`, `_` and `.`, so it is safe in Markdown and in a branch's name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "String")]
pub struct JobName(Arc<str>);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a job's name")]
pub struct NotAName(String);

impl JobName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl std::str::FromStr for JobName {
    type Err = NotAName;

    /// A title such as `Repo Pulse` is read as `repo-pulse`.
    fn from_str(typed: &str) -> Result<Self, NotAName> {
        let name = typed
            .split_whitespace()
            .collect::<Vec<_>>()
            .join("-")
            .to_lowercase()
            .replace(['\u{2010}', '\u{2011}'], "-");
        let valid = name.starts_with(char::is_alphanumeric)
            && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
            && !(name.contains("..") || name.ends_with('.') || name.ends_with(".lock") || name.len() > 100);
        if valid { Ok(Self(name.into())) } else { Err(NotAName(crate::formats::text::shorten(typed, 60))) }
    }
}

impl TryFrom<String> for JobName {
    type Error = NotAName;

    fn try_from(typed: String) -> Result<Self, NotAName> {
        typed.parse()
    }
}

impl Borrow<str> for JobName {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl Serialize for JobName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl fmt::Display for JobName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
