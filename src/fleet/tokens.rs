//! The tokens that a run used.

use serde::Serialize;

use crate::formats::date::Date;

/// One run, as it was recorded.
#[derive(Debug, Clone)]
pub struct TokenRow {
    pub date: Date,
    pub model: String,
    pub tokens: Tokens,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
}

impl Tokens {
    pub fn kinds(self) -> [u64; 4] {
        [self.input, self.output, self.cache_read, self.cache_write]
    }

    pub fn total(self) -> u64 {
        self.kinds().into_iter().fold(0, u64::saturating_add)
    }

    pub fn plus(self, other: Self) -> Self {
        let [input, output, cache_read, cache_write] =
            std::array::from_fn(|kind| self.kinds()[kind].saturating_add(other.kinds()[kind]));
        Self { input, output, cache_read, cache_write }
    }
}
