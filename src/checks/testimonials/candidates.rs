//! Finding the passages of transcripts and lists that are worth quoting.

use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

use super::cuts::Cuts;
use super::list::Rows;
use super::quote::{Place, Quote};
use super::rubric::{self, Grade, Kind, Reading};
use super::source::{Contents, Source};
use super::speaker;
use super::transcript::Turn;
use crate::formats::language::sentence_spans;
use crate::problem::{Problem, Problems};
use crate::settings::testimonials::TestimonialSettings;

const MOST_SENTENCES: usize = 4;
/// A passage of several sentences stays within this many words.
const MOST_WORDS: usize = 80;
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
}

#[derive(Default)]
pub struct Candidates {
    pub quotes: Vec<Quote>,
    pub left_out: LeftOut,
    /// The texts of rows whose status rules them out.
    pub declined: Vec<String>,
    pub settled: Vec<String>,
}

impl Candidates {
    /// Every candidate once, the best first.
    pub fn gather(
        sources: &[Source],
        list: Rows,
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

    fn add_rows(&mut self, rows: Rows, settings: &TestimonialSettings, problems: &mut Problems) {
        problems.extend(rows.bad);
        if let Some(first) = rows.good.first().filter(|_| rows.good.iter().all(|row| row.speaker == speaker::UNKNOWN)) {
            let cause = "no row names its speaker, so the operator's quotes cannot be told from the others";
            problems.push(first.place.warning(cause, "name that column as `testimonials.columns.speaker`"));
        }
        for row in rows.good {
            if speaker::is_operator(&row.speaker, &settings.operators) {
                self.left_out.operator += 1;
                continue;
            }
            self.declined.extend(row.is_declined().then(|| row.text.clone()));
            self.settled.extend(row.is_settled().then(|| row.text.clone()));
            match rubric::read(&row.text, &row.speaker) {
                Ok(reading) => self.quotes.push(Quote::new(&row.text, &row.speaker, row.place, reading.score)),
                Err(_) => self.add_unreadable(&[row.place], problems),
            }
        }
    }

    fn add_turns(&mut self, file: &str, turns: &[Turn], settings: &TestimonialSettings, problems: &mut Problems) {
        if turns.iter().all(|turn| speaker::is_unknown(&turn.speaker)) {
            let cause = if turns.is_empty() {
                "nothing is said in this file"
            } else {
                "no speaker is named, so the operator's lines cannot be told from the others"
            };
            problems.push(Problem::warning(cause, "export the transcript with names, as `Name: text`").in_file(file));
        }
        let (own, others): (Vec<_>, Vec<_>) =
            turns.iter().partition(|turn| speaker::is_operator(&turn.speaker, &settings.operators));
        self.left_out.operator += own.len();
        let others: Vec<_> = others
            .into_iter()
            .filter(|turn| turn.text.split(' ').count() >= LEAST_WORDS || !turn.text.is_ascii() && turn.text.len() > 30)
            .collect();
        let passages: Vec<_> = others.par_iter().map(|turn| best_passages(file, turn)).collect();
        let unread = others.iter().zip(&passages).filter(|(_, quotes)| quotes.is_empty());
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

/// The best runs of sentences that do not overlap or, if all are LOW, the best of those.
fn best_passages(file: &str, turn: &Turn) -> Vec<Quote> {
    let sentences = sentence_spans(&turn.text);
    let text = |run: &Range<usize>| &turn.text[sentences[run.start].start..sentences[run.end - 1].end];
    let read = |run: &Range<usize>| rubric::read(text(run), &turn.speaker).ok();
    let runs = (0..sentences.len())
        .flat_map(|start| (start + 1..=sentences.len()).take(MOST_SENTENCES).map(move |end| start..end));
    // No cut may leave out that the speaker asked not to be quoted.
    let private = (0..sentences.len()).find(|at| rubric::is_off_record(text(&(*at..at + 1))));
    let fits = |run: &Range<usize>| {
        (run.len() == 1 || text(run).split(' ').count() <= MOST_WORDS) && private.is_none_or(|at| run.contains(&at))
    };
    let mut read_runs: Vec<(Range<usize>, Reading)> =
        runs.filter(fits).filter_map(|run| read(&run).map(|reading| (run, reading))).collect();
    // Praise that the speaker takes back in the next breath must not be cut out and quoted.
    read_runs.retain(|(run, reading)| {
        let goes_on = run.start..(run.end + 2).min(sentences.len());
        reading.score.grade == Grade::Low
            || goes_on == *run
            || read(&goes_on).is_none_or(|whole| whole.kind != Kind::Complaint)
    });
    // Small talk on either side adds words, and so points, but no evidence.
    read_runs.sort_by_key(|(run, Reading { score, evidence, .. })| {
        (std::cmp::Reverse((score.grade, score.impact, *evidence)), run.len(), std::cmp::Reverse(score.total))
    });
    let (mut taken, mut quotes) = (vec![false; sentences.len()], Vec::new());
    for (run, Reading { score, .. }) in read_runs {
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
