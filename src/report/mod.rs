//! The fleet report: what each skill ran, applied, was cited for and cost.
//!
//! [`Report`] holds the figures and is the JSON form. `words` and `columns` put them into words once, and
//! the other three forms only lay those out.

mod columns;
pub mod html;
mod job;
pub mod markdown;
mod phrase;
mod row;
pub mod terminal;
mod testimonials;
mod tracking;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

pub use self::job::JobReport;
use self::row::{Role, Row};
use self::tracking::Review;
use crate::change::Given;
use crate::checks::judge::{self, Tally};
use crate::checks::testimonials::{Dashboard, dashboard};
use crate::checks::verdict::overview::Overview;
use crate::fleet::{Dollars, Price, Prices};
use crate::formats::date::{Date, Period, days_before};
use crate::formats::name::JobName;
use crate::problem::Problems;

/// Half a year of runs and uses.
const DAYS_SHOWN: u64 = 182;

#[derive(Serialize)]
pub struct Report {
    date: Date,
    jobs: Vec<JobReport>,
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
    testimonials: Option<Dashboard>,
}

/// Each sum leaves out the skills for which it is not known.
#[derive(Serialize)]
struct Totals {
    runs: u64,
    recorded_runs: u64,
    usd: Option<Dollars>,
    usd_a_month: Option<Dollars>,
    uncited_usd_a_month: Option<Dollars>,
    /// For the uncited trackers that are not pinned.
    demotion_saves_usd: Option<Dollars>,
}

impl Report {
    pub fn gather(given: Given<'_>, problems: &mut Problems) -> anyhow::Result<Self> {
        let Given { snapshot, today, .. } = given;
        let shown = Period::new(days_before(today, DAYS_SHOWN), today);
        let Overview { suggested, ledger, settings, backtest, verdict } = Overview::of(given, shown.from, problems)?;
        let prices = Prices::new(&settings.report);
        let review = Review { record: &ledger, backtest: &backtest, settings: &settings, prices: &prices, today };
        let fleet = Self::new(review, &judge::tally(snapshot, today, problems));
        let jobs = backtest
            .survey
            .fleet
            .jobs
            .iter()
            .filter_map(|job| Some(JobReport::of(job, verdict.jobs.get(&job.name)?, shown)))
            .collect();
        Ok(Self { suggested, jobs, testimonials: dashboard(snapshot, &settings, problems), ..fleet })
    }

    fn new(review: Review<'_>, judged: &BTreeMap<JobName, Tally>) -> Self {
        let survey = &review.backtest.survey;
        let in_use =
            survey.fleet.jobs.iter().filter(|job| job.is_enabled() || job.under_review || job.chained_runs() > 0.0);
        let names: BTreeSet<_> = in_use.map(|job| &job.name).chain(survey.runs.names()).chain(judged.keys()).collect();
        let mut skills: Vec<Row> = names.into_iter().map(|name| Row::of(name, review, judged.get(name))).collect();
        skills.sort_by(Row::by_importance);
        let models = skills.iter().flat_map(|row| &row.cost.models).map(|used| &used.model);
        Self {
            date: review.today,
            jobs: Vec::new(),
            suggested: false,
            weeks: review.backtest.weeks.iter().map(|week| week.date).collect(),
            articles_scanned: survey.outward_in(review.period()).count(),
            runs_since: survey.runs.first_day(),
            uncited: in_role(&skills, Role::Uncited).map(|row| row.name.clone()).collect(),
            totals: Totals::of(&skills),
            prices: models.map(|model| (model.clone(), review.prices.get(model))).collect(),
            skills,
            testimonials: None,
        }
    }

    fn trackers(&self) -> Vec<&Row> {
        self.skills.iter().filter(|row| row.tracker.is_some()).collect()
    }

    fn others(&self) -> Vec<&Row> {
        self.skills.iter().filter(|row| row.tracker.is_none()).collect()
    }
}

impl Totals {
    fn of(skills: &[Row]) -> Self {
        let demotable = in_role(skills, Role::Uncited).filter(|row| !row.is_pinned());
        Self {
            runs: skills.iter().filter_map(|row| row.cost.runs.total).fold(0, u64::saturating_add),
            recorded_runs: skills.iter().map(|row| row.cost.runs.recorded).sum(),
            usd: Dollars::total(skills.iter().filter_map(|row| row.cost.usd)),
            usd_a_month: monthly(skills),
            uncited_usd_a_month: monthly(in_role(skills, Role::Uncited)),
            demotion_saves_usd: Dollars::total(demotable.filter_map(|row| row.monthly.demotion_saves_usd)),
        }
    }
}

fn in_role(skills: &[Row], role: Role) -> impl Iterator<Item = &Row> {
    skills.iter().filter(move |row| row.role == role)
}

fn monthly<'a>(skills: impl IntoIterator<Item = &'a Row>) -> Option<Dollars> {
    Dollars::total(skills.into_iter().filter_map(|row| row.monthly.usd_a_month))
}
