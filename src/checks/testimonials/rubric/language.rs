//! Whether a quote is in English. General detectors are unsure of one short sentence, which is the usual case here.

use super::lexicon::{self, Cue};
use super::words::Word;

pub fn is_english(text: &str, words: &[Word<'_>]) -> bool {
    let letters = || text.chars().filter(|c| c.is_alphabetic());
    let is_latin = |c: &char| *c < '\u{250}' || ('\u{1e00}'..='\u{1eff}').contains(c);
    // A letter of another script often stands for a syllable or a word.
    if letters().filter(|c| !is_latin(c)).count() * 3 > letters().count() {
        return false;
    }
    // Names and figures belong to no language.
    let plain: Vec<_> =
        words.iter().filter(|word| word.key.starts_with(char::is_alphabetic) && !word.is_name()).collect();
    let is_foreign = |word: &Word<'_>| word.is(Cue::Foreign) || !word.key.is_ascii();
    let is_known = |word: &Word<'_>| !word.cues.is_empty() || word.number.is_some() || lexicon::is_familiar(&word.stem);
    let foreign = plain.iter().filter(|word| is_foreign(word)).count();
    let grammar = plain.iter().filter(|word| word.is(Cue::Function) && word.key.len() > 1).count();
    if foreign == 0 && grammar * 3 >= plain.len() {
        return true;
    }
    let known = plain.iter().filter(|word| !is_foreign(word) && is_known(word)).count();
    match foreign {
        0 => plain.len() < 3 || known * 3 >= plain.len(),
        1 => known * 2 > plain.len(),
        _ => known * 2 > plain.len() && (grammar >= foreign || known * 4 >= plain.len() * 3),
    }
}
