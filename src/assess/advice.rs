//! An action as an owner is told it: the edit, the saving and the reason.

use std::cmp::Ordering;

use serde::Serialize;

use super::JobVerdict;
use super::changes::{Change, key};
use super::rules::{Action, Finding};
use super::use_state::UseState;
use crate::change::ProposalKey;
use crate::fleet::{Cron, Dollars, Job, Outcome, Schedule, State};
use crate::formats::date::Date;
use crate::formats::markdown::escape::{code, inert};
use crate::formats::name::JobName;
use crate::formats::text::{counted, list, shorten};
use crate::trackers::demotion::Step;

const QUOTE_LENGTH: usize = 160;

#[derive(Debug, Clone, Serialize)]
pub struct Advice {
    pub action: Action,
    pub finding: Finding,
    /// The new cron, for `slow` and `restore`.
    pub schedule: Option<String>,
    /// An estimate for a month. For `repair`, what the runs that achieve nothing cost.
    pub saves_usd: Option<Dollars>,
    pub saves_runs: Option<f64>,
    pub saves_minutes: Option<f64>,
    pub why: Why,
    /// The edit in words, such as `daily at 12:00, to Mondays at 12:00`.
    pub change: Option<String>,
    /// The command that makes the edit.
    pub command: Option<String>,
    /// The chain whose schedule the edit changes, and its other members.
    pub chain: Option<JobName>,
    pub also_touches: Vec<JobName>,
    pub pull_request: Option<u64>,
}

/// The evidence, in a sentence or two.
#[derive(Debug, Clone)]
pub struct Why {
    /// Without its full stop.
    pub finding: String,
    /// A line of the job's own.
    pub quote: Option<String>,
    pub more: Vec<String>,
}

impl Advice {
    /// `to` is the schedule after `slow` or `restore`.
    pub fn new(job: &Job, verdict: &JobVerdict, action: Action, finding: Finding, to: Option<String>) -> Self {
        let (schedule, chain) = (job.edited_schedule(), job.edited_chain().filter(|_| action != Action::Repair));
        let cron = schedule.and_then(|schedule| schedule.crons.first()?.sibling(to.as_deref()?));
        let saves_runs = runs_saved(job, verdict, action, cron.as_ref());
        let also_touches: Vec<JobName> =
            chain.iter().flat_map(|chain| &chain.members).filter(|name| **name != job.name).cloned().collect();
        let in_chain = chain.map(|chain| match also_touches.as_slice() {
            [] => format!("The edit is to its chain, {}.", chain.name),
            others => format!(
                "The edit is to its chain, {}, and so also touches {}; or take it out of the chain.",
                chain.name,
                list(others)
            ),
        });
        let quote = verdict.condition.quote.as_deref().filter(|_| is_shown_now(verdict, finding));
        let is_used = finding == Finding::Idle && verdict.use_state == UseState::Used;
        let used =
            is_used.then(|| "Its output is used, so check that news can wait for the slower schedule.".to_owned());
        let why = Why {
            finding: evidence(verdict, finding),
            quote: quote.map(as_quoted),
            more: loss(verdict, finding)
                .into_iter()
                .chain(in_chain)
                .chain(used.filter(|_| action == Action::Slow))
                .collect(),
        };
        Self {
            action,
            finding,
            saves_usd: saves_runs.zip(verdict.spending.usd_a_due_run).map(|(runs, each)| each.times(runs)),
            saves_minutes: saves_runs.zip(verdict.spending.minutes_a_run).map(|(runs, each)| (runs * each).round()),
            saves_runs: saves_runs.map(|runs| (runs * 10.0).round() / 10.0),
            why,
            change: schedule.and_then(|schedule| change_in_words(schedule, action, cron.as_ref())),
            command: command(job, action, cron.as_ref()).filter(|_| job.can_be_edited()),
            chain: chain.map(|chain| chain.name.clone()),
            also_touches,
            pull_request: None,
            schedule: to,
        }
    }

    pub fn of_change(job: &Job, verdict: &JobVerdict, change: &Change) -> Self {
        Self {
            pull_request: change.pull_request,
            ..Self::new(job, verdict, change.action, change.finding, change.to.clone())
        }
    }

    /// A tracker's move to monthly, which the tracker file follows.
    pub fn is_demotion(&self) -> bool {
        self.finding == Finding::Uncited
    }

    /// Whether the table of schedule changes follows it.
    pub fn is_schedule_change(&self) -> bool {
        self.action != Action::Repair && !self.is_demotion()
    }

    /// That of the pull request which would carry it out.
    pub fn key(&self, job: &JobName) -> ProposalKey {
        if self.is_demotion() { Step::Demote.key(job) } else { key(self.action, job) }
    }

    /// By dollars where they are known, and then by runs.
    pub fn dearer_first(a: &Self, b: &Self) -> Ordering {
        let by = |amount: fn(&Self) -> Option<f64>| amount(b).unwrap_or(0.0).total_cmp(&amount(a).unwrap_or(0.0));
        by(|advice| advice.saves_usd.map(|usd| usd.0)).then(by(|advice| advice.saves_runs))
    }
}

