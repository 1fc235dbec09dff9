//! What became of a proposal's reason, and what a change really saved. Pure.

use serde::Serialize;

use super::replay::{Pace, Plan, Timeline, due_in, replay, runs_a_month, share};
use super::spending::DAYS_A_MONTH;
use super::{Assessment, REPLAYED_DAYS, Trial, UseState};
use crate::fleet::{Coverage, Dollars, Job, Outcome, Run, Start, State};
use crate::formats::date::{Date, Period, days_before};
use crate::proposals::life::Outlook;
use crate::proposals::{Action, Proposal, Reason, Stage};
use crate::usage::UseKind;

/// The runs that show a job to be working, or producing, again.
const FEWEST_RUNS: usize = 3;
/// An open proposal goes once it would keep fewer findings apart, or a gate would skip fewer runs, than this.
const STILL_KEPT: f64 = 0.65;
const STILL_UNCHANGED: f64 = 0.35;
/// A merge is noticed by the next weekly run.
const DAYS_UNNOTICED: u64 = 7;

/// What a change of ours has saved.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Saved {
    /// The day on which it was seen to be made.
    pub since: Date,
    #[serde(skip)]
    pub usd: Dollars,
    pub usd_a_month: Option<Dollars>,
    /// What the replay of the runs before it promised.
    pub expected_usd_a_month: Option<Dollars>,
}

pub fn outlook(job: &Assessment, proposal: &Proposal, must_keep: bool, today: Date) -> Outlook {
    let is_gone = match (proposal.reason, job.trial) {
        (Reason::Cited, trial) => trial != Trial::Passed && trial != Trial::Skipped,
        _ if proposal.is_open() && proposal.action != Action::Restore && must_keep => true,
        (Reason::Uncited, Trial::Skipped) => return Outlook::InDoubt,
        (Reason::Uncited, trial) if proposal.is_open() => !matches!(trial, Trial::Lost { .. }),
        (Reason::Uncited, trial) => trial == Trial::Passed,
        _ if job.activity.lacks_runs => return Outlook::InDoubt,
        _ if proposal.is_open() => has_recovered(job, proposal, today),
        _ => has_earned_back(job, proposal, today),
    };
    if is_gone { Outlook::Gone } else { Outlook::Holds }
}

fn has_recovered(job: &Assessment, proposal: &Proposal, today: Date) -> bool {
    let option = || {
        job.options
            .iter()
            .find(|it| it.action == proposal.action && (it.action == Action::Gate || it.schedule == proposal.to))
    };
    match proposal.reason {
        Reason::Idle => {
            let recent = job.timeline.since(days_before(today, 27));
            job.output == State::Working && 4 * recent.count(Outcome::Produced) >= recent.slots.len()
        }
        Reason::Sparse => {
            let recent = job.timeline.since(days_before(today, 27));
            let lately = option().and_then(|it| replay(&recent, &job.spending.pace, &it.plan).findings);
            lately.is_some_and(|findings| findings.kept() < STILL_KEPT)
                && option().and_then(|it| it.findings_kept).is_some_and(|kept| kept < super::rules::KEPT)
        }
        Reason::Unchanged => {
            job.unchanged_share.is_some_and(|share| share < STILL_UNCHANGED)
                || option().is_some_and(|it| it.replay.results_changed > 0)
        }
        Reason::Unused => job.use_state == UseState::Used,
        Reason::Failing if matches!(job.output, State::Working | State::Idle) => true,
        Reason::Blocked | Reason::Failing => works_again(job, proposal.date),
        Reason::Recovered | Reason::Uncited | Reason::Cited => false,
    }
}

fn has_earned_back(job: &Assessment, proposal: &Proposal, today: Date) -> bool {
    let since = job.timeline.since(proposal.date);
    match proposal.reason {
        Reason::Idle if proposal.action == Action::Slow => {
            let (produced, all) = (since.count(Outcome::Produced), since.slots.len());
            all >= FEWEST_RUNS && 2 * produced > all && job.use_state != UseState::Unused
        }
        Reason::Sparse => findings_pile_up(job, &since, today) && job.use_state != UseState::Unused,
        Reason::Unused => {
            job.usage.uses.iter().any(|found| found.date >= proposal.date && found.kind != UseKind::Reader)
        }
        Reason::Idle => {
            runs_since(job, proposal.date).filter(|run| run.outcome == Outcome::Produced).count() >= FEWEST_RUNS
        }
        Reason::Blocked | Reason::Failing => works_again(job, proposal.date),
        Reason::Unchanged | Reason::Recovered | Reason::Uncited | Reason::Cited => false,
    }
}

