//! How much detail a quote holds: a linear model of five counts, fitted to people's ratings of sentences.

use rustc_hash::FxHashSet;

use super::lexicon::{self, Cue};
use super::mark::Mark;
use super::words::Word;

const BASE: f64 = 0.51;
/// In the order of [`Details::inputs`].
const WEIGHTS: [(&str, f64); 5] =
    [("length", 0.42), ("content words", 0.28), ("figures", 0.28), ("names", 0.19), ("rare words", 0.26)];
/// The ratings at which the mark steps up. They cut rated sentences into five groups of equal size.
const STEPS: [f64; 4] = [2.20, 2.56, 2.87, 3.27];

/// A quote's length in words, and its distinct words of each sort.
struct Details<'a> {
    length: usize,
    content: Vec<&'a str>,
    figures: Vec<&'a str>,
    names: Vec<&'a str>,
    rare: Vec<&'a str>,
}

impl<'a> Details<'a> {
    fn of(words: &[Word<'a>]) -> Self {
        // Buzzwords add length and rare words, and no detail.
        let words: Vec<_> = words.iter().filter(|word| !word.is(Cue::Buzz)).collect();
        let distinct = |test: &dyn Fn(&Word<'_>) -> bool| {
            let mut seen = FxHashSet::default();
            words.iter().filter(|word| test(word) && seen.insert(&word.stem)).map(|word| word.typed).collect::<Vec<_>>()
        };
        Self {
            length: words.iter().map(|word| word.length()).sum(),
            content: distinct(&is_content),
            figures: distinct(&|word| word.is_figure() || word.key.contains(char::is_numeric) && word.length() == 1),
            names: distinct(&|word| word.is_name()),
            rare: distinct(&|word| is_content(word) && word.length() == 1 && !lexicon::is_common(&word.stem)),
        }
    }

    /// Each further word adds less than the one before.
    fn inputs(&self) -> [f64; 5] {
        let root = |found: &[&str]| (found.len() as f64).sqrt();
        [(self.length as f64).ln_1p(), root(&self.content), root(&self.figures), root(&self.names), root(&self.rare)]
    }
}

pub fn mark(words: &[Word<'_>]) -> Mark {
    let details = Details::of(words);
    let rating = WEIGHTS.iter().zip(details.inputs()).fold(BASE, |sum, ((_, weight), input)| sum + weight * input);
    let mut mark = Mark::new(1 + STEPS.iter().filter(|step| rating >= **step).count() as u8);
    let Details { figures, names, rare, .. } = details;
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
