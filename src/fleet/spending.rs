//! What a job's runs cost lately, and what its schedule will cost.

use std::collections::BTreeMap;

use serde::Serialize;

use super::timetable::Timetable;
use super::{Activity, Charge, Condition, Dollars, FleetKind, Job, State};
use crate::formats::date::{Date, Period, days_after, days_before, monday_of};

/// They cover both spans of 30 days, as far as whole weeks can.
const WEEKS: u64 = 9;
/// The days before today from which [`Spending`] needs every charge.
pub(super) const DAYS_SHOWN: u64 = 7 * WEEKS;
/// The days and the number of runs from which a price is taken: the first of these that has enough.
const RECENT: [(u64, usize); 2] = [(14, 4), (30, 1)];
/// The runs from which it is taken if none is recent, and whose commonest model is the one in use.
pub(super) const LATEST_RUNS: usize = 5;

/// Those of a month, at one every two hours.
const VERY_FREQUENT_RUNS: f64 = 360.0;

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
    /// What each run that is due adds to the month: less if few of them start, and nothing if the job has stopped.
    #[serde(skip)]
    pub usd_a_due_run: Option<Dollars>,
}

/// From records alone.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Spent {
    pub runs: Option<u64>,
    /// Of the runs, those beyond what the schedule starts on their day.
    pub reruns: Option<u64>,
    /// Of the runs, those whose cost is in `usd`.
    pub priced_runs: Option<u64>,
    pub usd: Option<Dollars>,
    /// The part of `usd` that went on reruns.
    pub reruns_usd: Option<Dollars>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct WeekSpent {
    pub monday: Date,
    #[serde(flatten)]
    pub spent: Spent,
}

impl Spending {
    pub fn of(job: &Job, activity: &Activity, today: Date) -> Self {
        let (timetable, condition) = (Timetable::of(job), Condition::of(job, activity, today));
        let spent = |from, to| Spent::of(activity, &timetable, Period::new(from, to));
        let week = |back: u64| {
            let monday = days_before(monday_of(today), 7 * back);
            WeekSpent { monday, spent: spent(monday, days_after(monday, 6).min(today)) }
        };
        let usd_a_run = match condition.state {
            // A failed run costs only what its record shows.
            State::Failing => {
                let has_failed = |charge: &&Charge| condition.since.is_none_or(|since| charge.date >= since);
                mean(activity.charges.iter().filter(has_failed))
            }
            _ => mean(recent_charges(&activity.charges, today)).or(activity.usd_a_run),
        };
        let usd_a_due_run = match condition.state {
            State::Stopped => usd_a_run.map(|_| Dollars(0.0)),
            _ if job.fleet == FleetKind::External && job.schedule.is_none() => None,
            _ => usd_a_run.map(|each| each.times(share_that_runs(activity, &timetable, today).unwrap_or(1.0))),
        };
        Self {
            last_30_days: spent(days_before(today, 29), today),
            previous_30_days: spent(days_before(today, 59), days_before(today, 30)),
            weeks: (0..WEEKS).rev().map(week).collect(),
            usd_a_run,
            minutes_a_run: activity.minutes_a_run,
            runs_a_month: timetable.runs_a_month,
            usd_a_month: usd_a_due_run.map(|each| each.times(timetable.runs_a_month)),
            usd_a_due_run,
        }
    }
}

impl Spent {
    fn of(activity: &Activity, timetable: &Timetable<'_>, period: Period) -> Self {
        let mut days = BTreeMap::<Date, (usize, Vec<&Charge>)>::new();
        for run in activity.runs.iter().filter(|run| period.contains(run.date)) {
            days.entry(run.date).or_default().0 += 1;
        }
        for charge in activity.charges.iter().filter(|charge| period.contains(charge.date)) {
            days.entry(charge.date).or_default().1.push(charge);
        }
        if activity.runs_known_from > Some(period.from)
            || days.is_empty() && activity.watched_since.is_none_or(|since| since > period.to)
        {
            return Self::default();
        }
        let (mut runs, mut reruns, mut amounts, mut rerun_amounts) = (0, 0, Vec::new(), Vec::new());
        for (day, (told, charges)) in &days {
            // Either record misses some runs, and nothing ties a charge to a run but its day.
            let (ran, allowed) = (charges.len().max(*told), timetable.allows_on(*day));
            runs += ran as u64;
            reruns += ran.saturating_sub(allowed) as u64;
            amounts.extend(charges.iter().filter_map(|charge| charge.usd));
            rerun_amounts.extend(charges.iter().skip(allowed).filter_map(|charge| charge.usd));
        }
        // No run costs nothing, which is worth saying only of a job that has a price.
        let has_price = activity.charges.iter().any(|charge| charge.usd.is_some());
        let free_if = |is_free: bool| (is_free && has_price).then_some(Dollars(0.0));
        Self {
            runs: Some(runs),
            reruns: timetable.starts_runs().then_some(reruns),
            priced_runs: Some(amounts.len() as u64),
            usd: Dollars::total(amounts).or(free_if(runs == 0)),
            reruns_usd: Dollars::total(rerun_amounts).or(free_if(reruns == 0 && timetable.starts_runs())),
        }
    }
}

/// GitHub starts few of the runs of a very frequent schedule. Where under half of those that were due lately left a
/// charge, this is their share.
fn share_that_runs(activity: &Activity, timetable: &Timetable<'_>, today: Date) -> Option<f64> {
    let (days, enough) = RECENT[0];
    let from = activity.charges.first()?.date.max(days_before(today, days));
    let due: usize = from.iter_days().take_while(|day| *day < today).map(|day| timetable.due_on(day)).sum();
    let ran = activity.charges.iter().filter(|charge| (from..today).contains(&charge.date)).count();
    (timetable.runs_a_month >= VERY_FREQUENT_RUNS && ran >= enough && 2 * ran < due).then(|| ran as f64 / due as f64)
}

/// The charges that tell what the next run will cost: recent ones, on the model in use.
pub(super) fn recent_charges(charges: &[Charge], today: Date) -> Vec<&Charge> {
    let latest = &charges[charges.len().saturating_sub(LATEST_RUNS)..];
    let within = |days| &charges[charges.partition_point(|charge| charge.date <= days_before(today, days))..];
    let recent = RECENT.into_iter().find(|(days, enough)| within(*days).len() >= *enough);
    let recent = recent.map_or(latest, |(days, _)| within(days));
    let voters = &recent[recent.len().saturating_sub(LATEST_RUNS)..];
    let votes = |model: &&Option<String>| voters.iter().filter(|charge| charge.model == **model).count();
    let in_use = voters.iter().map(|charge| &charge.model).max_by_key(votes);
    recent.iter().filter(|charge| Some(&charge.model) == in_use).collect()
}

fn mean<'a>(charges: impl IntoIterator<Item = &'a Charge>) -> Option<Dollars> {
    let amounts: Vec<Dollars> = charges.into_iter().filter_map(|charge| charge.usd).collect();
    Some(Dollars::total(amounts.iter().copied())?.times(1.0 / amounts.len() as f64))
}
