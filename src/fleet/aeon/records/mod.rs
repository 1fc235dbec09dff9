//! The records that Aeon keeps of runs: `memory/cron-state.json` and `memory/token-usage.csv`.

mod counts;
pub(super) mod endings;
pub(super) mod quality;
mod tokens;

use std::collections::BTreeSet;

pub use self::counts::FILE as COUNTS_FILE;
pub(super) use self::tokens::FILE as USAGE_FILE;
use crate::fleet::records::{Counter, RunRecords};
use crate::formats::date::{Date, days_after};
use crate::formats::limits::Limit;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::problem::Problems;
use crate::repo::Snapshot;

/// A counter's commit can be lost, so it may be this far behind the rows.
const LAG_DAYS: u64 = 2;

pub fn load(snapshot: &Snapshot, today: Date, problems: &mut Problems) -> RunRecords {
    let mut records = RunRecords { today, ..RunRecords::default() };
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
    records.is_counted_elsewhere = has_counters && rows_outlast_counters(&records);
    if records.is_counted_elsewhere {
        records.counters.clear();
    }
    records
}

/// Every run that leaves a row also moves its counter, unless that is kept elsewhere.
fn rows_outlast_counters(records: &RunRecords) -> bool {
    let counts_nothing =
        records.counters.values().all(|counter| counter.runs().is_none() && counter.last_run().is_none());
    let newest = records.counters.values().filter_map(Counter::last_run).max();
    records.rows.iter().any(|(name, rows)| {
        let is_later = |day| rows.last().is_some_and(|row| row.date > days_after(day, LAG_DAYS));
        counts_nothing || newest.is_some_and(is_later) && records.counters.contains_key(name)
    })
}

/// The skills that the files name, found without reading every figure. [`load`] reports their faults.
pub fn names_in(snapshot: &Snapshot) -> BTreeSet<JobName> {
    let read = |name| snapshot.text(&RepoPath::fixed(name), Limit::State).ok().flatten().unwrap_or_default();
    let counters = counts::parse(&read(COUNTS_FILE), &mut Problems::default());
    let counted = counters.into_iter().filter(|(_, counter)| counter.runs() > Some(0)).map(|(name, _)| name);
    counted.chain(tokens::skills(&read(USAGE_FILE))).collect()
}
