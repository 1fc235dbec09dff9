//! What could not be seen, and what the figures rest on.

use std::collections::BTreeMap;

use super::Report;
use super::answer::scheduled;
use super::figures::NONE;
use crate::assess::{Assessment, UseState};
use crate::document::{Block, Document, Phrase, code, codes, phrase, text};
use crate::fleet::{Price, PriceSource, State, Work};
use crate::formats::name::JobName;

const MOST_REASONS: usize = 12;

/// Each reason says what would show it. The one that concerns most jobs comes first.
pub fn unseen(jobs: &[Assessment]) -> Document {
    let mut reasons = BTreeMap::<&str, Vec<&JobName>>::new();
    for job in jobs.iter().filter(|job| job.is_current() || job.schedule.is_some()) {
        job.unseen.iter().for_each(|reason| reasons.entry(reason).or_default().push(&job.name));
    }
    let mut reasons = Vec::from_iter(reasons);
    reasons.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
    let shows_no_use = |job: &Assessment| {
        job.output == State::Working && job.use_state == UseState::Unknown && job.work != Work::Automation
    };
    let cost = format!("No cost is on record. To give one, set `jobs.NAME.usd-a-run` in `{}`.", crate::settings::PATH);
    let general = [
        note(jobs, "Too few runs show what came of them.", |job| job.output == State::Unknown && job.unseen.is_empty()),
        note(jobs, "Too few runs show what a slower schedule would lose.", Assessment::is_unreplayed),
        note(jobs, "No use shows in the repository, but people may read the output elsewhere.", |job| {
            shows_no_use(job) && job.unseen.is_empty()
        }),
        note(jobs, &cost, |job| {
            job.spending.model_usd_a_month.is_none()
                && job.profile.uses_model
                && job.spending.usd.is_none_or(|usd| usd.0 == 0.0)
        }),
    ];
    let named = reasons.iter().take(MOST_REASONS).map(|(reason, names)| about(jobs, reason, names));
    let mut document = Document::default();
    document.section("What could not be seen", [Block::list(named.chain(general.into_iter().flatten()))]);
    document
}

pub fn method(report: &Report) -> Document {
    let jobs = &report.assessments;
    let unpriced: Vec<_> = report.prices.iter().filter(|(_, price)| price.is_none()).map(|(model, _)| model).collect();
    let notes = [
        note(jobs, "The estimate for a month rests on only one or two priced runs, so it is rough.", |job| {
            (1..=2).contains(&job.spending.priced_runs) && job.spending.usd_a_month.is_some_and(|usd| usd.0 > 0.0)
        }),
        note(jobs, "A watchdog is quiet by nature, so it is never slowed below daily.", |job| {
            job.work == Work::Watchdog && job.output == State::Idle && job.advice.is_none()
        }),
        (!unpriced.is_empty()).then(|| {
            phrase![
                "No price is known for ",
                codes(unpriced),
                ", so those runs add no dollars. Set one under `report.prices`."
            ]
        }),
        report
            .totals
            .minutes_usd_a_month
            .map(|_| text("Minutes are at GitHub's list price, before any that your plan includes.")),
        report
            .prices
            .values()
            .flatten()
            .next()
            .map(|_| text("Tokens are at the prices below. A subscription or a gateway may charge otherwise.")),
    ];
    let rows = report.prices.iter().map(|(model, price)| [vec![code(model)], price_cells(price.as_ref())].concat());
    let mut document = Document::default();
    document.section("Behind the figures", [Block::list(notes.into_iter().flatten())]);
    let prices =
        Block::table(&["Model", "Input", "Output", "Cache read", "Cache write", "Source"], &[1, 2, 3, 4], rows);
    document.section("Prices, in US dollars for a million tokens", [prices]);
    document
}

fn note(jobs: &[Assessment], sentence: &str, wanted: impl Fn(&Assessment) -> bool) -> Option<Phrase> {
    let names: Vec<_> = scheduled(jobs).filter(|job| wanted(job)).map(|job| &job.name).collect();
    (!names.is_empty()).then(|| about(jobs, sentence, &names))
}

/// The sentence, and the jobs that it is about.
fn about(jobs: &[Assessment], sentence: &str, names: &[&JobName]) -> Phrase {
    match jobs.iter().filter(|job| job.is_scheduled() || names.contains(&&job.name)).count() {
        1 => text(sentence),
        all if all == names.len() => phrase![sentence, " This concerns every job."],
        _ => phrase![sentence, " This concerns ", codes(names), "."],
    }
}

fn price_cells(price: Option<&Price>) -> Vec<Phrase> {
    let Some(price) = price else { return [NONE, NONE, NONE, NONE, "not known"].map(text).into() };
    let shown = |rate: f64| {
        let exact = format!("{rate:.4}");
        text(exact.strip_suffix("00").or(exact.strip_suffix('0')).unwrap_or(&exact))
    };
    let source = match price.source {
        PriceSource::BuiltIn => format!("{}'s API list", price.maker.unwrap_or_default()),
        PriceSource::Settings => "your settings".to_owned(),
    };
    let source = phrase![source, price.as_of.map(|day| format!(" as of {day}"))];
    [price.input, price.output, price.cache_read, price.cache_write].into_iter().map(shown).chain([source]).collect()
}
