//! What the backtest and the tracker file say of one tracker.

use serde::Serialize;

use crate::assess::Assessment;
use crate::fleet::Dollars;
use crate::formats::date::{Date, Period};
use crate::ledger::demotion::{Stage, Step};
use crate::ledger::{Status, Tracker};
use crate::trackers::rules::Spared;
use crate::usage::Dependents;
use crate::usage::citations::Sighting;
use crate::verdict::Verdict;

const MOST_MISSES: usize = 3;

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

    pub verdict_bar: Option<Date>,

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

impl Tracking {
    pub fn of(job: &Assessment, verdict: &Verdict) -> Option<Self> {
        let (name, evidence, backtest) = (&job.name, &verdict.evidence, verdict.backtest.as_ref()?);
        let tracker = verdict.ledger.tracker(name)?;
        let life = Period::new(tracker.start(), verdict.repo().today);
        let standing =
            backtest.trackers.iter().find(|score| score.name == *name).map(|it| it.standing).unwrap_or_default();
        let (citations, mut nearest_misses): (Vec<_>, Vec<_>) =
            evidence.evidence(name, life).iter().cloned().partition(|it| it.counted);
        nearest_misses.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        nearest_misses.truncate(MOST_MISSES);
        let (last_citation, chances) = (citations.last().map(|last| last.date), evidence.chances(name, life).count());
        let signal = Signal::of(tracker, last_citation, chances, verdict);
        let weeks = backtest.weeks.iter().map(|week| (week.cited.contains(name), week.uncited.contains(name)));
        let mut scores = verdict.week.iter().flat_map(|week| &week.scores);
        Some(Self {
            signal,
            status: tracker.standing.status,
            verdict_bar: tracker.bar,
            demotion_declined: verdict.ledger.queue.get(name).and_then(|it| it.stage(Step::Demote))
                == Some(Stage::Declined),
            spared: scores.find(|score| score.name == *name).and_then(|score| score.spared),
            keywords: tracker.keywords.clone(),
            weeks: weeks.map(|(cited, uncited)| (cited || uncited).then_some(cited)).collect(),
            citation_weeks: standing.citation_weeks,
            total_weeks: standing.total_weeks,
            chances,
            last_citation,
            per_citation: PerCitation::of(job, life, &citations),
            citations,
            nearest_misses,
            other_uses: matches!(signal, Signal::Uncited | Signal::Lapsed)
                .then(|| Dependents::of(name, &evidence.fleet)),
        })
    }
}

impl Signal {
    fn of(tracker: &Tracker, last_citation: Option<Date>, chances: usize, verdict: &Verdict) -> Self {
        let (evidence, life) = (&verdict.evidence, Period::new(tracker.start(), verdict.repo().today));
        let days = verdict.repo().settings.verdict.rolling_window_days;
        let window = days.and_then(|days| evidence.last_window(&tracker.name, days.get().into()));
        match last_citation {
            None if tracker.keywords.is_empty() && !evidence.can_trace(&tracker.name, life) => Self::NoKeywords,
            Some(last) if window.is_some_and(|window| last < window.from) => Self::Lapsed,
            Some(_) => Self::Cited,
            None if tracker.standing.citation_weeks > 0 && tracker.standing.status != Status::Demote => Self::OnRecord,
            None if chances == 0 => Self::NoArticles,
            None => Self::Uncited,
        }
    }
}

impl PerCitation {
    fn of(job: &Assessment, life: Period, citations: &[Sighting]) -> Option<Self> {
        let priced = || job.activity.runs.iter().filter(|run| life.contains(run.date) && run.cost.usd().is_some());
        let since = priced().next()?.date;
        let citations = citations.iter().filter(|citation| citation.date >= since).count();
        let usd_spent = Dollars::total(priced().filter_map(|run| run.cost.usd())).filter(|_| citations > 0)?;
        Some(Self { usd: usd_spent.times(1.0 / citations as f64), since, citations, usd_spent })
    }
}
