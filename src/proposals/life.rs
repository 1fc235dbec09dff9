//! The life of a proposal: open, then declined, withdrawn or done, and later restored. Pure.

use super::{Action, Proposal, Reason, Stage};
use crate::change::{Review, ReviewState, Reviews};
use crate::fleet::Schedule;
use crate::formats::date::{Date, days_after};
use crate::formats::text::one_line;

/// A job moves at most one stride in this long.
pub const DAYS_BETWEEN_STRIDES: u64 = 28;

/// One job today, as far as its proposals depend on it.
pub struct Today<'a> {
    pub date: Date,
    /// The one that an edit changes. `None` where it has vanished, as in a broken merge, which tells nothing.
    pub schedule: Option<&'a Schedule>,
    /// The job's own, which is the one that a demotion changes.
    pub own_schedule: Option<&'a Schedule>,
    /// The day on which its schedule last changed, where the history tells.
    pub changed_on: Option<Date>,
    pub is_gated: bool,
    pub reviews: &'a Reviews,
    /// The proposal that today's advice calls for.
    pub advised: Option<Proposal>,
    pub outlook: &'a dyn Fn(&Proposal) -> Outlook,
}

/// What the evidence says of a proposal's reason. It takes more to withdraw one than to hold it back, so that a job
/// near the line is not proposed and withdrawn by turns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outlook {
    Holds,
    /// What would tell could not be seen, so nothing moves but by a person.
    InDoubt,
    /// An open proposal is no longer wanted, and one that is done is to be undone.
    Gone,
}

/// One job's proposals after this run, oldest first, given those before it. At most one is open.
pub fn follow(before: &[Proposal], today: &Today<'_>) -> Vec<Proposal> {
    let mut all: Vec<Proposal> = before.iter().filter_map(|proposal| proposal.clone().after_review(today)).collect();
    settle_done(&mut all, today);
    let advised = today.advised.clone().filter(|advised| allows(&all, advised.action, advised.reason, today.date));
    let rank = |it: &Proposal| (it.reason.is_of_trial(), it.action == Action::Pause);
    // A trial's verdict comes before other advice, and a job that cannot work at all is better paused than slowed.
    let highest = all.iter().filter(|it| it.is_open()).chain(&advised).map(rank).max();
    all.retain(|it| !it.is_open() || Some(rank(it)) == highest);
    if !all.iter().any(Proposal::is_open) {
        let back = restoration(&all, today).filter(|back| allows(&all, back.action, back.reason, today.date));
        all.extend(back.or(advised).and_then(|next| next.dated_as_on_github(today).after_review(today)));
    }
    all
}

/// What was declined stays declined, and only a lost trial moves a job twice in 28 days.
pub fn allows(all: &[Proposal], action: Action, reason: Reason, today: Date) -> bool {
    let is_alike = |it: &Proposal| it.action == action && it.reason.is_of_trial() == reason.is_of_trial();
    let is_settled = |it: &Proposal| it.status == Stage::Declined || reason.is_of_trial() && it.status == Stage::Done;
    let has_just_moved = all.iter().any(|it| it.status == Stage::Done && it.is_recent(today));
    !all.iter().any(|it| is_alike(it) && is_settled(it))
        && (action == Action::Restore || reason.is_of_trial() || !has_just_moved)
}

