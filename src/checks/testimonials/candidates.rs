//! Gathering the quotes of transcripts and lists, each once.

use rayon::prelude::*;
use serde::Serialize;

use super::cuts::Cuts;
use super::list::{ListRows, Standing};
use super::passages;
use super::quote::{Place, Quote};
use super::rubric::{self, Caveat, Grade};
use super::source::{Contents, Source};
use super::speaker::{self, Operators};
use super::transcript::Turn;
use crate::formats::text::shorten;
use crate::problem::{Problem, Problems};
use crate::settings::testimonials::TestimonialSettings;

/// A shorter turn is small talk, and not a candidate.
const LEAST_WORDS: usize = 4;

#[derive(Debug, Default, Serialize)]
pub struct LeftOut {
    pub operator: usize,
    pub duplicates: usize,
    pub declined: usize,
    /// Queued by an earlier run, or marked in the list as asked for.
    pub settled: usize,
    pub unreadable: usize,
    /// Its row has a status that may be a refusal.
    pub unclear_status: usize,
}

#[derive(Default)]
pub struct Candidates {
    pub quotes: Vec<Quote>,
    pub left_out: LeftOut,
    /// The texts of rows whose status rules them out.
    pub declined: Vec<String>,
    pub settled: Vec<String>,
    pub unclear: Vec<String>,
    /// It matters to the result who the operator is.
    rests_on_operators: bool,
}

impl Candidates {
    /// Every candidate once, the best first.
    pub fn gather(
        sources: &[Source],
        list: ListRows,
        settings: &TestimonialSettings,
        problems: &mut Problems,
    ) -> Result<Self, Problem> {
        let mut found = Self::default();
        for source in sources.iter().filter(|source| Some(&source.name) != list.source.as_ref()) {
            match source.contents(settings)? {
                Contents::Transcript(turns) => found.add_turns(&source.name, &turns, settings, problems),
                Contents::List(rows) => found.add_rows(rows, settings, problems),
            }
        }
        found.add_rows(list, settings, problems);
        problems.extend(Operators::of(settings).default_notice().filter(|_| found.rests_on_operators));
        found.quotes.sort_by_key(|quote| (quote.rank(), speaker::is_unknown(&quote.speaker)));
        let mut seen = Cuts::default();
        found.left_out.duplicates = found.remove(|quote| {
            let is_duplicate = seen.holds(&quote.text);
            if !is_duplicate {
                seen.add(&quote.text);
            }
            is_duplicate
        });
        Ok(found)
    }

    /// Drops the quotes that `unwanted` picks, and counts them.
    pub fn remove(&mut self, mut unwanted: impl FnMut(&Quote) -> bool) -> usize {
        let before = self.quotes.len();
        self.quotes.retain(|quote| !unwanted(quote));
        before - self.quotes.len()
    }

    fn add_rows(&mut self, rows: ListRows, settings: &TestimonialSettings, problems: &mut Problems) {
        problems.extend(rows.bad);
        if let Some(first) = rows.good.first().filter(|_| rows.good.iter().all(|row| row.speaker == speaker::UNKNOWN)) {
            let cause = "no row names its speaker, so the operator's quotes cannot be told from the others";
            problems.push(first.place.warning(cause, "name that column as `testimonials.columns.speaker`"));
        }
        let operators = Operators::of(settings);
        if rows.good.iter().any(|row| operators.are_named_in(&row.speaker)) {
            self.rests_on_operators = true;
        }
        for row in rows.good {
            if operators.include(&row.speaker) {
                self.left_out.operator += 1;
                continue;
            }
            match &row.standing {
                Standing::Open => {}
                Standing::Declined => self.declined.push(row.text.clone()),
                Standing::Asked => self.settled.push(row.text.clone()),
                Standing::Unclear(typed) => {
                    let cause = format!("“{}” may be a refusal, so this row's quote is not queued", shorten(typed, 40));
                    problems.push(
                        row.place.warning(cause, "write `pending` to have it queued, or else `asked` or `declined`"),
                    );
                    self.unclear.push(row.text.clone());
                }
            }
            match rubric::read(&row.text, &row.speaker) {
                Ok(reading) => self.quotes.push(Quote::new(&row.text, &row.speaker, row.place, reading.score)),
                Err(_) => self.add_unreadable(&[row.place], problems),
            }
        }
    }

    fn add_turns(&mut self, file: &str, turns: &[Turn], settings: &TestimonialSettings, problems: &mut Problems) {
        if turns.iter().all(|turn| speaker::is_unknown(&turn.speaker)) {
            let cause = if turns.is_empty() {
                "no speech was found in this file"
            } else {
                "no speaker is named, so the operator's lines cannot be told from the others"
            };
            problems.push(Problem::warning(cause, "export the transcript with names, as `Name: text`").in_file(file));
        }
        let operators = Operators::of(settings);
        self.rests_on_operators |= turns.iter().any(|turn| !speaker::is_unknown(&turn.speaker));
        let (own, mut others): (Vec<_>, Vec<_>) = turns
            .iter()
            .zip(passages::caveats(turns, operators))
            .partition(|(turn, _)| operators.include(&turn.speaker));
        self.left_out.operator += own.len();
        others.retain(|(turn, _)| {
            turn.text.split(' ').count() >= LEAST_WORDS || !turn.text.is_ascii() && turn.text.len() > 30
        });
        let passages: Vec<_> =
            others.par_iter().map(|(turn, caveat)| passages::best(file, turn, caveat.as_ref())).collect();
        for ((_, caveat), quotes) in others.iter().zip(&passages) {
            let Some(Caveat::Confidence(words)) = caveat else { continue };
            let cause = format!("this quote may have been said in confidence (“{}”)", shorten(words, 60));
            let quotable = quotes.iter().filter(|quote| quote.score.grade > Grade::Low);
            problems.extend(
                quotable.map(|quote| quote.place.warning(&cause, "read the conversation before you accept it")),
            );
        }
        let unread = others.iter().map(|(turn, _)| turn).zip(&passages).filter(|(_, quotes)| quotes.is_empty());
        self.add_unreadable(&unread.map(|(turn, _)| Place::new(file, turn.line_at(0))).collect::<Vec<_>>(), problems);
        self.quotes.extend(passages.into_iter().flatten());
    }

    fn add_unreadable(&mut self, places: &[Place], problems: &mut Problems) {
        self.left_out.unreadable += places.len();
        let others =
            if places.len() > 1 { format!(", like {} more in this file,", places.len() - 1) } else { String::new() };
        let cause = format!("this passage{others} does not seem to be in English and is not scored");
        problems
            .extend(places.first().map(|place| place.warning(cause, "have someone who reads the language judge it")));
    }
}