/// Each of the latest runs found something, where earlier a good part of as many runs would not have. News that
/// always came as often as the new schedule runs is no pile.
fn findings_pile_up(job: &Assessment, since: &Timeline, today: Date) -> bool {
    let Some(latest) = since.slots.rchunks_exact(since.fewest_runs().max(since.slots.len() / 4)).next() else {
        return false;
    };
    let earlier = Period::new(days_before(today, REPLAYED_DAYS), days_before(latest[0].at.date_naive(), 1));
    let runs = || job.activity.runs.iter().filter(|run| earlier.contains(run.date));
    let days = runs().next().map_or(0, |first| (earlier.to - first.date).num_days() + 1);
    let found = runs().filter(|run| run.outcome == Outcome::Produced).count();
    share(latest.iter().filter(|slot| slot.outcome == Outcome::Produced).count(), latest.len()) >= 0.9
        && (found as f64) < 0.75 * job.spending.runs_a_month * days as f64 / DAYS_A_MONTH
}

fn runs_since(job: &Assessment, day: Date) -> impl DoubleEndedIterator<Item = &Run> {
    job.activity.runs.iter().filter(move |run| run.date >= day)
}

fn works_again(job: &Assessment, since: Date) -> bool {
    let count = |outcome| runs_since(job, since).filter(|run| run.outcome == outcome).count();
    !matches!(job.output, State::Blocked | State::Failing)
        && runs_since(job, since).next_back().is_some_and(|run| run.outcome <= Outcome::Quiet)
        && (count(Outcome::Produced) > 0 || count(Outcome::Quiet) + count(Outcome::Unknown) >= FEWEST_RUNS)
}

/// What the old plan would have cost since our first change that still stands, less what was spent. It takes a
/// record of every run since.
pub fn saved(job: &Job, seen: &Assessment, read: Period) -> Option<Saved> {
    let done: Vec<&Proposal> = seen.proposals.iter().filter(|it| it.status == Stage::Done).collect();
    let first = done.first().filter(|_| done.iter().all(|it| it.action != Action::Restore))?;
    let (activity, yesterday) = (&seen.activity, days_before(read.to, 1));
    let schedule = super::Workshop { job, seen }.schedule_for(first.reason)?;
    let others = job.schedules().filter(|it| !std::ptr::eq(*it, schedule)).flat_map(|it| it.crons.clone());
    let replaced = first.from.split(';').filter_map(|cron| schedule.crons.first()?.sibling(cron));
    let old: Vec<_> = replaced.chain(others).collect();
    let now: Vec<_> = job.schedules().flat_map(|it| it.crons.clone()).collect();
    let is_gate = first.action == Action::Gate;
    if activity.coverage != Coverage::Runs
        || seen.output == State::Stopped
        || !is_gate && runs_a_month(&old) <= runs_a_month(&now)
    {
        return None;
    }

    // Days before the merge add nothing, since they ran as the old plan says.
    let from = days_before(first.date, DAYS_UNNOTICED);
    let before = Period::new(days_before(from, REPLAYED_DAYS), from);
    // Without runs from before, nothing shows how many the old schedule really started.
    let known_from = activity.runs.first()?.date.max(read.from).max(activity.runs_known_from.unwrap_or(Date::MIN));
    if known_from > days_before(from, DAYS_UNNOTICED) {
        return None;
    }
    let pace = Pace::of(&old, activity, before, Date::MIN);
    let price = pace.usd().or(seen.spending.usd_a_run.filter(|_| !is_gate))?;
    let saved_in = |period: Period| {
        let would_run = due_in(&old, period).len() as f64 * pace.runs_a_month / runs_a_month(&old);
        let ran = activity.runs.iter().filter(|run| run.start == Start::Schedule && period.contains(run.date));
        let cost = |run: &Run| run.cost.usd().or(seen.spending.usd_a_run.filter(|_| run.outcome != Outcome::Failed));
        Dollars((would_run * price.0 - ran.filter_map(cost).map(|usd| usd.0).sum::<f64>()).max(0.0))
    };
    let after = Period::new(first.date, yesterday);
    let days = (after.to - after.from).num_days() + 1;
    let plan = Plan { crons: now, gate: is_gate, price: None };
    let as_advised = pace.clone().with_free_runs(&old, activity, before);
    Some(Saved {
        since: first.date,
        usd: saved_in(Period::new(from, yesterday)),
        usd_a_month: (days >= 7).then(|| saved_in(after).times(DAYS_A_MONTH / days as f64)),
        expected_usd_a_month: replay(&Timeline::of(&old, activity, &[], before), &as_advised, &plan).saves_usd,
    })
}
