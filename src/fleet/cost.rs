//! What a skill has cost, and what its schedule will cost. Both are estimates, since many runs leave no record.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use super::{Prices, RunRecords, Runs, Tokens, Usage};
use crate::formats::date::Date;
use crate::formats::name::JobName;

/// The model that most of this many latest runs used is taken to be the one in use.
const LATEST_RUNS: usize = 5;

#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Dollars(pub f64);

impl Dollars {
    pub fn times(self, factor: f64) -> Self {
        Self(self.0 * factor)
    }

    /// For an amount that a reader will multiply.
    pub fn precise(self) -> String {
        format!("${:.3}", self.0)
    }

    /// `None` if there is nothing to add up, which is not the same as costing nothing.
    pub fn total(amounts: impl IntoIterator<Item = Self>) -> Option<Self> {
        amounts.into_iter().reduce(|a, b| Self(a.0 + b.0))
    }
}

impl fmt::Display for Dollars {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            amount if amount <= 0.0 => f.write_str("$0"),
            amount if amount < 0.005 => f.write_str("<$0.01"),
            amount => {
                let mut digits = format!("{amount:.2}");
                let whole = digits.len().saturating_sub(3);
                (1..whole).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
                write!(f, "${digits}")
            }
        }
    }
}

impl Serialize for Dollars {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((self.0 * 1e4).round() / 1e4)
    }
}

/// A skill's recorded runs on one model.
#[derive(Debug, Clone, Serialize)]
pub struct ModelUse {
    pub model: String,
    pub runs: u64,
    pub tokens: Tokens,
    /// `None` if the model has no price.
    pub usd: Option<Dollars>,
}

impl ModelUse {
    pub fn mean(&self) -> Option<Dollars> {
        Some(self.usd?.times(1.0 / self.runs as f64))
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Cost {
    pub runs: Runs,
    pub models: Vec<ModelUse>,
    /// The mean of the recorded runs times the real number of runs.
    pub tokens: Option<u64>,
    /// Likewise. Runs on a model with no price add nothing.
    pub usd: Option<Dollars>,
    /// What the next run should cost: the mean on the model in use.
    pub usd_a_run: Option<Dollars>,
    pub current_model: Option<String>,
}

impl Cost {
    pub fn of(name: &JobName, records: &RunRecords, prices: &Prices) -> Self {
        let (runs, rows) = (records.runs(name), records.recorded(name));
        let models = by_model(rows, prices);
        let current_model = model_in_use(rows);
        let tokens: f64 = models.iter().map(|used| used.tokens.total() as f64).sum();
        Self {
            tokens: runs.for_each_recorded().map(|scale| (tokens * scale).round() as u64),
            usd: scaled(&models, runs),
            usd_a_run: models.iter().find(|used| Some(&used.model) == current_model).and_then(ModelUse::mean),
            current_model: current_model.cloned(),
            runs,
            models,
        }
    }

    /// The part of the estimate that falls on `from` or later.
    pub fn since(from: Date, name: &JobName, records: &RunRecords, prices: &Prices) -> Option<Dollars> {
        let rows = records.recorded(name);
        scaled(&by_model(&rows[rows.partition_point(|row| row.date < from)..], prices), records.runs(name))
    }

    /// Whether the dollars leave out a model that has no price.
    pub fn is_partial(&self) -> bool {
        self.usd.is_some() && self.models.iter().any(|used| used.usd.is_none())
    }

    pub fn of_runs(&self, runs: f64) -> Option<Dollars> {
        self.usd_a_run.map(|each| each.times(runs))
    }

    /// The runs behind [`Self::usd_a_run`].
    pub fn current(&self) -> Option<&ModelUse> {
        self.models.iter().find(|used| Some(&used.model) == self.current_model.as_ref())
    }
}

fn scaled(models: &[ModelUse], runs: Runs) -> Option<Dollars> {
    Some(Dollars::total(models.iter().filter_map(|used| used.usd))?.times(runs.for_each_recorded()?))
}

fn by_model(rows: &[Usage], prices: &Prices) -> Vec<ModelUse> {
    let mut sums = BTreeMap::<&str, (u64, Tokens)>::new();
    for row in rows {
        let (runs, tokens) = sums.entry(&row.model).or_default();
        (*runs, *tokens) = (*runs + 1, tokens.plus(row.tokens));
    }
    let priced = |(model, (runs, tokens)): (&str, _)| {
        let usd = prices.get(model).map(|price| price.of(tokens));
        ModelUse { model: model.to_owned(), runs, tokens, usd }
    };
    sums.into_iter().map(priced).collect()
}

fn model_in_use(rows: &[Usage]) -> Option<&String> {
    let latest = &rows[rows.len().saturating_sub(LATEST_RUNS)..];
    latest.iter().map(|row| &row.model).max_by_key(|model| latest.iter().filter(|row| row.model == **model).count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dollars_are_shown_to_the_cent() {
        let shown = [0.0, 0.004, 0.25, 999.99, 999.999, 1_234_567.891].map(|amount| Dollars(amount).to_string());
        assert_eq!(shown, ["$0", "<$0.01", "$0.25", "$999.99", "$1,000.00", "$1,234,567.89"]);
    }
}
