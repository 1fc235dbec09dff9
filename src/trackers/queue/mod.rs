//! The rules of the Demotion Queue: a demotion is proposed, then declined or done, and later restored or disabled.

use std::collections::{BTreeMap, BTreeSet};

use chrono::Months;

use crate::change::{Review, ReviewState, Reviews};
use crate::fleet::Jobs;
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::trackers::demotion::{Demotion, Event, NoEdit, Stage, Step, ToMonthly};
use crate::trackers::ledger::Status;

/// How long a demoted tracker may stay uncited before it is proposed for disabling.
const GRACE: Months = Months::new(3);

#[derive(Debug, Clone, Default)]
pub struct Queue {
    pub demotions: BTreeMap<JobName, Demotion>,
    /// The trackers that stopped being demoted in this week.
    pub released: BTreeSet<JobName>,
}

/// What is known today of one tracker, its schedule and its pull requests.
#[derive(Debug, Clone)]
pub struct Facts<'a> {
    pub status: Status,
    pub today: Date,
    /// As written.
    pub schedule: &'a str,
    pub to_monthly: ToMonthly,
    pub reviews: BTreeMap<Step, &'a Review>,
    /// Whether anything was published lately that could have cited it, and all of it was read.
    pub had_chance: bool,
}

impl<'a> Facts<'a> {
    pub fn of(name: &JobName, status: Status, jobs: &'a Jobs, reviews: &'a Reviews, today: Date) -> Self {
        let schedule = jobs.schedule(name);
        Self {
            status,
            today,
            schedule: schedule.map_or("", |schedule| &schedule.text),
            to_monthly: ToMonthly::of(schedule),
            reviews: Step::ALL.into_iter().filter_map(|step| Some((step, reviews.get(&step.key(name))?))).collect(),
            had_chance: false,
        }
    }

    fn is(&self, state: NoEdit) -> bool {
        self.to_monthly == ToMonthly::Note(state)
    }
}

/// The entry that a tracker has now, given the one that it had.
pub fn follow(before: Option<&Demotion>, now: &Facts<'_>) -> Option<Demotion> {
    let is_demoted = now.status == Status::Demote;
    // After a declined restore, a new demotion starts afresh.
    let mut demotion = match before.filter(|old| !is_demoted || old.stage(Step::Restore) != Some(Stage::Declined)) {
        Some(old) => old.clone(),
        None if is_demoted => Demotion { since: now.today, to_monthly: now.to_monthly.clone(), events: Vec::new() },
        None => return None,
    };
    record_decisions(&mut demotion, now);
    if is_demoted { Some(while_demoted(demotion, now)) } else { once_released(demotion, now) }
}

/// Records what people did, on GitHub or in the schedule itself.
fn record_decisions(demotion: &mut Demotion, now: &Facts<'_>) {
    demotion.events.pop_if(|event| is_refusal_taken_back(event, now));
    let Some((step, since)) = demotion.open_step() else { return };
    let (stage, pull_request) = match now.reviews.get(&step) {
        Some(review) if review.state == ReviewState::Merged && review.since == since => {
            (Stage::Done, Some(review.number))
        }
        _ if is_carried_out(step, demotion, now) => (Stage::Done, None),
        Some(review) if review.state == ReviewState::Declined => (Stage::Declined, Some(review.number)),
        _ => return,
    };
    demotion.events.push(Event { step, stage, date: now.today, pull_request });
}

/// A person can reopen the pull request that they closed.
fn is_refusal_taken_back(event: &Event, now: &Facts<'_>) -> bool {
    let review = now.reviews.get(&event.step).filter(|review| Some(review.number) == event.pull_request);
    event.stage == Stage::Declined
        && review.is_some_and(|review| matches!(review.state, ReviewState::Open | ReviewState::Merged))
}

fn is_carried_out(step: Step, demotion: &Demotion, now: &Facts<'_>) -> bool {
    match step {
        // A schedule that has vanished, as in a broken merge, is not a demotion carried out.
        Step::Demote => matches!(now.to_monthly, ToMonthly::Note(state) if state != NoEdit::Absent),
        Step::Disable => now.is(NoEdit::Absent) || now.is(NoEdit::Disabled),
        Step::Restore => !is_in_force(demotion, now),
    }
}

/// Whether the schedule is still our monthly one or our pause, and no choice of the owner's.
fn is_in_force(demotion: &Demotion, now: &Facts<'_>) -> bool {
    match now.to_monthly {
        ToMonthly::Note(NoEdit::Absent) => false,
        ToMonthly::Note(NoEdit::Disabled) => demotion.stage(Step::Disable) == Some(Stage::Done),
        _ => matches!(&demotion.to_monthly, ToMonthly::Edit { to, .. } if to == now.schedule),
    }
}

fn while_demoted(mut demotion: Demotion, now: &Facts<'_>) -> Demotion {
    demotion.events.retain(|event| event.step != Step::Restore);
    if demotion.events.is_empty() {
        demotion.to_monthly = now.to_monthly.clone();
    }
    let grace_ends = monthly_since(&demotion).and_then(|since| since.checked_add_months(GRACE));
    let is_overdue = grace_ends.is_some_and(|end| end <= now.today);
    if is_overdue && now.is(NoEdit::AlreadyRare) && now.had_chance && demotion.stage(Step::Disable).is_none() {
        propose(Step::Disable, &mut demotion, now);
    }
    demotion
}

fn monthly_since(demotion: &Demotion) -> Option<Date> {
    match demotion.to_monthly {
        ToMonthly::Note(NoEdit::AlreadyRare) => Some(demotion.since),
        _ => demotion.last(Step::Demote).filter(|event| event.stage == Stage::Done).map(|event| event.date),
    }
}

/// The entry stays only while there is something of ours to undo.
fn once_released(mut demotion: Demotion, now: &Facts<'_>) -> Option<Demotion> {
    if !is_in_force(&demotion, now) || demotion.stage(Step::Restore) == Some(Stage::Done) {
        return None;
    }
    if demotion.stage(Step::Restore).is_none() && now.status == Status::Pass {
        propose(Step::Restore, &mut demotion, now);
    }
    if demotion.stage(Step::Disable) == Some(Stage::Proposed) {
        demotion.events.retain(|event| event.step != Step::Disable);
    }
    Some(demotion)
}

fn propose(step: Step, demotion: &mut Demotion, now: &Facts<'_>) {
    demotion.events.push(Event { step, stage: Stage::Proposed, date: now.today, pull_request: None });
    record_decisions(demotion, now);
}

#[cfg(test)]
mod tests;
