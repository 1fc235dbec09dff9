//! What a job's runs cost lately, and what its schedule will cost.

use serde::Serialize;

use super::{Activity, Dollars, Job};
use crate::formats::date::Date;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Spending {
    pub last_30_days: Spent,
    pub previous_30_days: Spent,
    /// Oldest first.
    pub weeks: Vec<WeekSpent>,
    /// An estimate from recent runs.
    pub usd_a_run: Option<Dollars>,
    pub minutes_a_run: Option<f64>,
    /// An estimate: what the schedule starts.
    pub runs_a_month: f64,
    /// An estimate.
    pub usd_a_month: Option<Dollars>,
}

/// From records alone.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Spent {
    pub runs: Option<u64>,
    /// Of the runs, those beyond what the schedule starts on their day.
    pub reruns: Option<u64>,
    pub usd: Option<Dollars>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct WeekSpent {
    pub monday: Date,
    #[serde(flatten)]
    pub spent: Spent,
}

impl Spending {
    pub fn of(job: &Job, _activity: &Activity, _today: Date) -> Self {
        Self { runs_a_month: job.own_runs() + job.chained_runs(), ..Self::default() }
    }
}
