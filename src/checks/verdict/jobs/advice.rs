//! An action as an owner is told it: the edit, the saving and the reason.

use std::collections::BTreeMap;

use serde::Serialize;

use super::JobVerdict;
use super::rules::{Action, Finding};
use crate::fleet::{Cron, Dollars, Job, Outcome, Schedule};
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::formats::text::{counted, list, shorten};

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
    /// The evidence, in a sentence or two.
    pub why: String,
    /// The edit in words, such as `daily at 12:00, to Mondays at 12:00`.
    pub change: Option<String>,
    /// The command that makes the edit.
    pub command: Option<String>,
    /// The chain whose schedule the edit changes, and its other members.
    pub chain: Option<JobName>,
    pub also_touches: Vec<JobName>,
    pub pull_request: Option<u64>,
}

impl Advice {
    /// `to` is the schedule after `slow` or `restore`.
    pub fn new(job: &Job, verdict: &JobVerdict, action: Action, finding: Finding, to: Option<&Cron>) -> Self {
        let chain = job.leading_chain().filter(|_| action != Action::Repair);
        let schedule = job.leading_schedule();
        let saves_runs = runs_saved(job, verdict, action, to);
        let also_touches: Vec<JobName> =
            chain.iter().flat_map(|chain| &chain.members).filter(|name| **name != job.name).cloned().collect();
        let in_chain = chain.map(|chain| match also_touches.as_slice() {
            [] => format!("The edit is to its chain, {}.", chain.name),
            others => format!(
                "The edit is to its chain, {}, and so also touches {}; to spare them, take it out of the chain instead.",
                chain.name,
                list(others)
            ),
        });
        let sentences = [Some(evidence(verdict, finding)), loss(verdict, finding), in_chain];
        Self {
            action,
            finding,
            schedule: to.map(Cron::to_string),
            saves_usd: saves_runs.zip(verdict.spending.usd_a_run).map(|(runs, each)| each.times(runs)),
            saves_minutes: saves_runs.zip(verdict.spending.minutes_a_run).map(|(runs, each)| (runs * each).round()),
            saves_runs: saves_runs.map(|runs| (runs * 10.0).round() / 10.0),
            why: sentences.into_iter().flatten().collect::<Vec<_>>().join(" "),
            change: schedule.and_then(|schedule| change_in_words(schedule, action, to)),
            command: command(job, action, to),
            chain: chain.map(|chain| chain.name.clone()),
            also_touches,
            pull_request: None,
        }
    }

    /// For putting the dearest first: dollars where they are known, and then runs.
    pub fn weight(&self) -> (f64, f64) {
        (self.saves_usd.unwrap_or_default().0, self.saves_runs.unwrap_or_default())
    }
}

/// The jobs that have advice, dearest first.
pub fn dearest_first(verdicts: &BTreeMap<JobName, JobVerdict>) -> Vec<(&JobVerdict, &Advice)> {
    let mut advised: Vec<_> = verdicts.values().filter_map(|job| Some((job, job.advice.as_ref()?))).collect();
    advised.sort_by(|(_, a), (_, b)| b.weight().partial_cmp(&a.weight()).unwrap_or(std::cmp::Ordering::Equal));
    advised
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

fn evidence(verdict: &JobVerdict, finding: Finding) -> String {
    let condition = &verdict.condition;
    match (finding, &condition.quote) {
        (Finding::Blocked | Finding::Failing | Finding::Idle, Some(quote)) => {
            format!("It {}: “{}”.", condition.summary, shorten(quote, QUOTE_LENGTH).trim_end_matches('.'))
        }
        (Finding::Blocked | Finding::Failing | Finding::Idle, None) => format!("It {}.", condition.summary),
        (Finding::Unused, _) => {
            let missed = &verdict.usage.missed_chances;
            let since = missed.iter().min().map(|day| format!(" since {day}")).unwrap_or_default();
            format!("Nobody acted on any of its {}{since}.", counted(missed.len(), "output"))
        }
        (Finding::Uncited, _) => "No article cited it by its deadline.".to_owned(),
        (Finding::Recovered, _) => "It has earned its old schedule back.".to_owned(),
    }
}

/// What the runs since the trouble began cost, by their records.
fn loss(verdict: &JobVerdict, finding: Finding) -> Option<String> {
    let since = verdict.condition.since.filter(|_| matches!(finding, Finding::Blocked | Finding::Failing))?;
    let worked_on =
        |day: Date| verdict.activity.runs.iter().any(|run| run.date == day && run.outcome <= Outcome::Quiet);
    let charges = verdict.activity.charges.iter().filter(|charge| charge.date >= since && !worked_on(charge.date));
    let lost = Dollars::total(charges.filter_map(|charge| charge.usd)).filter(|lost| lost.0 > 0.0)?;
    Some(format!("Its recorded runs since {since} cost {lost}."))
}

fn change_in_words(schedule: &Schedule, action: Action, to: Option<&Cron>) -> Option<String> {
    let after = if action == Action::Pause { "paused".to_owned() } else { to?.in_words() };
    Some(format!("{}, to {after}", schedule.in_words()))
}

fn command(job: &Job, action: Action, to: Option<&Cron>) -> Option<String> {
    let is_next_step = || job.leading_schedule().and_then(Schedule::one_step_slower).as_ref() == to;
    match action {
        Action::Repair => None,
        Action::Pause => Some(format!("signal-verdict pause {}", job.name)),
        Action::Slow if is_next_step() => Some(format!("signal-verdict slow {}", job.name)),
        Action::Slow | Action::Restore => Some(format!("signal-verdict slow {} --to '{}'", job.name, to?)),
    }
}
