//! The fleet report: what to do now, and what each job ran, made, was used for and cost.
//!
//! [`Report`] holds the figures and is the JSON form. `todo`, `columns`, `trackers` and `notes` put them into words
//! once, and the other three forms only lay those out.

mod columns;
mod excerpts;
pub mod explain;
mod figures;
pub mod html;
mod job;
mod job_table;
pub mod markdown;
mod notes;
mod phrase;
mod prices;
mod row;
pub mod terminal;
mod testimonials;
mod todo;
mod trackers;
mod tracking;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use self::figures::Totals;
pub use self::job::JobReport;
use self::row::{Role, Row};
use self::tracking::Review;
use crate::assess::JobSummary;
use crate::change::{Repo, Web};
use crate::checks::judge::{self, Tally};
use crate::checks::testimonials::{Overview as Quotes, overview as quotes};
use crate::fleet::{FleetKind, Job, Price, Prices};
use crate::formats::date::{Date, Period, days_before};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::problem::Problems;
use crate::repo::Snapshot;
use crate::weekly::observe::Observed;
use crate::weekly::overview::Overview;

/// Half a year of runs and uses.
const DAYS_SHOWN: u64 = 182;

#[derive(Serialize)]
pub struct Report {
    date: Date,
    /// Those with advice first, dearest first; then the other scheduled ones by their cost.
    jobs: Vec<JobReport>,
    /// The day of the last run of any job, if the whole fleet has stopped.
    silent_since: Option<Date>,
    /// Whether the trackers are those that `init` would set up, for want of any in the tracker file.
    suggested: bool,
    /// The Mondays of the backtest.
    weeks: Vec<Date>,
    /// The outward articles that were searched.
    articles_scanned: usize,
    /// The day of the first recorded run.
    runs_since: Option<Date>,
    /// The trackers that no article cites, or none within the rolling window.
    uncited: Vec<JobName>,
    totals: Totals,
    /// Uncited trackers first, and in each role the dearest first.
    skills: Vec<Row>,
    /// Each model that a run used, with its price if it has one.
    prices: BTreeMap<String, Option<Price>>,
    testimonials: Option<Quotes>,
    #[serde(skip)]
    web: Option<Web>,
    /// The files that testimonials were taken from, where the repository holds them.
    #[serde(skip)]
    quoted_files: Vec<RepoPath>,
}

impl Report {
    pub fn gather(repo: &Repo, observed: &Observed, problems: &mut Problems) -> anyhow::Result<Self> {
        let &Repo { ref snapshot, today, .. } = repo;
        let shown = Period::new(days_before(today, DAYS_SHOWN), today);
        let Overview { suggested, ledger, settings, backtest, verdict } =
            Overview::of(repo, observed, shown.from, problems)?;
        let (prices, survey) = (Prices::new(&settings.report), &backtest.survey);
        let review = Review { record: &ledger, backtest: &backtest, settings: &settings, prices: &prices, today };
        let skills = skills(review, &judge::tally(snapshot, today, problems));
        let judged = judge::recorded(snapshot, today, problems);
        let jobs = survey
            .fleet
            .jobs
            .iter()
            .filter_map(|job| Some(JobReport::of(job, verdict.jobs.get(&job.name)?, &judged, shown)));
        let mut jobs: Vec<JobReport> = jobs.collect();
        jobs.sort_by(|a, b| JobSummary::by_importance(&a.summary, &b.summary));
        let models = skills.iter().flat_map(|row| &row.cost.models).map(|used| &used.model);
        Ok(Self {
            date: today,
            silent_since: verdict.silent_since(today),
            suggested,
            weeks: backtest.weeks.iter().map(|week| week.date).collect(),
            articles_scanned: survey.outward_in(review.period()).count(),
            runs_since: survey.fleet.records.first_day(),
            uncited: skills.iter().filter(|row| row.role == Role::Uncited).map(|row| row.name.clone()).collect(),
            totals: Totals::of(&jobs.iter().map(|job| &job.summary).collect::<Vec<_>>(), &skills),
            prices: models.map(|model| (model.clone(), prices.get(model))).collect(),
            testimonials: quotes(snapshot, &settings, problems),
            web: repo.web.clone(),
            quoted_files: Vec::new(),
            jobs,
            skills,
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

    fn summaries(&self) -> impl Iterator<Item = &JobSummary> {
        self.jobs.iter().map(|job| &job.summary)
    }

    fn scheduled(&self) -> impl Iterator<Item = &JobSummary> {
        self.summaries().filter(|job| job.is_scheduled())
    }

    fn has_advice(&self) -> bool {
        self.summaries().any(|job| job.advice.is_some())
    }

    fn skill(&self, name: &JobName) -> Option<&Row> {
        self.skills.iter().find(|row| row.name == *name)
    }
}

fn skills(review: Review<'_>, judged: &BTreeMap<JobName, Tally>) -> Vec<Row> {
    let survey = &review.backtest.survey;
    let is_skill =
        |job: &&Job| job.under_review || job.fleet == FleetKind::Aeon && (job.is_enabled() || job.chained_runs() > 0.0);
    let in_use = survey.fleet.jobs.iter().filter(is_skill).map(|job| &job.name);
    let names: BTreeSet<_> = in_use.chain(survey.fleet.records.names()).chain(judged.keys()).collect();
    let mut skills: Vec<Row> = names.into_iter().map(|name| Row::of(name, review, judged.get(name))).collect();
    skills.sort_by(Row::by_importance);
    skills
}
