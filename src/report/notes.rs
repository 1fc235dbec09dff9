//! What the report could not see, and what its figures rest on.

use std::collections::{BTreeMap, BTreeSet};

use super::figures::monthly;
use super::phrase::{Phrase, code, codes};
use super::{Report, columns, prices};
use crate::checks::verdict::jobs::{JobSummary, UseState};
use crate::fleet::{State, Work};
use crate::formats::name::JobName;
use crate::formats::text::{counted, list};

pub const UNSEEN_TITLE: &str = "What could not be seen";
pub const METHOD_TITLE: &str = "Behind the figures";

pub fn unseen(report: &Report) -> Vec<Phrase> {
    let mut reasons = BTreeMap::<&str, Vec<&JobName>>::new();
    for job in report.scheduled() {
        job.unseen.iter().for_each(|reason| reasons.entry(reason).or_default().push(&job.name));
    }
    let with = |wanted: &dyn Fn(&JobSummary) -> bool, sentence: &str| {
        let names: Vec<_> = report.scheduled().filter(|job| wanted(job)).map(|job| &job.name).collect();
        (!names.is_empty()).then(|| format!("{sentence} {}", which(report, &names)))
    };
    let is_unexplained = |job: &JobSummary| job.unseen.is_empty();
    let shows_no_use = |job: &JobSummary| {
        job.output == State::Working && job.use_state == UseState::Unknown && job.work != Work::Automation
    };
    let cost = format!("No cost is on record; {} in the settings gives one.", code("jobs.NAME.usd-a-run"));
    let general = [
        with(&|job| job.output == State::Unknown && is_unexplained(job), "Too few runs are on record to judge."),
        with(&|job| shows_no_use(job) && is_unexplained(job), "No use shows here, though people may read the output."),
        with(&|job| monthly(job).is_none() && job.work != Work::Automation, &cost),
    ];
    let named = reasons.iter().map(|(reason, names)| format!("{} {}", Phrase::of_text(reason).0, which(report, names)));
    named.chain(general.into_iter().flatten()).map(Phrase).collect()
}

fn which(report: &Report, names: &[&JobName]) -> String {
    if names.len() > 1 && names.len() == report.scheduled().count() {
        "(All jobs.)".to_owned()
    } else {
        format!("({})", codes(names))
    }
}

pub fn method(report: &Report) -> Vec<Phrase> {
    let meanings = columns::shown(&report.totals)
        .into_iter()
        .map(|column| format!("**{}**: {}.", column.title(), column.meaning()));
    let unpriced: Vec<_> = report.prices.iter().filter(|(_, price)| price.is_none()).map(|(model, _)| model).collect();
    let sources: BTreeSet<String> = report.prices.values().flatten().map(prices::source).collect();
    let spent = report.summaries().map(|job| job.spending.last_30_days);
    let priced: u64 = spent.filter_map(|spent| spent.priced_runs).sum();
    let runs = report.totals.last_30_days.runs.filter(|runs| *runs > priced && priced > 0);
    let is_spared = |job: &&JobSummary| job.work == Work::Watchdog && job.output == State::Idle && job.advice.is_none();
    let watchdogs: Vec<_> = report.scheduled().filter(is_spared).map(|job| &job.name).collect();
    let notes = [
        (!watchdogs.is_empty()).then(|| {
            format!("A watchdog is quiet by nature, so it is not slowed below daily. ({})", codes(&watchdogs))
        }),
        Some(meanings.collect::<Vec<_>>().join(" ")).filter(|meanings| !meanings.is_empty()),
        runs.map(|runs| {
            format!("Of the last 30 days' {}, {priced} have a cost on record.", counted(runs as usize, "run"))
        }),
        (!unpriced.is_empty()).then(|| {
            format!(
                "No price is known for {}, so those runs add no dollars. Set one under {}.",
                codes(unpriced),
                code("report.prices")
            )
        }),
        (!sources.is_empty()).then(|| {
            format!("Prices: {}. A subscription or a gateway may charge otherwise.", list(&Vec::from_iter(&sources)))
        }),
    ];
    notes.into_iter().flatten().map(Phrase).collect()
}
