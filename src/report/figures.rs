//! The report's totals, and how a figure is written.

use serde::Serialize;

use super::row::{Role, Row};
use crate::assess::{Action, JobSummary};
use crate::fleet::{Dollars, Spending, Spent};
use crate::formats::text::counted;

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
    /// Of the runs, those whose cost is in `usd`.
    pub priced_runs: Option<u64>,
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
                priced_runs: count(|job| job.spending.last_30_days.priced_runs),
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

/// Whether the month's estimate rests on one or two of its runs, for want of records of the others.
pub fn is_rough(job: &JobSummary) -> bool {
    let periods = [job.spending.last_30_days, job.spending.previous_30_days];
    let count = |count: fn(&Spent) -> Option<u64>| periods.iter().filter_map(count).fold(0, u64::saturating_add);
    let (priced, runs) = (count(|spent| spent.priced_runs), count(|spent| spent.runs));
    monthly(job).is_some_and(|usd| usd.0 > 0.0) && (1..=2).contains(&priced) && priced < runs
}

pub fn estimate(usd: Dollars) -> String {
    format!("≈{usd}")
}

/// A recorded cost, marked where some of the runs left no record of theirs.
pub fn at_least(usd: Dollars, lacks_runs: bool) -> String {
    if lacks_runs && usd.0 >= 0.005 { format!("≥{usd}") } else { usd.to_string() }
}

/// The mean cost of a run in the last 30 days, against the 30 before.
pub struct PriceChange {
    before: Dollars,
    now: Dollars,
}

impl PriceChange {
    const FEWEST_RUNS: u64 = 3;
    const SMALLEST_SHARE: f64 = 0.2;

    /// `None` if it is too small to tell from chance. Sums would not do, since many runs leave no record.
    pub fn of(spending: &Spending) -> Option<Self> {
        let mean = |spent: Spent| {
            let runs = spent.priced_runs.filter(|runs| *runs >= Self::FEWEST_RUNS)?;
            Some(spent.usd?.times(1.0 / runs as f64)).filter(|usd| usd.0 > 0.0)
        };
        let change = Self { before: mean(spending.previous_30_days)?, now: mean(spending.last_30_days)? };
        (change.share() >= Self::SMALLEST_SHARE).then_some(change)
    }

    pub fn is_rise(&self) -> bool {
        self.now > self.before
    }

    pub fn percent(&self) -> String {
        format!("{:.0}%", self.share() * 100.0)
    }

    fn share(&self) -> f64 {
        (self.now.0 / self.before.0 - 1.0).abs()
    }
}

/// A job's runs and cost in words, each with its label.
pub fn costs(job: &JobSummary) -> Vec<(&'static str, String)> {
    let spending = &job.spending;
    let change = PriceChange::of(spending).map(|change| {
        let direction = if change.is_rise() { "dearer" } else { "cheaper" };
        format!("a run got {} {direction}, from {} to {}", change.percent(), change.before, change.now)
    });
    let month = monthly(job).zip(spending.usd_a_due_run).map(|(usd, each)| match usd.0 > 0.0 {
        true => format!("about {usd}, for {:.1} runs at {} each", spending.runs_a_month, each.precise()),
        false => usd.to_string(),
    });
    let all = [
        ("Last 30 days", spent(spending.last_30_days)),
        ("30 days before", spent(spending.previous_30_days)),
        ("Change", change),
        ("A month", month),
    ];
    all.into_iter().filter_map(|(label, words)| Some((label, words?))).collect()
}

/// Such as `30 runs, including 2 reruns ($0.60); $9.00 spent`.
fn spent(spent: Spent) -> Option<String> {
    let runs = counted(spent.runs? as usize, "run");
    let reruns = spent.reruns.filter(|reruns| *reruns > 0).map(|reruns| {
        let cost = spent.reruns_usd.map(|usd| format!(" ({usd})")).unwrap_or_default();
        format!(", including {}{cost}", counted(reruns as usize, "rerun"))
    });
    let cost = spent.usd.map(|usd| match spent.priced_runs.filter(|priced| Some(*priced) != spent.runs) {
        Some(priced) => format!("; {usd} spent on the {priced} with a cost on record"),
        None => format!("; {usd} spent"),
    });
    Some(format!("{runs}{}{}", reruns.unwrap_or_default(), cost.unwrap_or_default()))
}

/// Of the amounts as they are shown, so that a total agrees with its rows to the cent.
fn sum(amounts: impl Iterator<Item = Option<Dollars>>) -> Option<Dollars> {
    Dollars::total(amounts.flatten().map(|usd| Dollars(format!("{:.2}", usd.0).parse().unwrap_or(usd.0))))
}
