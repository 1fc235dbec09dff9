//! Whether two headlines, taken alone, report the same event.

use std::sync::LazyLock;

use crate::checks::beats::words::{Role, Term, Terms};

/// A logistic model, as `signal-verdict fit headlines` prints it.
pub const BIAS: f64 = -7.923;
pub const WEIGHTS: Likeness =
    Likeness { overlap: 12.956, other_figures: -3.791, other_actions: -0.768, other_names: -0.668 };

/// What a word such as "says" or "new" weighs beside others.
const LIGHT_WORD: f64 = 0.3;
/// Every result holds the query, so together its terms weigh no more than this many words.
const WHOLE_QUERY: f64 = 2.0;

#[derive(Debug, Clone, Copy)]
pub struct Likeness {
    /// The share of each headline that the other has too, as the mean of both.
    overlap: f64,
    /// Each is 1 if both headlines have a word of that kind that the other lacks.
    other_figures: f64,
    other_actions: f64,
    other_names: f64,
}

impl Likeness {
    pub fn of(a: &Terms, b: &Terms, query: &Terms) -> Self {
        let (a, b) = (Side::of(a, b, query), Side::of(b, a, query));
        Self {
            overlap: (a.covered + b.covered) / 2.0,
            other_figures: f64::from(a.own_figure && b.own_figure),
            other_actions: f64::from(a.own_action && b.own_action),
            other_names: f64::from(a.own_name && b.own_name),
        }
    }

    pub fn named(self) -> [(&'static str, f64); 4] {
        [
            ("overlap", self.overlap),
            ("other_figures", self.other_figures),
            ("other_actions", self.other_actions),
            ("other_names", self.other_names),
        ]
    }

    /// The log odds that they report one event.
    pub fn score(self) -> f64 {
        BIAS + self.named().iter().zip(WEIGHTS.named()).map(|((_, value), (_, weight))| value * weight).sum::<f64>()
    }
}

/// That a deal is off is told in the words of the deal, so a "not" or a calling-off on one side makes two events.
pub fn is_reversal(a: &Terms, b: &Terms, query: &Terms) -> bool {
    static REVERSAL: LazyLock<Terms> = LazyLock::new(|| Terms::of("cancel not"));
    let reverses = |terms: &Terms| REVERSAL.iter().any(|word| terms.has(word) && !query.has(word));
    reverses(a) != reverses(b)
}

/// One headline as seen from another.
#[derive(Default)]
struct Side {
    /// The share of its weight that the other has too.
    covered: f64,
    /// Whether it has a word of that kind that the other lacks.
    own_figure: bool,
    own_action: bool,
    own_name: bool,
}

impl Side {
    fn of(own: &Terms, other: &Terms, query: &Terms) -> Self {
        let (mut shared, mut of_query, mut missing, mut side) = (0.0, 0.0, 0.0, Self::default());
        for term in own.iter() {
            match (other.has(term), query.has(term)) {
                (true, true) => of_query += weight(term),
                (true, false) => shared += weight(term),
                // A beat that a person typed leaves out what its thread's name already says.
                (false, true) => {}
                (false, false) => {
                    missing += weight(term);
                    side.own_figure |= term.role == Role::Figure;
                    side.own_action |= term.role.is_action();
                    side.own_name |= term.role == Role::Name;
                }
            }
        }
        shared += WHOLE_QUERY.min(of_query);
        Self { covered: if shared > 0.0 { shared / (shared + missing) } else { 0.0 }, ..side }
    }
}

fn weight(term: &Term) -> f64 {
    if term.role == Role::Light { LIGHT_WORD } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_rewording_from_a_development() {
        for (a, b, is_same) in [
            ("Skerry Ferries boss quits over strike", "Chief of Skerry Ferries steps down amid walkout", true),
            ("Auditor finds missing pension money", "Skerry Ferries strike: auditor finds pension money missing", true),
            ("Norvane to buy Kestrel Labs", "Norvane calls off Kestrel Labs acquisition", false),
            ("Norvane to buy Kestrel Labs", "Norvane will not buy Kestrel Labs", false),
            ("Skerry Ferries strike strands 40 trucks", "Skerry Ferries strike strands 900 pupils", false),
        ] {
            let [first, second, query] = [a, b, "Skerry Ferries strike"].map(Terms::of);
            let found = !is_reversal(&first, &second, &query) && Likeness::of(&first, &second, &query).score() >= 0.0;
            assert_eq!(found, is_same, "{a} / {b}");
        }
    }
}
