//! Sentences that are not the speaker's own statement: questions, and reports of what someone said.

use super::lexicon::{Cue, GRAMMAR};
use super::words::{Word, by_sentence};
use crate::formats::lists::WordSet;

static AUXILIARIES: WordSet = GRAMMAR.set("auxiliaries");
static SUBJECTS: WordSet = GRAMMAR.set("subjects");
static LEAD_INS: WordSet = GRAMMAR.set("lead-ins");
static AFTER_HOW: WordSet = GRAMMAR.set("after how");
static CLOSING_VERBS_OF_SAYING: WordSet = GRAMMAR.set("closing verbs of saying");
static PLAIN_VERBS_OF_SAYING: WordSet = GRAMMAR.set("plain verbs of saying");
static DOUBTING: WordSet = GRAMMAR.set("doubting");
static OTHER_PEOPLE: WordSet = GRAMMAR.set("other people");
static OPENINGS_OF_A_REPORT: WordSet = GRAMMAR.set("openings of a report");
static NO_OTHER_PEOPLE: WordSet = GRAMMAR.set("no other people");

/// Captions often lack the mark, so the order of the words counts too.
pub fn is_question(text: &str, sentence: &[Word<'_>]) -> bool {
    let Some(last) = sentence.last() else { return false };
    let marks = text[last.span.end..].split(char::is_alphanumeric).next().unwrap_or_default();
    let is_tag = last.key == "you know" && sentence[0].clause != last.clause;
    if marks.contains(['?', '？']) && !is_tag || sentence.iter().any(|word| word.is(Cue::Asks)) {
        return true;
    }
    match &sentence[sentence.iter().take_while(|word| word.is_in(&LEAD_INS)).count()..] {
        [first, second, ..] if first.among(&["how", "why"]) => second.is_in(&AUXILIARIES) || second.is_in(&AFTER_HOW),
        [first, second, third, ..] if first.among(&["what", "when", "where"]) => {
            second.is_in(&AUXILIARIES) && third.is_in(&SUBJECTS)
        }
        [first, second, ..] => first.is_in(&AUXILIARIES) && second.is_in(&SUBJECTS) && !marks.contains(['.', '!']),
        _ => false,
    }
}

/// The words that make the quote a report of someone else's, such as "she said".
pub fn report<'w, 'a>(words: &'w [Word<'a>]) -> Option<&'w [Word<'a>]> {
    let speaks_for_self = |words: &[Word<'_>]| {
        words.iter().any(|word| word.among(&["i", "we", "my", "our"]) || word.is(Cue::Own) && word.length() > 1)
    };
    let first = by_sentence(words).next()?;
    let is_own = speaks_for_self(words);
    let hearsay = |word: &Word<'_>| {
        word.is(Cue::Hearsay) && (!is_own || word.span == first[0].span && word.key != "according to")
    };
    if let Some(at) = words.iter().position(hearsay) {
        return Some(&words[at..=at]);
    }
    if first[0].key == "according to" && first.get(1).is_some_and(|word| !word.among(&["our", "my", "the"])) {
        return Some(&first[..2]);
    }
    // "…, she said."
    if let Some(tail) = words.chunk_by(|a, b| a.clause == b.clause).next_back()
        && (2..=3).contains(&tail.len())
        && tail.iter().any(|word| word.is_in(&CLOSING_VERBS_OF_SAYING))
        && !speaks_for_self(tail)
    {
        return Some(tail);
    }
    let Some(frame) = frame(first) else { return by_sentence(words).filter(|_| !is_own).find_map(frame) };
    // "They said it would take a month, but we were live in a week" is the speaker's own story.
    let turn = words.iter().position(|word| word.sentence > first[0].sentence || word.among(&["but", "and"]));
    let sets_scene = frame[0].key == "my" || first.iter().any(|word| word.is_in(&DOUBTING));
    (!sets_scene || !turn.is_some_and(|turn| speaks_for_self(&words[turn..]))).then_some(frame)
}

/// A sentence's opening, up to a verb of saying whose subject is not the speaker.
fn frame<'w, 'a>(sentence: &'w [Word<'a>]) -> Option<&'w [Word<'a>]> {
    let verb = sentence.iter().take(9).position(|word| word.is(Cue::Says)).filter(|verb| *verb > 0)?;
    let subject = &sentence[..verb];
    let is_person = subject.iter().any(|word| word.is_in(&OTHER_PEOPLE));
    let is_plain = sentence[verb].is_in(&PLAIN_VERBS_OF_SAYING);
    let has_clause = sentence.get(verb + 1).is_some_and(|word| word.is_in(&OPENINGS_OF_A_REPORT));
    let is_other = !subject.iter().any(|word| word.is_in(&NO_OTHER_PEOPLE));
    (is_other && (is_plain || has_clause || is_person && !sentence[verb].is(Cue::Help))).then_some(&sentence[..=verb])
}
