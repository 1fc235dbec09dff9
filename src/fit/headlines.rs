//! Fitting the comparison of two headlines to pairs that people rated.

use std::path::Path;

use super::regression::{Curve, Example, Model, Regression, each_group_left_out};
use super::{Fitted, table};
use crate::checks::beats::scoring::{Likeness, PAIR_BIAS, PAIR_WEIGHTS, Terms, is_reversal, role_of};

const REGRESSION: Regression = Regression { curve: Curve::Logistic, penalty: 0.03 };
const FOLDS: usize = 10;
/// Ratings run from 0 to 5. Those between these two are left out.
const ONE_EVENT: f64 = 4.0;
const TWO_EVENTS: f64 = 2.4;

struct Pair {
    fold: usize,
    example: Example,
    is_reversal: bool,
}

impl Pair {
    fn is_same(&self) -> bool {
        self.example.target > 0.0
    }
}

pub fn fit(path: &Path) -> anyhow::Result<Fitted> {
    let rows: Vec<(f64, String, String)> = table::read_untitled(path)?;
    let clear = rows.iter().filter(|(rating, ..)| *rating >= ONE_EVENT || *rating <= TWO_EVENTS);
    let pairs = clear.filter_map(|(rating, a, b)| Some((rating, [a.clone(), b.clone(), query_for(a, b)?])));
    let pair = |(at, (rating, texts)): (usize, (&f64, [String; 3]))| {
        let [a, b, query] = texts.map(|text| Terms::of(&text));
        let inputs = Likeness::of(&a, &b, &query).named().map(|(_, value)| value).to_vec();
        let example = Example { inputs, target: f64::from(*rating >= ONE_EVENT) };
        Pair { fold: at % FOLDS, example, is_reversal: is_reversal(&a, &b, &query) }
    };
    let pairs: Vec<Pair> = pairs.enumerate().map(pair).collect();
    let judge = |others: &[&Pair], own: &[&Pair]| {
        let model = balanced_fit(others);
        let says_same = |pair: &Pair| !pair.is_reversal && model.score(&pair.example.inputs) >= 0.0;
        own.iter().map(|pair| (pair.is_same(), says_same(pair))).collect::<Vec<_>>()
    };
    let answers: Vec<_> =
        each_group_left_out(&pairs, |pair| pair.fold, judge).into_iter().flat_map(|fold| fold.1).collect();
    let accuracy = |kind: bool| {
        let of_kind = || answers.iter().filter(|(is_same, _)| *is_same == kind);
        of_kind().filter(|(_, said)| *said == kind).count() as f64 / of_kind().count().max(1) as f64
    };
    let balanced = (accuracy(true) + accuracy(false)) / 2.0;
    let figure = format!("In {FOLDS}-fold cross-validation: balanced accuracy {balanced:.3} on {} pairs", pairs.len());
    let model = balanced_fit(&pairs.iter().collect::<Vec<_>>());
    Ok(Fitted::of(&model, PAIR_BIAS, &PAIR_WEIGHTS.named(), vec![figure]))
}

/// The bias is moved to where it would be if both kinds of pair were as common.
fn balanced_fit(pairs: &[&Pair]) -> Model {
    let fitted = || pairs.iter().filter(|pair| !pair.is_reversal);
    let model = REGRESSION.fit(fitted().map(|pair| &pair.example));
    let count = |is_same: bool| pairs.iter().filter(|pair| pair.is_same() == is_same).count().max(1) as f64;
    Model { bias: model.bias - (count(true) / count(false)).ln(), ..model }
}

/// Two words that both headlines have, as a search that finds both would.
fn query_for(a: &str, b: &str) -> Option<String> {
    let words = |text: &str| -> std::collections::BTreeSet<String> {
        let words = text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase);
        words.filter(|word| word.len() >= 3 && role_of(word).is_telling()).collect()
    };
    let shared: Vec<String> = words(a).intersection(&words(b)).take(2).cloned().collect();
    (shared.len() == 2).then(|| shared.join(" "))
}
