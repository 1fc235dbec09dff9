//! What the weekly runs would have said: the same rules, replayed for each Monday from a blank ledger.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::change::Reviews;
use crate::fleet::first_article_date;
use crate::formats::date::{Date, Period, days_after, days_before, monday_of};
use crate::formats::name::JobName;
use crate::problem::Problems;
use crate::trackers::ledger::{Ledger, Status, Tracker};
use crate::trackers::week::{OpenWeek, Score, Week};

use crate::evidence::Evidence;
use crate::usage::citations::Keep;

#[derive(Serialize)]
pub struct Backtest {
    pub weeks: Vec<PastWeek>,
    /// As after the last week, with the citations of all weeks.
    pub trackers: Vec<Score>,
    /// The tracker file as the runs would have left it.
    #[serde(skip)]
    pub ledger: Ledger,
    #[serde(skip)]
    pub survey: Evidence,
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
    pub today: Date,
    pub runs_from: Date,
}

impl Backtest {
    pub fn run(
        repo: &crate::change::Repo,
        github: &crate::fleet::GitHubRecords,
        ledger: &Ledger,
        span: Span,
        keep: Keep,
        problems: &mut Problems,
    ) -> Result<Self, Problems> {
        let (snapshot, settings) = (&repo.snapshot, &repo.settings);
        let mut ledger = ledger.blank();
        let to = span.to.map_or(span.today, |to| to.min(span.today));
        let first_run = ledger.trackers.iter().map(Tracker::start).min().filter(|date| *date > Date::MIN);
        let start = first_run.or_else(|| first_article_date(snapshot, settings, to)).unwrap_or(to);
        let survey = Evidence::take(
            repo,
            github,
            crate::evidence::Scope { runs_from: span.runs_from, ..ledger.scope(Period::new(start, to), keep) },
            problems,
        )?;
        let to = if span.to.is_some() { to } else { to.min(days_after(survey.last_activity().unwrap_or(to), 6)) };
        let from = span.from.map_or(days_after(start, 1), |from| from.max(start));
        let (mut weeks, mut trackers) = (Vec::new(), Vec::new());
        for date in days_after(monday_of(days_before(from, 1)), 7).iter_weeks().take_while(|monday| *monday <= to) {
            let open = OpenWeek::new(&ledger, settings, date);
            if open.is_too_early(&survey) {
                weeks.push(PastWeek { date, ..PastWeek::default() });
                continue;
            }
            let week = Week::count(&open, &survey, &Reviews::new());
            week.advance(&mut ledger);
            let verdicts = week.entry.changes.into_iter().map(|(name, (_, to))| (name, to)).collect();
            let [cited, uncited] = [week.entry.cited, week.entry.uncited].map(Vec::from_iter);
            weeks.push(PastWeek { date, cited, uncited, verdicts });
            trackers = with_earlier_citations(week.scores, trackers);
        }
        if trackers.is_empty() {
            trackers = OpenWeek::new(&ledger, settings, to).reviewed(&survey).map(Score::unscored).collect();
        }
        Ok(Self { weeks, trackers, ledger, survey })
    }
}

/// A week's scores, with the citations of the weeks before them in front of their own.
pub fn with_earlier_citations(mut scores: Vec<Score>, earlier: Vec<Score>) -> Vec<Score> {
    let mut earlier: BTreeMap<_, _> = earlier.into_iter().map(|score| (score.name, score.citations)).collect();
    for score in &mut scores {
        let mut citations = earlier.remove(&score.name).unwrap_or_default();
        citations.append(&mut score.citations);
        score.citations = citations;
    }
    scores
}
