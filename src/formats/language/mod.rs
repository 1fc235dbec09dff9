//! Plain text as words, figures, links and sentences. Every check reads English through this module.

mod address;
mod endings;
mod figure;
mod fold;
mod sentences;
mod spelt;
mod starts;
mod tokens;
mod words;

pub use address::after_scheme;
pub use endings::{is_no_noun, plurals, stem, word_id};
pub use figure::{CURRENCIES, Figure, number_value};
pub use fold::{fold, is_unspaced, normalize};
pub use sentences::{sentence_spans, sentences};
pub use tokens::{Class, Token, tokenize};
pub use words::{FREQUENT, is_frequent};

/// A hash that stands for a word, figure, link or phrase, whichever way it was spelt.
pub type Id = u64;

pub fn id_of(value: impl std::hash::Hash) -> Id {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, value)
}
