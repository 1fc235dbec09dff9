//! The life of a demotion: advised, then declined or done, and later restored or disabled.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use chrono::Months;
use serde::Serialize;

use super::ledger::Status;
use crate::change::{ProposalKey, ReviewState, Reviews};
use crate::fleet::aeon::SCHEDULE_FILE;
use crate::fleet::{Cron, Schedule};
use crate::formats::date::Date;
use crate::formats::name::JobName;

/// How long a demoted tracker may stay uncited before it is proposed for disabling.
const GRACE: Months = Months::new(3);

#[derive(Debug, Clone, Default)]
pub struct Queue {
    pub demotions: BTreeMap<JobName, Demotion>,
    /// The trackers that stopped being demoted in this run.
    pub released: BTreeSet<JobName>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Demotion {
    pub since: Date,
    pub advice: Advice,
    pub events: Vec<Event>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Advice {
    Edit { from: String, to: String },
    Note(NoEdit),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoEdit {
    Absent,
    Disabled,
    Manual,
    AlreadyRare,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Event {
    pub step: Step,
    pub stage: Stage,
    pub date: Date,
    pub pull_request: Option<u64>,
}

/// A change of schedule that we may ask for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    Demote,
    Restore,
    Disable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Proposed,
    Declined,
    Done,
}

/// What a tracker's queue entry follows.
#[derive(Clone, Copy)]
pub struct Circumstances<'a> {
    pub name: &'a JobName,
    pub status: Status,
    pub schedule: Option<&'a Schedule>,
    pub reviews: &'a Reviews,
    pub today: Date,
    /// Whether anything was published lately that could have cited it.
    pub had_chance: bool,
}

impl Advice {
    pub fn for_tracker(schedule: Option<&Schedule>) -> Self {
        let Some(entry) = schedule else { return Self::Note(NoEdit::Absent) };
        match entry.crons.first().map(Cron::monthly) {
            _ if !entry.enabled => Self::Note(NoEdit::Disabled),
            None => Self::Note(NoEdit::Manual),
            Some(None) => Self::Note(NoEdit::AlreadyRare),
            Some(Some(to)) => Self::Edit { from: crate::formats::text::one_line(&entry.text), to },
        }
    }
}

impl Demotion {
    /// The entry that a tracker has after this run, given the one that it had.
    pub fn follow(before: Option<&Self>, now: Circumstances<'_>) -> Option<Self> {
        let fresh = || Self { since: now.today, advice: Advice::for_tracker(now.schedule), events: Vec::new() };
        let mut demotion = match before {
            Some(before) if now.status != Status::Demote || before.stage(Step::Restore) != Some(Stage::Declined) => {
                before.clone()
            }
            _ if now.status == Status::Demote => fresh(),
            _ => return None,
        };
        demotion.observe(now);
        if now.status == Status::Demote { Some(demotion.while_demoted(now)) } else { demotion.once_released(now) }
    }

    /// Records what people did, on GitHub or in the schedule itself.
    fn observe(&mut self, now: Circumstances<'_>) {
        // A person can reopen the pull request that they closed, and so take the refusal back.
        self.events.pop_if(|event| {
            let review =
                now.reviews.get(&event.step.key(now.name)).filter(|review| Some(review.number) == event.pull_request);
            event.stage == Stage::Declined
                && review.is_some_and(|review| matches!(review.state, ReviewState::Open | ReviewState::Merged))
        });
        let Some((step, since)) = self.open_step() else { return };
        let review = now.reviews.get(&step.key(now.name));
        let number = |state| review.filter(|review| review.state == state).map(|review| review.number);
        let merged = number(ReviewState::Merged).filter(|_| review.is_some_and(|review| review.since == since));
        let entry = now.schedule;
        let applied = match step {
            // An entry that has vanished, as in a broken merge, is not a demotion carried out.
            Step::Demote => entry.is_some() && matches!(Advice::for_tracker(now.schedule), Advice::Note(_)),
            Step::Disable => entry.is_none_or(|entry| !entry.enabled),
            Step::Restore => !self.is_in_force(now),
        };
        if applied || merged.is_some() {
            self.events.push(Event { step, stage: Stage::Done, date: now.today, pull_request: merged });
        } else if let declined @ Some(_) = number(ReviewState::Declined) {
            self.events.push(Event { step, stage: Stage::Declined, date: now.today, pull_request: declined });
        }
    }

    fn while_demoted(mut self, now: Circumstances<'_>) -> Self {
        self.events.retain(|event| event.step != Step::Restore);
        if self.events.is_empty() {
            self.advice = Advice::for_tracker(now.schedule);
        }
        let monthly_since = match self.advice {
            Advice::Note(NoEdit::AlreadyRare) => Some(self.since),
            _ => self.last(Step::Demote).filter(|event| event.stage == Stage::Done).map(|event| event.date),
        };
        let overdue =
            monthly_since.and_then(|since| since.checked_add_months(GRACE)).is_some_and(|end| end <= now.today);
        let runs_monthly = Advice::for_tracker(now.schedule) == Advice::Note(NoEdit::AlreadyRare);
        if overdue && runs_monthly && now.had_chance && self.stage(Step::Disable).is_none() {
            self.propose(Step::Disable, now);
        }
        self
    }

    /// The entry stays only while there is something of ours to undo.
    fn once_released(mut self, now: Circumstances<'_>) -> Option<Self> {
        if !self.is_in_force(now) || self.stage(Step::Restore) == Some(Stage::Done) {
            return None;
        }
        if self.stage(Step::Restore).is_none() && now.status == Status::Pass {
            self.propose(Step::Restore, now);
        }
        if self.stage(Step::Disable) == Some(Stage::Proposed) {
            self.events.retain(|event| event.step != Step::Disable);
        }
        Some(self)
    }

    fn propose(&mut self, step: Step, now: Circumstances<'_>) {
        self.events.push(Event { step, stage: Stage::Proposed, date: now.today, pull_request: None });
        self.observe(now);
    }

    /// Whether the schedule is still our monthly one or our pause, and no choice of the operator's.
    fn is_in_force(&self, now: Circumstances<'_>) -> bool {
        let Some(entry) = now.schedule else { return false };
        let slowed = matches!(&self.advice, Advice::Edit { to, .. } if *to == entry.text);
        if entry.enabled { slowed } else { self.stage(Step::Disable) == Some(Stage::Done) }
    }

    fn last(&self, step: Step) -> Option<&Event> {
        self.events.iter().rfind(|event| event.step == step)
    }

    pub fn stage(&self, step: Step) -> Option<Stage> {
        self.last(step).map(|event| event.stage)
    }

    /// The change that awaits a person's decision, and since when.
    pub fn open_step(&self) -> Option<(Step, Date)> {
        match self.events.last() {
            Some(event) => (event.stage == Stage::Proposed).then_some((event.step, event.date)),
            None => matches!(self.advice, Advice::Edit { .. }).then_some((Step::Demote, self.since)),
        }
    }

    pub fn awaits(&self, step: Step) -> bool {
        self.open_step().is_some_and(|(open, _)| open == step)
    }
}

impl Step {
    pub const ALL: [Self; 3] = [Self::Demote, Self::Restore, Self::Disable];

    pub fn key(self, name: &JobName) -> ProposalKey {
        ProposalKey(format!("{self}/{name}"))
    }

    pub fn of_key(key: &ProposalKey) -> Option<(Self, JobName)> {
        let (step, name) = key.0.split_once('/')?;
        Some((Self::ALL.into_iter().find(|known| known.to_string() == step)?, name.parse().ok()?))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Demote => "demote",
            Self::Restore => "restore",
            Self::Disable => "disable",
        })
    }
}

impl NoEdit {
    pub const ALL: [Self; 4] = [Self::Absent, Self::Disabled, Self::Manual, Self::AlreadyRare];
}

impl fmt::Display for NoEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Absent => return write!(f, "it is not in {SCHEDULE_FILE}"),
            Self::Disabled => "it is disabled",
            Self::Manual => "it is manual, with no cron schedule",
            Self::AlreadyRare => "it already runs monthly or less often",
        })
    }
}
