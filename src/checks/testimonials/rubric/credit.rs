//! Results that are no credit to the listener: a seller's pitch, and what someone else's product did.

use std::sync::LazyLock;

use regex::Regex;

use super::lexicon::{Cue, GRAMMAR};
use super::outcome::{Outcome, Span};
use super::phrases::{Wording, any_of};
use super::words::Word;
use crate::formats::lists::WordSet;

const BUYERS: &str = "(?:clients?|customers?|users?|teams|companies|businesses|firms|agencies|brands|people|folks|shops|clinics|practices)";
const GAINS: &str = "(?:cuts?|saves?|saved|reduces?|reduced|sees?|saw|seen|reports?|doubles?|doubled|triples?|halves?|halved|grows?|grew|boosts?|increases?|gains?|drops?|recovers?|slash(?:es)?|shaves?|(?:go|goes|went|gone) from)";
const PRODUCT: &str = "(?:vendor|provider|supplier|agency|tool|platform|software|system|app|product|service|solution|consultant|contractor|firm|company|partner|crm|coach|accountant|freelancer)s?";

/// Only a seller talks so.
static SELLING: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        &format!(
            "(?:we|i) (?:have |can |typically |usually |already )?(?:help|helps|helped) (?:[a-z0-9]+ ){{0,3}}{BUYERS}"
        ),
        "(?:we|i) (?:have |can |will )?(?:[a-z]+ly )?(?:cut|saved?|reduced?|halved?|doubled?|grow|grew) (?:you|your|them|their)",
        &format!("you (?:will |can |could |would |should |are going to )(?:[a-z]+ )?{GAINS}"),
        &format!("{BUYERS} (?:who|that) (?:use|uses|switch|switched|work with|sign|choose|adopt|move|join|come)"),
        &format!("(?:typical|average) {BUYERS} (?:of ours )?{GAINS}"),
        &format!("{BUYERS} (?:like you|like yours|of ours|of mine)"),
        &format!("(?:with|using|use|to) (?:us|our {PRODUCT}) (?:, )?(?:you|they|{BUYERS})"),
        "(?:we|i) guarantee|book a (?:demo|call)|sign up (?:today|now)|start your free",
    ])
});

/// A client may say these too, of their own customers, but then tells of a change that they made.
static OF_BUYERS: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        &format!(
            "(?:our|my|most|many|some|one) (?:[a-z]+ )?{BUYERS} (?:have |has |are |[a-z]+ly |often |on average ){{0,2}}{GAINS}"
        ),
        &format!("{BUYERS} (?:typically|usually|generally|often|routinely|regularly|tend to|on average)"),
        &format!(", {BUYERS} {GAINS} (?:their|an average|up to)"),
        &format!("on average (?:, )?(?:our )?{BUYERS}"),
        "our (?:[a-z]+ )?(?:product|platform|tool|software|app|solution|service) (?:can |will |has |typically )?(?:cuts?|saves?|saved|reduces?|helps?|helped|gets|takes (?:teams|you))",
        "(?:we|i) (?:have )?(?:took|got|saved|helped) (?:a|one|another) (?:[a-z]+ )?(?:client|customer)",
    ])
});

static THANKING: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        "(?:since|after|once) (?:we|i|switching|moving|using)",
        "(?:thanks to|because of|with|using|use) (?:you|your)",
        "you (?:guys |all )?(?:built|helped|gave|made|set)",
    ])
});

pub fn pitch(wording: &Wording) -> Option<Span> {
    let is_thanks = wording.has(&THANKING);
    wording.find(&SELLING).chain(wording.find(&OF_BUYERS)).next().filter(|_| !is_thanks)
}

static OTHER_PRODUCT: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        &format!(
            "(?:old|previous|last|former|prior|other|another|different|rival|competing|someone else|somebody else) (?:[a-z]+ )?{PRODUCT}"
        ),
        "competitors?|(?:your|a) (?:rival|competition)|the other guys|someone else|somebody else",
        "(?:our own|in house|homegrown|home grown) (?:script|tool|system|spreadsheet|software)",
        "before (?:(?:we|i) (?:even |ever )?(?:[a-z]+ ){1,2}(?:to |with |of )?)?(?:you|your)",
    ])
});

