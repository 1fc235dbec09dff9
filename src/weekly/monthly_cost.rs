//! What a skill's schedule costs in a month, and what each of our changes to it would save.

use serde::Serialize;

use crate::fleet::{Dollars, Jobs, Lifetime};
use crate::formats::name::JobName;
use crate::trackers::demotion::ToMonthly;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct MonthlyCost {
    /// On its own schedule and in chains.
    pub runs_a_month: f64,
    /// The part that no edit of its own entry stops.
    pub chained_runs_a_month: f64,
    pub usd_a_month: Option<Dollars>,
    /// `None` also where a demotion would edit nothing.
    pub demotion_saves_usd: Option<Dollars>,
    pub disabling_saves_usd: Option<Dollars>,
}

impl MonthlyCost {
    pub fn of(name: &JobName, cost: &Lifetime, jobs: &Jobs) -> Self {
        let (own, chained) = jobs.runs_a_month(name);
        let demotable = matches!(ToMonthly::of(jobs.schedule(name)), ToMonthly::Edit { .. });
        Self {
            runs_a_month: own + chained,
            chained_runs_a_month: chained,
            usd_a_month: cost.of_runs(own + chained),
            demotion_saves_usd: cost.of_runs(own - 1.0).filter(|_| demotable),
            disabling_saves_usd: cost.of_runs(own).filter(|_| own > 0.0),
        }
    }
}
