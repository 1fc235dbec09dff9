//! A job's verdict, as the life cycle of its schedule changes asks for it.

use super::changes::{Change, Situation, Status, key};
use super::rules::{Action, Finding};
use super::{Advice, JobVerdict, UseState};
use crate::change::{Review, Reviews};
use crate::fleet::{Job, Outcome, Run, State};
use crate::formats::date::{Date, days_before};
use crate::usage::UseKind;

const RECENT_DAYS: u64 = 27;
/// The runs that show a slowed job to be producing again.
const FEWEST_RUNS: usize = 3;

pub struct JobSituation<'a> {
    pub job: &'a Job,
    pub verdict: &'a JobVerdict,
    pub reviews: &'a Reviews,
    pub today: Date,
    pub shares_a_needed_chain: bool,
    /// Today's advice, unless its pull request would slow a working job or repeat another.
    pub advised: Option<&'a Advice>,
}

impl JobSituation<'_> {
    fn runs_from(&self, day: Date) -> impl Iterator<Item = &Run> {
        self.verdict.activity.runs.iter().filter(move |run| run.date >= day)
    }

    /// How many runs from `day` on produced something, and how many there were.
    fn produced_from(&self, day: Date) -> (usize, usize) {
        let produced = self.runs_from(day).filter(|run| run.outcome == Outcome::Produced).count();
        (produced, self.runs_from(day).count())
    }

    fn works_again(&self, since: Date) -> bool {
        let is_in_trouble = matches!(self.verdict.condition.state, State::Blocked | State::Failing);
        let (produced, quiet) =
            (self.produced_from(since).0, self.runs_from(since).filter(|run| run.outcome == Outcome::Quiet).count());
        let last_worked = self.runs_from(since).last().is_some_and(|run| run.outcome <= Outcome::Quiet);
        !is_in_trouble && last_worked && (produced > 0 || quiet >= FEWEST_RUNS)
    }
}

impl Situation for JobSituation<'_> {
    fn today(&self) -> Date {
        self.today
    }

    fn schedule(&self) -> Option<(&str, bool)> {
        self.job.edited_schedule().map(|schedule| (schedule.text.as_str(), schedule.starts_runs()))
    }

    fn is_in_doubt(&self) -> bool {
        self.verdict.activity.lacks_runs
    }

    fn must_keep_its_schedule(&self) -> bool {
        self.verdict.is_pinned || self.shares_a_needed_chain
    }

    fn review(&self, action: Action) -> Option<&Review> {
        self.reviews.get(&key(action, &self.job.name))
    }

    fn advised(&self) -> Option<Change> {
        let advice = self.advised.filter(|advice| advice.is_schedule_change() && advice.command.is_some())?;
        Some(Change {
            job: self.job.name.clone(),
            action: advice.action,
            finding: advice.finding,
            from: self.schedule()?.0.to_owned(),
            to: advice.schedule.clone(),
            status: Status::Proposed,
            date: self.today,
            pull_request: None,
            was_closed: false,
        })
    }

    fn has_recovered(&self, change: &Change) -> bool {
        match change.finding {
            Finding::Idle => {
                let (produced, all) = self.produced_from(days_before(self.today, RECENT_DAYS));
                self.verdict.condition.state == State::Working && produced * 4 >= all
            }
            Finding::Unused | Finding::Uncited => self.verdict.use_state == UseState::Used,
            Finding::Blocked | Finding::Failing => {
                let failures_ended = change.finding == Finding::Failing
                    && matches!(self.verdict.condition.state, State::Working | State::Idle);
                failures_ended || self.works_again(change.date)
            }
            Finding::Recovered => false,
        }
    }

    fn has_earned_back(&self, change: &Change) -> bool {
        match change.finding {
            Finding::Idle => {
                let (produced, all) = self.produced_from(change.date);
                all >= FEWEST_RUNS && produced * 2 > all && self.verdict.use_state != UseState::Unused
            }
            Finding::Unused | Finding::Uncited => {
                self.verdict.usage.uses.iter().any(|found| found.date >= change.date && found.kind != UseKind::Reader)
            }
            Finding::Blocked | Finding::Failing => self.works_again(change.date),
            Finding::Recovered => false,
        }
    }
}
