//! What a skill's schedule costs in a month, and what each of our changes to it would save.

use serde::Serialize;

use super::queue::Advice;
use crate::fleet::{Cost, Dollars, Schedules, SkillName};

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Outlay {
    /// On its own schedule and in chains.
    pub runs_a_month: f64,
    /// The part that no edit of its own entry stops.
    pub chained_runs_a_month: f64,
    pub usd_a_month: Option<Dollars>,
    /// `None` also where a demotion would edit nothing.
    pub demotion_saves_usd: Option<Dollars>,
    pub disabling_saves_usd: Option<Dollars>,
}

impl Outlay {
    pub fn of(name: &SkillName, cost: &Cost, schedules: &Schedules) -> Self {
        let (own, chained) = (schedules.own_runs(name), schedules.chained_runs(name));
        let demotable = matches!(Advice::for_tracker(name, schedules), Advice::Edit { .. });
        Self {
            runs_a_month: own + chained,
            chained_runs_a_month: chained,
            usd_a_month: cost.of_runs(own + chained),
            demotion_saves_usd: cost.of_runs(own - 1.0).filter(|_| demotable),
            disabling_saves_usd: cost.of_runs(own).filter(|_| own > 0.0),
        }
    }
}
