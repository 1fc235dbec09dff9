//! The facts that the rules ask for, taken from a job's schedule and runs.

use std::collections::BTreeMap;

use super::JobVerdict;
use super::rules::{Facts, Pace, Trial};
use crate::fleet::{Activity, Job, Outcome, Schedule, State, Work};
use crate::formats::date::{Date, Period, days_after, days_before};
use crate::formats::name::JobName;

/// A job moves at most one step in this long.
pub const DAYS_BETWEEN_STEPS: u64 = 28;
/// The time to repair a job before pausing it is advised.
const DAYS_TO_REPAIR: u64 = 14;
/// Between a weekly job's runs a month and those of one that runs twice a week.
const RARE_RUNS_A_MONTH: f64 = 5.0;

pub fn facts(job: &Job, trial: Trial, verdicts: &BTreeMap<JobName, JobVerdict>, today: Date) -> Facts {
    let verdict = &verdicts[&job.name];
    let is_needed =
        |other: &JobVerdict| other.condition.state == State::Working || other.is_pinned || other.work == Work::Watchdog;
    let is_needed_fellow = |name: &JobName| *name != job.name && verdicts.get(name).is_some_and(is_needed);
    Facts {
        work: job.work,
        state: verdict.condition.state,
        use_state: verdict.use_state,
        trial,
        pace: job.leading_schedule().map(pace),
        is_pinned: verdict.is_pinned,
        trouble_has_lasted: trouble_has_lasted(verdict, today),
        has_just_moved: ran_faster_lately(job, &verdict.activity, today),
        shares_a_needed_chain: job.leading_chain().is_some_and(|chain| chain.members.iter().any(is_needed_fellow)),
    }
}

/// A run that fails in its last step may have delivered, and pausing it would stop that.
fn trouble_has_lasted(JobVerdict { condition, activity, .. }: &JobVerdict, today: Date) -> bool {
    let delivered =
        activity.outputs.last().map(|output| output.date).max(activity.items.last().map(|item| item.date()));
    let still_delivers = condition.state == State::Failing && delivered > condition.confirmed;
    !still_delivers && condition.confirmed.is_some_and(|day| days_after(day, DAYS_TO_REPAIR) <= today)
}

pub fn is_rare(job: &Job) -> bool {
    job.leading_schedule().is_some() && job.own_runs() + job.chained_runs() < RARE_RUNS_A_MONTH
}

fn pace(schedule: &Schedule) -> Pace {
    match schedule.one_step_slower() {
        None => Pace::Monthly,
        Some(step) if schedule.runs_several_times_a_day() && step.runs_a_month() > RARE_RUNS_A_MONTH => {
            Pace::SeveralADay
        }
        Some(_) => Pace::DailyToWeekly,
    }
}

/// Whether the runs of four weeks ago, or a younger job's first ones, came at least twice as fast as today's schedule
/// starts them. That shows a change of schedule whoever made it, with no history to read.
fn ran_faster_lately(job: &Job, activity: &Activity, today: Date) -> bool {
    let runs = || activity.runs.iter().filter(|run| run.outcome != Outcome::Failed).map(|run| run.date);
    let days = if job.own_runs() + job.chained_runs() < 4.0 { 28 } else { 7 };
    let from = days_before(today, DAYS_BETWEEN_STEPS + days - 2).max(runs().next().unwrap_or(today));
    let then = Period::new(from, days_after(from, days - 1).min(today));
    let schedules =
        job.schedule.iter().filter(|own| own.enabled).chain(job.chains_that_run_it().map(|chain| &chain.schedule));
    let crons: Vec<_> = schedules.flat_map(|schedule| &schedule.crons).collect();
    let due_on = |day: Date| crons.iter().map(|cron| cron.runs_on(day) as usize).sum::<usize>();
    let due: usize = from.iter_days().take_while(|day| *day <= then.to).map(due_on).sum();
    let ran = runs().filter(|day| then.contains(*day)).count();
    ran >= 2 * due && ran >= due + 2
}
