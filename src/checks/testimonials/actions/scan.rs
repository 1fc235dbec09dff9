use serde::Serialize;

use super::sources::QuoteSources;
use super::{Action, Done};
use crate::change::{ChangeSet, Mode, Repo};
use crate::checks::testimonials::candidates::LeftOut;
use crate::checks::testimonials::cuts::Cuts;
use crate::checks::testimonials::gate::Refusal;
use crate::checks::testimonials::ledger::{Ledger, Status, StoredQuote};
use crate::checks::testimonials::logs::{Counts, Tally};
use crate::checks::testimonials::observe::Observed;
use crate::checks::testimonials::quote::Quote;
use crate::checks::testimonials::review;
use crate::checks::testimonials::rubric::Grade;
use crate::checks::testimonials::second_reading::SecondReadings;
use crate::formats::text::counted;
use crate::problem::Problems;

pub struct Scan(pub QuoteSources);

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

impl Scan {
    /// The candidates that are in no file of the ledger yet. Whatever goes wrong here is reported by the scan itself.
    fn unfiled(&self, repo: &Repo, observed: &Observed) -> Result<Vec<Quote>, Refusal> {
        let ledger = Ledger::load_whole(&repo.snapshot)?;
        let (mut candidates, _) = self.0.candidates(repo, observed, &ledger, &mut Problems::default())?;
        let (mut known, filed) = (ledger.handed_off(), ledger.ids());
        ledger.waiting().iter().for_each(|entry| known.add(&entry.quote.text));
        candidates.settled.iter().for_each(|text| known.add(text));
        candidates.remove(|quote| known.holds(&quote.text) || filed.contains(&quote.id));
        Ok(candidates.quotes)
    }
}

impl Action for Scan {
    type Findings = Scanned;

    fn name(&self) -> &str {
        "scan"
    }

    fn observe(&self, repo: &Repo, observed: &mut Observed) {
        self.0.observe(repo, observed);
        if observed.second_readings.is_none() && SecondReadings::are_wanted(repo) {
            let quotes = self.unfiled(repo, observed).unwrap_or_default();
            observed.second_readings = Some(SecondReadings::ask(quotes, repo));
        }
    }

    fn act(&self, repo: &Repo, observed: &Observed, warnings: &mut Problems) -> Result<Done<Scanned>, Refusal> {
        let mut ledger = Ledger::load_whole(&repo.snapshot)?;
        let (mut candidates, declined) = self.0.candidates(repo, observed, &ledger, warnings)?;
        ledger.withdraw(&declined);
        let readings = observed.second_readings.as_ref();
        let read = readings.and_then(|readings| readings.apply(&mut candidates.quotes, repo, warnings));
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
        changes.edits.extend(read);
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
                ledger.add(StoredQuote::new(quote, Status::Queued, repo.today));
            }
            Grade::Medium if !waiting.holds(&quote.text) && !filed.contains(&quote.id) => {
                let found = review::first_proposed(&quote.id, &repo.reviews).unwrap_or(repo.today);
                ledger.add(StoredQuote::new(quote, Status::Review, found));
            }
            Grade::Medium | Grade::Low => {}
        }
    }
    queued
}
