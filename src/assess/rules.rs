//! Which of a job's options to advise, if any. Pure.

use super::options::{Change, Workshop};
use super::replay::{Basis, Findings, RARE_RUNS_A_MONTH, due_in, replay, runs_a_month};
use super::{Assessment, Trial, UseState};
use crate::change::{Repo, ReviewState};
use crate::fleet::{Cron, Input, Job, Outcome, State, Work};
use crate::formats::date::{Date, Period, days_after, days_before};
use crate::proposals::life::DAYS_BETWEEN_STRIDES;
use crate::proposals::{Action, Reason, key};

/// The time to repair a job before pausing it is advised.
const DAYS_TO_REPAIR: u64 = 7;
/// The share of its findings that a slower schedule must keep apart.
pub const KEPT: f64 = 0.8;
/// And in the last four weeks, so that a job that is getting busier is not fitted to its past. Fewer runs vary more.
const KEPT_LATELY: f64 = 0.75;
const KEPT_IF_IDLE: f64 = 0.5;
/// Those of a job that runs on weekdays.
const DAILY_RUNS_A_MONTH: f64 = 20.0;
/// The gate takes a minute, so a run must take more than two to be worth one.
const GATE_MINUTES: f64 = 2.0;

/// How a job is bound to others.
#[derive(Debug, Clone, Copy, Default)]
pub struct Bonds {
    /// It shares its schedule with a job that works, is pinned or is a watchdog.
    pub is_needed_in_chain: bool,
    /// Another member of its chain has a proposal, open or declined.
    pub is_spoken_for: bool,
    pub was_declined_for_chain: bool,
    /// It broke together with other jobs, so one repair mends them all.
    pub shares_its_trouble: bool,
}

pub fn advise(job: &Job, seen: &Assessment, bonds: Bonds, repo: &Repo) -> Option<(Reason, Change)> {
    let today = repo.today;
    let workshop = Workshop { job, seen };
    // What is switched off, or started by hand, wastes nothing by its schedule.
    if seen.pinned || job.leading_schedule().is_none() && job.can_be_edited() {
        return None;
    }
    let pause = || {
        workshop
            .pause(Some(job.leading_schedule()?))
            .ok()
            .filter(|_| !bonds.is_needed_in_chain && !bonds.was_declined_for_chain)
    };
    // Tests that fail are doing their job, so ordinary automation is never switched off for that.
    let repair_or_pause = || {
        // Nor is a job whose output others still used lately, since a pause would lose whatever it does deliver.
        let is_missed = seen.last_use.is_some_and(|day| day > days_before(today, DAYS_BETWEEN_STRIDES));
        let may_pause =
            job.work != Work::Automation && !is_missed && !bonds.shares_its_trouble && trouble_has_lasted(seen, today);
        may_pause.then(pause).flatten().unwrap_or_else(|| workshop.repair())
    };
    match (seen.output, seen.trial) {
        (State::Blocked, _) => Some((Reason::Blocked, repair_or_pause())),
        (State::Failing, _) => Some((Reason::Failing, repair_or_pause())),
        (State::Stopped, _) => None,
        (_, Trial::Lost { is_overdue: true, .. }) => {
            Some((Reason::Uncited, workshop.pause(job.schedule.as_ref()).ok()?))
        }
        (_, Trial::Lost { .. }) => {
            let own = job.schedule.as_ref().filter(|own| own.starts_runs())?;
            Some((Reason::Uncited, workshop.slow(&own.crons[0].sibling(&own.crons[0].monthly()?)?, Some(own)).ok()?))
        }
        _ if bonds.was_declined_for_chain || has_just_moved(job, seen, today) || was_undone(job, seen, repo) => None,
        _ => {
            let (reason, change) = slower(job, seen, pause).or_else(|| Some((Reason::Unchanged, gate(job, seen)?)))?;
            // While the list of its runs cannot be had, only what people did with its output is known.
            (reason == Reason::Unused || !seen.activity.lacks_runs)
                .then(|| (reason, if bonds.is_needed_in_chain { change.out_of_its_chain() } else { change }))
        }
    }
}

