//! The scorer: four dimensions from 1 to 5, a grade and a reason. It is a pure function of text and speaker.

mod comparison;
mod confidence;
mod credit;
mod impact;
mod lexicon;
mod mark;
mod number;
mod outcome;
mod phrases;
mod relief;
mod signals;
pub mod signs;
pub mod specificity;
mod speech;
mod story;
mod stuffing;
mod style;
#[cfg(test)]
mod tests;
mod timeline;
mod words;

use serde::{Deserialize, Serialize};

use self::lexicon::{Cue, GRAMMAR};
use self::mark::Mark;
use self::outcome::Outcome;
use self::phrases::Wording;
use self::words::{Word, by_sentence, excerpt};
use super::speaker;
use crate::formats::language::stem;
use crate::formats::lists::WordSet;

static POINTING_BACK: WordSet = GRAMMAR.set("pointing back");

/// The least totals of the two better grades.
const HIGH_FROM: u8 = 16;
const MEDIUM_FROM: u8 = 11;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
pub enum Grade {
    Low,
    Medium,
    High,
}

impl Grade {
    pub const ALL: [Self; 3] = [Self::High, Self::Medium, Self::Low];

    pub fn named(name: &str) -> Option<Self> {
        name.trim().parse().ok()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    #[serde(rename = "score")]
    pub grade: Grade,
    pub specificity: u8,
    pub authenticity: u8,
    pub impact: u8,
    pub clarity: u8,
    pub total: u8,
    pub reason: String,
    /// For a LOW that nothing in the quote calls for, the chance in a hundred that it is usable after all.
    #[serde(skip)]
    pub doubt: u8,
}

impl Score {
    pub fn dimensions(&self) -> [u8; 4] {
        [self.specificity, self.authenticity, self.impact, self.clarity]
    }
}

/// What sort of remark the grammar takes a quote for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Testimonial,
    Generic,
    Complaint,
    /// It names more troubles than gains, but does not complain outright.
    Troubled,
    Question,
    Stuffed,
    NoResult,
    CreditedElsewhere,
}

impl Kind {
    /// Whether it only means that no result was found, which is no evidence against a quote.
    fn is_in_doubt(self) -> bool {
        matches!(self, Self::Generic | Self::NoResult | Self::Troubled)
    }
}

pub struct GradedQuote {
    pub score: Score,
    pub kind: Kind,
    /// How many results, and troubles before them, the quote tells of.
    pub evidence: usize,
    /// Present where these decide between MEDIUM and LOW.
    pub signs: Option<signs::Signs>,
}

/// The text is not in a language that the rubric can read.
#[derive(Debug)]
pub struct Unreadable;

/// The words that show `text` to be a report of what someone else said.
pub fn reported_speech(text: &str) -> Option<&str> {
    speech::report(&words::read(text)).map(|frame| excerpt(text, frame))
}

/// Why a quote cannot be HIGH, with the words that show it. They may stand outside the quote.
#[derive(Debug, Clone)]
pub enum Caveat {
    Confidence(String),
    Pitch(String),
}

/// What a passage says about how it, and the talk around it, may be used.
pub struct Remarks {
    pub request: Option<Caveat>,
    /// The request is about what was said before.
    pub refers_back: bool,
    pub lifts_request: bool,
    pub pitch: Option<Caveat>,
}

pub fn remarks(text: &str) -> Remarks {
    let words = words::read(text);
    remarks_in(text, &words, &Wording::of(&words))
}

