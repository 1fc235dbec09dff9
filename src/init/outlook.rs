//! What the backtest means for each tracker, while its verdict is still to come.

use serde::Serialize;

use super::settings_file::ROLLING_WINDOW_DAYS;
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::ledger::Tracker;
use crate::trackers::backtest::Backtest;

#[derive(Debug, Serialize)]
pub struct Outlook {
    pub name: JobName,
    #[serde(rename = "prospect")]
    pub state: CitationState,
    pub last_cited: Option<Date>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CitationState {
    /// Cited, and not lapsed as `report` sees it.
    Earning,
    Lapsed,
    Uncited,
    /// Uncited, but it has run for less than the rolling window.
    TooEarly,
    /// No outward article has appeared since its first run.
    NoChance,
}

pub fn outlook(backtest: &Backtest, survey: &crate::evidence::Evidence, today: Date) -> Vec<Outlook> {
    let of = |tracker: &Tracker| {
        let (name, life) = (&tracker.name, Period::new(tracker.start(), today));
        let last_cited = survey.citations(name, life).last().map(|evidence| evidence.date);
        let from = survey.last_window(name, ROLLING_WINDOW_DAYS).map(|window| window.from);
        let state = match last_cited {
            Some(cited) if from.is_some_and(|from| cited < from) => CitationState::Lapsed,
            Some(_) => CitationState::Earning,
            None if survey.chances(name, life).next().is_none() => CitationState::NoChance,
            None if from.is_some_and(|from| tracker.start() > from) => CitationState::TooEarly,
            None => CitationState::Uncited,
        };
        Outlook { name: name.clone(), state, last_cited }
    };
    backtest.ledger.trackers.iter().map(of).collect()
}
