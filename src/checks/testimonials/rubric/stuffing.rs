//! Figures and buzzwords that are heaped up and not part of anything said. They earn nothing.

use super::lexicon::Cue;
use super::number;
use super::words::{Word, by_sentence};

/// Parts a quote into what it says and what it is stuffed with.
pub fn part<'a>(words: &[Word<'a>]) -> (Vec<Word<'a>>, Vec<Word<'a>>) {
    let (mut said, mut stuffing) = (Vec::new(), Vec::new());
    for sentence in by_sentence(words) {
        if is_list_of_claims(sentence) {
            stuffing.extend_from_slice(sentence);
            continue;
        }
        for run in sentence.chunk_by(|a, b| can_be_heaped(a) == can_be_heaped(b)) {
            let is_heap = can_be_heaped(&run[0]) && claims(run) >= if run.len() == sentence.len() { 1 } else { 3 };
            // "Saved 40 hours." is terse, but it says something.
            let is_terse = claims(run) == 1
                && run.iter().any(|word| word.is_any(&[Cue::Gain, Cue::Up, Cue::Down]) && word.opens_sentence);
            if is_heap && !is_terse { &mut stuffing } else { &mut said }.extend_from_slice(run);
        }
    }
    (said, stuffing)
}

fn can_be_heaped(word: &Word<'_>) -> bool {
    let cues = [Cue::Buzz, Cue::Pitch, Cue::Hype, Cue::Praise, Cue::Wanted, Cue::Gain, Cue::Up];
    word.is_figure() || number::unit(&word.key).is_some() || word.is_any(&cues) && !word.is(Cue::Function)
}

/// Figures and buzzwords. "Two hundred" is one figure.
fn claims(words: &[Word<'_>]) -> usize {
    let continues =
        |pair: &&[Word<'_>]| pair[0].is_figure() && pair[1].is_figure() && pair[1].key.starts_with(char::is_alphabetic);
    words.iter().filter(|word| word.is_figure() || word.is(Cue::Buzz)).count()
        - words.windows(2).filter(continues).count()
}

/// Many claims, with too little grammar between them to relate one to another.
fn is_list_of_claims(sentence: &[Word<'_>]) -> bool {
    let relates =
        |word: &&Word<'_>| word.among(&["from", "to", "instead of"]) || word.is_any(&[Cue::Before, Cue::After]);
    let is_boast = |word: &&Word<'_>| {
        let is_multiple = word.key.ends_with('x') || word.key.ends_with('%') && word.number >= Some(100.0);
        word.is(Cue::Buzz) || word.is_figure() && is_multiple
    };
    let figures = sentence.iter().filter(|word| word.is_figure()).count();
    let grammar = sentence.iter().filter(|word| word.is(Cue::Function) && !word.among(&["and", "more", "up"])).count();
    let loose = claims(sentence).saturating_sub(2 * sentence.iter().filter(relates).count());
    let boasts = sentence.iter().filter(is_boast).count();
    let says_nothing_else =
        sentence.iter().all(|word| can_be_heaped(word) || word.among(&["from", "to", "and", "in", "with"]));
    figures >= 5 && says_nothing_else
        || figures > 0
            && (loose >= 4 && loose > grammar || loose >= 3 && boasts >= 2 || loose >= 2 && grammar == 0 && boasts >= 1)
}
