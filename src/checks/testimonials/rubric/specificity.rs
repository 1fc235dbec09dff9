//! How much detail a quote holds: a linear model of five counts, fitted to people's ratings of sentences.

use rustc_hash::FxHashSet;

use super::lexicon::{self, Cue};
use super::mark::Mark;
use super::stuffing;
use super::words::{self, Word};

pub const BASE: f64 = 0.498;
/// In the order of [`inputs`]. `fit specificity` prints these, the base and the steps.
pub const WEIGHTS: [(&str, f64); 5] =
    [("length", 0.417), ("content words", 0.282), ("figures", 0.284), ("names", 0.181), ("rare words", 0.264)];
/// The ratings at which the mark steps up. They cut rated sentences into five groups of equal size.
pub const STEPS: [f64; 4] = [2.182, 2.553, 2.857, 3.257];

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

/// What the weights are multiplied by.
pub fn inputs(text: &str) -> [f64; 5] {
    Details::of(&stuffing::part(&words::read(text)).0).inputs()
}

pub fn points(rating: f64, steps: &[f64; 4]) -> u8 {
    1 + steps.iter().filter(|step| rating >= **step).count() as u8
}

pub fn mark(words: &[Word<'_>]) -> Mark {
    let details = Details::of(words);
    let rating = WEIGHTS.iter().zip(details.inputs()).fold(BASE, |sum, ((_, weight), input)| sum + weight * input);
    let mut mark = Mark::new(points(rating, &STEPS));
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
