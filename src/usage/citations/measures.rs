//! Measures: a word with figures of about one size, by which an article is traced though its figure is a day newer.

use rustc_hash::FxHashSet;

use crate::formats::language::{Class, Figure, Id, Token, id_of, word_id};

/// The length of the short word that a field's name may begin with.
const SHORT_WORD: usize = 4;
/// The part of a measure's id that stands for its word. The rest is its band of size.
const WORD_BITS: Id = Id::MAX >> 8;
/// A word that has figures in more bands than this in one text counts many different things.
const MOST_BANDS: usize = 6;

/// The words for what a figure beside `label` counts. A log has `shipments_total` where an article has `ships`.
pub fn words_of(text: &str, label: &Token) -> impl Iterator<Item = Id> {
    let field =
        (label.class == Class::Path).then(|| text[label.span()].split_once('_')).flatten().map(|(first, _)| first);
    let whole = field.map(word_id).or(matches!(label.class, Class::Word | Class::Name).then_some(label.id));
    let short = field.and_then(|field| field.get(..SHORT_WORD)).map(word_id).filter(|short| Some(*short) != whole);
    whole.into_iter().chain(short)
}

/// Sizes fall into bands, and a figure is given in the two nearest, so that close figures always share one.
/// It returns a function of the word, so that the band is worked out once.
pub fn ids(figure: Figure) -> impl Fn(Id) -> [Id; 2] {
    let band = figure.size() >> 1;
    move |word| {
        let word = id_of((word, figure.is_percent())) & WORD_BITS;
        [band, band + 1].map(|band| word | Id::from(band as u8) << WORD_BITS.count_ones())
    }
}

/// Those of one text's `measures` that say nothing by their size, as with the stars of ten trending projects.
pub fn scattered(mut measures: Vec<Id>) -> FxHashSet<Id> {
    measures.sort_unstable_by_key(|id| (id & WORD_BITS, *id));
    measures.dedup();
    let by_word = measures.chunk_by(|a, b| a & WORD_BITS == b & WORD_BITS);
    by_word.filter(|bands| bands.len() > MOST_BANDS).flatten().copied().collect()
}
