//! The life of a schedule change: proposed, then declined, withdrawn or done, and later restored. Pure.

use serde::Serialize;

use super::facts::DAYS_BETWEEN_STEPS;
use super::rules::{Action, Finding};
use crate::change::{ProposalKey, Review, ReviewState};
use crate::formats::date::{Date, days_after};
use crate::formats::name::JobName;

/// A row of the table of schedule changes.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Change {
    pub job: JobName,
    pub action: Action,
    pub finding: Finding,
    pub from: String,
    /// `None` for a pause.
    pub to: Option<String>,
    pub status: Status,
    /// When it got its status.
    pub date: Date,
    pub pull_request: Option<u64>,
    /// It was declined by closing that pull request, so reopening it takes the refusal back.
    pub was_closed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Proposed,
    Declined,
    Done,
}

/// What a job's changes follow.
pub trait Situation {
    fn today(&self) -> Date;
    /// The schedule as written, and whether it starts runs.
    fn schedule(&self) -> Option<(&str, bool)>;
    /// It is pinned, or shares its schedule with a job that must keep it.
    fn must_keep_its_schedule(&self) -> bool;
    /// A request failed, so its runs and its switch on GitHub are not known.
    fn is_in_doubt(&self) -> bool;
    fn review(&self, action: Action) -> Option<&Review>;
    /// The change that today's advice calls for, as proposed today.
    fn advised(&self) -> Option<Change>;
    /// Whether the reason for a proposal is clearly gone. It takes more to withdraw one than to hold it back, so
    /// that a job near the line is not proposed and withdrawn by turns.
    fn has_recovered(&self, change: &Change) -> bool;
    /// Whether the job has shown, since the change was made, that it should be undone.
    fn has_earned_back(&self, change: &Change) -> bool;
}

/// One job's changes after this run, oldest first, given those before it.
pub fn follow(before: &[Change], now: &impl Situation) -> Vec<Change> {
    let mut changes: Vec<Change> = before.iter().filter_map(|change| change.clone().after_review(now)).collect();
    settle_done(&mut changes, now);
    let advised = now.advised().filter(|advised| allows(&changes, advised.action, now.today()));
    // A job that cannot work at all is better paused than slowed.
    if advised.as_ref().is_some_and(|advised| advised.action == Action::Pause) {
        changes.retain(|change| change.status != Status::Proposed || change.action == Action::Pause);
    }
    if !changes.iter().any(|change| change.status == Status::Proposed) {
        let next = restoration(&changes, now).filter(|next| allows(&changes, next.action, now.today())).or(advised);
        changes.extend(next.and_then(|next| next.dated_as_on_github(now).after_review(now)));
    }
    changes
}

impl Change {
    pub fn key(&self) -> ProposalKey {
        key(self.action, &self.job)
    }

    /// Where no table was kept, an open pull request still tells since when it has been proposed.
    fn dated_as_on_github(self, now: &impl Situation) -> Self {
        let open = now.review(self.action).filter(|review| review.state == ReviewState::Open);
        Self { date: open.map_or(self.date, |review| review.since), ..self }
    }

    /// Records what people did, on GitHub or in the schedule itself. `None` withdraws a proposal.
    fn after_review(self, now: &impl Situation) -> Option<Self> {
        let review = now.review(self.action);
        let number = review.map(|review| review.number).filter(|number| *number > 0);
        let becomes = |status, pull_request| Some(Self { status, date: now.today(), pull_request, ..self.clone() });
        match (self.status, review) {
            (Status::Declined, Some(review))
                if self.was_closed
                    && number == self.pull_request
                    && matches!(review.state, ReviewState::Open | ReviewState::Merged) =>
            {
                Self { status: Status::Proposed, date: review.since, was_closed: false, ..self }.after_review(now)
            }
            (Status::Declined | Status::Done, _) => Some(self),
            (Status::Proposed, _) if self.is_in_force(now) => {
                let is_ours =
                    review.is_some_and(|review| review.state == ReviewState::Merged && review.since == self.date);
                becomes(Status::Done, number.filter(|_| is_ours))
            }
            (Status::Proposed, Some(review)) if review.state == ReviewState::Declined => {
                becomes(Status::Declined, number).map(|declined| Self { was_closed: true, ..declined })
            }
            (Status::Proposed, _) => {
                let pull_request = review.and_then(Review::open_number).or(self.pull_request);
                self.is_still_wanted(now).then_some(Self { pull_request, ..self })
            }
        }
    }

