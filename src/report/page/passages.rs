//! A tracker's citations and nearest misses, each with its passage.

use maud::{Markup, html};

use crate::document::html::words;
use crate::formats::text::{counted, one_line, shorten, steers_display};
use crate::report::answer::place;
use crate::report::tracking::Tracking;
use crate::report::{JobReport, Report, trackers};
use crate::usage::citations::{Finding, Sighting};

const OPEN_CITATIONS: usize = 3;

pub fn render(report: &Report, job: &JobReport, tracker: &Tracking) -> Markup {
    let (earlier, latest) = tracker.citations.split_at(tracker.citations.len().saturating_sub(OPEN_CITATIONS));
    html! {
        h3 { "Citations" }
        p { (super::charts::cited_weeks(&tracker.weeks)) " " (words(&trackers::standing(report, job, tracker))) }
        @if !tracker.keywords.is_empty() {
            p.keywords { "Keywords " @for keyword in &tracker.keywords { code { (shorten(keyword, 80)) } " " } }
        }
        @for citation in latest.iter().rev() { (passage(report, citation)) }
        @if !earlier.is_empty() {
            details.more {
                summary { (counted(earlier.len(), "earlier citation")) }
                @for citation in earlier.iter().rev() { (passage(report, citation)) }
            }
        }
        @if !tracker.nearest_misses.is_empty() {
            details.more open[tracker.citations.is_empty()] {
                summary { "Nearest misses, too weak to count" }
                @for miss in &tracker.nearest_misses { (passage(report, miss)) }
            }
        } @else if tracker.citations.is_empty() && tracker.chances > 0 && !tracker.keywords.is_empty() {
            p { "No keyword, and no fact from its output, came up." }
        }
    }
}

fn passage(report: &Report, evidence: &Sighting) -> Markup {
    html! {
        figure.passage.counted[evidence.counted] {
            blockquote { (highlighted(evidence)) }
            figcaption { (place(report.web.as_ref(), &evidence.article, Some(evidence.line))) " " (words(&one_line(&evidence.why))) }
            @if let Some(origin) = &evidence.origin {
                p { "From " (place(report.web.as_ref().map(|web| web.at(origin.commit.as_deref())).as_ref(), &origin.path, Some(origin.line))) " " q { (words(&one_line(&origin.excerpt))) } }
            }
        }
    }
}

fn highlighted(Finding { excerpt, highlight, .. }: &Finding) -> Markup {
    let shown = |part: &str| words(&part.replace(steers_display, " "));
    html! {
        @match excerpt.get(highlight.clone()).filter(|matched| !matched.is_empty()) {
            Some(matched) => {
                (shown(&excerpt[..highlight.start])) mark { (shown(matched)) } (shown(&excerpt[highlight.end..]))
            }
            None => (shown(excerpt)),
        }
    }
}