/// Whatever else the quote says, these deny the listener its result.
static DISCLAIMER: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        "(?:nothing to do with|no thanks to|(?:not|wasnt|isnt) (?:really )?(?:because of|thanks to|down to|due to)) (?:you|your|yours)",
        &format!("(?:, not|wasnt|was not) (?:with )?(?:you(?: ,|$)|yours|your (?:doing|{PRODUCT}))"),
        "(?:since|after|once|when|we|i) (?:we |i )?(?:left|leaving|dropped|dropping|ditched|ditching|replaced|replacing|fired|(?:switched|switching|moved|moving) (?:away from|from|off)) (?:you|your)",
        "(?:i|we) (?:really |still |do )?miss (?:that|it|them|those days|(?:our|the|my) old)",
    ])
});

/// After these, the other product is what was left or outdone.
static LEFT_BEHIND: WordSet = GRAMMAR.set("left behind");
static COMPARING: WordSet = GRAMMAR.set("comparing");
static CAUSES: WordSet = GRAMMAR.set("causes");
static SAME_SUBJECT: WordSet = GRAMMAR.set("same subject");

/// The words that give the quote's results to someone else.
pub fn elsewhere(words: &[Word<'_>], wording: &Wording, outcome: &Outcome) -> Option<Span> {
    outcome.benefits().next()?;
    let takes_credit = |other: &Span| {
        let lead_in =
            words[..other.start].iter().rev().take(3).take_while(|word| word.clause == words[other.start].clause);
        !lead_in.into_iter().any(|word| word.is_in(&LEFT_BEHIND))
            && outcome.benefits().all(|benefit| is_due_to(words, benefit, other))
    };
    wording.find(&DISCLAIMER).next().or_else(|| wording.find(&OTHER_PRODUCT).take(4).find(takes_credit))
}

fn is_due_to(words: &[Word<'_>], benefit: &Span, other: &Span) -> bool {
    let (first, last) = (&words[benefit.start], &words[benefit.end - 1]);
    let is_listener = |word: &Word<'_>| word.key.split(' ').any(|part| ["you", "your", "yours"].contains(&part));
    // "Since we moved to another tool" tells of the time since, and "with our old tool" of the time before.
    let is_past =
        words[other.clone()].iter().any(|word| word.is(Cue::Before) || word.among(&["old", "previous", "former"]));
    let moves_on = |word: &Word<'_>| {
        is_listener(word)
            || is_past && (word.is(Cue::After) && word.key != "thanks to" || word.among(&["switched", "switching"]))
    };
    if other.end <= benefit.end && other.start <= benefit.start {
        let between = &words[other.end.min(benefit.start)..benefit.start];
        let opening = words[..=benefit.start].iter().rfind(|word| word.opens_sentence).unwrap_or(first);
        let is_same_subject = first.sentence == words[other.start].sentence
            || first.sentence == words[other.start].sentence + 1 && opening.is_in(&SAME_SUBJECT);
        let rest = words[other.end..].iter().take_while(|word| word.clause <= last.clause);
        is_same_subject
            && (first.clause == last.clause || !is_past)
            && !rest.into_iter().any(moves_on)
            && !between
                .iter()
                .any(|word| word.is_any(&[Cue::Trouble, Cue::Negator, Cue::Complaint]) && word.clause != first.clause)
    } else {
        // In "two days, down from nine with our old tool", the old tool had the nine.
        let told = words[..other.start].iter().skip_while(|word| word.sentence < first.sentence);
        let compares = |word: &Word<'_>| word.is_in(&COMPARING);
        let is_reversed = words[benefit.clone()].iter().any(|word| word.key == "from")
            && first.key != "from"
            && !words[benefit.start..other.start.max(benefit.start)].iter().any(|word| word.key == "to");
        let gives_cause = words[..other.start].iter().rev().take(3).any(|word| word.is_in(&CAUSES))
            || words[other.start].key.starts_with("before");
        let is_own_story =
            words[other.end..].iter().take_while(|word| word.sentence == words[other.start].sentence).count() > 4;
        other.start >= benefit.end.saturating_sub(2).max(benefit.start)
            && words[other.start].sentence <= last.sentence + 1
            && gives_cause
            && !is_reversed
            && !(is_past && is_own_story)
            && !told.into_iter().any(|word| moves_on(word) || compares(word))
    }
}
