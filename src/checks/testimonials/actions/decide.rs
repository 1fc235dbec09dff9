//! A person's call on one quote.

use serde::Serialize;

use super::{Action, Done};
use crate::change::{ChangeSet, Repo};
use crate::checks::testimonials::gate::{self, Reason, Refusal};
use crate::checks::testimonials::ledger::{self, Ledger, Status};
use crate::checks::testimonials::logs::Tally;
use crate::checks::testimonials::observe::Observed;
use crate::checks::testimonials::quote::{QuoteId, bare_words};
use crate::checks::testimonials::{cuts, review};
use crate::formats::text::one_line;
use crate::problem::{Problem, Problems};

#[derive(Serialize)]
pub struct Decided {
    pub id: QuoteId,
    pub status: Status,
    pub text: String,
    /// The queued quotes that this call took out of the queue.
    pub withdrawn: Vec<QuoteId>,
}

fn done(decided: Decided, verb: &str, ledger: Ledger, repo: &Repo) -> Done<Decided> {
    let withdrawals = review::withdrawals(&ledger, &ledger.waiting(), &repo.reviews);
    let changes = ChangeSet {
        subject: format!("{verb} testimonial {}", decided.id),
        withdrawals,
        edits: ledger.into_edits(),
        ..ChangeSet::default()
    };
    Done { findings: decided, tally: Tally::of(1, []), changes }
}

fn no_such(id: &QuoteId, remedy: &str) -> Refusal {
    Reason::MissingInput.refuse(format!("no quote has the id {id}"), remedy)
}

pub struct Accept(pub QuoteId);

impl Action for Accept {
    type Findings = Decided;

    fn name(&self) -> &str {
        "accept"
    }

    fn act(&self, repo: &Repo, _: &Observed, _: &mut Problems) -> Result<Done<Decided>, Refusal> {
        let mut ledger = Ledger::load_whole(&repo.snapshot)?;
        let mut entry = ledger
            .find(&self.0)
            .cloned()
            .ok_or_else(|| no_such(&self.0, "give the id of a MEDIUM quote that `scan` lists"))?;
        if ledger.declined().holds(&entry.quote.text) {
            return Err(
                Reason::Failed.refuse("this quote, or one that overlaps it, has been declined", "choose another")
            );
        }
        if entry.status == Status::Review {
            if ledger.handed_off().holds(&entry.quote.text) {
                return Err(
                    Reason::Failed.refuse("a quote that overlaps this one is in the queue already", "ask for that one")
                );
            }
            entry = entry.with_status(Status::Queued);
            ledger.add(entry.clone());
        }
        let decided =
            Decided { id: entry.quote.id, status: entry.status, text: entry.quote.text, withdrawn: Vec::new() };
        Ok(done(decided, "Queue", ledger, repo))
    }
}

pub struct Decline {
    pub id: Option<QuoteId>,
    pub text: Option<String>,
    pub speaker: Option<String>,
    pub reason: Option<String>,
}

impl Decline {
    /// The text and the speaker, from the ledger, the list or the arguments.
    fn quote(&self, ledger: &Ledger, repo: &Repo, observed: &Observed) -> Result<(String, Option<String>), Refusal> {
        let Some(id) = &self.id else {
            let text = self.text.as_deref().filter(|text| !bare_words(text).is_empty());
            return Ok((
                one_line(gate::required(text, "--text", "give the quote, or its id")?),
                self.speaker.as_deref().map(one_line),
            ));
        };
        if let Some(entry) = ledger.find(id) {
            return Ok((entry.quote.text.clone(), Some(entry.quote.speaker.clone())));
        }
        let row = observed.list(repo)?.good.into_iter().find(|row| QuoteId::of(&row.text) == *id);
        row.map(|row| (row.text, Some(row.speaker)))
            .ok_or_else(|| no_such(id, "give an id that `scan` or `list` prints, or the quote itself with `--text`"))
    }
}

impl Action for Decline {
    type Findings = Decided;

    fn name(&self) -> &str {
        "decline"
    }

    fn observe(&self, repo: &Repo, observed: &mut Observed) {
        let is_unfiled = |id| Ledger::load_whole(&repo.snapshot).is_ok_and(|ledger| ledger.find(id).is_none());
        if self.id.as_ref().is_some_and(is_unfiled) {
            observed.fetch_list(&repo.settings);
        }
    }

    fn act(&self, repo: &Repo, observed: &Observed, warnings: &mut Problems) -> Result<Done<Decided>, Refusal> {
        let mut ledger = Ledger::load_whole(&repo.snapshot)?;
        let (text, speaker) = self.quote(&ledger, repo, observed)?;
        if bare_words(&text).len() < cuts::LEAST {
            let cause = "so few words decline only that exact quote, not a longer one that holds them";
            warnings.push(Problem::warning(cause, "decline the whole quote, or its id"));
        }
        ledger.decline(ledger::Decline {
            text: text.clone(),
            speaker,
            date: Some(repo.today),
            reason: self.reason.as_deref().map(one_line),
        });
        let withdrawn = ledger.withdraw(&ledger.declined());
        Ok(done(Decided { id: QuoteId::of(&text), status: Status::Declined, text, withdrawn }, "Decline", ledger, repo))
    }
}
