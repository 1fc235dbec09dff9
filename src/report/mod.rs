//! The fleet report: what each skill ran, applied, was cited for and cost.
//!
//! [`Report`] holds the figures and is the JSON form. `words` and `columns` put them into words once, and
//! the other three forms only lay those out.

mod columns;
pub mod html;
pub mod markdown;
mod phrase;
mod row;
pub mod terminal;
mod testimonials;
mod tracking;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use self::row::{Role, Row};
use self::tracking::Review;
use crate::checks::judge::{self, Tally};
use crate::checks::testimonials::{Overview, overview};
use crate::checks::verdict::backtest::{Backtest, Span};
use crate::checks::verdict::init::{self, Suggestion};
use crate::checks::verdict::state::TrackerFile;
use crate::fleet::{Dollars, Price, Prices};
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::problem::Problems;
use crate::repo::Snapshot;
use crate::settings::Settings;
use crate::usage::citations::Keep;

#[derive(Serialize)]
pub struct Report {
    date: Date,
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
    testimonials: Option<Overview>,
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
    pub fn gather(
        snapshot: &Snapshot,
        settings: &Settings,
        today: Date,
        problems: &mut Problems,
    ) -> anyhow::Result<Self> {
        let file = TrackerFile::load(snapshot, settings, problems)?.filter(|file| !file.ledger.trackers.is_empty());
        let suggested = file.is_none();
        let Suggestion { ledger, settings, .. } = match file {
            Some(file) => Suggestion { ledger: file.ledger, settings: settings.clone() },
            None => init::suggest(snapshot, settings, today, problems)?,
        };
        let span = Span { from: None, to: None, today };
        let backtest = Backtest::run(snapshot, &settings, &ledger, span, Keep::NearMissesToo, problems)?;
        let prices = Prices::new(&settings.report);
        let record = if suggested { &backtest.ledger } else { &ledger };
        let review = Review { record, backtest: &backtest, settings: &settings, prices: &prices, today };
        let fleet = Self::new(review, &judge::tally(snapshot, today, problems));
        Ok(Self { suggested, testimonials: overview(snapshot, &settings, problems), ..fleet })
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
