//! A second model's fresh reading of the quotes that the rubric has graded.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use super::{Action, Done, Inputs};
use crate::change::Given;
use crate::checks::testimonials::cuts::Cuts;
use crate::checks::testimonials::gate::{Ground, Refusal};
use crate::checks::testimonials::ledger::Ledger;
use crate::checks::testimonials::logs::Tally;
use crate::checks::testimonials::{Grade, Quote};
use crate::formats::text::shorten;
use crate::problem::{Problem, Problems};
use crate::services::model::{Model, ModelError, Prompt, first_json_block};
use crate::settings;

const INSTRUCTIONS: &str = r#"You judge whether a client's remark would make a good testimonial. Weigh four things:
- specificity: figures, names and concrete detail that belong to what is said, and are not just heaped up;
- authenticity: it sounds like a person speaking of their own experience, and not like marketing;
- impact: something got better for the speaker;
- clarity: it can be printed as it stands, and the speaker is known.

Give one grade:
- HIGH: a concrete result, or a before and after, in the speaker's own words.
- MEDIUM: a real benefit, but vague, slight or awkwardly put.
- LOW: generic or polished praise, a complaint, a question, or small talk.

Answer with one fenced block and nothing else:
```json
{"reason": "one sentence", "grade": "HIGH, MEDIUM or LOW"}
```"#;

pub struct Audit {
    inputs: Inputs,
    most: usize,
    audited: OnceCell<Result<(Audited, Problems), Refusal>>,
}

#[derive(Clone, Serialize)]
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
    #[serde(skip)]
    ours: Vec<Grade>,
}

#[derive(Clone, Serialize)]
pub struct Opinion {
    #[serde(flatten)]
    pub quote: Quote,
    pub auditor_score: Grade,
    pub auditor_reason: String,
}

#[derive(Deserialize)]
struct Reply {
    #[serde(alias = "score")]
    grade: String,
    #[serde(default)]
    reason: String,
}

impl Audit {
    pub fn new(inputs: Inputs, most: usize) -> Self {
        Self { inputs, most, audited: OnceCell::new() }
    }

    /// What a scan of the same files would find, and what earlier scans have filed.
    fn quotes(&self, given: Given<'_>, warnings: &mut Problems) -> Result<Vec<Quote>, Refusal> {
        let ledger = Ledger::load_whole(given.snapshot)?;
        let (candidates, declined) = self.inputs.candidates(given, &ledger, warnings)?;
        let mut quotes = candidates.quotes;
        let found: Cuts = quotes.iter().map(|quote| quote.text.as_str()).collect();
        let filed = ledger.queue().into_iter().chain(ledger.waiting()).map(|entry| entry.quote);
        quotes.extend(filed.filter(|quote| !found.holds(&quote.text) && !declined.holds(&quote.text)));
        quotes.sort_by_key(Quote::rank);
        Ok(quotes)
    }

    fn audit(&self, given: Given<'_>) -> Result<(Audited, Problems), Refusal> {
        let unset =
            || Ground::Failed.refuse("an audit needs a model", format!("set `model.provider` in {}", settings::PATH));
        let model = Model::configured(given.settings)?.ok_or_else(unset)?;
        let mut warnings = Problems::default();
        let all = self.quotes(given, &mut warnings)?;
        let (total, sample) = (all.len(), sample(all, self.most));
        let (asked, mut opinions) = (sample.len(), Vec::new());
        for quote in sample {
            match ask(&model, &quote) {
                Ok(Some((auditor_score, auditor_reason))) => {
                    opinions.push(Opinion { quote, auditor_score, auditor_reason })
                }
                Ok(None) => warnings.push(
                    quote.place.warning("the model gave this quote no grade", "run again, or use a stronger model"),
                ),
                Err(error @ ModelError::OverBudget { .. }) => {
                    warnings.push(Problem::from(error).into_warning().at(&quote.place.file, quote.place.line))
                }
                Err(error) if opinions.is_empty() => return Err(Problem::from(error).into()),
                // The grades so far have been paid for, so they are reported beside the error.
                Err(error) => {
                    warnings.push(error.into());
                    break;
                }
            }
        }
        if opinions.is_empty() && asked > 0 {
            return Err(Ground::Failed.refuse("no reply of the model held a grade", "use a stronger model"));
        }
        Ok((compare(model.name(), opinions, asked, total - asked), warnings))
    }
}

impl Action for Audit {
    type Findings = Audited;

    fn name(&self) -> &str {
        "audit"
    }

    fn act(&self, given: Given<'_>, warnings: &mut Problems) -> Result<Done<Audited>, Refusal> {
        let (audited, problems) = self.audited.get_or_init(|| self.audit(given)).clone()?;
        warnings.extend(problems);
        let tally = Tally { agreement: audited.agreement, ..Tally::of(audited.graded, audited.ours.iter().copied()) };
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

/// Each quote is asked about alone, so that neither its rank nor another quote's text can sway its grade.
fn ask(model: &Model, quote: &Quote) -> Result<Option<(Grade, String)>, ModelError> {
    let reply =
        model.ask(&Prompt::new(INSTRUCTIONS).fenced("Speaker", &quote.speaker).fenced("Remark", &quote.text))?;
    let read = first_json_block::<Reply>(&reply).or_else(|| serde_json::from_str(&reply).ok());
    Ok(read.and_then(|reply| Some((Grade::named(&reply.grade)?, shorten(&reply.reason, 300)))))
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
    let ours = opinions.iter().map(|opinion| opinion.quote.score.grade).collect();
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
        ours,
    }
}
