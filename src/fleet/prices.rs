//! What each model charges: a dated table, under whatever the settings say.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::{Dollars, TokenRow, Tokens};
use crate::formats::date::Date;
use crate::formats::text::pattern;
use crate::settings::report::{PriceSettings, ReportSettings};

/// When the table was last compared with <https://platform.claude.com/docs/en/about-claude/pricing>.
const CHECKED: Option<Date> = Date::from_ymd_opt(2026, 12, 25);

/// Input, output, cache read and five-minute cache write.
const BUILT_IN: [(&[&str], [f64; 4]); 12] = [
    (&["claude-fable-5-2"], [8.0, 40.0, 0.2, 10.0]),
    (&["claude-fable-5-1"], [10.0, 50.0, 0.25, 12.5]),
    (&["claude-fable-5"], [10.0, 50.0, 1.0, 12.5]),
    (&["claude-opus-5-6", "claude-opus-5-5"], [4.0, 20.0, 0.2, 5.0]),
    (
        &["claude-opus-5", "claude-opus-4-8", "claude-opus-4-7", "claude-opus-4-6", "claude-opus-4-5"],
        [5.0, 25.0, 0.5, 6.25],
    ),
    (&["claude-opus-4-1", "claude-opus-4"], [15.0, 75.0, 1.5, 18.75]),
    (&["claude-sonnet-5-6", "claude-sonnet-5-5"], [2.0, 10.0, 0.1, 2.5]),
    (&["claude-sonnet-5"], [2.0, 10.0, 0.2, 2.5]),
    (&["claude-sonnet-4-6", "claude-sonnet-4-5", "claude-sonnet-4", "claude-3-7-sonnet"], [3.0, 15.0, 0.3, 3.75]),
    // A prompt of over 100,000 tokens costs five times this, but the records give only the sum of a run's prompts.
    (&["claude-haiku-5-5"], [0.1, 0.5, 0.01, 0.125]),
    (&["claude-haiku-4-5"], [1.0, 5.0, 0.1, 1.25]),
    (&["claude-3-5-haiku"], [0.8, 4.0, 0.08, 1.0]),
];

/// A model, the day on which its price for cache reads changed, and that price until then.
const EARLIER_CACHE_READS: [(&str, Option<Date>, f64); 1] =
    [("claude-sonnet-5-5", Date::from_ymd_opt(2026, 10, 7), 0.2)];

/// In US dollars for a million tokens.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cache_read: f64,
    pub cache_write: f64,
    pub source: PriceSource,
    pub as_of: Option<Date>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PriceSource {
    BuiltIn,
    Settings,
}

impl Price {
    pub fn of(&self, tokens: Tokens) -> Dollars {
        let rates = [self.input, self.output, self.cache_read, self.cache_write];
        Dollars(tokens.kinds().into_iter().zip(rates).map(|(count, rate)| count as f64 * rate).sum::<f64>() / 1e6)
    }
}

impl From<&PriceSettings> for Price {
    fn from(set: &PriceSettings) -> Self {
        let input = set.input.0;
        Self {
            input,
            output: set.output.0,
            cache_read: set.cache_read.map_or(input / 10.0, |rate| rate.0),
            cache_write: set.cache_write.map_or(input * 1.25, |rate| rate.0),
            source: PriceSource::Settings,
            as_of: set.as_of,
        }
    }
}

pub struct Prices(BTreeMap<String, Price>);

impl Prices {
    pub fn new(settings: &ReportSettings) -> Self {
        let built_in = BUILT_IN.into_iter().flat_map(|(models, [input, output, cache_read, cache_write])| {
            let price = Price { input, output, cache_read, cache_write, source: PriceSource::BuiltIn, as_of: CHECKED };
            models.iter().map(move |model| ((*model).to_owned(), price))
        });
        let set = settings.prices.iter().map(|(model, price)| (spelling(model), price.into()));
        Self(built_in.chain(set).collect())
    }

    /// By the whole name, so that one gateway can have its own price, and else by the bare one. A near match is
    /// never taken: the next version of a model may cost a third as much.
    pub fn get(&self, model: &str) -> Option<Price> {
        let model = spelling(model);
        self.0.get(&model).or_else(|| self.0.get(bare(&model))).copied()
    }

    /// What each row cost on its day, or `None` if its model has no price.
    pub fn of_rows<'a>(&'a self, rows: &'a [TokenRow]) -> impl Iterator<Item = (&'a TokenRow, Option<Dollars>)> {
        let mut known = BTreeMap::<&str, _>::new();
        rows.iter().map(move |row| {
            let (price, earlier) = *known.entry(&row.model).or_insert_with(|| {
                let (price, model) = (self.get(&row.model), spelling(&row.model));
                let is_built_in = price.is_some_and(|price| price.source == PriceSource::BuiltIn);
                (price, EARLIER_CACHE_READS.into_iter().find(|(name, ..)| is_built_in && *name == bare(&model)))
            });
            let then = earlier.filter(|(_, changed, _)| Some(row.date) < *changed).map(|(.., cache_read)| cache_read);
            (row, price.map(|price| Price { cache_read: then.unwrap_or(price.cache_read), ..price }.of(row.tokens)))
        })
    }
}

fn spelling(model: &str) -> String {
    model.trim().to_lowercase().replace('.', "-")
}

/// The name without a gateway's prefix, a release date, a revision or a context size.
fn bare(model: &str) -> &str {
    static SUFFIX: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?-u)([-@]20\d\d-?\d\d-?\d\d|-latest|-0)?(-v\d+(:\d+)?)?(\[\w+\])?$"));
    let model = model.rsplit('/').next().unwrap_or(model);
    let model = &model[model.find("claude-").unwrap_or(0)..];
    SUFFIX.find(model).map_or(model, |suffix| &model[..suffix.start()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_has_the_price_of_its_day() {
        let row = |day| TokenRow {
            date: Date::from_ymd_opt(2026, 10, day).unwrap_or_default(),
            model: "anthropic/claude-sonnet-5.5".to_owned(),
            tokens: Tokens { cache_read: 10_000_000, ..Tokens::default() },
        };
        let costs: Vec<_> =
            Prices::new(&ReportSettings::default()).of_rows(&[row(6), row(7)]).map(|(_, usd)| usd).collect();
        assert_eq!(costs, [Some(Dollars(2.0)), Some(Dollars(1.0))]);
    }

    #[test]
    fn knows_a_model_in_each_spelling_and_guesses_at_no_other() {
        let prices = Prices::new(&ReportSettings::default());
        let expected = [
            ("claude-opus-4-7", Some(5.0)),
            ("claude-opus-4-20250514", Some(15.0)),
            ("claude-opus-4-0", Some(15.0)),
            ("Anthropic/Claude-Sonnet-4.6", Some(3.0)),
            ("openrouter/anthropic/claude-sonnet-5", Some(2.0)),
            ("us.anthropic.claude-haiku-4-5-20251001-v1:0", Some(1.0)),
            ("claude-opus-4-5@20251101", Some(5.0)),
            ("claude-opus-4-8[1m]", Some(5.0)),
            ("claude-haiku-5-5", Some(0.1)),
            ("claude-opus-5-6", Some(4.0)),
            ("claude-sonnet-5.6", Some(2.0)),
            ("claude-opus-4-9", None),
            ("claude-opus-4-8-fast", None),
            ("sonnet", None),
            ("", None),
        ];
        for (model, input) in expected {
            assert_eq!(prices.get(model).map(|price| price.input), input, "{model}");
        }
    }
}
