use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use crate::formats::date::Date;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ReportSettings {
    /// Prices by model name, in US dollars for a million tokens. They replace or add to the built-in ones.
    #[serde(deserialize_with = "super::or_default")]
    pub prices: BTreeMap<String, PriceSettings>,
    /// Prices by runner label, in US dollars for a minute. They replace or add to the built-in ones.
    #[serde(deserialize_with = "super::or_default")]
    pub runners: BTreeMap<String, MinutePrice>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct PriceSettings {
    /// For input tokens.
    pub input: Rate,
    /// For output tokens.
    pub output: Rate,
    /// For tokens read from the cache. The default is a tenth of `input`.
    pub cache_read: Option<Rate>,
    /// For tokens written to the cache. The default is 1.25 times `input`.
    pub cache_write: Option<Rate>,
    /// The day on which you looked these prices up, as YYYY-MM-DD. The report shows it.
    #[schemars(with = "Option<String>")]
    pub as_of: Option<Date>,
}

/// US dollars for a million tokens.
#[derive(Debug, Clone, Copy, JsonSchema)]
pub struct Rate(#[schemars(range(min = 0, max = 1_000_000))] pub f64);

impl<'de> Deserialize<'de> for Rate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        dollars(deserializer, "dollars for a million tokens, from 0 to 1000000, such as 3.75").map(Self)
    }
}

/// US dollars for a minute.
#[derive(Debug, Clone, Copy, JsonSchema)]
pub struct MinutePrice(#[schemars(range(min = 0, max = 1_000_000))] pub f64);

impl<'de> Deserialize<'de> for MinutePrice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        dollars(deserializer, "dollars for a minute, from 0 to 1000000, such as 0.008").map(Self)
    }
}

/// Fails inside the parser, so that the error has the value's own line.
pub(super) fn dollars<'de, D: Deserializer<'de>>(deserializer: D, expected: &'static str) -> Result<f64, D::Error> {
    deserializer.deserialize_str(DollarsVisitor(expected))
}

struct DollarsVisitor(&'static str);

impl serde::de::Visitor<'_> for DollarsVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E: serde::de::Error>(self, typed: &str) -> Result<f64, E> {
        let dollars = typed.trim_start_matches('$').parse().ok().filter(|dollars| (0.0..=1e6).contains(dollars));
        dollars.ok_or_else(|| E::invalid_value(serde::de::Unexpected::Str(typed), &self))
    }
}
