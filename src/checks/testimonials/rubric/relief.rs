//! Something that no longer happens, told without a figure: "we haven't had a mix-up since May".

use super::lexicon::{Cue, GRAMMAR};
use super::outcome::Span;
use super::timeline::When;
use super::words::Word;
use crate::formats::lists::WordSet;

/// Stems of what a client misses when it stops.
static MISSED: WordSet = GRAMMAR.set("missed");
/// These say only that it happened, and leave what it was to the sentences around them.
static EMPTY: WordSet = GRAMMAR.set("empty");
static NO_END: WordSet = GRAMMAR.set("no end");
static LONG_WHILES: WordSet = GRAMMAR.set("long whiles");
static FROM_NOW_ON: WordSet = GRAMMAR.set("from now on");
static OWN_OPENINGS: WordSet = GRAMMAR.set("own openings");
static PERCEIVING: WordSet = GRAMMAR.set("perceiving");

/// The clauses that tell of an end to something that is not known to be welcome.
pub fn find(words: &[Word<'_>], times: &[When]) -> Vec<Span> {
    let (mut found, mut start) = (Vec::new(), 0);
    for clause in words.chunk_by(|a, b| a.clause == b.clause) {
        let span = start..start + clause.len();
        start = span.end;
        if tells_of_an_end(clause) && times[span.end - 1] != When::Unreal && is_good_riddance(words, times, &span) {
            found.push(span);
        }
    }
    found
}

fn tells_of_an_end(clause: &[Word<'_>]) -> bool {
    let has = |keys: &[&str]| clause.iter().any(|word| word.among(keys));
    let is_denied = clause.iter().any(|word| word.is(Cue::Negator));
    let is_perfect =
        has(&["havent", "hasnt"]) || has(&["have", "has", "had"]) && has(&["not", "no", "nobody", "no one"]);
    let for_a_while = is_perfect && has(&["in", "for"]) && clause.iter().any(|word| word.is_in(&LONG_WHILES))
        || is_perfect && has(&["for months"]);
    let is_since = clause.iter().any(|word| word.key.contains("since") || word.is_in(&FROM_NOW_ON));
    let is_over = clause.iter().any(|word| word.is(Cue::Ended))
        || clause.last().is_some_and(|last| last.among(&["stopped", "over"]));
    !clause.iter().any(|word| word.is_in(&NO_END))
        && (has(&["no longer", "no more"]) || is_denied && (is_since || for_a_while) || is_over && !is_denied)
}

fn is_good_riddance(words: &[Word<'_>], times: &[When], span: &Span) -> bool {
    let clause = &words[span.clone()];
    // What follows "since" tells when, and not what.
    let from = usize::from(clause[0].key.contains("since"));
    let named: Vec<_> =
        clause[from..].iter().take_while(|word| !word.key.contains("since")).filter(|word| is_content(word)).collect();
    if named.is_empty() {
        let near = span.start.saturating_sub(30)..words.len().min(span.end + 30);
        let past: Vec<_> = near.filter(|at| times[*at] == When::Before).map(|at| &words[at]).collect();
        return !past.is_empty()
            && (past.iter().any(|word| word.is(Cue::Trouble)) || !past.iter().any(|word| is_missed(word)));
    }
    // "It no longer exports" is a fault, so of things and of the listener only a known trouble counts.
    let is_own = clause[0].is_in(&OWN_OPENINGS) || clause.iter().take(3).any(|word| word.among(&["i", "we"]));
    let is_gone = clause.iter().any(|word| word.is(Cue::Ended));
    let is_denied_trouble = named.iter().any(|word| word.is(Cue::Trouble))
        && !named.iter().any(|word| word.is_any(&[Cue::Help, Cue::Mended]));
    is_denied_trouble || is_own && !is_gone && !named.iter().any(|word| is_missed(word) || word.is_in(&PERCEIVING))
}

fn is_content(word: &Word<'_>) -> bool {
    !word.is_any(&[Cue::Function, Cue::Negator, Cue::After, Cue::Ended, Cue::Hype, Cue::Spoken]) && !word.is_in(&EMPTY)
}

fn is_missed(word: &Word<'_>) -> bool {
    word.is_any(&[Cue::Wanted, Cue::Help, Cue::Praise, Cue::Gain, Cue::Complaint, Cue::Pitch, Cue::Up, Cue::Down])
        || MISSED.contains(&word.stem)
}
