//! What `scan` and `audit` read.

use crate::change::Repo;
use crate::checks::testimonials::candidates::Candidates;
use crate::checks::testimonials::cuts::Cuts;
use crate::checks::testimonials::gate::{Reason, Refusal};
use crate::checks::testimonials::ledger::Ledger;
use crate::checks::testimonials::list::ListRows;
use crate::checks::testimonials::observe::Observed;
use crate::checks::testimonials::source::Source;
use crate::problem::{Problem, Problems};

pub struct QuoteSources {
    sources: Result<Vec<Source>, Problem>,
    with_list: bool,
}

impl QuoteSources {
    pub fn new(sources: Result<Vec<Source>, Problem>, with_list: bool) -> Self {
        Self { sources, with_list }
    }

    pub(super) fn observe(&self, repo: &Repo, observed: &mut Observed) {
        if self.with_list && self.sources.is_ok() {
            observed.fetch_list(&repo.settings);
        }
    }

    /// The candidates that nobody has declined. A row's status declines its quote as the ledger does.
    pub(super) fn candidates(
        &self,
        repo: &Repo,
        observed: &Observed,
        ledger: &Ledger,
        warnings: &mut Problems,
    ) -> Result<(Candidates, Cuts), Refusal> {
        let sources = self.sources.as_ref().map_err(Clone::clone)?;
        let rows = if self.with_list { observed.list(repo) } else { Ok(ListRows::default()) };
        let rows = rows.map_err(|problem| Reason::ListFailed.over(problem))?;
        let mut candidates = Candidates::gather(sources, rows, &repo.settings.testimonials, warnings)?;
        let mut declined = ledger.declined();
        candidates.declined.iter().for_each(|text| declined.add(text));
        candidates.left_out.declined = candidates.remove(|quote| declined.holds(&quote.text));
        let unclear: Cuts = candidates.unclear.iter().map(String::as_str).collect();
        candidates.left_out.unclear_status = candidates.remove(|quote| unclear.holds(&quote.text));
        Ok((candidates, declined))
    }
}
