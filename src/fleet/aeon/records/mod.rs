//! The records that Aeon keeps of runs: `memory/cron-state.json` and `memory/token-usage.csv`.

mod counts;
pub(super) mod endings;
pub(super) mod quality;
mod tokens;

use std::collections::{BTreeMap, BTreeSet};

use self::counts::Counter;
pub use self::counts::FILE as COUNTS_FILE;
pub(super) use self::tokens::FILE as USAGE_FILE;
use crate::fleet::{Failures, TokenRow};
use crate::formats::date::{Date, days_after};
use crate::formats::limits::Limit;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::problem::Problems;
use crate::repo::Snapshot;

/// A counter's commit can be lost, so it may be this far behind the rows.
const LAG_DAYS: u64 = 2;

#[derive(Debug, Default)]
pub struct RunRecords {
    /// Whether either file exists. One that cannot be read shows no runs, which blocks a demotion.
    pub kept: bool,
    /// Runs go on and the counters' file no longer follows them, as when Aeon keeps its state in an issue.
    pub(super) is_counted_elsewhere: bool,
    today: Date,
    counters: BTreeMap<JobName, Counter>,
    /// Each skill's rows, oldest first, those after today too. Many real runs leave no row.
    rows: BTreeMap<JobName, Vec<TokenRow>>,
}

impl RunRecords {
    pub fn load(snapshot: &Snapshot, today: Date, problems: &mut Problems) -> Self {
        let mut records = Self { today, ..Self::default() };
        let mut read = |name: &str| {
            let text = snapshot.text(&RepoPath::fixed(name), Limit::State);
            records.kept |= !matches!(text, Ok(None));
            problems.tolerate(text).flatten().filter(|text| !text.trim().is_empty())
        };
        let (counts, usage) = (read(COUNTS_FILE), read(USAGE_FILE));
        let has_counters = counts.is_some();
        records.counters = counts.map(|text| counts::parse(&text, problems)).unwrap_or_default();
        for (skill, run) in usage.map(|text| tokens::parse(&text, problems)).unwrap_or_default() {
            records.rows.entry(skill).or_default().push(run);
        }
        records.rows.values_mut().for_each(|rows| rows.sort_by_key(|row| row.date));
        records.is_counted_elsewhere = has_counters && records.rows_outlast_counters();
        if records.is_counted_elsewhere {
            records.counters.clear();
        }
        records
    }

    /// Every run that leaves a row also moves its counter, unless that is kept elsewhere.
    fn rows_outlast_counters(&self) -> bool {
        let counts_nothing =
            self.counters.values().all(|counter| counter.runs().is_none() && counter.last_run().is_none());
        let newest = self.counters.values().filter_map(Counter::last_run).max();
        self.rows.iter().any(|(name, rows)| {
            let is_later = |day| rows.last().is_some_and(|row| row.date > days_after(day, LAG_DAYS));
            counts_nothing || newest.is_some_and(is_later) && self.counters.contains_key(name)
        })
    }

    /// The skills that the files name, found without reading every figure. [`Self::load`] reports their faults.
    pub(in crate::fleet) fn names_in(snapshot: &Snapshot) -> BTreeSet<JobName> {
        let read = |name| snapshot.text(&RepoPath::fixed(name), Limit::State).ok().flatten().unwrap_or_default();
        let counters = counts::parse(&read(COUNTS_FILE), &mut Problems::default());
        let counted = counters.into_iter().filter(|(_, counter)| counter.runs() > Some(0)).map(|(name, _)| name);
        counted.chain(tokens::skills(&read(USAGE_FILE))).collect()
    }

    pub(in crate::fleet) fn today(&self) -> Date {
        self.today
    }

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
        })
    }

    /// The most successful runs that either file shows. The counter has no dates, so it is cut as the rows are.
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
