//! The report: what to do now, and what each job ran, made, was used for and cost.
//!
//! [`Report`] holds the figures and is the JSON form. [`Report::document`] puts them into words once, for the terminal
//! and for Markdown. The page has the same words, and draws its table of jobs.

pub mod answer;
mod excerpts;
pub mod explain;
pub mod figures;
mod job;
pub mod notes;
pub mod page;
pub mod table;
mod testimonials;
mod trackers;
mod tracking;

use std::collections::BTreeMap;

use serde::Serialize;

pub use self::job::JobReport;
use crate::assess::{Assessment, Budget, Todo, Totals, silent_since};
use crate::change::{Repo, Web};
use crate::checks::judge::{self, Tally};
use crate::checks::testimonials::{Overview as Quotes, overview as quotes};
use crate::document::{Block, Document};
use crate::fleet::{Dollars, Price, Prices, State};
use crate::formats::date::{Date, Period, days_before};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::problem::Problems;
use crate::repo::Snapshot;
use crate::verdict::{Depth, Observed, Verdict};

/// Half a year of runs and uses.
const DAYS_SHOWN: u64 = 182;

#[derive(Serialize)]
pub struct Report {
    date: Date,
    /// Dearest first.
    todo: Vec<Todo>,
    totals: Totals,
    budget: Option<Budget>,
    /// Those with advice first, dearest first; then the other scheduled ones by their cost, or their likely cost.
    jobs: Vec<JobReport>,
    /// The day of the last run of any job, if the whole fleet has stopped.
    silent_since: Option<Date>,
    /// The jobs of which too few runs show whether they could run less often.
    unreplayed: Vec<JobName>,
    /// Whether the trackers are those that `init` would set up, for want of any in the tracker file.
    suggested: bool,
    /// The Mondays of the backtest.
    weeks: Vec<Date>,
    /// The outward articles that were searched.
    articles_scanned: usize,
    /// The day of the first recorded run.
    runs_since: Option<Date>,
    /// Each model that a run used, with its price if it has one.
    prices: BTreeMap<String, Option<Price>>,
    /// By skill, whether or not it is a job.
    judgments: BTreeMap<JobName, Tally>,
    testimonials: Option<Quotes>,
    #[serde(skip)]
    assessments: Vec<Assessment>,
    #[serde(skip)]
    web: Option<Web>,
    /// The files that testimonials were taken from, where the repository holds them.
    #[serde(skip)]
    quoted_files: Vec<RepoPath>,
}

impl Report {
    pub fn gather(
        repo: &Repo,
        observed: &Observed,
        budget: Option<Dollars>,
        problems: &mut Problems,
    ) -> anyhow::Result<Self> {
        let shown = Period::new(days_before(repo.today, DAYS_SHOWN), repo.today);
        let verdict = Verdict::reach(repo, observed, Depth::History { runs_from: shown.from }, problems)?;
        let (prices, judged) =
            (Prices::new(&repo.settings.report), judge::recorded(&repo.snapshot, repo.today, problems));
        let jobs: Vec<JobReport> =
            verdict.jobs.iter().map(|job| JobReport::of(job, &verdict, &judged, shown)).collect();
        let models = verdict.jobs.iter().flat_map(|job| &job.activity.runs).filter_map(|run| run.cost.model.as_ref());
        let models: std::collections::BTreeSet<&String> = models.collect();
        let first_run = verdict.ledger.trackers.iter().map(|tracker| tracker.start()).min().unwrap_or(Date::MIN);
        Ok(Self {
            date: repo.today,
            budget: budget.map(|usd| Budget::of(usd, &verdict.jobs)),
            silent_since: silent_since(&verdict.jobs, repo.today),
            unreplayed: verdict.jobs.iter().filter(|job| job.is_unreplayed()).map(|job| job.name.clone()).collect(),
            suggested: verdict.is_suggested,
            weeks: verdict.backtest.iter().flat_map(|it| &it.weeks).map(|week| week.date).collect(),
            articles_scanned: verdict.evidence.outward_in(Period::new(first_run, repo.today)).count(),
            runs_since: verdict.evidence.fleet.records.first_day(),
            prices: models.into_iter().map(|model| (model.clone(), prices.get(model))).collect(),
            judgments: Tally::by_skill(&judged),
            testimonials: quotes(&repo.snapshot, &repo.settings, problems),
            web: repo.web.clone(),
            quoted_files: Vec::new(),
            jobs,
            todo: verdict.todo,
            totals: verdict.totals,
            assessments: verdict.jobs,
        })
    }

    /// Adds what only the page shows, since that takes more reading.
    pub fn with_sources(mut self, snapshot: &Snapshot) -> Self {
        excerpts::add(&mut self.jobs, snapshot);
        let entries = self.testimonials.iter().flat_map(testimonials::entries);
        let files = entries.filter_map(|entry| RepoPath::default().join(&entry.quote.place.file).ok());
        self.quoted_files = files.filter(|path| snapshot.exists(path)).collect();
        self
    }

    pub fn document(&self) -> Document {
        let mut document = Document(vec![Block::Title(format!("Fleet report, {}", self.date))]).then(self.answer());
        document.section("Jobs", table::blocks(&self.assessments, &self.totals, self.web.as_ref()));
        document = document.then(self.unseen_unless_told());
        document.section(trackers::TITLE, trackers::blocks(self));
        document.then(testimonials::document(self.testimonials.as_ref())).then(notes::method(self))
    }

    /// The headline and what to do. With nothing to do, or most jobs unknown, also what could not be seen.
    pub fn answer(&self) -> Document {
        let answer = answer::opening(&self.assessments, &self.todo, &self.totals, self.date, self.web.as_ref());
        let unseen = if self.leads_with_unseen() { notes::unseen(&self.assessments) } else { Document::default() };
        answer
            .then(self.budget.as_ref().map(|it| answer::budget(it, &self.assessments)).unwrap_or_default())
            .then(unseen)
    }

    fn unseen_unless_told(&self) -> Document {
        if self.leads_with_unseen() { Document::default() } else { notes::unseen(&self.assessments) }
    }

    fn leads_with_unseen(&self) -> bool {
        let unknown = answer::scheduled(&self.assessments).filter(|job| job.output == State::Unknown).count();
        self.todo.is_empty() || 2 * unknown > answer::scheduled(&self.assessments).count()
    }
}
