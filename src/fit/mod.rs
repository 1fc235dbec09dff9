//! The maintainer's tool that fits each scorer's weights to labelled data. `docs/maintaining/weights.md` has the data.
//!
//! A scorer's file turns its data into examples for `regression`, and gives a [`Fitted`].

pub mod citations;
pub mod headlines;
pub mod quotes;
mod regression;
pub mod specificity;
pub mod storylines;
mod table;
mod tally;

use serde::Serialize;

/// What the tool prints.
#[derive(Debug, Serialize)]
pub struct Fitted {
    weights: Vec<Weight>,
    /// One line each, as the docs quote them.
    figures: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Weight {
    name: String,
    /// To all the data.
    fitted: f64,
    /// In the source.
    shipped: f64,
}

impl Fitted {
    /// For a model whose weights are those that `shipped` names, in that order.
    fn of(model: &regression::Model, bias: f64, shipped: &[(&str, f64)], figures: Vec<String>) -> Self {
        let named = [("bias", bias)].into_iter().chain(shipped.iter().copied());
        let weights = named.zip([&model.bias].into_iter().chain(&model.weights));
        let weight =
            |((name, shipped), fitted): ((&str, f64), &f64)| Weight { name: name.into(), fitted: *fitted, shipped };
        Self { weights: weights.map(weight).collect(), figures }
    }

    pub fn to_terminal(&self) -> String {
        let width = self.weights.iter().map(|weight| weight.name.len()).fold("Weight".len(), usize::max);
        let row = |Weight { name, fitted, shipped }: &Weight| format!("{name:width$}  {fitted:7.3}  {shipped:7.3}\n");
        let rows: String = self.weights.iter().map(row).collect();
        format!("{:width$}   Fitted  Shipped\n{rows}\n{}", "Weight", self.figures.join("\n"))
    }
}
