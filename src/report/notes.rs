//! What the report could not see, and what its figures rest on.

use std::collections::{BTreeMap, BTreeSet};

use super::columns::{self, Column};
use super::figures::{is_rough, monthly};
use super::phrase::{Phrase, code, codes};
use super::{Report, prices};
use crate::assess::{JobSummary, UseState};
use crate::fleet::{State, Work};
use crate::formats::name::JobName;
use crate::formats::text::list;

pub const UNSEEN_TITLE: &str = "What could not be seen";
pub const METHOD_TITLE: &str = "Behind the figures";

pub fn unseen(report: &Report) -> Vec<Phrase> {
    let mut reasons = BTreeMap::<&str, Vec<&JobName>>::new();
    for job in report.scheduled() {
        job.unseen.iter().for_each(|reason| reasons.entry(reason).or_default().push(&job.name));
    }
    let with = |wanted: &dyn Fn(&JobSummary) -> bool, sentence: &str| {
        let names: Vec<_> = report.scheduled().filter(|job| wanted(job)).map(|job| &job.name).collect();
        (!names.is_empty()).then(|| about(report, sentence, &names))
    };
    let is_unexplained = |job: &JobSummary| job.unseen.is_empty();
    let shows_no_use = |job: &JobSummary| {
        job.output == State::Working && job.use_state == UseState::Unknown && job.work != Work::Automation
    };
    let cost = format!(
        "No cost is on record. To give one, set {} in {}.",
        code("jobs.NAME.usd-a-run"),
        code(crate::settings::PATH)
    );
    let general = [
        with(&|job| job.output == State::Unknown && is_unexplained(job), "Too few runs are on record to judge."),
        with(
            &|job| shows_no_use(job) && is_unexplained(job),
            "No use shows in the repository, but people may read the output elsewhere.",
        ),
        with(&|job| monthly(job).is_none() && job.work != Work::Automation, &cost),
    ];
    let named = reasons.iter().map(|(reason, names)| about(report, &Phrase::of_text(reason).0, names));
    named.chain(general.into_iter().flatten()).map(Phrase).collect()
}

/// The sentence, and the jobs that it is about.
fn about(report: &Report, sentence: &str, names: &[&JobName]) -> String {
    match report.scheduled().count() {
        1 => sentence.to_owned(),
        all if all == names.len() => format!("{sentence} This concerns every job."),
        _ => format!("{sentence} This concerns {}.", codes(names)),
    }
}

/// What the columns of figures mean. It stands under their table.
pub fn columns(report: &Report) -> Option<Phrase> {
    let recent = &report.totals.last_30_days;
    let partly = recent.priced_runs.zip(recent.runs).filter(|(priced, runs)| priced < runs);
    let sentence = |column: &Column| match partly.filter(|_| *column == Column::Spent) {
        Some((priced, runs)) => {
            format!("**{}** {}, known for {priced} of the {runs} (≥ means at least).", column.title(), column.meaning())
        }
        None => format!("**{}** {}.", column.title(), column.meaning()),
    };
    let sentences: Vec<String> = columns::shown(&report.totals).iter().map(sentence).collect();
    (!sentences.is_empty()).then(|| Phrase(sentences.join(" ")))
}

pub fn method(report: &Report) -> Vec<Phrase> {
    let unpriced: Vec<_> = report.prices.iter().filter(|(_, price)| price.is_none()).map(|(model, _)| model).collect();
    let sources: BTreeSet<String> = report.prices.values().flatten().map(prices::source).collect();
    let is_spared = |job: &&JobSummary| job.work == Work::Watchdog && job.output == State::Idle && job.advice.is_none();
    let watchdogs: Vec<_> = report.scheduled().filter(is_spared).map(|job| &job.name).collect();
    let rough: Vec<_> = report.scheduled().filter(|job| is_rough(job)).map(|job| &job.name).collect();
    let notes = [
        (!rough.is_empty()).then(|| {
            about(report, "Only one or two runs have a cost on record, so the estimate for a month is rough.", &rough)
        }),
        (!watchdogs.is_empty()).then(|| {
            format!(
                "A watchdog is quiet by nature, so it is never slowed below daily. This concerns {}.",
                codes(&watchdogs)
            )
        }),
        (!unpriced.is_empty()).then(|| {
            format!(
                "No price is known for {}, so those runs add no dollars. Set one under {}.",
                codes(unpriced),
                code("report.prices")
            )
        }),
        (!sources.is_empty()).then(|| {
            format!(
                "Tokens are priced from {}. A subscription or a gateway may charge otherwise.",
                list(&Vec::from_iter(&sources))
            )
        }),
    ];
    notes.into_iter().flatten().map(Phrase).collect()
}