fn remarks_in(text: &str, words: &[Word<'_>], wording: &Wording) -> Remarks {
    let typed = |span: outcome::Span| excerpt(text, &words[span]).to_owned();
    let request = confidence::request(words, wording);
    let sentence = request.as_ref().map(|span| words[span.start].sentence);
    let points_back = |word: &Word<'_>| word.is_in(&POINTING_BACK);
    Remarks {
        refers_back: words.iter().any(|word| Some(word.sentence) == sentence && points_back(word)),
        request: request.map(typed).map(Caveat::Confidence),
        lifts_request: confidence::is_lifted(wording),
        pitch: credit::pitch(wording).map(typed).map(Caveat::Pitch),
    }
}

/// Whether a word in lower case is everyday English, and so no sign of a name.
pub fn is_ordinary_word(word: &str) -> bool {
    lexicon::is_familiar(&stem(word))
}

pub fn read(text: &str, speaker: &str) -> Result<GradedQuote, Unreadable> {
    read_with(text, speaker, None)
}

/// `around` is what the rest of the conversation holds against the quote.
pub fn read_with(text: &str, speaker: &str, around: Option<&Caveat>) -> Result<GradedQuote, Unreadable> {
    let all = words::read(text);
    if !words::is_english(text, &all) {
        return Err(Unreadable);
    }
    let (said, stuffing) = stuffing::part(&all);
    let (questions, statements): (Vec<_>, Vec<_>) =
        by_sentence(&said).partition(|sentence| speech::is_question(text, sentence));
    let statements = statements.concat();
    let outcome = Outcome::of(&statements);
    let (mut kind, mut impact) = impact::mark(text, &statements, &outcome);
    let mut specificity = specificity::mark(&said);
    let mut authenticity = style::authenticity(text, &said, &outcome);
    let mut clarity = style::clarity(&said, &stuffing);

    // A question that the speaker goes on to answer is a turn of phrase.
    let is_open = |question: &&&[Word<'_>]| {
        statements.last().is_none_or(|last| last.sentence < question[0].sentence || impact.points < 4)
            && !question.iter().any(|word| word.is(Cue::Rhetorical))
    };
    if let Some(question) = questions.iter().find(is_open) {
        kind =
            if matches!(kind, Kind::Complaint | Kind::Troubled) || impact.points >= 4 { kind } else { Kind::Question };
        impact.cap(if kind == Kind::Testimonial { 3 } else { 1 }, "it asks", [excerpt(text, question)]);
    }
    if !stuffing.is_empty() {
        authenticity.cap(2, "stuffed", stuffing.iter().map(|word| word.typed));
        kind = if matches!(kind, Kind::NoResult | Kind::Generic) { Kind::Stuffed } else { kind };
    }
    let Remarks { request, pitch, .. } = remarks_in(text, &all, &Wording::of(&all));
    let hearsay = speech::report(&all).map(|frame| ("second-hand", excerpt(text, frame)));
    let caveat = request.as_ref().or(around).or(pitch.as_ref()).map(|caveat| match caveat {
        Caveat::Confidence(words) => ("not meant to be quoted", words.as_str()),
        Caveat::Pitch(words) => ("a seller's pitch", words.as_str()),
    });
    for (label, words) in hearsay.into_iter().chain(caveat) {
        authenticity.cap(2, label, [words]);
    }
    if let Some(other) = credit::elsewhere(&statements, &Wording::of(&statements), &outcome)
        .filter(|_| matches!(kind, Kind::Testimonial | Kind::Generic | Kind::NoResult))
    {
        (kind, impact) = (Kind::CreditedElsewhere, Mark::new(1));
        impact.note("the credit is not yours", [excerpt(text, &statements[other])]);
    }
    if kind == Kind::Generic {
        let praise = said.iter().filter(|word| word.is_any(&[Cue::Buzz, Cue::Praise]));
        impact.note("these could be said of anyone", praise.map(|word| word.typed));
    }
    if said.iter().filter(|word| word.is(Cue::Buzz)).count() >= 2 && kind != Kind::Testimonial {
        specificity.cap(2, "mostly stock phrases", []);
    }
    if speaker::is_unknown(speaker) {
        clarity.shift(-1, "the speaker is Unknown", []);
    }
    if clarity.notes.is_empty() {
        clarity.note("reads as it stands", []);
    }
    let could_be_medium = specificity.points + authenticity.points + signs::IMPACT + clarity.points >= MEDIUM_FROM;
    let is_vetoed = hearsay.or(caveat).is_some() || !stuffing.is_empty();
    let signs =
        (kind.is_in_doubt() && could_be_medium && !is_vetoed).then(|| signs::of(&statements, &outcome)).flatten();
    let chance = signs.as_ref().map_or(0.0, signs::chance);
    let score = match chance >= signs::LIFTS_FROM {
        true => total(Kind::Testimonial, [specificity, authenticity, signs::mark(&statements), clarity]),
        false => Score { doubt: (chance * 100.0) as u8, ..total(kind, [specificity, authenticity, impact, clarity]) },
    };
    Ok(GradedQuote { score, kind, evidence: outcome.benefits().count() + usize::from(outcome.contrasts), signs })
}

fn total(kind: Kind, marks: [Mark; 4]) -> Score {
    let [specificity, authenticity, impact, clarity] = [0, 1, 2, 3].map(|index| marks[index].points);
    let total = specificity + authenticity + impact + clarity;
    let (grade, lead) = match kind {
        Kind::Generic => (Grade::Low, "Generic praise"),
        Kind::Complaint | Kind::Troubled => (Grade::Low, "A complaint, not a testimonial"),
        Kind::Question => (Grade::Low, "A question, not a testimonial"),
        Kind::Stuffed => (Grade::Low, "Figures and buzzwords without a story"),
        Kind::CreditedElsewhere => (Grade::Low, "A result that is credited to someone else"),
        Kind::NoResult => (Grade::Low, "No result, and little sign of a benefit"),
        Kind::Testimonial if total >= HIGH_FROM && impact >= 4 && authenticity >= 3 => {
            (Grade::High, "A concrete result")
        }
        Kind::Testimonial if total >= MEDIUM_FROM => (Grade::Medium, "A judgement call"),
        Kind::Testimonial => (Grade::Low, "Too thin to quote"),
    };
    let [first, second, third, fourth] = marks;
    let reason = format!("{lead}. Specificity {first}. Authenticity {second}. Impact {third}. Clarity {fourth}.");
    Score { grade, specificity, authenticity, impact, clarity, total, reason, doubt: 0 }
}
