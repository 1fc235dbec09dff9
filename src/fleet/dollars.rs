//! An amount of US dollars.

use std::fmt;

use serde::{Serialize, Serializer};

#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Dollars(pub f64);

impl Dollars {
    pub fn times(self, factor: f64) -> Self {
        Self(self.0 * factor)
    }

    /// For an amount that a reader will multiply.
    pub fn precise(self) -> String {
        format!("${:.3}", self.0)
    }

    /// `None` if there is nothing to add up, which is not the same as costing nothing.
    pub fn total(amounts: impl IntoIterator<Item = Self>) -> Option<Self> {
        amounts.into_iter().reduce(|a, b| Self(a.0 + b.0))
    }
}

impl fmt::Display for Dollars {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            amount if amount <= 0.0 => f.write_str("$0"),
            amount if amount < 0.005 => f.write_str("<$0.01"),
            amount => {
                let mut digits = format!("{amount:.2}");
                let whole = digits.len().saturating_sub(3);
                (1..whole).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
                write!(f, "${digits}")
            }
        }
    }
}

impl Serialize for Dollars {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((self.0 * 1e4).round() / 1e4)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dollars_are_shown_to_the_cent() {
        let shown = [0.0, 0.004, 0.25, 999.99, 999.999, 1_234_567.891].map(|amount| Dollars(amount).to_string());
        assert_eq!(shown, ["$0", "<$0.01", "$0.25", "$999.99", "$1,000.00", "$1,234,567.89"]);
    }
}
