//! A model's reading of the LOW quotes that the rubric is unsure of. It can send a quote to review, and no further.

use std::collections::BTreeSet;

use super::auditor::{Auditor, Opinion};
use super::ledger::SECOND_READINGS;
use super::quote::{Quote, QuoteId};
use super::rubric::Grade;
use crate::change::{FileEdit, Repo};
use crate::formats::limits::Limit;
use crate::formats::path::RepoPath;
use crate::problem::{Problem, Problems};

/// The chance in a hundred that a LOW quote is usable, from which it is worth a request.
const LEAST_DOUBT: u8 = 10;
const MOST_BY_DEFAULT: usize = 20;

#[derive(Default)]
pub struct SecondReadings {
    opinions: Vec<Opinion>,
    warnings: Problems,
}

fn record(repo: &Repo) -> Result<BTreeSet<QuoteId>, Problem> {
    let text = repo.snapshot.text(&RepoPath::fixed(SECOND_READINGS), Limit::State)?.unwrap_or_default();
    Ok(text.split_whitespace().filter_map(|id| id.to_owned().try_into().ok()).collect())
}

fn most(repo: &Repo) -> usize {
    repo.settings.testimonials.second_readings.unwrap_or(MOST_BY_DEFAULT)
}

impl SecondReadings {
    pub fn are_wanted(repo: &Repo) -> bool {
        repo.settings.model.provider.is_some() && most(repo) > 0
    }

    /// Asks about the most doubtful of `quotes`. A model that fails leaves the rubric's grades, and a warning.
    pub fn ask(mut quotes: Vec<Quote>, repo: &Repo) -> Self {
        let mut warnings = Problems::default();
        let Some(read) = warnings.tolerate(record(repo)) else { return Self { warnings, ..Self::default() } };
        quotes.retain(|quote| quote.score.doubt >= LEAST_DOUBT && !read.contains(&quote.id));
        quotes.sort_by_key(Quote::rank);
        if let Some(next) = quotes.get(most(repo)) {
            let cause =
                format!("this and the less doubtful LOW quotes, {} in all, await the model", quotes.len() - most(repo));
            warnings.push(next.place.warning(cause, "scan again, or raise `testimonials.second-readings`"));
            quotes.truncate(most(repo));
        }
        if quotes.is_empty() {
            return Self::default();
        }
        let graded = Auditor::configured(&repo.settings).and_then(|model| model.grade(quotes, 0, Problems::default()));
        let Some(graded) = warnings.tolerate(graded.map_err(|refusal| refusal.problem)) else {
            return Self { warnings, ..Self::default() };
        };
        warnings.extend(graded.warnings.into_iter().map(Problem::into_warning));
        Self { opinions: graded.opinions, warnings }
    }

    /// Makes MEDIUM of each quote that the model found usable, and records what it has read.
    pub fn apply(&self, quotes: &mut [Quote], repo: &Repo, warnings: &mut Problems) -> Option<FileEdit> {
        warnings.extend(self.warnings.clone());
        let usable = || self.opinions.iter().filter(|opinion| opinion.auditor_score > Grade::Low);
        for quote in quotes.iter_mut().filter(|quote| quote.score.grade == Grade::Low) {
            if let Some(opinion) = usable().find(|opinion| opinion.quote.id == quote.id) {
                let (theirs, ours) = (&opinion.auditor_reason, &quote.score.reason);
                quote.score.reason = format!("A model's second reading: {theirs} The rubric's: {ours}");
                (quote.score.grade, quote.score.doubt) = (Grade::Medium, 0);
            }
        }
        self.opinions.first()?;
        let mut read = warnings.tolerate(record(repo))?;
        read.extend(self.opinions.iter().map(|opinion| opinion.quote.id.clone()));
        let lines: String = read.iter().map(|id| format!("{id}\n")).collect();
        Some(FileEdit { path: RepoPath::fixed(SECOND_READINGS), bytes: lines.into_bytes() })
    }
}
