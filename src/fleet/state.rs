//! What a job's latest runs say of it.

use serde::Serialize;

use super::{Activity, Job};
use crate::formats::date::Date;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Working,
    Idle,
    Blocked,
    Failing,
    Stopped,
    Unknown,
}

#[derive(Debug, Clone)]
pub struct Condition {
    pub state: State,
    /// The first day of the runs that show it; for a stopped job, the day of its last sign of life.
    pub since: Option<Date>,
    /// The first day on which the records sufficed for this state.
    pub confirmed: Option<Date>,
    /// A clause that can follow the job's name, such as `was blocked in its last 12 runs`.
    pub summary: String,
    /// The line of a log or record that shows why.
    pub quote: Option<String>,
}

impl Condition {
    pub fn of(_job: &Job, _activity: &Activity, _today: Date) -> Self {
        Self {
            state: State::Unknown,
            since: None,
            confirmed: None,
            summary: "has too little on record".to_owned(),
            quote: None,
        }
    }
}
