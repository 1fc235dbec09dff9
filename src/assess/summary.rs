//! A job's verdict as JSON gives it.

use std::cmp::Ordering;

use serde::Serialize;

use super::{Advice, JobVerdict, UseState};
use crate::fleet::{Dollars, FleetKind, Job, Spending, State, Work};
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::shorten;

#[derive(Debug, Clone, Serialize)]
pub struct JobSummary {
    #[serde(skip)]
    pub name: JobName,
    #[serde(rename = "name")]
    spelled: String,
    pub fleet: FleetKind,
    pub work: Work,
    /// `None` where no scheduler that we can see knows the job.
    pub schedule: Option<ScheduleSummary>,
    pub output: State,
    /// A clause that can follow the job's name.
    pub output_why: String,
    pub output_since: Option<Date>,
    #[serde(rename = "use")]
    pub use_state: UseState,
    pub last_use: Option<Date>,
    #[serde(flatten)]
    pub spending: Spending,
    pub pinned: bool,
    pub advice: Option<Advice>,
    /// What could not be seen, and what would show it.
    pub unseen: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct ScheduleSummary {
    pub text: String,
    pub words: String,
    pub starts_runs: bool,
    pub file: RepoPath,
    pub line: usize,
    /// The chain whose schedule it is.
    pub chain: Option<JobName>,
    /// The chains that run the job as well, on schedules of their own.
    pub other_chains: Vec<JobName>,
}

impl JobSummary {
    pub fn of(job: &Job, verdict: &JobVerdict) -> Self {
        let chain = job.leading_chain().map(|chain| chain.name.clone());
        let chains = job.chains_that_run_it().filter(|it| it.schedule.starts_runs()).map(|it| it.name.clone());
        let schedule = job.leading_schedule().or(job.schedule.as_ref()).map(|schedule| ScheduleSummary {
            text: shorten(&schedule.text, 200),
            words: schedule.in_words(),
            starts_runs: schedule.starts_runs(),
            file: schedule.file.clone(),
            line: schedule.line,
            other_chains: chains.filter(|other| Some(other) != chain.as_ref()).collect(),
            chain,
        });
        let mut unseen = [verdict.activity.unseen.as_slice(), &verdict.usage.unseen].concat();
        unseen.dedup();
        Self {
            name: job.name.clone(),
            spelled: job.spelled().to_owned(),
            fleet: job.fleet,
            work: job.work,
            schedule,
            output: verdict.condition.state,
            output_why: verdict.condition.summary.clone(),
            output_since: verdict.condition.since,
            use_state: verdict.use_state,
            last_use: verdict.usage.uses.last().map(|found| found.date),
            spending: verdict.spending.clone(),
            pinned: verdict.is_pinned,
            advice: verdict.advice.clone(),
            unseen,
        }
    }

    pub fn is_scheduled(&self) -> bool {
        self.schedule.as_ref().is_some_and(|schedule| schedule.starts_runs)
    }

    /// Whether it has a schedule, a recent run or advice.
    pub fn is_current(&self) -> bool {
        self.is_scheduled() || self.advice.is_some() || self.spending.last_30_days.runs > Some(0)
    }

    /// Those with advice first, dearest first; then the scheduled ones by their cost.
    pub fn by_importance(a: &Self, b: &Self) -> Ordering {
        let dearer = |amount: fn(&Self) -> Option<Dollars>| {
            amount(b).unwrap_or_default().0.total_cmp(&amount(a).unwrap_or_default().0)
        };
        let rank =
            |job: &Self| (job.advice.is_none(), !job.is_scheduled(), !job.is_current(), job.work == Work::Automation);
        match (&a.advice, &b.advice) {
            (Some(a), Some(b)) => Advice::dearer_first(a, b),
            _ => rank(a)
                .cmp(&rank(b))
                .then(dearer(|job| job.spending.usd_a_month))
                .then(dearer(|job| job.spending.last_30_days.usd)),
        }
    }
}
