use serde::Serialize;

use super::{Action, Done};
use crate::change::Repo;
use crate::checks::testimonials::gate::{self, Refusal};
use crate::checks::testimonials::ledger::Ledger;
use crate::checks::testimonials::logs::Tally;
use crate::checks::testimonials::observe::Observed;
use crate::checks::testimonials::quote::Place;
use crate::checks::testimonials::rubric::Score;
use crate::checks::testimonials::source::Source;
use crate::problem::{Problem, Problems};

pub struct ScoreQuote {
    pub text: Option<String>,
    pub speaker: Option<String>,
    pub source: Option<Result<Source, Problem>>,
}

#[derive(Serialize)]
pub struct Scored {
    #[serde(flatten)]
    pub score: Score,
    /// The quote stands verbatim in a source.
    pub verified: bool,
    pub source: Option<Place>,
    pub declined: bool,
}

impl Action for ScoreQuote {
    type Findings = Scored;

    fn name(&self) -> &str {
        "score"
    }

    fn act(&self, repo: &Repo, _: &Observed, warnings: &mut Problems) -> Result<Done<Scored>, Refusal> {
        let text = gate::required(self.text.as_deref(), "--text", "give the quote, word for word")?;
        let speaker = gate::required(self.speaker.as_deref(), "--speaker", "give the speaker's name, or `Unknown`")?;
        let source = self.source.as_ref().map(|source| source.as_ref().map_err(Clone::clone)).transpose()?;
        let (score, source) = gate::pass(text, speaker, source, &repo.settings.testimonials, warnings)?;
        let declined =
            warnings.tolerate(Ledger::load_whole(&repo.snapshot)).is_some_and(|ledger| ledger.declined().holds(text));
        warnings.extend(declined.then(|| {
            Problem::warning("this quote, or one that overlaps it, has been declined", "do not ask for it again")
        }));
        let tally = Tally::of(1, [score.grade]);
        Ok(Done::read_only(Scored { score, verified: source.is_some(), source, declined }, tally))
    }
}
