//! The call on a MEDIUM quote, made by pull request: merging queues it, and closing declines it.

use super::ledger::{Decline, Ledger, Status, StoredQuote};
use super::quote::QuoteId;
use crate::change::{ProposalKey, PullRequestDraft, Repo, ReviewState, Reviews, Withdrawal};
use crate::formats::date::Date;
use crate::formats::markdown::escape::code;

const PREFIX: &str = "quote/";

fn key(id: &QuoteId) -> ProposalKey {
    ProposalKey(format!("{PREFIX}{id}"))
}

pub fn first_proposed(id: &QuoteId, reviews: &Reviews) -> Option<Date> {
    reviews.get(&key(id)).map(|review| review.since)
}

pub fn proposal(entry: &StoredQuote) -> PullRequestDraft {
    let (quote, score) = (&entry.quote, &entry.quote.score);
    let [specificity, authenticity, impact, clarity] = score.dimensions();
    let body = format!(
        "This quote scored MEDIUM, so whether to ask for it is your call.\n\n> {}\n\nSaid by {} at {}.\n\n\
         | Specificity | Authenticity | Impact | Clarity | Total |\n|---|---|---|---|---|\n\
         | {specificity} | {authenticity} | {impact} | {clarity} | {} of 20 |\n\n{}\n\n\
         - **Merge** to put it in the hand-off queue. Nobody is contacted.\n\
         - **Close** to decline it. Neither it nor a longer or shorter cut of it comes up again.\n",
        code(&quote.text),
        code(&quote.speaker),
        code(&quote.place.to_string()),
        score.total,
        code(&score.reason),
    );
    PullRequestDraft {
        key: key(&quote.id),
        since: entry.found,
        title: format!("Queue testimonial {}", quote.id),
        body,
        edits: vec![entry.queued()],
        command: None,
    }
}

/// Records the calls that people have made since the last run.
pub fn settle(ledger: &mut Ledger, repo: &Repo) {
    for entry in ledger.waiting() {
        let Some(review) = repo.reviews.get(&key(&entry.quote.id)) else { continue };
        match review.state {
            ReviewState::Declined => ledger.decline(Decline {
                text: entry.quote.text,
                speaker: Some(entry.quote.speaker),
                date: Some(repo.today),
                reason: Some(format!("pull request {} was closed unmerged", review.number)),
            }),
            // It was in the queue and has been taken out, so it must not be asked for a second time.
            ReviewState::Merged => ledger.add(entry.with_status(Status::Asked)),
            ReviewState::Open | ReviewState::Withdrawn => {}
        }
    }
}

/// Closes the pull requests of quotes on which the call has been made in another way.
pub fn withdrawals(ledger: &Ledger, waiting: &[StoredQuote], reviews: &Reviews) -> Vec<Withdrawal> {
    let waiting: std::collections::BTreeSet<_> = waiting.iter().map(|entry| &entry.quote.id).collect();
    let filed = ledger.ids();
    let is_decided = |key: &ProposalKey| {
        let id = key.0.strip_prefix(PREFIX).and_then(|id| QuoteId::try_from(id.to_owned()).ok());
        id.is_some_and(|id| filed.contains(&id) && !waiting.contains(&id))
    };
    let open = reviews.iter().filter(|(key, review)| review.state == ReviewState::Open && is_decided(key));
    let comment = "This quote, or one that overlaps it, has been queued or declined in the meantime.";
    open.map(|(key, _)| Withdrawal { key: key.clone(), comment: comment.to_owned() }).collect()
}
