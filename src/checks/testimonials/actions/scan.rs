use serde::Serialize;

use super::inputs::Inputs;
use super::{Action, Done};
use crate::change::{ChangeSet, Mode, Repo};
use crate::checks::testimonials::candidates::LeftOut;
use crate::checks::testimonials::cuts::Cuts;
use crate::checks::testimonials::gate::Refusal;
use crate::checks::testimonials::ledger::{Entry, Ledger, Status};
use crate::checks::testimonials::logs::{Counts, Tally};
use crate::checks::testimonials::observe::Observed;
use crate::checks::testimonials::quote::Quote;
use crate::checks::testimonials::review;
use crate::checks::testimonials::rubric::Grade;
use crate::formats::text::counted;
use crate::problem::Problems;

pub struct Scan(pub Inputs);

#[derive(Serialize)]
pub struct Scanned {
    /// The HIGH quotes that this run put in the hand-off queue.
    pub queued: Vec<Quote>,
    /// The MEDIUM quotes that wait for a person's call, from this run and earlier ones.
    pub review: Vec<Quote>,
    /// Of this run's candidates.
    #[serde(flatten)]
    pub counts: Counts,
    pub left_out: LeftOut,
}

impl Action for Scan {
    type Findings = Scanned;

    fn name(&self) -> &str {
        "scan"
    }

    fn observe(&self, repo: &Repo, observed: &mut Observed) {
        self.0.observe(repo, observed);
    }

    fn act(&self, repo: &Repo, observed: &Observed, warnings: &mut Problems) -> Result<Done<Scanned>, Refusal> {
        let mut ledger = Ledger::load_whole(&repo.snapshot)?;
        let (mut candidates, declined) = self.0.candidates(repo, observed, &ledger, warnings)?;
        ledger.withdraw(&declined);
        let mut settled = ledger.handed_off();
        candidates.settled.iter().for_each(|text| settled.add(text));
        let tally = Tally::of(candidates.quotes.len(), candidates.quotes.iter().map(|quote| quote.score.grade));
        candidates.left_out.settled =
            candidates.remove(|quote| settled.holds(&quote.text) || ledger.has_closed(&quote.id));
        let queued = file(candidates.quotes, &mut ledger, repo);
        let mut changes = ChangeSet::default();
        review::settle(&mut ledger, repo);
        let mut waiting = ledger.waiting();
        waiting.retain(|entry| !declined.holds(&entry.quote.text) && !settled.holds(&entry.quote.text));
        changes.withdrawals = review::withdrawals(&ledger, &waiting, &repo.reviews);
        let unclear: Cuts = candidates.unclear.iter().map(String::as_str).collect();
        waiting.retain(|entry| !unclear.holds(&entry.quote.text));
        if repo.mode == Mode::Pr {
            changes.proposals = waiting.iter().map(review::proposal).collect();
        }
        if !queued.is_empty() {
            changes.subject = format!("Queue {}", counted(queued.len(), "testimonial"));
        }
        changes.edits = ledger.into_edits();
        let review = waiting.into_iter().map(|entry| entry.quote).collect();
        Ok(Done {
            findings: Scanned { queued, review, counts: tally.counts, left_out: candidates.left_out },
            tally,
            changes,
        })
    }
}

/// Puts HIGH quotes in the queue, which are returned, and new MEDIUM ones up for review. LOW goes nowhere.
fn file(quotes: Vec<Quote>, ledger: &mut Ledger, repo: &Repo) -> Vec<Quote> {
    let waiting: Cuts = ledger.waiting().iter().map(|entry| entry.quote.text.as_str()).collect();
    let (filed, mut queued) = (ledger.ids(), Vec::new());
    for quote in quotes {
        match quote.score.grade {
            Grade::High => {
                queued.push(quote.clone());
                ledger.add(Entry::new(quote, Status::Queued, repo.today));
            }
            Grade::Medium if !waiting.holds(&quote.text) && !filed.contains(&quote.id) => {
                let found = review::first_proposed(&quote.id, &repo.reviews).unwrap_or(repo.today);
                ledger.add(Entry::new(quote, Status::Review, found));
            }
            Grade::Medium | Grade::Low => {}
        }
    }
    queued
}
