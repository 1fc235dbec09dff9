//! The columns of the report's tables. No cell holds anyone else's words.

use super::Report;
use super::row::Row;
use super::words::price_source;
use crate::fleet::{Basis, Dollars, Price};
use crate::formats::text::{compact, counted};

/// Stands for a figure that is not known or does not apply.
pub const NONE: &str = "–";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Status,
    Remark,
    Runs,
    Failed,
    Applied,
    Cited,
    LastCited,
    Recorded,
    Tokens,
    Spent,
    PerCitation,
    Monthly,
    Saving,
}

/// The trackers, or the other skills.
pub struct Table<'a> {
    pub title: &'static str,
    pub subject: &'static str,
    pub columns: Vec<Column>,
    pub rows: Vec<&'a Row>,
}

impl Table<'_> {
    /// The subject, and then each column under its `title`.
    pub fn header(&self, title: fn(Column) -> &'static str) -> Vec<&'static str> {
        [self.subject].into_iter().chain(self.columns.iter().copied().map(title)).collect()
    }

    /// Which places of the header hold figures.
    pub fn figures(&self) -> Vec<usize> {
        (1..).zip(&self.columns).filter(|(_, column)| column.is_figure()).map(|(place, _)| place).collect()
    }
}

/// The tables that have rows.
pub fn tables(report: &Report) -> Vec<Table<'_>> {
    use Column::*;
    let table = |title, subject, columns: &[Column], rows: Vec<_>| {
        let judged = rows.iter().any(|row: &&Row| row.judgments.is_some());
        let columns = columns.iter().copied().filter(|column| *column != Applied || judged).collect();
        (!rows.is_empty()).then_some(Table { title, subject, columns, rows })
    };
    let tracked =
        [Status, Runs, Failed, Applied, Cited, LastCited, Recorded, Tokens, Spent, PerCitation, Monthly, Saving];
    let others = [Remark, Runs, Failed, Applied, Recorded, Tokens, Spent, Monthly, Saving];
    [
        table("Trackers", "Tracker", &tracked, report.trackers()),
        table("Other skills", "Skill", &others, report.others()),
    ]
    .into_iter()
    .flatten()
    .collect()
}

impl Column {
    pub fn title(self) -> &'static str {
        match self {
            Self::Status => "Status",
            Self::Remark => "Note",
            Self::Runs => "Runs",
            Self::Failed => "Failed",
            Self::Applied => "Applied",
            Self::Cited => "Weeks cited",
            Self::LastCited => "Last cited",
            Self::Recorded => "Recorded",
            Self::Tokens => "Tokens",
            Self::Spent => "Spent",
            Self::PerCitation => "Per citation",
            Self::Monthly => "Per month",
            Self::Saving => "Demotion saves",
        }
    }

    pub fn is_figure(self) -> bool {
        !matches!(self, Self::Status | Self::Remark)
    }

    pub fn cell(self, row: &Row) -> String {
        self.value(row).unwrap_or_else(|| NONE.to_owned())
    }

    fn value(self, row: &Row) -> Option<String> {
        let (runs, tracker) = (row.cost.runs, row.tracker.as_ref());
        let at_least = |amount: Dollars| format!("{amount}{}", if row.cost.is_partial() { "+" } else { "" });
        Some(match self {
            Self::Status => [Some(tracker?.status.to_string()), row.mode().map(str::to_owned)]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(", "),
            Self::Remark => {
                let wrote =
                    (row.articles_written > 0).then(|| format!("wrote {}", counted(row.articles_written, "article")));
                wrote.into_iter().chain(row.mode().map(str::to_owned)).collect::<Vec<_>>().join(", ")
            }
            Self::Runs => match runs.basis {
                Basis::Counter => runs.total?.to_string(),
                Basis::Rows => format!("{}+", runs.total?),
                Basis::Prorated => format!("≈{}", runs.total?),
            },
            Self::Failed => runs.failures?.to_string(),
            Self::Applied => row.judgments.map(|tally| format!("{}/{}", tally.applied, tally.judged))?,
            Self::Cited => tracker
                .filter(|tracker| tracker.total_weeks > 0)
                .map(|tracker| format!("{}/{}", tracker.citation_weeks, tracker.total_weeks))?,
            Self::LastCited => tracker?.last_citation?.to_string(),
            Self::Recorded => runs.total.map(|_| runs.recorded.to_string())?,
            Self::Tokens => compact(row.cost.tokens?),
            Self::Spent => at_least(row.cost.usd?),
            Self::PerCitation => at_least(tracker?.per_citation.as_ref()?.usd),
            Self::Monthly => row.monthly.usd_a_month.filter(|_| row.is_scheduled())?.to_string(),
            Self::Saving => row.monthly.demotion_saves_usd?.to_string(),
        })
    }
}

pub const PRICE_TITLE: &str = "Prices, in US dollars for a million tokens";
pub const PRICE_COLUMNS: [&str; 6] = ["Model", "Input", "Output", "Cache read", "Cache write", "Source"];
pub const PRICE_FIGURES: [usize; 4] = [1, 2, 3, 4];

/// The cells after the model's name.
pub fn price_cells(price: Option<&Price>) -> Vec<String> {
    let Some(price) = price else { return [NONE, NONE, NONE, NONE, "not known"].map(str::to_owned).into() };
    let rates = [price.input, price.output, price.cache_read, price.cache_write];
    let shown = |rate: f64| {
        let exact = format!("{rate:.4}");
        exact.strip_suffix("00").or(exact.strip_suffix('0')).unwrap_or(&exact).to_owned()
    };
    rates.into_iter().map(shown).chain([price_source(price)]).collect()
}
