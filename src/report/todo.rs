//! What to do now, with which every form opens.

use super::Report;
use super::figures::{estimate, monthly};
use super::phrase::{MOST_NAMES, Phrase, code, codes, place};
use crate::assess::{Action, Advice, JobSummary};
use crate::change::Web;
use crate::fleet::State;
use crate::formats::text::{counted, list_with_more};
use crate::weekly::render::advice::{effect, order};

/// The rest are in the table of jobs.
const MOST_SHOWN: usize = 5;

pub struct Todo<'a> {
    pub job: &'a JobSummary,
    pub advice: &'a Advice,
}

impl Todo<'_> {
    /// Such as `Pause builder`.
    pub fn title(&self) -> String {
        order(&self.job.name, self.advice.action)
    }

    /// Such as `saves about $9.13 a month`.
    pub fn effect(&self) -> Option<String> {
        effect(self.advice)
    }

    /// The edit in words, and the file that holds the schedule.
    pub fn change(&self, web: Option<&Web>) -> Option<Phrase> {
        let (change, schedule) = (self.advice.change.as_ref()?, self.job.schedule.as_ref()?);
        Some(Phrase(format!("From {change}, in {}.", place(web, &schedule.file, schedule.line))))
    }

    /// What stands in front of the command, and the command.
    pub fn command(&self) -> (&'static str, String) {
        match &self.advice.command {
            Some(command) => ("Run", command.clone()),
            None => ("See its runs with", format!("signal-verdict explain {}", self.job.name)),
        }
    }
}

pub fn first(report: &Report) -> Vec<Todo<'_>> {
    all(report).take(MOST_SHOWN).collect()
}

fn all(report: &Report) -> impl Iterator<Item = Todo<'_>> {
    report.summaries().filter_map(|job| Some(Todo { job, advice: job.advice.as_ref()? }))
}

pub fn headline(report: &Report) -> String {
    let saved = report.totals.saves_usd.filter(|usd| usd.0 > 0.0);
    match (all(report).count(), saved, report.silent_since) {
        (0, _, Some(day)) => format!("No job has run since {day}."),
        (0, _, None) if report.scheduled().next().is_none() => "No scheduled job was found.".to_owned(),
        (0, _, None) if report.summaries().any(|job| job.output == State::Stopped) => {
            "Nothing to slow, but not every job is running.".to_owned()
        }
        (0, _, None) if report.scheduled().all(|job| job.output == State::Unknown) => {
            "Too little is on record to give advice.".to_owned()
        }
        (0, _, None) => "Nothing to do.".to_owned(),
        (count, Some(saved), _) => format!("{} to do. About {saved} a month can be saved.", counted(count, "thing")),
        (count, None, _) => format!("{} to do.", counted(count, "thing")),
    }
}

/// What the fleet costs, and how its jobs stand.
pub fn lead(report: &Report) -> Phrase {
    let (scheduled, totals) = (report.scheduled().count(), &report.totals);
    if scheduled == 0 && report.jobs.is_empty() {
        let remedy = format!(
            "A job that runs elsewhere can be named under {} in {}.",
            code("jobs"),
            code(crate::settings::PATH)
        );
        return Phrase(format!("GitHub starts no workflow here on a schedule. {remedy}"));
    }
    let states = [State::Working, State::Idle, State::Blocked, State::Failing, State::Stopped, State::Unknown];
    let count = |state: State| {
        let count = report.scheduled().filter(|job| job.output == state).count();
        (count > 0).then(|| format!("{count} {state}"))
    };
    let counts: Vec<String> = states.into_iter().filter_map(count).collect();
    let priced = report.scheduled().filter(|job| monthly(job).is_some()).count();
    let subject = match priced {
        _ if scheduled == 1 => "It costs".to_owned(),
        _ if priced == scheduled => "Together they cost".to_owned(),
        1 => "The one with a known cost comes to".to_owned(),
        _ => format!("The {priced} with a known cost come to"),
    };
    Phrase::of_sentences([
        (scheduled > 0).then(|| format!("{}: {}.", counted(scheduled, "scheduled job"), counts.join(", "))),
        totals.usd_a_month.filter(|usd| usd.0 > 0.0).map(|usd| format!("{subject} about **{usd}** a month.")),
        totals.lost_usd.map(|usd| format!("About **{usd}** of that goes on jobs that need repair.")),
    ])
}

/// What follows the first things to do: the others, and the jobs that have stopped.
pub fn rest(report: &Report) -> Vec<Phrase> {
    let others: Vec<String> =
        all(report).skip(MOST_SHOWN).map(|todo| format!("{} {}", todo.advice.action, code(&todo.job.name))).collect();
    let stopped: Vec<_> = report.summaries().filter(|job| job.output == State::Stopped).collect();
    let stopped = match (report.silent_since, stopped.as_slice()) {
        (_, []) => None,
        (Some(day), _) => {
            let when = if report.has_advice() { format!("No job has run since {day}. ") } else { String::new() };
            Some(format!("{when}If this clone is up to date, check the scheduler and its keys."))
        }
        (None, [job]) => Some(format!("{} {}. Slowing it would save nothing.", code(&job.name), job.output_why)),
        (None, jobs) => Some(format!(
            "These are scheduled, but no longer run or deliver: {}.",
            codes(jobs.iter().map(|job| &job.name))
        )),
    };
    let others =
        (!others.is_empty()).then(|| format!("Then {} more: {}.", others.len(), list_with_more(&others, MOST_NAMES)));
    others.into_iter().chain(stopped).map(Phrase).collect()
}

/// The saving of a row. A repair saves nothing: it buys something for the money.
pub fn saving(job: &JobSummary) -> Option<String> {
    let advice = job.advice.as_ref().filter(|advice| advice.action != Action::Repair)?;
    advice.saves_usd.map(estimate)
}
