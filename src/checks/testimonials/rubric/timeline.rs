//! Which of a quote's words tell of the time before, which of the time since, and which of what never happened.

use super::lexicon::{Cue, GRAMMAR};
use super::words::{Word, by_sentence};
use crate::formats::lists::WordSet;

pub static PAST: WordSet = GRAMMAR.set("past");
static TURNS: WordSet = GRAMMAR.set("turns");
static PRONOUNS: WordSet = GRAMMAR.set("pronouns");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum When {
    Before,
    After,
    Unsaid,
    /// A hope, a plan, a promise or a condition.
    Unreal,
}

/// One entry for each word.
pub fn of(words: &[Word<'_>]) -> Vec<When> {
    let mut times = Vec::with_capacity(words.len());
    for sentence in by_sentence(words) {
        let mut current = When::Unsaid;
        for clause in sentence.chunk_by(|a, b| a.clause == b.clause) {
            let markers: Vec<_> = (0..clause.len()).map(|at| marker(clause, at)).collect();
            let has_subject = clause[0].key == "and" && clause.get(1).is_some_and(|word| word.is_in(&PRONOUNS));
            if clause[0].among(&["but", "however"]) || current == When::Unreal && has_subject {
                current = When::Unsaid;
            }
            // A marker dates its whole clause ("it takes an hour now"), unless it opens what comes next.
            let first = markers.iter().zip(clause).find_map(|(marker, word)| Some(((*marker)?, word)));
            current = match first {
                Some((_, word)) if word.key.starts_with("until") => When::Before,
                Some((When::Unreal, _)) => current,
                Some((_, word)) if word.among(&["used to", "now"]) && has_verb_before(clause, word) => current,
                Some((when, _)) => when,
                None if current == When::Before && clause.iter().any(|word| word.among(&["takes", "is"])) => {
                    When::After
                }
                None => current,
            };
            for marker in markers {
                current = match marker {
                    Some(When::After) if current == When::Unreal => current,
                    marker => marker.unwrap_or(current),
                };
                times.push(current);
            }
        }
    }
    times
}

/// Whether the word moves a story on from how things were.
pub fn is_turn(word: &Word<'_>) -> bool {
    word.is_in(&TURNS)
        || word.key == "after" && word.opens_sentence
        || word.key.starts_with("until ")
        || word.key.starts_with("after ")
}

/// "Every Friday" and "we were waiting" tell of how things used to be, and not of one event.
pub fn is_habit(words: &[Word<'_>]) -> bool {
    let is_ongoing = |pair: &[Word<'_>]| pair[0].among(&["was", "were"]) && pair[1].key.ends_with("ing");
    words.iter().any(|word| word.among(&["every", "each"]) || word.key.starts_with("every "))
        || words.windows(2).any(is_ongoing)
}

/// As in "what took a week now takes a day", where "now" starts a clause that no comma marks.
fn has_verb_before(clause: &[Word<'_>], marker: &Word<'_>) -> bool {
    let earlier = clause.iter().take_while(|word| word.span != marker.span);
    let is_past = |word: &Word<'_>| word.is_in(&PAST);
    clause.last().is_some_and(|last| last.span != marker.span) && earlier.into_iter().any(is_past)
}

fn marker(clause: &[Word<'_>], at: usize) -> Option<When> {
    let word = &clause[at];
    let opens = at == 0 || at == 1 && clause[0].among(&["and", "but", "so"]);
    let next = clause.get(at + 1);
    match word.key.as_str() {
        // "Faster than last year" is said of today.
        _ if at > 0 && clause[at - 1].key == "than" => None,
        // Not "before lunch".
        "before" if opens || next.is_none_or(|next| next.is_name() && !next.is(Cue::Calendar)) => Some(When::Before),
        // "We saved it last year" dates the gain, and not the time before it.
        "last year" | "last month" | "last week" | "last quarter"
            if clause[at.saturating_sub(20)..]
                .iter()
                .take(40)
                .any(|word| word.is_any(&[Cue::Gain, Cue::Up, Cue::Down])) =>
        {
            None
        }
        // Once the story has begun, last month is its latest news.
        "last month" | "last week" | "last quarter" if word.clause > 0 => Some(When::After),
        // "Before working with you" and "before the new system" look back.
        "with you" | "with your" | "the new" | "your new" | "this one" if clause[0].key.starts_with("before") => None,
        "after" if opens => Some(When::After),
        "maybe" if next.is_some_and(|next| next.number.is_some() || next.among(&["a", "an"])) => None,
        "this" if next.is_some_and(|next| next.is(Cue::Calendar)) => Some(When::After),
        "with" if opens && next.is_some_and(Word::is_name) => Some(When::After),
        _ if word.is(Cue::Unreal) => Some(When::Unreal),
        _ if word.is(Cue::Before) => Some(When::Before),
        _ => word.is(Cue::After).then_some(When::After),
    }
}
