//! The table of prices.

use super::figures::NONE;
use crate::fleet::{Price, PriceSource};

pub const TITLE: &str = "Prices, in US dollars for a million tokens";
pub const COLUMNS: [&str; 6] = ["Model", "Input", "Output", "Cache read", "Cache write", "Source"];
pub const FIGURES: [usize; 4] = [1, 2, 3, 4];

/// The cells after the model's name.
pub fn cells(price: Option<&Price>) -> Vec<String> {
    let Some(price) = price else { return [NONE, NONE, NONE, NONE, "not known"].map(str::to_owned).into() };
    let rates = [price.input, price.output, price.cache_read, price.cache_write];
    let shown = |rate: f64| {
        let exact = format!("{rate:.4}");
        exact.strip_suffix("00").or(exact.strip_suffix('0')).unwrap_or(&exact).to_owned()
    };
    rates.into_iter().map(shown).chain([source(price)]).collect()
}

pub fn source(price: &Price) -> String {
    let source = match price.source {
        PriceSource::BuiltIn => &format!("{}'s API list", price.maker.unwrap_or_default()),
        PriceSource::Settings => "your settings",
    };
    price.as_of.map_or_else(|| source.to_owned(), |day| format!("{source} as of {day}"))
}
