//! The report's totals, and how a figure is written.

use serde::Serialize;

use super::row::{Role, Row};
use crate::checks::verdict::jobs::{Action, JobSummary};
use crate::fleet::Dollars;

/// Stands for a figure that is not known or does not apply.
pub const NONE: &str = "–";

/// Each sum leaves out the jobs for which it is not known.
#[derive(Serialize)]
pub struct Totals {
    pub runs: u64,
    pub recorded_runs: u64,
    pub usd: Option<Dollars>,
    pub usd_a_month: Option<Dollars>,
    pub uncited_usd_a_month: Option<Dollars>,
    /// For the uncited trackers that are not pinned.
    pub demotion_saves_usd: Option<Dollars>,
    pub last_30_days: Recent,
    /// A month, by the advice to slow and to pause.
    pub saves_usd: Option<Dollars>,
    /// A month, on the jobs whose advice is repair.
    pub lost_usd: Option<Dollars>,
}

#[derive(Serialize)]
pub struct Recent {
    pub runs: Option<u64>,
    pub reruns: Option<u64>,
    pub usd: Option<Dollars>,
}

impl Totals {
    pub fn of(jobs: &[&JobSummary], skills: &[Row]) -> Self {
        let uncited = || skills.iter().filter(|row| row.role == Role::Uncited);
        let count = |count: fn(&JobSummary) -> Option<u64>| {
            jobs.iter().filter_map(|job| count(job)).reduce(u64::saturating_add)
        };
        let advised = |is_repair: bool| {
            let advice = jobs.iter().filter_map(|job| job.advice.as_ref());
            sum(advice.filter(|advice| (advice.action == Action::Repair) == is_repair).map(|advice| advice.saves_usd))
        };
        Self {
            runs: skills.iter().filter_map(|row| row.cost.runs.total).fold(0, u64::saturating_add),
            recorded_runs: skills.iter().map(|row| row.cost.runs.recorded).sum(),
            usd: Dollars::total(skills.iter().filter_map(|row| row.cost.usd)),
            usd_a_month: sum(jobs.iter().map(|job| monthly(job))),
            uncited_usd_a_month: sum(uncited().map(|row| row.monthly.usd_a_month)),
            demotion_saves_usd: sum(uncited().filter(|row| !row.is_pinned()).map(|row| row.monthly.demotion_saves_usd)),
            last_30_days: Recent {
                runs: count(|job| job.spending.last_30_days.runs),
                reruns: count(|job| job.spending.last_30_days.reruns),
                usd: sum(jobs.iter().map(|job| job.spending.last_30_days.usd)),
            },
            saves_usd: advised(false),
            lost_usd: advised(true).filter(|usd| usd.0 > 0.0),
        }
    }
}

/// `None` for a job that no schedule starts.
pub fn monthly(job: &JobSummary) -> Option<Dollars> {
    job.spending.usd_a_month.filter(|_| job.is_scheduled())
}

pub fn estimate(usd: Dollars) -> String {
    format!("≈{usd}")
}

/// Of the amounts as they are shown, so that a total agrees with its rows to the cent.
fn sum(amounts: impl Iterator<Item = Option<Dollars>>) -> Option<Dollars> {
    Dollars::total(amounts.flatten().map(|usd| Dollars(format!("{:.2}", usd.0).parse().unwrap_or(usd.0))))
}
