//! A quote as the rubric reads it: sentences, clauses, and words with their classes.

use std::ops::Range;

use super::lexicon::{self, Cue, Cues, GRAMMAR};
use crate::formats::language::{CURRENCIES, number_value, sentence_spans, stem};
use crate::formats::lists::WordSet;

/// A word, or a known phrase such as "used to".
#[derive(Debug, Clone)]
pub struct Word<'a> {
    pub typed: &'a str,
    pub span: Range<usize>,
    /// In lower case, without `'s`, `'ve` and the like.
    pub key: String,
    pub stem: String,
    pub cues: Cues,
    pub number: Option<f64>,
    pub sentence: usize,
    /// Counted through the whole quote.
    pub clause: usize,
    pub opens_sentence: bool,
}

static CLAUSE_OPENERS: WordSet = GRAMMAR.set("clause openers");

impl Word<'_> {
    pub fn is(&self, cue: Cue) -> bool {
        self.cues.has(cue)
    }

    pub fn is_any(&self, cues: &[Cue]) -> bool {
        cues.iter().any(|cue| self.is(*cue))
    }

    pub fn among(&self, keys: &[&str]) -> bool {
        keys.contains(&self.key.as_str())
    }

    pub fn is_in(&self, list: &WordSet) -> bool {
        list.contains(&self.key)
    }

    /// "One" is more often a pronoun than a figure.
    pub fn is_figure(&self) -> bool {
        self.number.is_some() && self.key != "one"
    }

    /// A capital where no sentence starts, in a word that is not shouted.
    pub fn is_name(&self) -> bool {
        let capitalised = self.typed.starts_with(char::is_uppercase) && self.typed.contains(char::is_lowercase);
        capitalised
            && !self.opens_sentence
            && !self.is_any(&[Cue::Function, Cue::Own, Cue::Praise, Cue::Buzz, Cue::Hype])
    }

    pub fn is_contraction(&self) -> bool {
        self.typed.contains(['\'', '’']) && self.is_any(&[Cue::Function, Cue::Negator])
    }

    /// How many words were typed.
    pub fn length(&self) -> usize {
        self.key.split(' ').count()
    }
}

pub fn read(text: &str) -> Vec<Word<'_>> {
    let mut words: Vec<Word<'_>> = Vec::new();
    for (sentence, range) in sentence_spans(text).into_iter().enumerate() {
        let mut single = Vec::new();
        let (mut clause, mut end) = (words.last().map_or(0, |word| word.clause + 1), range.start);
        for span in spans(text, range) {
            let gap = &text[end..span.start];
            let mut word = word(text, span, sentence);
            let pause = gap.contains([',', ';', ':', '—', '–', '(', ')']) || gap.contains(" - ");
            clause += usize::from(pause || word.is_in(&CLAUSE_OPENERS));
            (word.clause, word.opens_sentence, end) = (clause, single.is_empty(), word.span.end);
            single.push(word);
        }
        join_phrases(text, &single, &mut words);
    }
    words
}

pub fn by_sentence<'w, 'a>(words: &'w [Word<'a>]) -> impl Iterator<Item = &'w [Word<'a>]> {
    words.chunk_by(|a, b| a.sentence == b.sentence)
}

/// The text from the first of `words` to the last.
pub fn excerpt<'a>(text: &'a str, words: &[Word<'_>]) -> &'a str {
    words.first().zip(words.last()).map_or("", |(first, last)| &text[first.span.start..last.span.end])
}

/// Runs of letters and digits, with the marks that belong inside `don't`, `$1,200.50` and `9:30`.
fn spans(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (offset, character) in text[range.clone()].char_indices() {
        let (start, end) = (range.start + offset, range.start + offset + character.len_utf8());
        let between = |test: fn(char) -> bool| text[..start].ends_with(test) && text[end..].starts_with(test);
        let belongs = match character {
            '\'' | '’' => between(char::is_alphabetic),
            '.' | ',' | ':' => between(char::is_numeric),
            '%' => text[..start].ends_with(char::is_numeric),
            _ => character.is_alphanumeric() || CURRENCIES.contains(&character),
        };
        match found.last_mut() {
            Some(last) if belongs && last.end == start => last.end = end,
            _ if belongs => found.push(start..end),
            _ => {}
        }
    }
    found
}

fn word(text: &str, span: Range<usize>, sentence: usize) -> Word<'_> {
    let typed = &text[span.clone()];
    let lower = typed.to_lowercase().replace('’', "'");
    let key = match lower.rsplit_once('\'') {
        Some((head, "s" | "ve" | "re" | "ll" | "d" | "m")) if head != "let" => head.to_owned(),
        _ => lower.replace('\'', ""),
    };
    let stem = stem(&key);
    let mut cues = lexicon::of_word(&key, &stem);
    if lower.ends_with("'ll") {
        cues.add(Cue::Unreal);
    }
    if lower.ends_with("'s") || lower.ends_with("'re") {
        cues.add(Cue::Present);
    }
    Word { typed, span, number: number_value(&key), key, stem, cues, sentence, clause: 0, opens_sentence: false }
}

fn join_phrases<'a>(text: &'a str, mut single: &[Word<'a>], words: &mut Vec<Word<'a>>) {
    while let Some(first) = single.first() {
        let (mut joined, mut length, mut phrase) = (first.clone(), 1, first.key.clone());
        for (index, next) in single.iter().enumerate().skip(1) {
            if !lexicon::opens_phrase(&phrase) || next.clause != first.clause && next.key != "and" && index == 1 {
                break;
            }
            phrase = format!("{phrase}_{}", next.key);
            if let Some(cues) = lexicon::of_phrase(&phrase) {
                let span = first.span.start..next.span.end;
                let key = phrase.replace('_', " ");
                let stem = key.clone();
                joined = Word { typed: &text[span.clone()], span, key, stem, cues, number: None, ..first.clone() };
                length = index + 1;
            }
        }
        words.push(joined);
        single = &single[length..];
    }
}

/// Whether a quote is in English. General detectors are unsure of one short sentence, which is the usual case here.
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
