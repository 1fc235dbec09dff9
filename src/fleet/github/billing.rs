//! What GitHub bills for a run's minutes: job by job, each rounded up, at its runner's list price.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use chrono::TimeDelta;
use regex::Regex;

use crate::fleet::Dollars;
use crate::formats::lists::Lists;
use crate::formats::text::pattern;
use crate::services::github::RunJob;
use crate::settings::report::ReportSettings;

const PRICES: Lists = Lists::new(include_str!("runners.txt"));

struct Runner {
    label: Regex,
    usd_a_minute: f64,
    is_standard: bool,
}

static RUNNERS: LazyLock<Vec<Runner>> = LazyLock::new(|| {
    let runner = |line: &str, is_standard| {
        let (price, label) = line.split_once(' ')?;
        Some(Runner { label: pattern(&format!("(?i-u)^{label}$")), usd_a_minute: price.parse().ok()?, is_standard })
    };
    let lists = PRICES.iter().flat_map(|(name, list)| list.lines().map(move |line| (line, name == "standard")));
    lists.filter_map(|(line, is_standard)| runner(line, is_standard)).collect()
});

#[derive(Debug, Default)]
pub struct Bill {
    pub minutes: f64,
    usd: f64,
    /// The labels of the runners that have no price.
    pub unpriced: BTreeSet<String>,
}

impl Bill {
    /// `jobs` are those of every attempt.
    pub fn of(jobs: &[RunJob], is_private: bool, settings: &ReportSettings) -> Self {
        let (mut bill, mut attempts) = (Self::default(), BTreeMap::new());
        for job in jobs {
            // A re-run of the failed jobs lists those that had passed again, with their old times.
            let first = *attempts.entry((&job.name, job.started_at, job.completed_at)).or_insert(job.run_attempt);
            let Some(time) = job.time_on_runner().filter(|_| first == job.run_attempt) else { continue };
            bill.minutes += whole_minutes(time);
            match minute_price(&job.labels, is_private, settings) {
                Some(price) => bill.usd += price.0 * whole_minutes(time),
                None => _ = bill.unpriced.insert(job.labels.first().cloned().unwrap_or_default()),
            }
        }
        bill
    }

    pub fn usd(&self) -> Option<Dollars> {
        self.unpriced.is_empty().then_some(Dollars(self.usd))
    }
}

pub fn whole_minutes(time: TimeDelta) -> f64 {
    (time.num_seconds() as f64 / 60.0).ceil().max(1.0)
}

/// For a runner that has all of `labels`. `None` for one that neither GitHub's list nor the settings price.
pub fn minute_price(labels: &[String], is_private: bool, settings: &ReportSettings) -> Option<Dollars> {
    let has = |name: &str| labels.iter().any(|label| label.eq_ignore_ascii_case(name));
    let set = settings.runners.iter().filter(|(label, _)| has(label)).map(|(_, price)| price.0).reduce(f64::max);
    let listed = || {
        let runner = RUNNERS.iter().find(|runner| labels.iter().any(|label| runner.label.is_match(label)))?;
        Some(if runner.is_standard && !is_private { 0.0 } else { runner.usd_a_minute })
    };
    set.or_else(|| has("self-hosted").then_some(0.0)).or_else(listed).map(Dollars)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runner_is_priced_by_its_whole_label() {
        assert_eq!(RUNNERS.len(), PRICES.iter().flat_map(|(_, list)| list.lines()).count());
        let cases = [
            ("ubuntu-latest", Some(0.006), Some(0.0)),
            ("Ubuntu-24.04", Some(0.006), Some(0.0)),
            ("ubuntu-24.04-arm", Some(0.005), Some(0.0)),
            ("ubuntu-slim", Some(0.002), Some(0.0)),
            ("windows-11-arm", Some(0.010), Some(0.0)),
            ("macos-15-intel", Some(0.062), Some(0.0)),
            ("macos-15-xlarge", Some(0.102), Some(0.102)),
            ("ubuntu-latest-8-cores", Some(0.022), Some(0.022)),
            ("windows-2025-16core", Some(0.082), Some(0.082)),
            ("self-hosted macos-15", Some(0.0), Some(0.0)),
            ("ubuntu-latest-big", None, None),
            ("other-4vcpu-ubuntu-2404", None, None),
            ("", None, None),
        ];
        for (labels, private, public) in cases {
            let all: Vec<String> = labels.split_whitespace().map(str::to_owned).collect();
            let price = |is_private| minute_price(&all, is_private, &ReportSettings::default()).map(|usd| usd.0);
            assert_eq!((price(true), price(false)), (private, public), "{labels}");
        }
    }
}
