//! The contract that both judges keep.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A skill as Claude Code names it, such as `ship` or `plugin:plan`: one line, and never blank.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct SkillId(Arc<str>);

#[derive(Debug, thiserror::Error)]
#[error("a skill's name cannot be blank")]
pub struct Blank;

impl SkillId {
    const LONGEST: usize = 200;

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name without its plugin or slash.
    pub fn bare(&self) -> &str {
        self.0.rsplit(':').next().unwrap_or_default().trim_start_matches('/')
    }

    pub fn has_plugin(&self) -> bool {
        self.0.contains(':')
    }

    /// `plan` may stand for `a:plan`, but `a:plan` is never `b:plan`.
    pub fn may_be(&self, other: &Self) -> bool {
        let same = |one: &str, another: &str| {
            one.trim_start_matches('/').eq_ignore_ascii_case(another.trim_start_matches('/'))
        };
        if self.has_plugin() && other.has_plugin() { same(&self.0, &other.0) } else { same(self.bare(), other.bare()) }
    }
}

impl std::str::FromStr for SkillId {
    type Err = Blank;

    fn from_str(typed: &str) -> Result<Self, Blank> {
        let name = crate::formats::text::shorten(typed, Self::LONGEST);
        if name.is_empty() { Err(Blank) } else { Ok(Self(name.into())) }
    }
}

impl TryFrom<String> for SkillId {
    type Error = Blank;

    fn try_from(typed: String) -> Result<Self, Blank> {
        typed.parse()
    }
}

impl Serialize for SkillId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl fmt::Display for SkillId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Yes,
    No,
    Unknown,
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// From 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Confidence(f64);

impl Confidence {
    pub fn percent(percent: u8) -> Self {
        Self(f64::from(percent.min(100)) / 100.0)
    }
}

impl TryFrom<f64> for Confidence {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (0.0..=1.0).contains(&number).then_some(Self(number.abs())).ok_or("confidence must be from 0 to 1")
    }
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2}", self.0)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Judgment {
    pub skill: SkillId,
    pub applied: Answer,
    pub completed: Answer,
    pub confidence: Confidence,
}

/// A judgment, and its reason in words of ours: never the transcript's or a model's.
#[derive(Debug, Clone, Serialize)]
pub struct Reasoned {
    #[serde(flatten)]
    pub judgment: Judgment,
    pub why: &'static str,
}
