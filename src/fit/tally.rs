//! How often a scorer's yes or no agrees with the labels.

use std::fmt;

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub found: usize,
    pub wrongly_found: usize,
    pub missed: usize,
}

impl Tally {
    /// Each answer is the scorer's and then the label's.
    pub fn of(answers: impl IntoIterator<Item = (bool, bool)>) -> Self {
        answers.into_iter().fold(Self::default(), |tally, (said, is)| Self {
            found: tally.found + usize::from(said && is),
            wrongly_found: tally.wrongly_found + usize::from(said && !is),
            missed: tally.missed + usize::from(!said && is),
        })
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { found, wrongly_found, missed } = *self;
        let f1 = 2.0 * found as f64 / (2 * found + wrongly_found + missed).max(1) as f64;
        let [precision, recall] = [wrongly_found, missed].map(|wrong| found as f64 / (found + wrong).max(1) as f64);
        write!(f, "F1 {f1:.3}, precision {precision:.2}, recall {recall:.2}")?;
        write!(f, " ({found} found, {wrongly_found} false, {missed} missed)")
    }
}
