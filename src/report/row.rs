//! One skill's entry in the report's `skills`: its totals since the records began, and a tracker's citations.

use std::cmp::Ordering;

use serde::Serialize;

use super::tracking::{Review, Signal, Tracking};
use crate::checks::judge::Tally;
use crate::fleet::{Dollars, Lifetime};
use crate::formats::name::JobName;
use crate::formats::text::shorten;
use crate::trackers::demotion::ToMonthly;
use crate::weekly::monthly_cost::MonthlyCost;

#[derive(Serialize)]
pub struct Row {
    pub name: JobName,
    pub role: Role,
    /// As it is written.
    pub schedule: Option<String>,
    /// What a demotion would make of the schedule, or why it would edit nothing.
    pub demotion: ToMonthly,
    #[serde(flatten)]
    pub cost: Lifetime,
    #[serde(flatten)]
    pub monthly: MonthlyCost,
    /// The outward articles that it wrote.
    pub articles_written: usize,
    pub judgments: Option<Tally>,
    pub tracker: Option<Tracking>,
}

/// In the report's order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Uncited,
    Cited,
    /// A tracker that has had no chance to be cited.
    Untested,
    Writer,
    Other,
}

impl Row {
    pub fn of(name: &JobName, review: Review<'_>, judgments: Option<&Tally>) -> Self {
        let survey = &review.backtest.survey;
        let jobs = &survey.fleet.jobs;
        let (cost, tracker) = (survey.cost(name, review.prices), review.tracking(name));
        let articles_written =
            survey.outward_in(review.period()).filter(|article| article.owner.as_ref() == Some(name)).count();
        let role = match tracker.as_ref().map(|tracker| tracker.signal) {
            Some(Signal::Uncited | Signal::Lapsed) => Role::Uncited,
            Some(Signal::Cited | Signal::OnRecord) => Role::Cited,
            Some(Signal::NoKeywords | Signal::NoArticles) => Role::Untested,
            None if articles_written > 0 => Role::Writer,
            None => Role::Other,
        };
        Self {
            name: name.clone(),
            role,
            schedule: jobs.schedule(name).map(|schedule| shorten(&schedule.text, 200)),
            demotion: ToMonthly::of(jobs.schedule(name)),
            monthly: MonthlyCost::of(name, &cost, jobs),
            cost,
            articles_written,
            judgments: judgments.copied(),
            tracker,
        }
    }

    pub fn by_importance(&self, other: &Self) -> Ordering {
        let dearer = |amount: fn(&Self) -> Option<Dollars>| {
            amount(other).unwrap_or_default().0.total_cmp(&amount(self).unwrap_or_default().0)
        };
        let by_role = (self.role, !self.is_scheduled()).cmp(&(other.role, !other.is_scheduled()));
        by_role.then(dearer(|row| row.monthly.usd_a_month)).then(dearer(|row| row.cost.usd))
    }

    pub fn is_scheduled(&self) -> bool {
        self.monthly.runs_a_month > 0.0
    }

    pub fn is_pinned(&self) -> bool {
        self.tracker.as_ref().is_some_and(|tracker| tracker.pinned)
    }
}
