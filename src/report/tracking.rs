//! What the backtest and the tracker file say of one tracker.

use serde::Serialize;

use crate::fleet::{Dollars, Lifetime, Prices};
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::settings::Settings;
use crate::trackers::backtest::Backtest;
use crate::trackers::demotion::{Stage, Step};
use crate::trackers::ledger::{Ledger, Status, Tracker};
use crate::trackers::rules::Spared;
use crate::usage::Dependents;
use crate::usage::citations::Sighting;

const MOST_MISSES: usize = 3;

#[derive(Clone, Copy)]
pub struct Review<'a> {
    /// Where statuses come from: the tracker file, or without one the backtest.
    pub record: &'a Ledger,
    pub backtest: &'a Backtest,
    pub settings: &'a Settings,
    pub prices: &'a Prices,
    pub today: Date,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signal {
    Cited,
    Uncited,
    /// Cited once, and not within the rolling window.
    Lapsed,
    /// The tracker file counts citations that the articles no longer show.
    OnRecord,
    NoKeywords,
    NoArticles,
}

#[derive(Serialize)]
pub struct Tracking {
    pub signal: Signal,
    pub status: Status,
    pub backtest_status: Status,
    pub verdict_bar: Option<Date>,
    pub pinned: bool,
    pub demotion_declined: bool,
    pub spared: Option<Spared>,
    pub keywords: Vec<String>,
    /// For each of the report's weeks, whether it was cited; `None` where the week did not count for it.
    pub weeks: Vec<Option<bool>>,
    pub citation_weeks: u32,
    pub total_weeks: u32,
    /// The outward articles that could have cited it.
    pub chances: usize,
    pub last_citation: Option<Date>,
    pub per_citation: Option<PerCitation>,
    /// One for each citing article, oldest first, with those since the last Monday.
    pub citations: Vec<Sighting>,
    pub nearest_misses: Vec<Sighting>,
    /// Looked up for uncited trackers only.
    pub other_uses: Option<Dependents>,
}

/// Lifetime and citations over the days that have a record of both.
#[derive(Serialize)]
pub struct PerCitation {
    pub usd: Dollars,
    pub since: Date,
    pub citations: usize,
    pub usd_spent: Dollars,
}

impl Review<'_> {
    /// From the earliest First Run, where there is one.
    pub fn period(self) -> Period {
        Period::new(self.record.trackers.iter().map(Tracker::start).min().unwrap_or(Date::MIN), self.today)
    }

    pub fn tracking(self, name: &JobName) -> Option<Tracking> {
        let tracker = self.record.trackers.iter().find(|tracker| tracker.name == *name)?;
        let (survey, life) = (&self.backtest.survey, Period::new(tracker.start(), self.today));
        let score = self.backtest.trackers.iter().find(|score| score.name == *name);
        let standing = score.map(|score| score.standing).unwrap_or_default();
        let evidence = survey.evidence(name, life).iter();
        let (citations, mut nearest_misses): (Vec<_>, Vec<_>) = evidence.cloned().partition(|found| found.counted);
        nearest_misses.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        nearest_misses.truncate(MOST_MISSES);
        let (last_citation, chances) = (citations.last().map(|last| last.date), survey.chances(name, life).count());
        let signal = self.signal(tracker, last_citation, chances);
        let weeks = self.backtest.weeks.iter().map(|week| (week.cited.contains(name), week.uncited.contains(name)));
        let demotion = self.record.queue.get(name).and_then(|demotion| demotion.stage(Step::Demote));
        Some(Tracking {
            signal,
            status: tracker.standing.status,
            backtest_status: standing.status,
            verdict_bar: tracker.bar,
            pinned: self.settings.trackers.get(name).is_some_and(|tracker| tracker.pinned),
            demotion_declined: demotion == Some(Stage::Declined),
            spared: score.and_then(|score| score.spared),
            keywords: tracker.keywords.clone(),
            weeks: weeks.map(|(cited, uncited)| (cited || uncited).then_some(cited)).collect(),
            citation_weeks: standing.citation_weeks,
            total_weeks: standing.total_weeks,
            chances,
            last_citation,
            per_citation: self.per_citation(tracker, &citations),
            citations,
            nearest_misses,
            other_uses: matches!(signal, Signal::Uncited | Signal::Lapsed).then(|| Dependents::of(name, &survey.fleet)),
        })
    }

    fn signal(self, tracker: &Tracker, last_citation: Option<Date>, chances: usize) -> Signal {
        let life = Period::new(tracker.start(), self.today);
        match last_citation {
            None if tracker.keywords.is_empty() && !self.backtest.survey.can_trace(&tracker.name, life) => {
                Signal::NoKeywords
            }
            Some(last) if self.has_lapsed(&tracker.name, last) => Signal::Lapsed,
            Some(_) => Signal::Cited,
            None if tracker.standing.citation_weeks > 0 && tracker.standing.status != Status::Demote => {
                Signal::OnRecord
            }
            None if chances == 0 => Signal::NoArticles,
            None => Signal::Uncited,
        }
    }

    fn has_lapsed(self, name: &JobName, last_citation: Date) -> bool {
        let days = self.settings.verdict.rolling_window_days;
        let window = days.and_then(|days| self.backtest.survey.last_window(name, days.get().into()));
        window.is_some_and(|window| last_citation < window.from)
    }

    fn per_citation(self, tracker: &Tracker, citations: &[Sighting]) -> Option<PerCitation> {
        let runs = &self.backtest.survey.fleet.records;
        let since = runs.first_day()?.max(tracker.start());
        let citations = citations.iter().filter(|citation| citation.date >= since).count();
        let usd_spent = Lifetime::since(since, &tracker.name, runs, self.prices).filter(|_| citations > 0)?;
        Some(PerCitation { usd: usd_spent.times(1.0 / citations as f64), since, citations, usd_spent })
    }
}
