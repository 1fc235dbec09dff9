//! Whether a quote in which the grammar finds no result is usable all the same.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Deserialize;

use super::regression::{Curve, Example, Model, Regression, each_group_left_out};
use super::tally::Tally;
use super::{Fitted, table};
use crate::checks::testimonials::signs::{BIAS, LIFTS_FROM, WEIGHTS};
use crate::checks::testimonials::{Grade, rubric};
use crate::problem::Problem;

const REGRESSION: Regression = Regression { curve: Curve::Logistic, penalty: 2.0 };

#[derive(Deserialize)]
struct Labelled {
    label: Grade,
    source: String,
    text: String,
}

struct Graded {
    label: Grade,
    source: String,
    /// By the shipped weights. A refused quote is LOW.
    grade: Grade,
    /// Present where the signs decide.
    example: Option<Example>,
}

impl Graded {
    fn of(Labelled { label, source, text }: Labelled) -> Self {
        let reading = rubric::read(&text, "Client").ok().filter(|_| rubric::reported_speech(&text).is_none());
        let signs = reading.as_ref().and_then(|reading| reading.signs);
        let example = signs.map(|signs| Example { inputs: signs.into(), target: f64::from(label > Grade::Low) });
        Self { label, source, grade: reading.map_or(Grade::Low, |reading| reading.score.grade), example }
    }

    /// The grade that `model` gives, and the label.
    fn by(&self, model: &Model) -> (Grade, Grade) {
        let lifts = |example: &Example| model.score(&example.inputs) >= (LIFTS_FROM / (1.0 - LIFTS_FROM)).ln();
        let graded = |example| if lifts(example) { Grade::Medium } else { Grade::Low };
        (self.example.as_ref().map_or(self.grade, graded), self.label)
    }
}

/// Published quotes hold few complaints and little small talk, so the LOW ones of `examples` join every fit.
pub fn fit(path: &Path, examples: &Path) -> Result<Fitted, Problem> {
    let quotes: Vec<Graded> = table::read(path)?.into_iter().map(Graded::of).collect();
    let low = low_examples(examples)?;
    let fit_to = |quotes: &[&Graded]| {
        REGRESSION.fit(quotes.iter().copied().chain(&low).filter_map(|quote| quote.example.as_ref()))
    };
    let grade = |others: &[&Graded], own: &[&Graded]| {
        let model = fit_to(others);
        own.iter().map(|quote| quote.by(&model)).collect::<Vec<_>>()
    };
    let sources = each_group_left_out(&quotes, |quote| quote.source.clone(), grade);
    let mut figures: Vec<_> = sources.iter().map(|(source, grades)| figure(source, grades)).collect();
    let left_out: Vec<_> = sources.into_iter().flat_map(|(_, grades)| grades).collect();
    let shipped: Vec<_> = quotes.iter().map(|quote| (quote.grade, quote.label)).collect();
    let count = quotes.iter().map(|quote| &quote.source).collect::<BTreeSet<_>>().len();
    figures.extend([figure(&format!("each of {count} sources left out"), &left_out), figure("shipped", &shipped)]);
    Ok(Fitted::of(&fit_to(&quotes.iter().collect::<Vec<_>>()), BIAS, &WEIGHTS, figures))
}

fn low_examples(path: &Path) -> Result<Vec<Graded>, Problem> {
    let problem = |cause: String| Problem::error(cause, "see docs/maintaining/weights.md").in_file(path.display());
    let file = std::fs::read_to_string(path).map_err(|error| problem(format!("cannot be read: {error}")))?;
    let low = file.split("\n[").filter_map(|group| Some(group.split_once(": LOW]\n")?.1));
    let texts = low.flat_map(str::lines).filter(|line| !line.is_empty()).filter_map(|line| line.rsplit(" ! ").next());
    let graded = |text: &str| Graded::of(Labelled { label: Grade::Low, source: String::new(), text: text.to_owned() });
    let low: Vec<_> = texts.map(graded).collect();
    if low.iter().any(|quote| quote.example.is_some()) {
        Ok(low)
    } else {
        Err(problem("it has no LOW examples".into()))
    }
}

/// Each pair is a grade and its label.
fn figure(name: &str, grades: &[(Grade, Grade)]) -> String {
    let agreement = grades.iter().filter(|(grade, label)| grade == label).count() as f64 / grades.len() as f64;
    let usable = Tally::of(grades.iter().map(|(grade, label)| (*grade > Grade::Low, *label > Grade::Low)));
    let high = Tally::of(grades.iter().map(|(grade, label)| (*grade == Grade::High, *label == Grade::High)));
    format!(
        "{name}: agreement {agreement:.3} on {}; {} of {} usable called LOW, {} LOW called usable; HIGH {high}",
        grades.len(),
        usable.missed,
        usable.missed + usable.found,
        usable.wrongly_found
    )
}
