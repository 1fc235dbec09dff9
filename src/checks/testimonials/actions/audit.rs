//! A second model's fresh reading of the quotes that the rubric has graded.

use serde::Serialize;

use super::sources::QuoteSources;
use super::{Action, Done};
use crate::change::Repo;
use crate::checks::testimonials::auditor::{Auditor, Opinion, Opinions};
use crate::checks::testimonials::cuts::Cuts;
use crate::checks::testimonials::gate::{Reason, Refusal};
use crate::checks::testimonials::ledger::Ledger;
use crate::checks::testimonials::logs::Tally;
use crate::checks::testimonials::observe::Observed;
use crate::checks::testimonials::quote::Quote;
use crate::checks::testimonials::rubric::Grade;
use crate::problem::Problems;

pub struct Audit {
    sources: QuoteSources,
    most: usize,
}

#[derive(Serialize)]
pub struct Audited {
    pub model: String,
    pub graded: usize,
    pub agreed: usize,
    /// `agreed` over `graded`.
    pub agreement: Option<f64>,
    /// Cohen's kappa: how far the agreement exceeds chance.
    pub kappa: Option<f64>,
    pub disagreements: Vec<Opinion>,
    /// Quotes on which the model gave no grade.
    pub ungraded: usize,
    /// Quotes beyond the limit.
    pub skipped: usize,
}

impl Audit {
    pub fn new(sources: QuoteSources, most: usize) -> Self {
        Self { sources, most }
    }

    /// What a scan of the same files would find, and what earlier scans have filed.
    fn quotes(&self, repo: &Repo, observed: &Observed, warnings: &mut Problems) -> Result<Vec<Quote>, Refusal> {
        let ledger = Ledger::load_whole(&repo.snapshot)?;
        let (candidates, declined) = self.sources.candidates(repo, observed, &ledger, warnings)?;
        let mut quotes = candidates.quotes;
        let found: Cuts = quotes.iter().map(|quote| quote.text.as_str()).collect();
        let filed = ledger.queue().into_iter().chain(ledger.waiting()).map(|entry| entry.quote);
        quotes.extend(filed.filter(|quote| !found.holds(&quote.text) && !declined.holds(&quote.text)));
        quotes.sort_by_key(Quote::rank);
        Ok(quotes)
    }

    fn ask(&self, repo: &Repo, observed: &mut Observed) -> Result<Opinions, Refusal> {
        let (auditor, mut warnings) = (Auditor::configured(&repo.settings)?, Problems::default());
        self.sources.observe(repo, observed);
        let all = self.quotes(repo, observed, &mut warnings)?;
        let skipped = all.len().saturating_sub(self.most);
        auditor.grade(sample(all, self.most), skipped, warnings)
    }
}

impl Action for Audit {
    type Findings = Audited;

    fn name(&self) -> &str {
        "audit"
    }

    fn observe(&self, repo: &Repo, observed: &mut Observed) {
        if observed.opinions.is_none() {
            observed.opinions = Some(self.ask(repo, observed));
        }
    }

    fn act(&self, _: &Repo, observed: &Observed, warnings: &mut Problems) -> Result<Done<Audited>, Refusal> {
        let unasked = || Err(Reason::Failed.refuse("the model was not asked", "run again"));
        let opinions = observed.opinions.clone().unwrap_or_else(unasked)?;
        let tally =
            Tally::of(opinions.opinions.len(), opinions.opinions.iter().map(|opinion| opinion.quote.score.grade));
        warnings.extend(opinions.warnings);
        let audited = compare(&opinions.model, opinions.opinions, opinions.asked, opinions.skipped);
        let tally = Tally { agreement: audited.agreement, ..tally };
        Ok(Done::read_only(audited, tally))
    }
}

/// At most `most` quotes, taken from each grade in turn, so that small talk does not crowd out the rest.
fn sample(ranked: Vec<Quote>, most: usize) -> Vec<Quote> {
    let grades = ranked.chunk_by(|a, b| a.score.grade == b.score.grade);
    let mut turns: Vec<_> = grades.flat_map(|quotes| quotes.iter().enumerate()).collect();
    turns.sort_by_key(|(turn, _)| *turn);
    turns.into_iter().take(most).map(|(_, quote)| quote.clone()).collect()
}

fn compare(model: &str, opinions: Vec<Opinion>, asked: usize, skipped: usize) -> Audited {
    let graded = opinions.len();
    let share = |test: &dyn Fn(&Opinion) -> bool| {
        opinions.iter().filter(|opinion| test(opinion)).count() as f64 / graded as f64
    };
    let agrees = |opinion: &Opinion| opinion.auditor_score == opinion.quote.score.grade;
    let by_chance =
        |grade| share(&|opinion| opinion.auditor_score == grade) * share(&|opinion| opinion.quote.score.grade == grade);
    let (observed, chance) = (share(&agrees), Grade::ALL.map(by_chance).iter().sum::<f64>());
    let rounded = |figure: f64| figure.is_finite().then(|| (figure * 1000.0).round() / 1000.0);
    let disagreements: Vec<_> = opinions.into_iter().filter(|opinion| !agrees(opinion)).collect();
    Audited {
        model: model.to_owned(),
        graded,
        agreed: graded - disagreements.len(),
        agreement: rounded(observed),
        kappa: rounded((observed - chance) / (1.0 - chance)),
        disagreements,
        ungraded: asked - graded,
        skipped,
    }
}
