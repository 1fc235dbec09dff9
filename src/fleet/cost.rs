//! What a skill has cost over all its records.

use std::collections::BTreeMap;

use serde::Serialize;

use super::spending::recent_charges;
use super::{Archive, Dollars, Job, Prices, RunCount, RunRecords, Spending, TokenRow, Tokens, aeon};
use crate::formats::date::Date;
use crate::formats::name::JobName;

/// A skill's recorded runs on one model.
#[derive(Debug, Clone, Serialize)]
pub struct ModelUse {
    pub model: String,
    pub runs: u64,
    pub tokens: Tokens,
    /// `None` if the model has no price.
    pub usd: Option<Dollars>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Lifetime {
    pub runs: RunCount,
    pub models: Vec<ModelUse>,
    /// As recorded.
    pub tokens: Option<u64>,
    /// As recorded. Runs on a model with no price add nothing.
    pub usd: Option<Dollars>,
    /// An estimate for the successful runs that left no record, at the mean of those that did.
    pub unrecorded_usd: Option<Dollars>,
    /// An estimate from recent runs.
    pub usd_a_run: Option<Dollars>,
    pub current_model: Option<String>,
    /// How many recent runs the estimate rests on.
    #[serde(skip)]
    pub recent_runs: usize,
    #[serde(skip)]
    usd_a_due_run: Option<Dollars>,
}

impl Lifetime {
    /// Its estimates are those of [`Spending`], so that a job has one monthly figure.
    pub fn of(job: &Job, records: &RunRecords, archive: &Archive, prices: &Prices) -> Self {
        let (runs, rows) = (records.runs(&job.name), records.recorded(&job.name));
        let written = archive.articles.iter().filter(|article| article.owner.as_ref() == Some(&job.name));
        let activity = aeon::on_record(&job.name, records, &archive.logs, written.map(|article| article.date), prices);
        let spending = Spending::of(job, &activity, records.today());
        let recent = recent_charges(&activity.charges, records.today());
        let models = by_model(rows, prices);
        let priced_runs: u64 = models.iter().filter(|used| used.usd.is_some()).map(|used| used.runs).sum();
        let usd = total(&models);
        Self {
            tokens: models.iter().map(|used| used.tokens.total()).reduce(u64::saturating_add),
            usd,
            unrecorded_usd: usd.zip(runs.unrecorded()).map(|(usd, runs)| usd.times(runs as f64 / priced_runs as f64)),
            usd_a_run: spending.usd_a_run,
            current_model: recent.last().and_then(|charge| charge.model.clone()),
            recent_runs: recent.len(),
            usd_a_due_run: spending.usd_a_due_run,
            runs,
            models,
        }
    }

    /// What is recorded on `from` or later.
    pub fn since(from: Date, name: &JobName, records: &RunRecords, prices: &Prices) -> Option<Dollars> {
        let rows = records.recorded(name);
        total(&by_model(&rows[rows.partition_point(|row| row.date < from)..], prices))
    }

    /// An estimate for so many scheduled runs.
    pub fn of_runs(&self, runs: f64) -> Option<Dollars> {
        self.usd_a_due_run.map(|each| each.times(runs))
    }

    /// All its runs on the model in use.
    pub fn current(&self) -> Option<&ModelUse> {
        self.models.iter().find(|used| Some(&used.model) == self.current_model.as_ref())
    }
}

fn total(models: &[ModelUse]) -> Option<Dollars> {
    Dollars::total(models.iter().filter_map(|used| used.usd))
}

fn by_model(rows: &[TokenRow], prices: &Prices) -> Vec<ModelUse> {
    let mut models = BTreeMap::<&str, ModelUse>::new();
    for (row, usd) in prices.of_rows(rows) {
        let unused = || ModelUse { model: row.model.clone(), runs: 0, tokens: Tokens::default(), usd: None };
        let used = models.entry(&row.model).or_insert_with(unused);
        used.runs += 1;
        used.tokens = used.tokens.plus(row.tokens);
        used.usd = Dollars::total(used.usd.into_iter().chain(usd));
    }
    models.into_values().collect()
}
