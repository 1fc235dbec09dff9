use serde::Serialize;

use super::{Action, Done};
use crate::change::Repo;
use crate::checks::testimonials::gate::{Reason, Refusal};
use crate::checks::testimonials::ledger::Ledger;
use crate::checks::testimonials::list::{ListRow, Standing};
use crate::checks::testimonials::logs::{Counts, Tally};
use crate::checks::testimonials::observe::Observed;
use crate::checks::testimonials::quote::{Place, QuoteId};
use crate::checks::testimonials::rubric::{self, Grade, Score};
use crate::checks::testimonials::speaker::Operators;
use crate::problem::{Problem, Problems};

pub struct List {
    pub status: Option<String>,
}

#[derive(Serialize)]
pub struct Listed {
    /// The file or table. Absent where the repository has no list.
    pub source: Option<String>,
    pub testimonials: Vec<Testimonial>,
    #[serde(flatten)]
    pub counts: Counts,
    pub bad_rows: usize,
    /// How many rows are withheld because their quote has been declined.
    pub declined: usize,
}

#[derive(Serialize)]
pub struct Testimonial {
    pub id: QuoteId,
    pub row_id: Option<String>,
    pub text: String,
    pub speaker: String,
    pub status: Option<String>,
    #[serde(flatten)]
    pub place: Place,
    /// The grade that the row records or, without one, ours.
    pub score: Option<Grade>,
    /// Absent for the operator's lines and for other languages.
    pub rubric: Option<Score>,
}

impl Action for List {
    type Findings = Listed;

    fn name(&self) -> &str {
        "list"
    }

    fn observe(&self, repo: &Repo, observed: &mut Observed) {
        observed.fetch_list(&repo.settings);
    }

    fn act(&self, repo: &Repo, observed: &Observed, warnings: &mut Problems) -> Result<Done<Listed>, Refusal> {
        let rows = observed.list(repo).map_err(|problem| Reason::ListFailed.over(problem))?;
        let bad_rows = rows.bad.len();
        warnings.extend(rows.bad);
        if bad_rows > 0 && rows.good.is_empty() {
            let problem = Problem::error(
                "no row has the shape of a testimonial",
                "correct the rows, or name their columns under `testimonials.columns`",
            );
            return Err(Reason::ListFailed.over(problem.in_file(rows.source.unwrap_or_default())));
        }
        let refused = warnings.tolerate(Ledger::load_whole(&repo.snapshot)).unwrap_or_default().declined();
        let wanted =
            rows.good.into_iter().filter(|row| self.status.as_ref().is_none_or(|status| row.has_status(&[status])));
        // A row whose own status says that it was declined misleads nobody.
        let (withheld, shown): (Vec<_>, Vec<_>) =
            wanted.partition(|row| row.standing != Standing::Declined && refused.holds(&row.text));
        let testimonials: Vec<_> =
            shown.into_iter().map(|row| scored(row, Operators::of(&repo.settings.testimonials))).collect();
        let tally = Tally::of(testimonials.len(), testimonials.iter().filter_map(|row| row.score));
        Ok(Done::read_only(
            Listed { source: rows.source, testimonials, counts: tally.counts, bad_rows, declined: withheld.len() },
            tally,
        ))
    }
}

fn scored(row: ListRow, operators: Operators<'_>) -> Testimonial {
    let ListRow { place, key, text, speaker, status, grade, .. } = row;
    let is_client = !operators.include(&speaker);
    let rubric = is_client.then(|| rubric::read(&text, &speaker).ok()).flatten().map(|reading| reading.score);
    let score = grade.filter(|_| is_client).or(rubric.as_ref().map(|score| score.grade));
    Testimonial { id: QuoteId::of(&text), row_id: key, text, speaker, status, place, score, rubric }
}