impl Proposal {
    fn schedule<'a>(&self, today: &Today<'a>) -> Option<&'a Schedule> {
        if self.reason.is_of_trial() { today.own_schedule } else { today.schedule }
    }

    /// Where no table was kept, an open pull request still tells since when it has been proposed.
    fn dated_as_on_github(self, today: &Today<'_>) -> Self {
        let open = today.reviews.get(&self.key()).filter(|it| it.state == ReviewState::Open);
        Self { date: open.filter(|_| !self.reason.is_of_trial()).map_or(self.date, |review| review.since), ..self }
    }

    /// Records what people did, on GitHub or in the schedule itself. `None` withdraws it.
    fn after_review(self, today: &Today<'_>) -> Option<Self> {
        let review = today.reviews.get(&self.key());
        let number = review.map(|review| review.number).filter(|number| *number > 0);
        let becomes = |status, pull_request| Self { status, date: today.date, pull_request, ..self.clone() };
        // The queue's entries say when a change was noticed, and the table's when it was made.
        let made_on = [today.changed_on, review.and_then(|it| it.merged_on)]
            .into_iter()
            .flatten()
            .find(|day| (self.date..=today.date).contains(day));
        let done = |pull_request| Self {
            date: made_on.filter(|_| !self.reason.is_of_trial()).unwrap_or(today.date),
            ..becomes(Stage::Done, pull_request)
        };
        let was_reopened = self.was_closed && number == self.pull_request;
        match (self.status, review.map(|review| (review.state, review.since))) {
            (Stage::Declined, Some((ReviewState::Open | ReviewState::Merged, since))) if was_reopened => {
                Self { status: Stage::Proposed, date: since, was_closed: false, ..self }.after_review(today)
            }
            (Stage::Declined | Stage::Done, _) => Some(self),
            (_, Some((ReviewState::Merged, since))) if since == self.date => Some(done(number)),
            _ if self.is_carried_out(today) => Some(done(None)),
            (_, Some((ReviewState::Declined, _))) => {
                Some(Self { was_closed: true, ..becomes(Stage::Declined, number) })
            }
            _ => {
                let pull_request = review.and_then(Review::open_number).or(self.pull_request);
                self.is_still_wanted(today).then_some(Self { pull_request, ..self })
            }
        }
    }

    fn is_in_force(&self, today: &Today<'_>) -> bool {
        self.schedule(today).is_some_and(|schedule| match &self.to {
            _ if self.action == Action::Gate => today.is_gated,
            Some(to) => schedule.starts_runs() && *to == schedule.text,
            None => !schedule.starts_runs(),
        })
    }

    /// Any monthly schedule, or none, meets a demotion.
    fn is_carried_out(&self, today: &Today<'_>) -> bool {
        let is_rare = |schedule: &Schedule| !schedule.starts_runs() || schedule.crons[0].monthly().is_none();
        let is_demotion = (self.action, self.reason) == (Action::Slow, Reason::Uncited);
        self.is_in_force(today) || is_demotion && self.schedule(today).is_some_and(is_rare)
    }

    fn is_still_wanted(&self, today: &Today<'_>) -> bool {
        let is_as_it_was = |schedule: &Schedule| {
            one_line(&schedule.text) == one_line(&self.from)
                && (self.action == Action::Restore || schedule.starts_runs())
        };
        self.schedule(today).is_some_and(is_as_it_was) && (today.outlook)(self) != Outlook::Gone
    }

    pub fn is_recent(&self, today: Date) -> bool {
        today < days_after(self.date, DAYS_BETWEEN_STRIDES)
    }
}

/// What is done stays while there is something of ours to undo, or while it holds the next stride back. The Demotion
/// Queue keeps its own for as long as their entry.
fn settle_done(all: &mut Vec<Proposal>, today: &Today<'_>) {
    let is_done = |it: &Proposal| it.status == Stage::Done && !it.reason.is_of_trial();
    let (Some(last), Some(schedule)) = (all.iter().rfind(|it| is_done(it)).cloned(), today.schedule) else { return };
    if (today.outlook)(&last) == Outlook::InDoubt || last.action != Action::Restore && last.is_in_force(today) {
        return;
    }
    // An earlier stride may still stand, as when a paused job is resumed.
    let standing = all.iter().rposition(|it| is_done(it) && it.action != Action::Restore && it.is_in_force(today));
    let was_undone = last.action != Action::Restore
        && schedule.starts_runs()
        && all.iter().any(|it| is_done(it) && schedule.text == it.from);
    let mut places = 0..;
    all.retain(|it| places.next() <= standing.filter(|_| last.action != Action::Restore) || !is_done(it));
    if was_undone {
        // To put the old schedule back by hand is to decline.
        all.push(Proposal { status: Stage::Declined, date: today.date, pull_request: None, ..last });
    } else if last.is_recent(today.date) {
        all.push(last);
    }
}

/// The way back to the schedule before our first change.
fn restoration(all: &[Proposal], today: &Today<'_>) -> Option<Proposal> {
    let done = || all.iter().filter(|it| it.status == Stage::Done && matches!(it.action, Action::Slow | Action::Pause));
    let last = done().rfind(|it| it.is_in_force(today)).filter(|last| (today.outlook)(last) == Outlook::Gone)?;
    let first = done().find(|it| it.reason.is_of_trial() == last.reason.is_of_trial())?;
    let reason = if last.reason.is_of_trial() { Reason::Cited } else { Reason::Recovered };
    Some(Proposal::new(&last.job, Action::Restore, reason, &last.schedule(today)?.text, Some(&first.from), today.date))
}

#[cfg(test)]
mod tests;
