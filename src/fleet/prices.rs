//! What each model charges: the dated lists of `prices.yml`, under whatever the settings say.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{Dollars, TokenRow, Tokens};
use crate::formats::date::Date;
use crate::formats::text::{nearest, pattern};
use crate::settings::report::{PriceSettings, ReportSettings};

/// A cheaper model is worth showing if its input and its output each cost at most this share.
const CHEAPER: f64 = 0.8;

/// Input, output, cache read and cache write.
type Rates = [f64; 4];

/// One maker's part of `prices.yml`.
#[derive(Deserialize)]
struct PriceList {
    maker: String,
    checked: Date,
    #[serde(default)]
    offered: Vec<String>,
    models: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    names: Vec<String>,
    rates: Rates,
    /// The day on which its price changed, and the rates until then.
    earlier: Option<(Date, Rates)>,
}

static LISTS: LazyLock<Vec<PriceList>> = LazyLock::new(|| {
    serde_yaml::from_str(include_str!("prices.yml")).unwrap_or_else(|error| unreachable!("prices.yml: {error}"))
});

static BUILT_IN: LazyLock<BTreeMap<String, (&PriceList, &Listed)>> = LazyLock::new(|| {
    let models = LISTS.iter().flat_map(|list| list.models.iter().map(move |listed| (list, listed)));
    models.flat_map(|(list, listed)| listed.names.iter().map(move |name| (spelling(name), (list, listed)))).collect()
});

/// In US dollars for a million tokens.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cache_read: f64,
    pub cache_write: f64,
    pub source: PriceSource,
    pub as_of: Option<Date>,
    /// Whose list a built-in price is from.
    #[serde(skip)]
    pub maker: Option<&'static str>,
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
            maker: None,
        }
    }
}

/// It holds those of the settings, which come before the built-in ones.
pub struct Prices(BTreeMap<String, Price>);

impl Prices {
    pub fn new(settings: &ReportSettings) -> Self {
        Self(settings.prices.iter().map(|(model, price)| (spelling(model), price.into())).collect())
    }

    /// Today's. A near match is never taken: the next version of a model may cost a third as much.
    pub fn get(&self, model: &str) -> Option<Price> {
        self.on(Date::MAX, &names_of(model))
    }

    /// At most two models of the same maker that cost clearly less, the dearer first, named as a scheduler needs them.
    pub fn cheaper_than(&self, model: &str) -> Vec<(String, Price)> {
        let (Some(now), Some((list, _))) = (self.get(model), listed(&names_of(model))) else { return Vec::new() };
        let priced = list.offered.iter().filter_map(|name| Some((name.clone(), self.get(name)?)));
        let is_cheaper = |price: &Price| price.input <= CHEAPER * now.input && price.output <= CHEAPER * now.output;
        priced.filter(|(_, price)| is_cheaper(price)).take(2).collect()
    }

    /// The known model that an unknown name may be a slip for. A family's own name, such as `sonnet`, is no slip.
    pub fn meant_by(&self, model: &str) -> Option<&str> {
        let bare = names_of(model).pop()?;
        let known = || self.0.keys().chain(all_names().map(|(_, name)| name)).map(String::as_str);
        let families = || known().flat_map(|name| name.split('-')).filter(|word| word.len() > 3);
        if families().any(|family| family == bare) {
            return None;
        }
        let by_family = || nearest(&bare, families()).and_then(|family| known().find(|name| name.contains(family)));
        let cut_short = known().find(|name| spelling(name).ends_with(&format!("-{bare}")));
        // Of names that are equally near, `nearest` takes the last, and the lists start with the newest.
        cut_short.or_else(|| nearest(&bare, known().collect::<Vec<_>>().into_iter().rev())).or_else(by_family)
    }

