//! What the weekly runs would have said: the same rules, replayed for each Monday from a blank ledger.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::change::Repo;
use crate::fleet::{Fleet, first_article_date};
use crate::formats::date::{Date, Period, days_after, days_before, monday_of};
use crate::formats::name::JobName;
use crate::ledger::{Ledger, Status, Tracker};
use crate::problem::Problems;
use crate::trackers::week::{OpenWeek, Score, Week};

use crate::evidence::{Evidence, Extent};
use crate::usage::citations::Keep;

#[derive(Serialize)]
pub struct Backtest {
    pub weeks: Vec<PastWeek>,
    /// As after the last week, with the citations of all weeks.
    pub trackers: Vec<Score>,
    /// The tracker file as the runs would have left it.
    #[serde(skip)]
    pub ledger: Ledger,
}

#[derive(Debug, Default, Serialize)]
pub struct PastWeek {
    pub date: Date,
    pub cited: Vec<JobName>,
    pub uncited: Vec<JobName>,
    /// The statuses that changed in this week.
    pub verdicts: BTreeMap<JobName, Status>,
}

/// Which Mondays to replay.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    /// By default, the day after the earliest First Run.
    pub from: Option<Date>,
    /// By default today, or the Monday after the repository's last article or log.
    pub to: Option<Date>,
}

impl Span {
    pub const ALL: Self = Self { from: None, to: None };

    /// The days whose articles a backtest needs.
    pub fn period(self, repo: &Repo, ledger: &Ledger) -> Period {
        let to = self.to.map_or(repo.today, |to| to.min(repo.today));
        let first_run = ledger.trackers.iter().map(Tracker::start).min().filter(|date| *date > Date::MIN);
        Period::new(first_run.or_else(|| first_article_date(&repo.snapshot, &repo.settings, to)).unwrap_or(to), to)
    }

    /// `load` gives the fleet of the days that are needed.
    pub fn read(
        self,
        repo: &Repo,
        ledger: &Ledger,
        keep: Keep,
        load: impl FnOnce(Period, &mut Problems) -> Fleet,
        problems: &mut Problems,
    ) -> Result<Evidence, Problems> {
        let (period, blank) = (self.period(repo, ledger), ledger.blank());
        let fleet = load(Evidence::days_needed(&blank, period, period.to), problems);
        Evidence::of(fleet, Extent::Citations, &blank, period, keep, problems)
    }
}

impl Backtest {
    pub fn run(
        repo: &Repo,
        ledger: &Ledger,
        span: Span,
        keep: Keep,
        problems: &mut Problems,
    ) -> Result<Self, Problems> {
        let load = |days, problems: &mut Problems| Fleet::load(repo, &ledger.names(), days, problems);
        Ok(Self::of(&span.read(repo, ledger, keep, load, problems)?, ledger, span, span.period(repo, ledger)))
    }

    /// The evidence covers `period`, which is the span's.
    pub fn of(evidence: &Evidence, ledger: &Ledger, span: Span, Period { from: start, to }: Period) -> Self {
        let (mut ledger, settings) = (ledger.blank(), &evidence.fleet.repo.settings);
        let to = if span.to.is_some() { to } else { to.min(days_after(evidence.last_activity().unwrap_or(to), 6)) };
        let from = span.from.map_or(days_after(start, 1), |from| from.max(start));
        let (mut weeks, mut trackers) = (Vec::new(), Vec::new());
        for date in days_after(monday_of(days_before(from, 1)), 7).iter_weeks().take_while(|monday| *monday <= to) {
            let open = OpenWeek::new(&ledger, settings, date);
            if open.is_too_early(evidence) {
                weeks.push(PastWeek { date, ..PastWeek::default() });
                continue;
            }
            let week = Week::count(&open, evidence);
            week.advance(&mut ledger);
            ledger.queue.retain(|name, _| !week.queue.released.contains(name));
            let verdicts = week.entry.changes.into_iter().map(|(name, (_, to))| (name, to)).collect();
            let [cited, uncited] = [week.entry.cited, week.entry.uncited].map(Vec::from_iter);
            weeks.push(PastWeek { date, cited, uncited, verdicts });
            trackers = with_earlier_citations(week.scores, trackers);
        }
        if trackers.is_empty() {
            trackers = OpenWeek::new(&ledger, settings, to).reviewed(evidence).map(Score::unscored).collect();
        }
        Self { weeks, trackers, ledger }
    }
}

/// A week's scores, with the citations of the weeks before them in front of their own. A tracker that this week could
/// not review follows, as it last stood.
pub fn with_earlier_citations(mut scores: Vec<Score>, earlier: Vec<Score>) -> Vec<Score> {
    let mut earlier: BTreeMap<_, _> = earlier.into_iter().map(|score| (score.name.clone(), score)).collect();
    for score in &mut scores {
        let mut citations = earlier.remove(&score.name).map(|score| score.citations).unwrap_or_default();
        citations.append(&mut score.citations);
        score.citations = citations;
    }
    scores.extend(earlier.into_values().map(|score| Score { cited: false, ..score }));
    scores
}
