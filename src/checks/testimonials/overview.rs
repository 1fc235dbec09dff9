//! What the fleet report shows of testimonials.

use serde::Serialize;

use super::ledger::{Ledger, StoredQuote};
use super::logs::{self, Eval};
use super::speaker::Operators;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;

#[derive(Debug, Serialize)]
pub struct Overview {
    /// The hand-off queue, the best first. Each entry's `quote.score` has the four dimensions.
    pub queue: Vec<StoredQuote>,
    /// The MEDIUM quotes that wait for a person's call.
    pub review: Vec<StoredQuote>,
    pub declined: usize,
    /// Oldest first.
    pub evals: Vec<Eval>,
}

/// `None` for a repository that has never used the testimonial scan.
pub fn overview(snapshot: &Snapshot, settings: &Settings, problems: &mut Problems) -> Option<Overview> {
    let mut faults = Problems::default();
    let ledger = Ledger::load(snapshot, &mut faults);
    problems.extend(faults.into_iter().map(Problem::into_warning));
    let (mut queue, mut review) = (ledger.queue(), ledger.waiting());
    for entries in [&mut queue, &mut review] {
        entries.retain(|entry| !Operators::of(&settings.testimonials).include(&entry.quote.speaker));
    }
    let (declined, evals) = (ledger.declined_count(), logs::history(snapshot, problems));
    (queue.len() + review.len() + declined + evals.len() > 0).then_some(Overview { queue, review, declined, evals })
}
