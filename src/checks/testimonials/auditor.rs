//! A model's grades, given without sight of the rubric's.

use serde::{Deserialize, Serialize};

use super::gate::{Reason, Refusal};
use super::quote::Quote;
use super::rubric::Grade;
use crate::formats::text::shorten;
use crate::problem::{Problem, Problems};
use crate::services::model::{Model, ModelError, Prompt, first_json_block};
use crate::settings::{self, Settings};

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

#[derive(Clone)]
pub struct Opinions {
    pub model: String,
    pub opinions: Vec<Opinion>,
    pub asked: usize,
    /// Quotes beyond the limit.
    pub skipped: usize,
    pub warnings: Problems,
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

/// The model that grades quotes, for an audit or a second reading.
pub struct Auditor(Model);

impl Auditor {
    pub fn configured(settings: &Settings) -> Result<Self, Refusal> {
        let unset =
            || Reason::Failed.refuse("an audit needs a model", format!("set `model.provider` in {}", settings::PATH));
        Model::configured(settings)?.map(Self).ok_or_else(unset)
    }

    pub fn grade(&self, sample: Vec<Quote>, skipped: usize, mut warnings: Problems) -> Result<Opinions, Refusal> {
        let (asked, mut opinions) = (sample.len(), Vec::new());
        for quote in sample {
            match ask(&self.0, &quote) {
                Ok(Some((auditor_score, auditor_reason))) => {
                    opinions.push(Opinion { quote, auditor_score, auditor_reason })
                }
                Ok(None) => warnings.push(
                    quote.place.warning("the model gave this quote no grade", "run again, or use a stronger model"),
                ),
                Err(error) if error.is_of_one_prompt() => {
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
            return Err(Reason::Failed.refuse("no reply of the model held a grade", "use a stronger model"));
        }
        Ok(Opinions { model: self.0.name().to_owned(), opinions, asked, skipped, warnings })
    }
}

/// Each quote is asked about alone, so that neither its rank nor another quote's text can sway its grade.
fn ask(model: &Model, quote: &Quote) -> Result<Option<(Grade, String)>, ModelError> {
    let reply =
        model.ask(&Prompt::new(INSTRUCTIONS).fenced("Speaker", &quote.speaker).fenced("Remark", &quote.text))?;
    let read = first_json_block::<Reply>(&reply).or_else(|| serde_json::from_str(&reply).ok());
    Ok(read.and_then(|reply| Some((Grade::named(&reply.grade)?, shorten(&reply.reason, 300)))))
}
