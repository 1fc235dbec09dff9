//! A verdict for every scheduled job: did it run, did it produce, was that used, what does it cost, and what follows.

mod advice;
mod changes;
mod facts;
mod news;
mod proposals;
mod review;
mod rules;
mod situation;
mod summary;
pub mod table;
mod trackers;
mod use_state;

use std::collections::BTreeMap;

pub use self::advice::Advice;
pub use self::changes::Change;
pub use self::news::News;
pub use self::review::Known;
pub use self::rules::{Action, Finding};
pub use self::summary::JobSummary;
pub use self::trackers::TrackerFacts;
pub use self::use_state::UseState;
pub use crate::fleet::StaleComment;
use crate::fleet::{Activity, Condition, Spending, State, Work};
use crate::formats::date::{Date, days_before};
use crate::formats::name::JobName;
use crate::usage::Usage;

#[derive(Debug, Default)]
pub struct FleetVerdict {
    /// Each job that is scheduled, has a run on record or is named in the settings.
    pub jobs: BTreeMap<JobName, JobVerdict>,
    /// The table of schedule changes as it stands after this verdict.
    pub changes: Vec<Change>,
}

#[derive(Debug, Clone)]
pub struct JobVerdict {
    pub name: JobName,
    pub activity: Activity,
    pub condition: Condition,
    pub usage: Usage,
    pub use_state: UseState,
    pub spending: Spending,
    pub is_pinned: bool,
    pub work: Work,
    pub is_scheduled: bool,
    pub advice: Option<Advice>,
}

impl FleetVerdict {
    /// The jobs that have advice.
    pub fn dearest_first(&self) -> Vec<(&JobVerdict, &Advice)> {
        let mut advised: Vec<_> = self.jobs.values().filter_map(|job| Some((job, job.advice.as_ref()?))).collect();
        advised.sort_by(|(_, a), (_, b)| Advice::dearer_first(a, b));
        advised
    }

    /// The day of the last run of any job, if the whole fleet has stopped.
    pub fn silent_since(&self, today: Date) -> Option<Date> {
        let has_stopped = self.jobs.values().any(|job| job.condition.state == State::Stopped);
        let last = self.jobs.values().filter_map(|job| job.activity.last_seen).max()?;
        let is_running = |job: &JobVerdict| !matches!(job.condition.state, State::Stopped | State::Unknown);
        (has_stopped
            && last < days_before(today, 7)
            && !self.jobs.values().any(|job| job.is_scheduled && is_running(job)))
        .then_some(last)
    }
}
