//! What became of one session.

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::judgment::Reasoned;
use super::sidecar::{Line, SessionKey};
use super::transcript::Skipped;

/// In the order of the gates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
pub enum Status {
    EmptyInput { reason: &'static str },
    NoEvidence { reason: &'static str },
    BudgetExceeded { used: usize, budget: usize },
    Ok,
    ModelFailed,
}

impl Status {
    pub const EMPTY_INPUT: Self = Self::EmptyInput { reason: "no-selected-skills" };
    pub const NO_EVIDENCE: Self = Self::NoEvidence { reason: "empty-transcript-evidence" };
}

#[derive(Debug, Clone, Serialize)]
pub struct JudgedSession {
    pub transcript: String,
    #[serde(flatten)]
    pub session: SessionKey,
    #[serde(flatten)]
    pub status: Status,
    pub model: String,
    #[serde(skip)]
    pub judgments: Vec<Reasoned>,
    pub skipped: Skipped,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<String>,
}

impl JudgedSession {
    pub fn lines(&self, time: DateTime<Utc>) -> impl Iterator<Item = Line> {
        let stamp = move |judgment| Line::stamp(judgment, self.session.clone(), self.model.clone(), time);
        self.judgments.iter().map(|reasoned| reasoned.judgment.clone()).map(stamp)
    }
}
