//! The testimonials section: a card for each quote, and the eval history.

use maud::{Markup, html};

use super::charts;
use crate::checks::testimonials::{Eval, Grade, Overview, StoredQuote};
use crate::formats::text::one_line;
use crate::report::Report;
use crate::report::answer::place;
use crate::report::testimonials::{self, DIMENSIONS};

const BEST_MARK: f64 = 5.0;
const DRAWN_EVALS: usize = 40;

pub fn section(report: &Report, overview: &Overview) -> Markup {
    html! {
        section {
            div.heading { h2 { (testimonials::TITLE) } p { (testimonials::summary(overview)) } }
            div.quotes { @for entry in testimonials::entries(overview) { (card(report, entry)) } }
            @if !overview.evals.is_empty() {
                div.card.padded.evals {
                    (history(&overview.evals[overview.evals.len().saturating_sub(DRAWN_EVALS)..]))
                    h3 { (testimonials::eval_title(overview)) }
                    (testimonials::evals(overview))
                }
            }
        }
    }
}

fn card(report: &Report, entry: &StoredQuote) -> Markup {
    let (quote, score) = (&entry.quote, &entry.quote.score);
    let source = match report.quoted_files.iter().find(|path| path.as_str() == quote.place.file) {
        Some(path) => html! { (place(report.web.as_ref(), path, Some(quote.place.line))) },
        None => html! { code { (one_line(&quote.place.to_string())) } },
    };
    html! {
        figure class={ "card padded quote " (tone(score.grade)) } {
            blockquote { q { (one_line(&quote.text)) } }
            dl.marks {
                @for (dimension, mark) in DIMENSIONS.into_iter().zip(score.dimensions()) {
                    dt { (dimension) }
                    dd { (charts::meter(mark.into(), BEST_MARK)) (mark) }
                }
            }
            figcaption {
                b { (one_line(&quote.speaker)) } ", " (source) br;
                b { (score.grade) " " (score.total) "/20" } ", " (testimonials::status(entry)) ". " (one_line(&score.reason))
            }
        }
    }
}

/// A column for each run, of its quotes by grade.
fn history(evals: &[Eval]) -> Markup {
    let counts = |eval: &Eval| testimonials::by_grade(eval.counts).map(|count| count as f64);
    let tallest = evals.iter().map(|eval| counts(eval).iter().sum()).fold(1.0, f64::max);
    html! {
        figure {
            div.history role="img" aria-label="The quotes of each run by grade, oldest first" {
                @for eval in evals {
                    span {
                        @for (grade, count) in Grade::ALL.into_iter().zip(counts(eval)) {
                            i class=(tone(grade)) style=(format!("height:{:.1}%", count / tallest * 100.0)) {}
                        }
                    }
                }
            }
            figcaption.legend {
                @for grade in Grade::ALL { span class=(tone(grade)) { i {} (grade) } }
                span { "Quotes in each run, oldest first" }
            }
        }
    }
}

fn tone(grade: Grade) -> &'static str {
    match grade {
        Grade::High => "high",
        Grade::Medium => "medium",
        Grade::Low => "low",
    }
}
