//! The passages of a turn that are worth quoting, and what the conversation around them rules out.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::quote::{Place, Quote};
use super::rubric::{self, Caveat, Grade, GradedQuote, Kind, Remarks};
use super::speaker::Operators;
use super::transcript::Turn;
use crate::formats::language::sentence_spans;

const MOST_SENTENCES: usize = 4;
/// A passage of several sentences stays within this many words.
const MOST_WORDS: usize = 80;

/// For each turn, what keeps its quotes from being HIGH.
///
/// A request not to be quoted holds until its speaker lifts it, and reaches back one turn if it says "that". The
/// operator's promise of confidence covers the answer to it.
pub fn caveats(turns: &[Turn], operators: Operators<'_>) -> Vec<Option<Caveat>> {
    let mut found: Vec<Option<Caveat>> = Vec::with_capacity(turns.len());
    let (mut standing, mut last_turn, mut promise) = (FxHashMap::default(), FxHashMap::default(), None);
    for (at, turn) in turns.iter().enumerate() {
        let Remarks { request, refers_back, lifts_request, pitch } = rubric::remarks(&turn.text);
        let previous: Option<usize> = last_turn.insert(&turn.speaker, at);
        if let Some(request) = &request {
            standing.insert(&turn.speaker, request.clone());
            if let Some(previous) = previous.filter(|_| refers_back) {
                found[previous] = Some(request.clone());
            }
        } else if lifts_request {
            standing.remove(&turn.speaker);
        }
        let promised = std::mem::replace(&mut promise, request.filter(|_| operators.include(&turn.speaker)));
        found.push(standing.get(&turn.speaker).cloned().or(promised).or(pitch));
    }
    found
}

/// The best runs of sentences that do not overlap or, if all are LOW, the best of those.
pub fn best(file: &str, turn: &Turn, caveat: Option<&Caveat>) -> Vec<Quote> {
    let sentences = sentence_spans(&turn.text);
    let text = |run: &Range<usize>| &turn.text[sentences[run.start].start..sentences[run.end - 1].end];
    let read = |run: &Range<usize>| rubric::read_with(text(run), &turn.speaker, caveat).ok();
    let runs = (0..sentences.len())
        .flat_map(|start| (start + 1..=sentences.len()).take(MOST_SENTENCES).map(move |end| start..end));
    // No cut may leave out that the speaker asked not to be quoted.
    let private =
        (0..sentences.len()).find(|at| caveat.is_some() && rubric::remarks(text(&(*at..at + 1))).request.is_some());
    let fits = |run: &Range<usize>| {
        (run.len() == 1 || text(run).split(' ').count() <= MOST_WORDS) && private.is_none_or(|at| run.contains(&at))
    };
    let mut read_runs: Vec<(Range<usize>, GradedQuote)> =
        runs.filter(fits).filter_map(|run| read(&run).map(|reading| (run, reading))).collect();
    // Praise that the speaker takes back in the next breath, or gives to someone else, must not be cut out and quoted.
    read_runs.retain(|(run, reading)| {
        let goes_on = run.start..(run.end + 2).min(sentences.len());
        let led_in = run.start.saturating_sub(1)..run.end;
        let is = |wider: &Range<usize>, kinds: &[Kind]| {
            wider != run && read(wider).is_some_and(|whole| kinds.contains(&whole.kind))
        };
        reading.score.grade == Grade::Low
            || !is(&goes_on, &[Kind::Complaint, Kind::Troubled, Kind::CreditedElsewhere])
                && !is(&led_in, &[Kind::CreditedElsewhere])
    });
    // Small talk on either side adds words, and so points, but no evidence.
    read_runs.sort_by_key(|(run, GradedQuote { score, evidence, .. })| {
        (
            std::cmp::Reverse((score.grade, score.impact, *evidence, score.doubt)),
            run.len(),
            std::cmp::Reverse(score.total),
        )
    });
    let (mut taken, mut quotes) = (vec![false; sentences.len()], Vec::new());
    for (run, GradedQuote { score, .. }) in read_runs {
        if (quotes.is_empty() || score.grade > Grade::Low) && !taken[run.clone()].contains(&true) {
            taken[run.clone()].fill(true);
            quotes.push(Quote::new(
                text(&run),
                &turn.speaker,
                Place::new(file, turn.line_at(sentences[run.start].start)),
                score,
            ));
        }
    }
    quotes
}
