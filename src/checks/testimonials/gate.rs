//! What is refused before it is scored.

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::passages;
use super::quote::Place;
use super::rubric::{self, Caveat, Score};
use super::source::{Contents, Source};
use super::speaker::{self, Operators, UNKNOWN};
use super::transcript::Turn;
use crate::formats::text::{one_line, shorten, split_lines};
use crate::problem::{Problem, Problems};
use crate::settings;
use crate::settings::testimonials::TestimonialSettings;

/// Why a run gave no result. The eval log records it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    UnknownAction,
    MissingInput,
    Operator,
    NotVerbatim,
    ReportedSpeech,
    UnreadableLanguage,
    ListFailed,
    Failed,
}

#[derive(Debug, Clone)]
pub struct Refusal {
    pub reason: Reason,
    pub problem: Problem,
}

impl Reason {
    pub fn refuse(self, cause: impl Into<String>, remedy: impl Into<String>) -> Refusal {
        self.over(Problem::error(cause, remedy))
    }

    pub fn over(self, problem: Problem) -> Refusal {
        Refusal { reason: self, problem }
    }
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Reason::Failed.over(problem)
    }
}

pub fn required<'a>(value: Option<&'a str>, flag: &str, remedy: &str) -> Result<&'a str, Refusal> {
    value
        .filter(|value| !one_line(value).is_empty())
        .ok_or_else(|| Reason::MissingInput.refuse(format!("`{flag}` is missing or empty"), remedy))
}

/// The score of a quote that passes, and where it stands in its source.
pub fn pass(
    text: &str,
    speaker: &str,
    source: Option<&Source>,
    settings: &TestimonialSettings,
    warnings: &mut Problems,
) -> Result<(Score, Option<Place>), Refusal> {
    let operators = Operators::of(settings);
    if operators.include(speaker) {
        return Err(own_line(speaker, operators));
    }
    warnings.extend(operators.default_notice().filter(|_| operators.are_named_in(speaker)));
    let found = source.map(|source| locate(text, source, settings)).transpose()?;
    if let Some(Found { voices, place, .. }) = &found
        && !voices.iter().any(|voice| speaker::may_be_one(voice, speaker))
    {
        let cause = format!("the source gives this to {}, not to {}", shorten(&voices[0], 60), shorten(speaker, 60));
        warnings.push(place.warning(cause, "check whose words they are before you ask"));
    }
    let (place, caveat) = found.map_or((None, None), |found| (Some(found.place), found.caveat));
    if let Some(frame) = rubric::reported_speech(text).filter(|_| place.is_none()) {
        let cause =
            format!("“{}” marks this as reported speech, and only verbatim quotes are scored", shorten(frame, 60));
        return Err(Reason::ReportedSpeech
            .refuse(cause, "give the speaker's own words, or show with `--source` that these are theirs"));
    }
    let unreadable = |_| {
        Reason::UnreadableLanguage.refuse(
            "this text does not seem to be in English, the only language that the scorer can read",
            "have someone who reads the language judge it; this says nothing of its worth",
        )
    };
    Ok((rubric::read_with(text, speaker, caveat.as_ref()).map_err(unreadable)?.score, place))
}

fn own_line(speaker: &str, operators: Operators<'_>) -> Refusal {
    let cause = format!("{} is the operator, whose own lines are never scored", shorten(speaker, 60));
    match operators.default_notice() {
        Some(notice) => Reason::Operator.refuse(cause, format!("that is only the default; {}", notice.remedy)),
        None => Reason::Operator
            .refuse(cause, format!("quote a client, or correct `testimonials.operators` in {}", settings::PATH)),
    }
}

/// A quote in its source.
struct Found {
    /// Everyone who says it.
    voices: Vec<String>,
    /// Where the first who is not the operator does.
    place: Place,
    caveat: Option<Caveat>,
}

fn locate(text: &str, source: &Source, settings: &TestimonialSettings) -> Result<Found, Refusal> {
    let operators = Operators::of(settings);
    let turns = match source.contents(settings)? {
        Contents::Transcript(turns) => turns,
        Contents::List(rows) => {
            rows.good.iter().map(|row| Turn::whole(&row.speaker, &row.text, row.place.line)).collect()
        }
    };
    let quote = plain(text);
    let quote = quote.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(&quote).trim();
    // A line of prose may open with what looks like a name, so the lines count as they stand too.
    let lines =
        || split_lines(&source.text).enumerate().map(|(index, (_, line))| Turn::whole(UNKNOWN, line, index + 1));
    let holding = |turn: &Turn| Some((turn.speaker.clone(), turn.line_at(find(&turn.text, quote)?)));
    let mut found: Vec<_> = turns.iter().filter_map(holding).collect();
    let turns_on = |line: usize| {
        (0..turns.len())
            .filter(|at| (turns[*at].line_at(0)..=turns[*at].line_at(usize::MAX)).contains(&line))
            .collect::<Vec<_>>()
    };
    if found.is_empty()
        && let Some((_, line)) = lines().find_map(|line| holding(&line))
    {
        match turns_on(line)[..] {
            [] => found.push((UNKNOWN.to_owned(), line)),
            [only] => found.push((turns[only].speaker.clone(), line)),
            // It spans two speakers.
            _ => {}
        }
    }
    match (found.iter().find(|(speaker, _)| !operators.include(speaker)), found.first()) {
        (Some((speaker, line)), _) => {
            let turn = turns_on(*line).into_iter().find(|at| turns[*at].speaker == *speaker);
            Ok(Found {
                voices: found.iter().map(|(voice, _)| voice.clone()).collect(),
                place: Place::new(&source.name, *line),
                caveat: turn.and_then(|at| passages::caveats(&turns, operators).swap_remove(at)),
            })
        }
        (None, Some((speaker, line))) => {
            Err(Reason::Operator.over(own_line(speaker, operators).problem.at(&source.name, *line)))
        }
        (None, None) => {
            let remedy = "copy it word for word from one speaker's turn; only spacing and the style of quotation marks may differ";
            Err(Reason::NotVerbatim
                .over(Problem::error("the quote does not stand verbatim in this file", remedy).in_file(&source.name)))
        }
    }
}

fn plain(text: &str) -> String {
    let straight = |character| match character {
        '‘' | '’' | '‚' | '‛' | 'ʼ' | '′' => '\'',
        '“' | '”' | '„' | '‟' | '″' | '«' | '»' => '"',
        other => other,
    };
    one_line(text).nfc().map(straight).collect()
}

/// The offset in `said` of the word in which `quote` starts. "Saved 20" does not stand in "saved 200" or "saved 20,000".
fn find(said: &str, quote: &str) -> Option<usize> {
    let text = plain(said);
    let splits_word = |at: usize| {
        let joins = |side: &mut dyn Iterator<Item = char>| {
            side.take(2)
                .enumerate()
                .find(|(index, c)| *index == 1 || !"'.,".contains(*c))
                .is_some_and(|(_, c)| c.is_alphanumeric())
        };
        joins(&mut text[..at].chars().rev()) && joins(&mut text[at..].chars())
    };
    let (at, _) = text
        .match_indices(quote)
        .find(|(at, _)| !quote.is_empty() && !splits_word(*at) && !splits_word(at + quote.len()))?;
    let words_before = text[..at].matches(' ').count();
    Some(said.split(' ').take(words_before).map(|word| word.len() + 1).sum())
}
