//! What became of one session.

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::judgment::Reasoned;
use super::sidecar::{Line, SessionKey};
use super::transcript::{Agent, Skipped};

/// In the order of the gates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
pub enum Status {
    EmptyInput {
        reason: &'static str,
    },
    NoEvidence {
        reason: &'static str,
    },
    /// The file is no transcript of Claude Code's. `agent` wrote it, if that can be told.
    Unsupported {
        agent: Option<Agent>,
    },
    BudgetExceeded {
        used: usize,
        budget: usize,
    },
    Ok,
    /// The reply was cut off or held no answer.
    Unanswered,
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
