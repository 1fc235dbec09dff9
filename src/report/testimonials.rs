//! The testimonials section, in words and cells that every form shares.

use super::figures::NONE;
use crate::checks::testimonials::{Counts, Eval, Overview, Status, StoredQuote};
use crate::document::{Block, Document, code, quote, text};
use crate::formats::text::{counted, shorten};

pub const TITLE: &str = "Testimonials";
pub const DIMENSIONS: [&str; 4] = ["Specificity", "Authenticity", "Impact", "Clarity"];
const QUOTE_COLUMNS: [&str; 9] =
    ["Speaker", "Status", "Grade", DIMENSIONS[0], DIMENSIONS[1], DIMENSIONS[2], DIMENSIONS[3], "Total", "Quote"];
const QUOTE_FIGURES: [usize; 5] = [3, 4, 5, 6, 7];
const EVAL_COLUMNS: [&str; 7] = ["Run", "Action", "Score", "High", "Medium", "Low", "Issue"];
const EVAL_FIGURES: [usize; 4] = [2, 3, 4, 5];
const QUOTE_LENGTH: usize = 100;
const LATEST_EVALS: usize = 10;

pub fn summary(overview: &Overview) -> String {
    format!(
        "{} in the queue, {} waiting for review, {} declined.",
        counted(overview.queue.len(), "quote"),
        overview.review.len(),
        overview.declined
    )
}

pub fn entries(overview: &Overview) -> impl Iterator<Item = &StoredQuote> {
    overview.queue.iter().chain(&overview.review)
}

pub fn status(entry: &StoredQuote) -> &'static str {
    match entry.status {
        Status::Review => "in review",
        Status::Queued => "queued",
        Status::Asked => "asked",
        Status::Granted => "granted",
        Status::Declined => "declined",
    }
}

pub fn document(overview: Option<&Overview>) -> Document {
    let mut document = Document::default();
    let Some(overview) = overview else { return document };
    let cells = |entry: &StoredQuote| {
        let (said, score) = (&entry.quote, &entry.quote.score);
        let who = [code(shorten(&said.speaker, 40)), text(status(entry)), text(score.grade)];
        let marks = score.dimensions().into_iter().chain([score.total]).map(text);
        who.into_iter().chain(marks).chain([quote(&said.text, QUOTE_LENGTH)]).collect()
    };
    let quotes = Block::table(&QUOTE_COLUMNS, &QUOTE_FIGURES, entries(overview).map(cells));
    document.section(TITLE, [Block::Paragraph(text(summary(overview))), quotes]);
    document.section(eval_title(overview), [evals(overview)]);
    document
}

pub fn eval_title(overview: &Overview) -> String {
    let all = overview.evals.len();
    format!("Eval history, the latest {} of {}", all.min(LATEST_EVALS), counted(all, "run"))
}

/// The newest first.
pub fn evals(overview: &Overview) -> Block {
    let typed = |words: Option<&String>| words.map_or_else(|| text(NONE), |words| code(shorten(words, 80)));
    let cells = |eval: &Eval| {
        let run = [typed(eval.ts.as_ref()), typed(eval.action.as_ref()), text(format!("{:.1}", eval.score))];
        let issue = typed(eval.primary_issue.as_ref().or(eval.refusal.as_ref()));
        run.into_iter().chain(by_grade(eval.counts).map(text)).chain([issue]).collect()
    };
    Block::table(&EVAL_COLUMNS, &EVAL_FIGURES, overview.evals.iter().rev().take(LATEST_EVALS).map(cells))
}

/// High, medium and low.
pub fn by_grade(counts: Counts) -> [usize; 3] {
    [counts.high_count, counts.medium_count, counts.low_count]
}
