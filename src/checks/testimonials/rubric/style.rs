//! Authenticity and clarity: whether a quote sounds like a person, and whether it can be printed as it stands.

use super::lexicon::Cue;
use super::mark::Mark;
use super::outcome::Outcome;
use super::words::{Word, by_sentence};

fn typed<'a>(words: &[Word<'a>], cues: &[Cue]) -> Vec<&'a str> {
    words.iter().filter(|word| word.is_any(cues)).map(|word| word.typed).collect()
}

pub fn authenticity(text: &str, words: &[Word<'_>], outcome: &Outcome) -> Mark {
    let mut mark = Mark::new(3);
    match typed(words, &[Cue::Own]) {
        own if own.is_empty() => mark.note("not in the first person", []),
        own => mark.shift(1, "first person", own),
    }
    let spoken: Vec<_> =
        words.iter().filter(|word| word.is(Cue::Spoken) || word.is_contraction()).map(|word| word.typed).collect();
    if !spoken.is_empty() {
        mark.shift(1, "as people talk", spoken);
    } else if !outcome.past_trouble.is_empty() || !outcome.improved.is_empty() {
        mark.shift(1, "tells how things were", []);
    }
    let (buzz, gush) = (typed(words, &[Cue::Buzz]), typed(words, &[Cue::Praise, Cue::Hype]));
    if !buzz.is_empty() {
        mark.shift(-(buzz.len().min(3) as i8), "marketing language", buzz);
    }
    if gush.len() >= 3 || text.matches('!').count() >= 3 {
        mark.shift(-1, "gushing", gush);
    }
    mark
}

/// Never below 2, so that an unknown speaker always costs a point.
pub fn clarity(words: &[Word<'_>], stuffing: &[Word<'_>]) -> Mark {
    let length = |words: &[Word<'_>]| words.iter().filter(|word| !word.is(Cue::Buzz)).map(Word::length).sum::<usize>();
    let mut mark = Mark::new(5);
    match length(words) {
        0..4 => mark.shift(-2, "too short to stand alone", []),
        4..8 => mark.shift(-1, "very short", []),
        8..=80 => {}
        81..=140 => mark.shift(-1, "long for a quote", []),
        _ => mark.shift(-2, "too long to quote", []),
    }
    if by_sentence(words).any(|sentence| length(sentence) > 50) {
        mark.shift(-1, "a run-on sentence", []);
    }
    let fillers = typed(words, &[Cue::Filler]);
    if fillers.len() >= 2 {
        mark.shift(if fillers.len() >= 5 { -2 } else { -1 }, "fillers", fillers);
    }
    if !stuffing.is_empty() {
        mark.shift(-2, "a heap of claims", []);
    }

    Mark { points: mark.points.max(2), ..mark }
}