    /// Whose list has the model, or else others whose names start alike.
    pub fn maker_of(model: &str) -> Option<&'static str> {
        let names = names_of(model);
        let first_word = names.last()?.split('-').next()?;
        let alike = || all_names().find(|(_, name)| name.split(['-', '/']).any(|word| word == first_word));
        listed(&names).map(|(list, _)| list).or_else(|| Some(alike()?.0)).map(|list| list.maker.as_str())
    }

    /// What each row cost on its day, or `None` if its model has no price.
    pub fn of_rows<'a>(&'a self, rows: &'a [TokenRow]) -> impl Iterator<Item = (&'a TokenRow, Option<Dollars>)> {
        let mut names = BTreeMap::<&str, _>::new();
        rows.iter().map(move |row| {
            let names = names.entry(&row.model).or_insert_with(|| names_of(&row.model));
            (row, self.on(row.date, names).map(|price| price.of(row.tokens)))
        })
    }

    fn on(&self, day: Date, names: &[String]) -> Option<Price> {
        names.iter().find_map(|name| self.0.get(name)).copied().or_else(|| {
            let (list, listed) = listed(names)?;
            let earlier = listed.earlier.filter(|(changed, _)| day < *changed);
            let [input, output, cache_read, cache_write] = earlier.map_or(listed.rates, |(_, rates)| rates);
            let (as_of, maker) = (Some(list.checked), Some(list.maker.as_str()));
            Some(Price { input, output, cache_read, cache_write, source: PriceSource::BuiltIn, as_of, maker })
        })
    }
}

fn all_names<'a>() -> impl Iterator<Item = (&'a PriceList, &'a String)> {
    LISTS.iter().flat_map(|list| list.models.iter().flat_map(|listed| &listed.names).map(move |name| (list, name)))
}

fn listed(names: &[String]) -> Option<(&'static PriceList, &'static Listed)> {
    names.iter().find_map(|name| BUILT_IN.get(name)).copied()
}

fn spelling(model: &str) -> String {
    model.trim().to_lowercase().replace('.', "-")
}

/// The names under which a model may be priced. The whole one is first, so that one gateway can have its own price.
/// The rest lack a release date, revision or context size, and then each of the gateways' prefixes.
fn names_of(model: &str) -> Vec<String> {
    static SUFFIX: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?-u)([-@]20\d\d-?\d\d-?\d\d|[-@]latest|@default|-0)?(-v\d+(:\d+)?)?(\[\w+\])?$"));
    static VERSION_FIRST: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)^claude-(\d(?:-\d)?)-([a-z]+)$"));
    let whole = spelling(model);
    let plain = SUFFIX.find(&whole).map_or(&*whole, |suffix| &whole[..suffix.start()]);
    let after_prefixes = plain.match_indices('/').map(|(at, _)| at + 1).chain(plain.rfind("claude-"));
    let mut names = vec![whole.clone(), plain.to_owned()];
    names.extend(after_prefixes.map(|at| plain[at..].to_owned()));
    names.extend(names.last().map(|bare| VERSION_FIRST.replace(bare, "claude-$2-$1").into_owned()));
    names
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
            ("claude-opus-5@default", Some(5.0)),
            ("anthropic/claude-4.6-sonnet-20260217", Some(3.0)),
            ("claude-3-5-haiku-latest", Some(0.8)),
            ("openai/gpt-5.1-codex-mini", Some(0.25)),
            ("gpt-5.4-mini-2026-03-17", Some(0.75)),
            ("mistralai/mistral-medium-3-5", Some(1.5)),
            ("openrouter/deepseek/deepseek-v4-flash", Some(0.09)),
            ("deepseek-v4-flash", None),
            ("codex-default", None),
            ("claude-opus-4-9", None),
            ("claude-opus-4-8-fast", None),
            ("sonnet", None),
            ("", None),
        ];
        for (model, input) in expected {
            assert_eq!(prices.get(model).map(|price| price.input), input, "{model}");
        }
    }

    #[test]
    fn offers_only_models_of_the_same_maker_that_cost_clearly_less() {
        let prices = Prices::new(&ReportSettings::default());
        let expected: [(&str, &[&str]); 6] = [
            ("claude-opus-4-6", &["claude-sonnet-5-5", "claude-haiku-4-5-20251001"]),
            ("anthropic/claude-sonnet-5", &["claude-haiku-4-5-20251001"]),
            ("claude-haiku-4-5-20251001", &[]),
            ("gpt-5.6-terra", &["openai/gpt-6-luna"]),
            ("grok-4.7", &[]),
            ("house-model", &[]),
        ];
        for (model, cheaper) in expected {
            assert_eq!(prices.cheaper_than(model).into_iter().map(|(name, _)| name).collect::<Vec<_>>(), cheaper);
        }
    }

    #[test]
    fn every_name_in_the_lists_has_one_price() {
        let prices = Prices::new(&ReportSettings::default());
        let names = LISTS.iter().flat_map(|list| &list.models).flat_map(|listed| &listed.names);
        assert_eq!(names.count(), BUILT_IN.len());
        assert!(LISTS.iter().flat_map(|list| &list.offered).all(|name| prices.get(name).is_some()));
    }
}
