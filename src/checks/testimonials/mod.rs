//! The testimonial scan: lists, scores and gates quotes before anyone is asked for permission to use one.

pub mod actions;
mod auditor;
mod candidates;
mod cuts;
mod gate;
mod ledger;
mod list;
mod logs;
mod observe;
mod overview;
mod passages;
mod quote;
mod review;
pub mod rubric;
mod second_reading;
mod source;
mod speaker;
mod spelling;
mod transcript;

pub use ledger::{LEDGER_PATHS, Status, StoredQuote};
pub use logs::{Counts, Eval, Remedied, RunStamp};
pub use overview::{Overview, overview};
pub use quote::{Quote, QuoteId};
pub use rubric::{Grade, signs, specificity};
pub use source::Source;

use crate::problem::Problems;
use crate::repo::Snapshot;
use crate::settings::Settings;

/// Validates the settings, the list, the queue and the eval log. It asks no database.
pub fn check(snapshot: &Snapshot, settings: &Settings, problems: &mut Problems) {
    let settings = &settings.testimonials;
    problems.keep(settings.sql.statement());
    if settings.sql.url.is_none()
        && let Some(rows) = problems.keep(list::in_repository(snapshot, settings))
    {
        problems.extend(rows.bad);
    }
    ledger::Ledger::load(snapshot, problems);
    logs::history(snapshot, problems);
}
