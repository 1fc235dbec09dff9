//! How much detail a quote holds: a linear model of five counts, fitted to people's ratings of sentences.

use rustc_hash::FxHashSet;

use super::Mark;
use super::lexicon::{self, Cue};
use super::words::Word;

/// The ratings at which the mark steps up. They cut rated sentences into five groups of equal size.
const STEPS: [f64; 4] = [2.20, 2.56, 2.87, 3.27];

pub fn mark(words: &[Word<'_>]) -> Mark {
    // Buzzwords add length and rare words, and no detail.
    let words: Vec<_> = words.iter().filter(|word| !word.is(Cue::Buzz)).collect();
    let distinct = |test: &dyn Fn(&Word<'_>) -> bool| {
        let mut seen = FxHashSet::default();
        words.iter().filter(|word| test(word) && seen.insert(&word.stem)).map(|word| word.typed).collect::<Vec<_>>()
    };
    let figures = distinct(&|word| word.is_figure() || word.key.contains(char::is_numeric) && word.length() == 1);
    let names = distinct(&|word| word.is_name());
    let content = distinct(&is_content);
    let rare = distinct(&|word| is_content(word) && word.length() == 1 && !lexicon::is_common(&word.stem));
    let length = words.iter().map(|word| word.length()).sum::<usize>() as f64;
    let root = |found: &[&str]| (found.len() as f64).sqrt();
    let rating = 0.51
        + 0.42 * length.ln_1p()
        + 0.28 * root(&content)
        + 0.28 * root(&figures)
        + 0.19 * root(&names)
        + 0.26 * root(&rare);
    let mut mark = Mark::new(1 + STEPS.iter().filter(|step| rating >= **step).count() as u8);
    let details = if figures.is_empty() && names.is_empty() { rare } else { [figures, names].concat() };
    if details.is_empty() {
        mark.note("no figure, name or telling word", [])
    } else {
        mark.note("details", details)
    }
    mark
}

fn is_content(word: &Word<'_>) -> bool {
    word.key.len() > 2 && !word.is_figure() && !word.is_any(&[Cue::Function, Cue::Praise, Cue::Hype, Cue::Filler])
}
