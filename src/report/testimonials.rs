//! The testimonials section, in words and cells that every form shares.

use super::figures::NONE;
use crate::checks::testimonials::{Counts, Entry, Eval, Overview, Status};
use crate::formats::text::{counted, shorten};

pub const TITLE: &str = "Testimonials";
pub const DIMENSIONS: [&str; 4] = ["Specificity", "Authenticity", "Impact", "Clarity"];
pub const QUOTE_COLUMNS: [&str; 9] =
    ["Speaker", "Status", "Grade", DIMENSIONS[0], DIMENSIONS[1], DIMENSIONS[2], DIMENSIONS[3], "Total", "Quote"];
pub const QUOTE_FIGURES: [usize; 5] = [3, 4, 5, 6, 7];
pub const EVAL_COLUMNS: [&str; 7] = ["Run", "Action", "Score", "High", "Medium", "Low", "Issue"];
pub const EVAL_FIGURES: [usize; 4] = [2, 3, 4, 5];
const LATEST_EVALS: usize = 10;

pub fn summary(overview: &Overview) -> String {
    format!(
        "{} in the queue, {} waiting for review, {} declined.",
        counted(overview.queue.len(), "quote"),
        overview.review.len(),
        overview.declined
    )
}

pub fn entries(overview: &Overview) -> impl Iterator<Item = &Entry> {
    overview.queue.iter().chain(&overview.review)
}

pub fn status(entry: &Entry) -> &'static str {
    match entry.status {
        Status::Review => "in review",
        Status::Queued => "queued",
        Status::Asked => "asked",
        Status::Granted => "granted",
        Status::Declined => "declined",
    }
}

/// Other people's words pass through `quoted`, here and in [`eval_rows`].
pub fn quote_rows(overview: &Overview, quoted: impl Fn(&str) -> String) -> Vec<Vec<String>> {
    let cells = |entry: &Entry| {
        let (quote, score) = (&entry.quote, &entry.quote.score);
        let who = [quoted(&shorten(&quote.speaker, 40)), status(entry).to_owned(), score.grade.to_string()];
        let marks = score.dimensions().into_iter().chain([score.total]).map(|mark| mark.to_string());
        who.into_iter().chain(marks).chain([quoted(&quote.text)]).collect()
    };
    entries(overview).map(cells).collect()
}

pub fn eval_title(overview: &Overview) -> String {
    let all = overview.evals.len();
    format!("Eval history, the latest {} of {}", all.min(LATEST_EVALS), counted(all, "run"))
}

/// The newest first.
pub fn eval_rows(overview: &Overview, quoted: impl Fn(&str) -> String) -> Vec<Vec<String>> {
    let text = |text: Option<&String>| text.map_or_else(|| NONE.to_owned(), |text| quoted(&shorten(text, 80)));
    let cells = |eval: &Eval| {
        let run = [text(eval.ts.as_ref()), text(eval.action.as_ref()), format!("{:.1}", eval.score)];
        let issue = text(eval.primary_issue.as_ref().or(eval.refusal.as_ref()));
        run.into_iter().chain(by_grade(eval.counts).map(|count| count.to_string())).chain([issue]).collect()
    };
    overview.evals.iter().rev().take(LATEST_EVALS).map(cells).collect()
}

/// High, medium and low.
pub fn by_grade(counts: Counts) -> [usize; 3] {
    [counts.high_count, counts.medium_count, counts.low_count]
}