    fn is_in_force(&self, now: &impl Situation) -> bool {
        now.schedule().is_some_and(|(text, runs)| self.to.as_ref().map_or(!runs, |to| runs && to == text))
    }

    fn is_still_wanted(&self, now: &impl Situation) -> bool {
        let Some((text, runs)) = now.schedule() else { return false };
        match self.action {
            Action::Restore => text == self.from,
            _ => {
                runs && text == self.from
                    && !now.must_keep_its_schedule()
                    && (now.is_in_doubt() || !now.has_recovered(self))
            }
        }
    }

    fn is_recent(&self, today: Date) -> bool {
        today < days_after(self.date, DAYS_BETWEEN_STEPS)
    }
}

/// Done changes stay while there is something of ours to undo, or while they hold the next step back.
fn settle_done(changes: &mut Vec<Change>, now: &impl Situation) {
    let Some(last) = changes.iter().rfind(|change| change.status == Status::Done).cloned() else { return };
    // An entry that has vanished, as in a broken merge, tells nothing.
    let Some((text, runs)) = now.schedule() else { return };
    if now.is_in_doubt() || last.action != Action::Restore && last.is_in_force(now) {
        return;
    }
    let was_undone = last.action != Action::Restore
        && runs
        && changes.iter().any(|change| change.status == Status::Done && text == change.from);
    changes.retain(|change| change.status != Status::Done);
    if was_undone {
        // To put the old schedule back by hand is to decline.
        changes.push(Change { status: Status::Declined, date: now.today(), pull_request: None, ..last });
    } else if last.is_recent(now.today()) {
        changes.push(last);
    }
}

/// What was declined stays declined, and a job moves down one step in 28 days.
pub fn allows(changes: &[Change], action: Action, today: Date) -> bool {
    let was_declined = changes.iter().any(|change| change.status == Status::Declined && change.action == action);
    let has_just_moved = changes.iter().any(|change| change.status == Status::Done && change.is_recent(today));
    !was_declined && (action == Action::Restore || !has_just_moved)
}

/// The way back to the schedule before our first change.
fn restoration(changes: &[Change], now: &impl Situation) -> Option<Change> {
    let mut done = changes.iter().filter(|change| change.status == Status::Done && change.action != Action::Restore);
    let (first, (text, _)) = (done.clone().next()?, now.schedule()?);
    let last =
        done.next_back().filter(|last| last.is_in_force(now) && !now.is_in_doubt() && now.has_earned_back(last))?;
    Some(Change {
        action: Action::Restore,
        finding: Finding::Recovered,
        from: text.to_owned(),
        to: Some(first.from.clone()),
        status: Status::Proposed,
        date: now.today(),
        pull_request: None,
        was_closed: false,
        job: last.job.clone(),
    })
}

/// `restore/NAME` belongs to a tracker's demotion.
pub fn key(action: Action, job: &JobName) -> ProposalKey {
    ProposalKey(match action {
        Action::Restore => format!("restore-schedule/{job}"),
        _ => format!("{action}/{job}"),
    })
}

