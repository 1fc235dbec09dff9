//! What the backtest means for each tracker, while its verdict is still to come.

use serde::Serialize;

use super::settings_file::ROLLING_WINDOW_DAYS;
use crate::date::{Date, Period, days_before};
use crate::fleet::SkillName;
use crate::verdict::backtest::Backtest;
use crate::verdict::ledger::Tracker;

#[derive(Debug, Serialize)]
pub struct Outlook {
    pub name: SkillName,
    pub prospect: Prospect,
    pub last_cited: Option<Date>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Prospect {
    /// Cited in the rolling window that ends with the latest outward article.
    Earning,
    Lapsed,
    Uncited,
    /// Uncited, but it has run for less than the rolling window.
    TooEarly,
    /// No outward article has appeared since its first run.
    NoChance,
}

pub fn outlook(backtest: &Backtest, today: Date) -> Vec<Outlook> {
    let survey = &backtest.survey;
    let of = |tracker: &Tracker| {
        let (name, life) = (&tracker.name, Period::new(tracker.start(), today));
        let last_cited = survey.citations(name, life).last().map(|evidence| evidence.date);
        let window = survey.chances(name, life).last().map(|latest| days_before(latest.date, ROLLING_WINDOW_DAYS - 1));
        let prospect = match (window, last_cited) {
            (None, _) => Prospect::NoChance,
            (Some(from), Some(cited)) if cited >= from => Prospect::Earning,
            (_, Some(_)) => Prospect::Lapsed,
            (Some(from), None) if tracker.start() > from => Prospect::TooEarly,
            (_, None) => Prospect::Uncited,
        };
        Outlook { name: name.clone(), prospect, last_cited }
    };
    backtest.ledger.trackers.iter().map(of).collect()
}
