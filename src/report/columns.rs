//! The columns of the table of jobs. One title means one figure, in every form.

use super::JobReport;
use super::figures::{NONE, Totals, at_least, estimate, monthly};
use super::todo::saving;
use crate::assess::JobSummary;
use crate::fleet::Outcome;

const RUNS_DRAWN: usize = 10;

/// A column of figures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Runs,
    Reruns,
    Spent,
    Monthly,
    Saving,
}

/// Those that hold anything.
pub fn shown(totals: &Totals) -> Vec<Column> {
    let has_figures = |column: &Column| !matches!(column.total(totals).as_str(), NONE | "0" | "$0" | "≈$0");
    [Column::Runs, Column::Reruns, Column::Spent, Column::Monthly, Column::Saving]
        .into_iter()
        .filter(has_figures)
        .collect()
}

impl Column {
    pub fn title(self) -> &'static str {
        match self {
            Self::Runs => "Runs",
            Self::Reruns => "Reruns",
            Self::Spent => "Spent",
            Self::Monthly => "A month",
            Self::Saving => "Saving",
        }
    }

    pub fn cell(self, job: &JobSummary) -> String {
        let recent = job.spending.last_30_days;
        or_none(match self {
            Self::Runs => recent.runs.map(|runs| runs.to_string()),
            Self::Reruns => recent.reruns.map(|reruns| reruns.to_string()),
            Self::Spent => recent.usd.map(|usd| at_least(usd, recent.priced_runs < recent.runs)),
            Self::Monthly => monthly(job).map(estimate),
            Self::Saving => saving(job),
        })
    }

    pub fn total(self, totals: &Totals) -> String {
        let recent = &totals.last_30_days;
        or_none(match self {
            Self::Runs => recent.runs.map(|runs| runs.to_string()),
            Self::Reruns => recent.reruns.map(|reruns| reruns.to_string()),
            Self::Spent => recent.usd.map(|usd| at_least(usd, recent.priced_runs < recent.runs)),
            Self::Monthly => totals.usd_a_month.map(estimate),
            Self::Saving => totals.saves_usd.map(estimate),
        })
    }

    /// It follows the title.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Runs => "counts those on record in the last 30 days",
            Self::Reruns => "are runs beyond the day's schedule",
            Self::Spent => "is what the runs cost",
            Self::Monthly => "is an estimate (≈) for today's schedule",
            Self::Saving => "is what the advice would take off that",
        }
    }
}

pub fn advice(job: &JobSummary) -> String {
    job.advice
        .as_ref()
        .map(|advice| advice.action.to_string())
        .or(job.pinned.then(|| "pinned".to_owned()))
        .unwrap_or_default()
}

pub fn schedule(job: &JobSummary) -> String {
    let Some(schedule) = &job.schedule else { return "no schedule".to_owned() };
    let words = &schedule.words;
    match (&schedule.chain, schedule.other_chains.len()) {
        (None, 0) => words.clone(),
        (None, 1) => format!("{words}, and in a chain"),
        (None, others) => format!("{words}, and in {others} chains"),
        (Some(_), 0) => format!("{words}, in a chain"),
        (Some(_), others) => format!("{words} and more, in {} chains", others + 1),
    }
}

/// Oldest first.
pub fn last_outcomes(job: &JobReport) -> impl Iterator<Item = Outcome> {
    job.runs[job.runs.len().saturating_sub(RUNS_DRAWN)..].iter().map(|it| it.run.outcome)
}

pub fn mark(outcome: Outcome) -> char {
    match outcome {
        Outcome::Produced => '●',
        Outcome::Quiet => '·',
        Outcome::Unknown => '?',
        Outcome::Blocked => '!',
        Outcome::Failed => '×',
    }
}

fn or_none(figure: Option<String>) -> String {
    figure.unwrap_or_else(|| NONE.to_owned())
}
