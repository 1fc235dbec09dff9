//! Which runs to ask about. A run's jobs take a request, so a few runs must stand for all that are like them.

use std::collections::BTreeMap;

use super::billing::whole_minutes;
use super::credits::AgentUsage;
use crate::formats::date::{Date, days_before};
use crate::services::github::{Conclusion, RunJob, WorkflowRun};

const RECENT_DAYS: u64 = 30;
/// The next month will be more like the last than like those before.
const WEIGHT_OF_OLDER: f64 = 0.25;
/// So many failures in a row make a job failing, and only a run's jobs tell a time-out from a person's cancelling.
const LATEST_CANCELLED: usize = 3;

/// What is known of a run beyond the list.
#[derive(Debug, Clone)]
pub struct Sample {
    pub jobs: Vec<RunJob>,
    pub usage: Option<AgentUsage>,
}

/// Runs that the list cannot tell much apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stratum {
    /// Rises by one as the length doubles.
    pub length: u32,
    conclusion: Option<Conclusion>,
    was_run_again: bool,
    is_recent: bool,
}

impl Stratum {
    pub fn of(run: &WorkflowRun, today: Date) -> Self {
        Self {
            length: whole_minutes(run.length()).log2() as u32,
            conclusion: run.conclusion,
            was_run_again: run.attempts() > 1,
            is_recent: run.date() > days_before(today, RECENT_DAYS),
        }
    }

    /// The least is the most alike.
    pub fn distance(self, other: Self) -> impl Ord {
        (
            self.length.abs_diff(other.length),
            self.was_run_again != other.was_run_again,
            self.conclusion != other.conclusion,
            self.is_recent != other.is_recent,
        )
    }
}

/// What the list shows of a run's cost. Within a stratum, cost is taken to grow with it.
pub fn size(run: &WorkflowRun) -> f64 {
    whole_minutes(run.length()) * f64::from(run.attempts())
}

/// At most `most` of `runs`, which are oldest first. However many of the first are taken, they are a fair sample.
pub fn order<'a>(runs: &[&'a WorkflowRun], today: Date, most: usize) -> Vec<&'a WorkflowRun> {
    let mut chosen = telling_failures(runs);
    let billed = || runs.iter().copied().filter(|run| run.conclusion != Some(Conclusion::StartupFailure));
    let (count, total) = (billed().count() as f64, billed().map(size).sum::<f64>());
    let mut strata = BTreeMap::<Stratum, Vec<&WorkflowRun>>::new();
    billed().for_each(|run| strata.entry(Stratum::of(run, today)).or_default().push(run));
    // A stratum matters for its minutes, and for its number: many short runs may each start a matrix, or no agent.
    let with_share = |(stratum, mut runs): (Stratum, Vec<&'a WorkflowRun>)| {
        let share = runs.iter().map(|run| size(run) / total + 1.0 / count).sum::<f64>();
        let taken = chosen.iter().filter(|run| Stratum::of(run, today) == stratum).count();
        runs.retain(|run| chosen.iter().all(|other| other.id != run.id));
        runs.sort_by_key(|run| run.length());
        (share * if stratum.is_recent { 1.0 } else { WEIGHT_OF_OLDER }, taken as u32, runs)
    };
    let mut strata: Vec<(f64, u32, Vec<&WorkflowRun>)> = strata.into_iter().map(with_share).collect();
    // As seats are shared among parties, by a rule that gives the small ones their first early.
    let claim = |(share, taken, _): &(f64, u32, _)| share / (f64::from(*taken) + 0.25);
    while chosen.len() < most
        && let Some((_, taken, runs)) =
            strata.iter_mut().filter(|(.., runs)| !runs.is_empty()).max_by(|a, b| claim(a).total_cmp(&claim(b)))
    {
        *taken += 1;
        // The median, then the quartiles, then the eighths.
        let quantile = f64::from(taken.reverse_bits()) / 2f64.powi(32);
        chosen.push(runs.remove((quantile * runs.len() as f64) as usize));
    }
    chosen
}

/// Of the runs since the last success: the last that failed, and the latest that may have timed out.
fn telling_failures<'a>(runs: &[&'a WorkflowRun]) -> Vec<&'a WorkflowRun> {
    let since = || runs.iter().rev().copied().take_while(|run| run.conclusion != Some(Conclusion::Success));
    let failed = since().find(|run| matches!(run.conclusion, Some(Conclusion::Failure | Conclusion::TimedOut)));
    let cancelled = since().filter(|run| run.conclusion == Some(Conclusion::Cancelled) && size(run) > 1.0);
    failed.into_iter().chain(cancelled.take(LATEST_CANCELLED)).collect()
}
