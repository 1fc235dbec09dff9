//! How much detail a sentence holds, from people's ratings.

use std::path::Path;

use super::regression::{Curve, Example, Model, Regression, each_group_left_out};
use super::{Fitted, Weight};
use crate::checks::testimonials::specificity::{self, BASE, STEPS, WEIGHTS};
use crate::problem::Problem;

const FOLDS: usize = 10;
/// Every fifth by length needs a few sentences.
const FEWEST_SENTENCES: usize = 20;
const REGRESSION: Regression = Regression { curve: Curve::Linear, penalty: 1.0 };

struct Sentence {
    number: usize,
    length: usize,
    example: Example,
}

pub fn fit(path: &Path) -> Result<Fitted, Problem> {
    let sentences = read(path)?;
    let mark_fold = |others: &[&Sentence], own: &[&Sentence]| {
        let (model, steps) = fit_to(others);
        let mark = |sentence: &Sentence| f64::from(specificity::points(model.score(&sentence.example.inputs), &steps));
        own.iter().map(|sentence| (sentence.length, (mark(sentence), sentence.example.target))).collect::<Vec<_>>()
    };
    let folds = each_group_left_out(&sentences, |sentence| sentence.number % FOLDS, mark_fold);
    let mut marked: Vec<_> = folds.into_iter().flat_map(|(_, marked)| marked).collect();
    marked.sort_by_key(|(length, _)| *length);
    let pairs: Vec<_> = marked.into_iter().map(|(_, pair)| pair).collect();
    let of_fifth = |fifth: usize| spearman(&pairs[pairs.len() * fifth / 5..pairs.len() * (fifth + 1) / 5]);
    let (overall, at_equal_length) = (spearman(&pairs), (0..5).map(of_fifth).sum::<f64>() / 5.0);

    let (model, steps) = fit_to(&sentences.iter().collect::<Vec<_>>());
    let weight = |name: &str, fitted, shipped| Weight { name: name.to_owned(), fitted, shipped };
    let mut weights = vec![weight("base", model.bias, BASE)];
    weights.extend(WEIGHTS.iter().zip(model.weights).map(|((name, shipped), fitted)| weight(name, fitted, *shipped)));
    weights.extend((0..4).map(|at| weight(&format!("step to {}", at + 2), steps[at], STEPS[at])));
    let figure = format!(
        "{} sentences, {FOLDS} folds: Spearman {overall:.2}, and {at_equal_length:.2} at equal length",
        pairs.len()
    );
    Ok(Fitted { weights, figures: vec![figure] })
}

/// The model, and the steps that cut these sentences into five groups of equal size.
fn fit_to(sentences: &[&Sentence]) -> (Model, [f64; 4]) {
    let model = REGRESSION.fit(sentences.iter().map(|sentence| &sentence.example));
    let mut ratings: Vec<f64> = sentences.iter().map(|sentence| model.score(&sentence.example.inputs)).collect();
    ratings.sort_by(f64::total_cmp);
    (model, [1, 2, 3, 4].map(|fifth| ratings[ratings.len() * fifth / 5]))
}

fn read(path: &Path) -> Result<Vec<Sentence>, Problem> {
    let problem = |cause: String| Problem::error(cause, "see docs/maintaining/weights.md").in_file(path.display());
    let text = std::fs::read_to_string(path).map_err(|error| problem(format!("cannot be read: {error}")))?;
    let sentence = |(number, line): (usize, &str)| {
        let (rating, text) = line.split_once('\t').unwrap_or_default();
        let fault = || problem("this is not a rating, a tab and a sentence".to_owned()).at(path.display(), number + 1);
        let target = rating.parse().ok().filter(|rating: &f64| rating.is_finite()).ok_or_else(fault)?;
        Ok(Sentence {
            number,
            length: text.len(),
            example: Example { inputs: specificity::inputs(text).into(), target },
        })
    };
    let sentences: Vec<_> = text.lines().enumerate().map(sentence).collect::<Result<_, Problem>>()?;
    if sentences.len() < FEWEST_SENTENCES {
        return Err(problem(format!("there are fewer than {FEWEST_SENTENCES} sentences")));
    }
    Ok(sentences)
}

/// Ties share their mean rank. Zero where one side never varies.
fn spearman(pairs: &[(f64, f64)]) -> f64 {
    let centred_ranks = |values: Vec<f64>| {
        let mut sorted = values.clone();
        sorted.sort_by(f64::total_cmp);
        let rank = |value: &f64| {
            sorted.partition_point(|other| other < value) + sorted.partition_point(|other| other <= value)
        };
        values.iter().map(|value| rank(value) as f64 - values.len() as f64).collect::<Vec<_>>()
    };
    let (ours, theirs) = pairs.iter().copied().unzip();
    let (ours, theirs) = (centred_ranks(ours), centred_ranks(theirs));
    let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let spread = (product(&ours, &ours) * product(&theirs, &theirs)).sqrt();
    if spread > 0.0 { product(&ours, &theirs) / spread } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_and_values_do_not() {
        assert_eq!(spearman(&[(1.0, 1.0), (2.0, 10.0), (3.0, 11.0)]), 1.0);
        assert_eq!(spearman(&[(1.0, 2.0), (2.0, 1.0), (3.0, 3.0)]), 0.5);
        assert_eq!(spearman(&[(1.0, 2.0), (1.0, 1.0)]), 0.0);
    }
}