/// The job whose change a pull request with this key holds.
pub fn job_of(wanted: &ProposalKey) -> Option<JobName> {
    let job = wanted.0.split_once('/')?.1.parse().ok()?;
    Action::ALL.into_iter().any(|action| key(action, &job) == *wanted).then_some(job)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAILY: &str = "0 6 * * *";
    const WEEKLY: &str = "0 6 * * 1";
    const MONTHLY: &str = "0 6 1 * *";

    #[derive(Clone, Default)]
    struct Week {
        day: u64,
        schedule: &'static str,
        is_paused: bool,
        advised: Option<(Action, Option<&'static str>)>,
        review: Option<(Action, Review)>,
        is_better: bool,
        is_pinned: bool,
        is_in_doubt: bool,
    }

    fn day(number: u64) -> Date {
        days_after("2026-05-04".parse().unwrap(), number)
    }

    impl Situation for Week {
        fn today(&self) -> Date {
            day(self.day)
        }
        fn schedule(&self) -> Option<(&str, bool)> {
            Some((self.schedule, !self.is_paused))
        }
        fn is_in_doubt(&self) -> bool {
            self.is_in_doubt
        }
        fn must_keep_its_schedule(&self) -> bool {
            self.is_pinned
        }
        fn review(&self, action: Action) -> Option<&Review> {
            self.review.as_ref().filter(|(of, _)| *of == action).map(|(_, review)| review)
        }
        fn advised(&self) -> Option<Change> {
            let (action, to) = self.advised?;
            let (job, from, to) = ("watch".parse().ok()?, self.schedule.to_owned(), to.map(str::to_owned));
            Some(Change {
                job,
                action,
                finding: Finding::Idle,
                from,
                to,
                status: Status::Proposed,
                date: self.today(),
                pull_request: None,
                was_closed: false,
            })
        }
        fn has_recovered(&self, _: &Change) -> bool {
            self.is_better
        }
        fn has_earned_back(&self, _: &Change) -> bool {
            self.is_better
        }
    }

    #[test]
    fn a_change_lives_through_its_weeks() {
        let calm = |day, schedule| Week { day, schedule, ..Week::default() };
        let idle = |day| Week { advised: Some((Action::Slow, Some(WEEKLY))), ..calm(day, DAILY) };
        let still_idle = |day| Week { advised: Some((Action::Slow, Some(MONTHLY))), ..calm(day, WEEKLY) };
        let blocked = |day| Week { advised: Some((Action::Pause, None)), ..calm(day, DAILY) };
        let reviewed = |state, week: Week| Week {
            review: Some((Action::Slow, Review { number: 7, since: day(0), state })),
            ..week
        };
        let better = |week: Week| Week { is_better: true, ..week };
        let paused = |day| Week { is_paused: true, ..calm(day, DAILY) };
        let cases = [
            ("proposed once", vec![idle(0), idle(7)], "slow Proposed 0"),
            ("near the line", vec![idle(0), calm(7, DAILY)], "slow Proposed 0"),
            ("recovered", vec![idle(0), better(calm(7, DAILY))], ""),
            ("pinned", vec![idle(0), Week { is_pinned: true, ..calm(7, DAILY) }], ""),
            ("edited by hand", vec![idle(0), calm(7, "0 9 * * 2")], ""),
            ("declined stays", vec![idle(0), reviewed(ReviewState::Declined, idle(7)), idle(700)], "slow Declined 7"),
            ("declined, with no table", vec![reviewed(ReviewState::Declined, idle(7))], "slow Declined 7"),
            (
                "reopened",
                vec![idle(0), reviewed(ReviewState::Declined, idle(7)), reviewed(ReviewState::Open, idle(14))],
                "slow Proposed 0",
            ),
            ("one step in 28 days", vec![idle(0), calm(7, WEEKLY), still_idle(28)], "slow Done 7"),
            ("the next step", vec![idle(0), calm(7, WEEKLY), still_idle(35)], "slow Done 7, slow Proposed 35"),
            ("undone by hand", vec![idle(0), calm(7, WEEKLY), idle(14), idle(70)], "slow Declined 14"),
            (
                "a request failed",
                vec![idle(0), Week { is_in_doubt: true, ..better(calm(7, DAILY)) }],
                "slow Proposed 0",
            ),
            (
                "its switch is not known",
                vec![blocked(0), paused(7), Week { is_in_doubt: true, ..calm(14, DAILY) }],
                "pause Done 7",
            ),
            (
                "two steps undone",
                vec![idle(0), calm(7, WEEKLY), still_idle(35), calm(42, MONTHLY), idle(99)],
                "slow Declined 99",
            ),
            (
                "earned back",
                vec![idle(0), calm(7, WEEKLY), better(calm(35, WEEKLY))],
                "slow Done 7, restore Proposed 35",
            ),
            ("restored", vec![idle(0), calm(7, WEEKLY), better(calm(35, WEEKLY)), idle(42)], "restore Done 42"),
            (
                "and forgotten",
                vec![idle(0), calm(7, WEEKLY), better(calm(35, WEEKLY)), calm(42, DAILY), calm(70, DAILY)],
                "",
            ),
            ("a pause replaces slowing", vec![idle(0), blocked(7)], "pause Proposed 7"),
            (
                "paused and repaired",
                vec![blocked(0), paused(7), better(paused(14))],
                "pause Done 7, restore Proposed 14",
            ),
        ];
        for (name, weeks, expected) in cases {
            let changes = weeks.iter().fold(Vec::new(), |before, week| follow(&before, week));
            let shown = |it: &Change| format!("{} {:?} {}", it.action, it.status, (it.date - day(0)).num_days());
            assert_eq!(changes.iter().map(shown).collect::<Vec<_>>().join(", "), expected, "{name}");
            assert_eq!(follow(&changes, weeks.last().unwrap()), changes, "{name}: a second run");
        }
    }
}
