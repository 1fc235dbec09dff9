//! Ridge regression, linear or logistic, by Newton's method. The same examples always give the same weights.

const MOST_STEPS: usize = 50;
/// A step that moves no weight further than this is the last.
const SETTLED: f64 = 1e-9;
/// Keeps the equations solvable where an input never varies.
const LEAST_PENALTY: f64 = 1e-6;

#[derive(Debug, Clone)]
pub struct Example {
    /// As many in every example.
    pub inputs: Vec<f64>,
    /// For a logistic model, 1 or 0.
    pub target: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Curve {
    Linear,
    Logistic,
}

#[derive(Debug, Clone, Copy)]
pub struct Regression {
    pub curve: Curve,
    /// On the square of each weight but the bias, against the summed loss of all examples.
    pub penalty: f64,
}

#[derive(Debug, Clone)]
pub struct Model {
    pub bias: f64,
    pub weights: Vec<f64>,
}

impl Model {
    /// The estimate of a linear model, or the log odds of a logistic one.
    pub fn score(&self, inputs: &[f64]) -> f64 {
        self.bias + self.weights.iter().zip(inputs).map(|(weight, input)| weight * input).sum::<f64>()
    }
}

impl Regression {
    pub fn fit<'a>(self, examples: impl IntoIterator<Item = &'a Example>) -> Model {
        let examples: Vec<&Example> = examples.into_iter().collect();
        let width = examples.first().map_or(0, |example| example.inputs.len());
        let mut model = Model { bias: 0.0, weights: vec![0.0; width] };
        for _ in 0..MOST_STEPS {
            let step = solve(self.equations(&model, &examples));
            model.weights.iter_mut().chain([&mut model.bias]).zip(&step).for_each(|(weight, by)| *weight += by);
            if step.iter().all(|by| by.abs() < SETTLED) {
                break;
            }
        }
        model
    }

    /// For each weight and then the bias: its row of the loss's curvature, followed by the slope downhill.
    fn equations(self, model: &Model, examples: &[&Example]) -> Vec<Vec<f64>> {
        let size = model.weights.len() + 1;
        let mut rows = vec![vec![0.0; size + 1]; size];
        for example in examples {
            let score = model.score(&example.inputs);
            let (estimate, curvature) = match self.curve {
                Curve::Linear => (score, 1.0),
                Curve::Logistic => {
                    let chance = 1.0 / (1.0 + (-score).exp());
                    (chance, chance * (1.0 - chance))
                }
            };
            let inputs = || example.inputs.iter().copied().chain([1.0]);
            for (row, input) in rows.iter_mut().zip(inputs()) {
                row.iter_mut().zip(inputs()).for_each(|(cell, other)| *cell += curvature * input * other);
                row[size] += (example.target - estimate) * input;
            }
        }
        for (index, row) in rows.iter_mut().enumerate() {
            row[index] += LEAST_PENALTY;
            if let Some(weight) = model.weights.get(index) {
                row[index] += self.penalty;
                row[size] -= self.penalty * weight;
            }
        }
        rows
    }
}

/// Cross-validates: for each group in order, `judge` gets the items of all other groups and then the group's own.
pub fn each_group_left_out<T, G: Ord, R>(
    items: &[T],
    group_of: impl Fn(&T) -> G,
    mut judge: impl FnMut(&[&T], &[&T]) -> R,
) -> Vec<(G, R)> {
    let groups: std::collections::BTreeSet<G> = items.iter().map(&group_of).collect();
    let left_out = |group: G| {
        let (own, others): (Vec<&T>, Vec<&T>) = items.iter().partition(|item| group_of(item) == group);
        (group, judge(&others, &own))
    };
    groups.into_iter().map(left_out).collect()
}

/// Gauss-Jordan elimination. The matrix is positive definite, so no pivot is zero.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for pivot in 0..rows.len() {
        let unit: Vec<f64> = rows[pivot].iter().map(|cell| cell / rows[pivot][pivot]).collect();
        for row in &mut rows {
            let factor = row[pivot];
            row.iter_mut().zip(&unit).for_each(|(cell, unit)| *cell -= factor * unit);
        }
        rows[pivot] = unit;
    }
    rows.iter().map(|row| row[rows.len()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_linear_fit_finds_the_plane_through_its_examples() {
        let on_plane = |(a, b): (f64, f64)| Example { inputs: vec![a, b], target: 1.0 + 2.0 * a - 3.0 * b };
        let examples = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (2.0, 5.0)].map(on_plane);
        let model = Regression { curve: Curve::Linear, penalty: 0.0 }.fit(&examples);
        assert!((model.score(&[10.0, 1.0]) - 18.0).abs() < 1e-6, "{model:?}");
    }

    #[test]
    fn a_logistic_fit_finds_the_odds_and_a_penalty_shrinks_them() {
        let rows = [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0), (1.0, 1.0), (1.0, 1.0)];
        let examples = rows.map(|(input, target)| Example { inputs: vec![input], target });
        let weight = |penalty| Regression { curve: Curve::Logistic, penalty }.fit(&examples).weights[0];
        assert!((weight(0.0) - 3.0_f64.ln()).abs() < 1e-6);
        assert!((0.0..0.5).contains(&weight(1.0)));
    }

    #[test]
    fn no_group_is_judged_by_itself() {
        let sums = |others: &[&i32], own: &[&i32]| [others, own].map(|items| items.iter().copied().sum::<i32>());
        assert_eq!(each_group_left_out(&[1, 2, 3, 10], |item| item % 2, sums), [(0, [4, 12]), (1, [12, 4])]);
    }
}