fn slower(job: &Job, seen: &Assessment, pause: impl Fn() -> Option<Change>) -> Option<(Reason, Change)> {
    let schedule = job.leading_schedule().filter(|_| job.work != Work::Automation)?;
    let is_daily_or_less = !schedule.runs_several_times_a_day();
    if !matches!(seen.output, State::Working | State::Idle) || job.work == Work::Watchdog && is_daily_or_less {
        return None;
    }
    let is_idle = seen.output == State::Idle && seen.timeline.found().is_some();
    let is_unused = seen.use_state == UseState::Unused && seen.trial == Trial::None;
    let outright = is_idle.then_some(Reason::Idle).or(is_unused.then_some(Reason::Unused));
    let Some(stride) = schedule.one_step_slower() else { return outright.zip(pause()) };

    let runs_of = |change: &Change| {
        change.schedule.as_ref().and_then(|cron| stride.sibling(cron)).map_or(0.0, |cron| cron.runs_a_month())
    };
    let within_a_stride = |it: &&Change| it.action == Action::Slow && runs_of(it) >= stride.runs_a_month() * 0.99;
    let slowest_first = || seen.options.iter().rev().filter(within_a_stride);
    // Where the scheduler drops most runs already, halving the cron would save little.
    let halves = |it: &&Change| {
        runs_of(it) <= schedule.runs_a_month() * 0.51 && 3.0 * it.replay.saves_runs >= seen.spending.pace.runs_a_month
    };
    let keeps = |findings: Option<Findings>| findings.is_some_and(|findings| findings.kept() >= KEPT);
    let recent = seen.timeline.lately();
    let lately = |it: &Change| replay(&recent, &seen.spending.pace, &it.plan).findings;
    let still_keeps = |it: &Change| lately(it).is_none_or(|findings| findings.kept() >= KEPT_LATELY);
    let fitting = (slowest_first().filter(halves).find(|it| keeps(it.replay.findings) && still_keeps(it)))
        .or_else(|| slowest_first().filter(halves).find(|it| is_daily_or_less && keeps(lately(it))));
    match (fitting, outright) {
        _ if is_unused => Some((outright?, slowest_first().next()?.clone())),
        // Most due runs of a frequent job are quiet however much it finds, so only a replay shows what can go.
        (None, Some(Reason::Idle)) if !is_daily_or_less && seen.timeline.basis == Basis::Due => None,
        // A frequent job that is idle but for bursts needs its pace for those.
        (None, Some(idle)) => {
            Some((idle, slowest_first().find(|it| is_daily_or_less || it.findings_kept >= Some(KEPT_IF_IDLE))?.clone()))
        }
        (fitting, _) => Some((outright.unwrap_or(Reason::Sparse), fitting?.clone())),
    }
}

fn gate(job: &Job, seen: &Assessment) -> Option<Change> {
    let gate = seen.options.iter().find(|option| option.action == Action::Gate)?;
    let pace = &seen.spending.pace;
    let costs_more = match pace.minutes {
        Some(minutes) => minutes > GATE_MINUTES || pace.model_usd.is_some_and(|usd| usd.0 > 0.0),
        None => job.profile.uses_model || job.profile.runners.len() > 1,
    };
    let loses_nothing = gate.replay.results_changed == 0 && gate.findings_kept.is_none_or(|kept| kept >= KEPT);
    let repeats_itself = job.profile.input == Input::Code && seen.unchanged_share >= Some(0.5);
    (repeats_itself && seen.spending.runs_a_month >= DAILY_RUNS_A_MONTH && costs_more && loses_nothing)
        .then(|| gate.clone())
}

/// A run that fails in its last step may have delivered, and pausing it would stop that.
fn trouble_has_lasted(Assessment { condition, activity, .. }: &Assessment, today: Date) -> bool {
    let delivered =
        activity.outputs.last().map(|output| output.date).max(activity.items.last().map(|item| item.date()));
    let still_delivers = condition.state == State::Failing && delivered > condition.confirmed;
    !still_delivers && condition.confirmed.is_some_and(|day| days_after(day, DAYS_TO_REPAIR) <= today)
}

/// We slowed it, and it has been sped up since. That tells a refusal where no table is kept.
fn was_undone(job: &Job, seen: &Assessment, repo: &Repo) -> bool {
    let was_slower =
        seen.activity.earlier_schedule.as_ref().is_some_and(|(_, before)| before.runs_a_month() < 0.8 * job.own_runs());
    let review = repo.reviews.get(&key(Action::Slow, Reason::Idle, &job.name));
    was_slower && seen.proposals.is_empty() && review.is_some_and(|review| review.state == ReviewState::Merged)
}

/// Whoever slowed it. Where the history does not say, the runs do: four weeks ago they came twice as fast as today's
/// schedule starts them.
fn has_just_moved(job: &Job, seen: &Assessment, today: Date) -> bool {
    let crons: Vec<Cron> = job.schedules().flat_map(|schedule| schedule.crons.clone()).collect();
    if let Some((day, before)) = &seen.activity.earlier_schedule {
        return today < days_after(*day, DAYS_BETWEEN_STRIDES) && before.runs_a_month() > 1.2 * runs_a_month(&crons);
    }
    let ran = || seen.activity.runs.iter().filter(|run| run.outcome != Outcome::Failed).map(|run| run.date);
    let days = if runs_a_month(&crons) < RARE_RUNS_A_MONTH - 1.0 { 28 } else { 7 };
    let from = days_before(today, DAYS_BETWEEN_STRIDES + days - 2).max(ran().next().unwrap_or(today));
    let then = Period::new(from, days_after(from, days - 1).min(today));
    let (due, ran) = (due_in(&crons, then).len(), ran().filter(|day| then.contains(*day)).count());
    ran >= 2 * due && ran >= due + 2
}
