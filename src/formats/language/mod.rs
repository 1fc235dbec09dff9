//! Plain text as words, figures, links and sentences. Nothing here knows about trackers.

mod address;
mod figure;
mod fold;
mod sentences;
mod tokens;
mod words;

pub use figure::Figure;
pub use fold::{fold, is_unspaced, normalize};
pub use sentences::sentences;
pub use tokens::{Class, Token, tokenize};
pub use words::word_id;

/// A hash that stands for a word, figure, link or phrase, whichever way it was spelt.
pub type Id = u64;

pub fn id_of(value: impl std::hash::Hash) -> Id {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, value)
}