impl Why {
    pub fn quotes(&self, line: &str) -> bool {
        self.quote == Some(as_quoted(line))
    }

    pub fn in_markdown(&self) -> String {
        self.written(inert, code)
    }

    /// Leaves out the later sentences before it cuts the first.
    pub fn within(&self, length: usize) -> String {
        let mut why = self.clone();
        while why.to_string().chars().count() > length && why.more.pop().is_some() {}
        shorten(&why.to_string(), length)
    }

    /// `ours` writes our own sentences, and `quoted` the job's line.
    pub fn written(&self, ours: impl Fn(&str) -> String, quoted: impl Fn(&str) -> String) -> String {
        let quote = self.quote.as_deref().map(|quote| format!(": {}", quoted(quote))).unwrap_or_default();
        self.more.iter().fold(format!("{}{quote}.", ours(&self.finding)), |text, more| text + " " + &ours(more))
    }
}

impl std::fmt::Display for Why {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.written(str::to_owned, |quote| format!("“{quote}”")))
    }
}

impl Serialize for Why {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

fn as_quoted(line: &str) -> String {
    shorten(line, QUOTE_LENGTH).trim_end_matches('.').to_owned()
}

/// In a month, of this job alone. A gate may skip most of what a cron starts, so the runs on record set the scale.
fn runs_saved(job: &Job, verdict: &JobVerdict, action: Action, to: Option<&Cron>) -> Option<f64> {
    let (all, before) = (job.own_runs() + job.chained_runs(), job.leading_schedule()?.runs_a_month());
    let fewer = match action {
        Action::Repair => all,
        Action::Pause => before,
        Action::Slow => before - to?.runs_a_month(),
        Action::Restore => return None,
    };
    (all > 0.0).then(|| fewer * verdict.spending.runs_a_month / all)
}

/// A proposal stays open until the job has clearly recovered, so its runs may show another state by now.
fn is_shown_now(verdict: &JobVerdict, finding: Finding) -> bool {
    match verdict.condition.state {
        State::Blocked | State::Failing => matches!(finding, Finding::Blocked | Finding::Failing),
        State::Idle => finding == Finding::Idle,
        State::Working | State::Stopped | State::Unknown => false,
    }
}

fn evidence(verdict: &JobVerdict, finding: Finding) -> String {
    let summary = &verdict.condition.summary;
    match finding {
        Finding::Blocked | Finding::Failing | Finding::Idle if is_shown_now(verdict, finding) => {
            format!("It {summary}")
        }
        Finding::Blocked | Finding::Failing | Finding::Idle => {
            format!("It was {finding} when this was proposed. It {summary}")
        }
        Finding::Unused => {
            let missed = &verdict.usage.missed_chances;
            let since = missed.iter().min().map(|day| format!(" since {day}")).unwrap_or_default();
            format!("Nobody acted on any of its {}{since}", counted(missed.len(), "output"))
        }
        Finding::Uncited => "No article cited it by its deadline".to_owned(),
        Finding::Recovered => "It has earned its old schedule back".to_owned(),
    }
}

/// What the runs since the trouble began cost, by their records.
fn loss(verdict: &JobVerdict, finding: Finding) -> Option<String> {
    let since = verdict.condition.since.filter(|_| finding != Finding::Idle && is_shown_now(verdict, finding))?;
    let worked_on =
        |day: Date| verdict.activity.runs.iter().any(|run| run.date == day && run.outcome <= Outcome::Quiet);
    let charges = verdict.activity.charges.iter().filter(|charge| charge.date >= since && !worked_on(charge.date));
    let amounts: Vec<Dollars> = charges.filter_map(|charge| charge.usd).collect();
    let blocked = verdict.activity.runs.iter().filter(|run| run.date >= since && run.outcome == Outcome::Blocked);
    let at_least = if amounts.len() < blocked.count() { "at least " } else { "" };
    let lost = Dollars::total(amounts).filter(|lost| lost.0 > 0.0)?;
    Some(format!("Its recorded runs since {since} cost {at_least}{lost}."))
}

fn change_in_words(schedule: &Schedule, action: Action, to: Option<&Cron>) -> Option<String> {
    let after = if action == Action::Pause { "paused".to_owned() } else { to?.in_words() };
    Some(format!("{}, to {after}", schedule.in_words()))
}

fn command(job: &Job, action: Action, to: Option<&Cron>) -> Option<String> {
    let schedule = job.leading_schedule()?;
    match action {
        Action::Repair => None,
        Action::Pause => Some(format!("signal-verdict pause {}", job.name)),
        Action::Slow if schedule.one_step_slower().as_ref() == to => Some(format!("signal-verdict slow {}", job.name)),
        Action::Slow | Action::Restore => Some(format!("signal-verdict slow {} --to '{}'", job.name, to?)),
    }
}
