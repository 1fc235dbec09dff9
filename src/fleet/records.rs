//! What a framework counts of its skills' runs: a running total for each, and rows of tokens.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};

use super::{Failures, TokenRow};
use crate::formats::date::{Date, days_after};
use crate::formats::name::JobName;

#[derive(Debug, Default)]
pub struct RunRecords {
    /// Whether any are kept. A file that cannot be read shows no runs, which blocks a demotion.
    pub kept: bool,
    /// Runs go on and the counters' file no longer follows them, as when the state is kept in an issue.
    pub(super) is_counted_elsewhere: bool,
    pub(super) today: Date,
    pub(super) counters: BTreeMap<JobName, Counter>,
    /// Each skill's rows, oldest first, those after today too. Many real runs leave no row.
    pub(super) rows: BTreeMap<JobName, Vec<TokenRow>>,
}

#[derive(Debug, Clone, Default)]
pub struct Counter {
    pub runs: Option<u64>,
    pub successes: Option<u64>,
    pub failures: Option<u64>,
    pub failures_in_a_row: u64,
    pub last_success: Option<Date>,
    pub last_failed: Option<Date>,
    pub failed_at: Option<DateTime<Utc>>,
    pub last_error: Option<String>,
    /// The same as it was recorded, which may not be fit to quote.
    pub raw_error: Option<String>,
}

impl Counter {
    pub fn runs(&self) -> Option<u64> {
        self.runs.or_else(|| Some(self.successes?.saturating_add(self.failures.unwrap_or(0))))
    }

    pub fn successes(&self) -> u64 {
        self.successes.unwrap_or_else(|| self.runs.unwrap_or(0).saturating_sub(self.failures.unwrap_or(0)))
    }

    pub fn last_run(&self) -> Option<Date> {
        self.last_success.max(self.last_failed)
    }
}

impl RunRecords {
    /// The days of a skill's last success and last failure, unless they are later than today.
    pub(super) fn counted_days(&self, skill: &JobName) -> impl Iterator<Item = Date> {
        let days = self.counters.get(skill).into_iter().flat_map(|counter| [counter.last_success, counter.last_failed]);
        days.flatten().filter(|day| *day <= self.today)
    }

    /// Whether the counter has runs that may have fallen on any day up to today.
    pub(super) fn has_undated_runs(&self, skill: &JobName) -> bool {
        self.counters.get(skill).is_some_and(|counter| match counter.last_run() {
            Some(last) => last > self.today,
            None => counter.runs() > Some(self.recorded(skill).len() as u64),
        })
    }

    /// Its day, and the counter that has its time and error.
    pub(super) fn last_failure(&self, skill: &JobName) -> Option<(Date, &Counter)> {
        let counter = self.counters.get(skill)?;
        Some((counter.last_failed.filter(|day| *day <= self.today)?, counter))
    }

    /// The failures since a skill's last success. A counter that has gone on past today does not tell them.
    pub(super) fn failures(&self, skill: &JobName) -> Option<Failures> {
        let counter = self.counters.get(skill).filter(|counter| counter.last_run() <= Some(self.today))?;
        let (success, last) = (counter.last_success, counter.last_failed);
        (counter.failures_in_a_row > 0 && last.is_none_or(|last| success <= Some(last))).then(|| Failures {
            in_a_row: counter.failures_in_a_row,
            since: success.map(|day| days_after(day, 1).min(last.unwrap_or(self.today))),
            last,
            error: counter.last_error.clone(),
            cause: counter.last_error.as_ref().or(counter.raw_error.as_ref()).cloned(),
        })
    }

    /// The most successful runs that the counter or the rows show. The counter has no dates, so it is cut as the rows are.
    pub fn successes(&self, skill: &JobName, until: Date) -> u64 {
        let counted = self.counters.get(skill).map_or(0, Counter::successes);
        let rows = self.rows.get(skill).map_or(0, Vec::len) as u64;
        let recorded = self.recorded(skill).partition_point(|row| row.date <= until) as u64;
        counted.saturating_mul(recorded).checked_div(rows).unwrap_or(counted).max(recorded)
    }

    /// The skills that may have run by today.
    pub fn names(&self) -> BTreeSet<&JobName> {
        let counted = self.counters.iter().filter(|(_, counter)| counter.runs() > Some(0)).map(|(name, _)| name);
        let only_later = |name: &JobName| self.rows.contains_key(name) && self.recorded(name).is_empty();
        counted.chain(self.rows.keys()).filter(|name| !only_later(name)).collect()
    }

    /// The day of the first row of any skill, which is when counting began as nearly as can be told.
    pub fn first_day(&self) -> Option<Date> {
        self.rows.values().filter_map(|rows| Some(rows.first()?.date)).min().filter(|day| *day <= self.today)
    }

    /// A skill's rows up to today, oldest first.
    pub fn recorded(&self, skill: &JobName) -> &[TokenRow] {
        self.rows.get(skill).map_or(&[], |rows| &rows[..rows.partition_point(|row| row.date <= self.today)])
    }
}
