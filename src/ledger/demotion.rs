//! An entry of the Demotion Queue: the edit that makes a tracker monthly, and what became of it.

use std::fmt;

use serde::Serialize;

use crate::change::ProposalKey;
use crate::fleet::{Cron, Schedule};
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::formats::text::one_line;

/// Where the schedule is, for an entry that names no file. Stored notes hold it, and are read back by it.
pub const SCHEDULE_FILE: &str = "aeon.yml";

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Demotion {
    pub since: Date,
    #[serde(rename = "advice")]
    pub to_monthly: ToMonthly,
    pub events: Vec<Event>,
}

/// The edit that makes a schedule monthly, or a note on why there is none.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ToMonthly {
    Edit {
        #[serde(skip)]
        file: String,
        from: String,
        to: String,
    },
    Note(NoEdit),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoEdit {
    Absent,
    Disabled,
    Manual,
    AlreadyRare,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Event {
    pub step: Step,
    pub stage: Stage,
    pub date: Date,
    pub pull_request: Option<u64>,
}

/// A change of schedule that we may ask for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Step {
    Demote,
    Restore,
    Disable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    Proposed,
    Declined,
    Done,
}

impl ToMonthly {
    pub fn of(schedule: Option<&Schedule>) -> Self {
        let Some(schedule) = schedule else { return Self::Note(NoEdit::Absent) };
        match schedule.crons.first().map(Cron::monthly) {
            _ if !schedule.enabled => Self::Note(NoEdit::Disabled),
            None => Self::Note(NoEdit::Manual),
            Some(None) => Self::Note(NoEdit::AlreadyRare),
            Some(Some(to)) => Self::Edit { file: one_line(schedule.file.as_str()), from: one_line(&schedule.text), to },
        }
    }
}

impl Demotion {
    pub fn last(&self, step: Step) -> Option<&Event> {
        self.events.iter().rfind(|event| event.step == step)
    }

    pub fn file(&self) -> &str {
        if let ToMonthly::Edit { file, .. } = &self.to_monthly { file } else { SCHEDULE_FILE }
    }

    pub fn stage(&self, step: Step) -> Option<Stage> {
        self.last(step).map(|event| event.stage)
    }

    /// The change that awaits a person's decision, and since when.
    pub fn open_step(&self) -> Option<(Step, Date)> {
        match self.events.last() {
            Some(event) => (event.stage == Stage::Proposed).then_some((event.step, event.date)),
            None => matches!(self.to_monthly, ToMonthly::Edit { .. }).then_some((Step::Demote, self.since)),
        }
    }
}

impl Step {
    pub const ALL: [Self; 3] = [Self::Demote, Self::Restore, Self::Disable];

    pub fn key(self, name: &JobName) -> ProposalKey {
        ProposalKey(format!("{self}/{name}"))
    }
}

impl NoEdit {
    pub const ALL: [Self; 4] = [Self::Absent, Self::Disabled, Self::Manual, Self::AlreadyRare];
}

impl fmt::Display for NoEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Absent => return write!(f, "it is not in {SCHEDULE_FILE}"),
            Self::Disabled => "it is disabled",
            Self::Manual => "it is manual, with no cron schedule",
            Self::AlreadyRare => "it already runs monthly or less often",
        })
    }
}
