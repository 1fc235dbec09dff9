//! The columns of figures in the table of jobs. One title means one figure, in every form.

use super::figures::{NONE, Totals, estimate, monthly};
use super::todo::saving;
use crate::checks::verdict::jobs::JobSummary;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Runs,
    Reruns,
    Recorded,
    Monthly,
    Saving,
}

/// Those that hold anything.
pub fn shown(totals: &Totals) -> Vec<Column> {
    let has_figures = |column: &Column| !matches!(column.total(totals).as_str(), NONE | "0");
    [Column::Runs, Column::Reruns, Column::Recorded, Column::Monthly, Column::Saving]
        .into_iter()
        .filter(has_figures)
        .collect()
}

impl Column {
    pub fn title(self) -> &'static str {
        match self {
            Self::Runs => "Runs",
            Self::Reruns => "Reruns",
            Self::Recorded => "Recorded",
            Self::Monthly => "A month",
            Self::Saving => "Saving",
        }
    }

    pub fn cell(self, job: &JobSummary) -> String {
        let recent = job.spending.last_30_days;
        or_none(match self {
            Self::Runs => recent.runs.map(|runs| runs.to_string()),
            Self::Reruns => recent.reruns.filter(|reruns| *reruns > 0).map(|reruns| reruns.to_string()),
            Self::Recorded => recent.usd.map(|usd| usd.to_string()),
            Self::Monthly => monthly(job).map(estimate),
            Self::Saving => saving(job),
        })
    }

    pub fn total(self, totals: &Totals) -> String {
        or_none(match self {
            Self::Runs => totals.last_30_days.runs.map(|runs| runs.to_string()),
            Self::Reruns => totals.last_30_days.reruns.map(|reruns| reruns.to_string()),
            Self::Recorded => totals.last_30_days.usd.map(|usd| usd.to_string()),
            Self::Monthly => totals.usd_a_month.map(estimate),
            Self::Saving => totals.saves_usd.map(estimate),
        })
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Runs => "those on record in the last 30 days",
            Self::Reruns => "those of them beyond the day's schedule",
            Self::Recorded => "what their records show they cost",
            Self::Monthly => "an estimate (≈), from recent runs and the schedule",
            Self::Saving => "what the advice would take off that",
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
    match &job.schedule {
        Some(schedule) if schedule.chain.is_some() => format!("{}, in a chain", schedule.words),
        Some(schedule) => schedule.words.clone(),
        None => "no schedule".to_owned(),
    }
}

fn or_none(figure: Option<String>) -> String {
    figure.unwrap_or_else(|| NONE.to_owned())
}
