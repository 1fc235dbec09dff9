//! What an open row shows: the passages that were counted, and the arithmetic of each figure.

use maud::{Markup, html};

use crate::checks::verdict::demotion::ToMonthly;
use crate::fleet::{Basis, ModelUse};
use crate::formats::text::{compact, counted, one_line, shorten, steers_display};
use crate::report::columns::NONE;
use crate::report::phrase::{Phrase, code};
use crate::report::row::{Role, Row};
use crate::report::tracking::Tracking;
use crate::report::{Report, words};
use crate::usage::citations::{Evidence, Finding};

const OPEN_CITATIONS: usize = 3;
const MODEL_COLUMNS: [&str; 7] = ["Model", "Runs", "Input", "Output", "Cache read", "Cache write", "Cost"];

pub fn render(report: &Report, row: &Row) -> Markup {
    let models = row.cost.models.iter().map(|used| (used.model.as_str(), model_cells(used)));
    html! {
        div.detail {
            @if let Some(tracker) = &row.tracker { div { (evidence(report, row, tracker)) } }
            div {
                h3 { "The arithmetic" }
                dl.sums {
                    @for (label, working) in workings(row) { dt { (label) } dd { (Phrase(working)) } }
                }
                @if !row.cost.models.is_empty() { (super::table("Recorded runs", &MODEL_COLUMNS, models)) }
            }
        }
    }
}

fn evidence(report: &Report, row: &Row, tracker: &Tracking) -> Markup {
    let (earlier, latest) = tracker.citations.split_at(tracker.citations.len().saturating_sub(OPEN_CITATIONS));
    html! {
        h3 { "The evidence" }
        @if !words::is_notable(row) { p { (words::case(row, tracker, report.date)) } }
        @if !tracker.keywords.is_empty() {
            p.keywords { "Keywords " @for keyword in &tracker.keywords { code { (shorten(keyword, 80)) } " " } }
        }
        @for citation in latest.iter().rev() { (passage(citation)) }
        @if !earlier.is_empty() {
            details.more {
                summary { (counted(earlier.len(), "earlier citation")) }
                @for citation in earlier.iter().rev() { (passage(citation)) }
            }
        }
        @if !tracker.nearest_misses.is_empty() {
            details.more open[row.role == Role::Uncited] {
                summary { "Nearest misses, too weak to count" }
                @for miss in &tracker.nearest_misses { (passage(miss)) }
            }
        } @else if tracker.citations.is_empty() && tracker.chances > 0 && !tracker.keywords.is_empty() {
            p { "No keyword, and no fact from its output, came up." }
        }
    }
}

fn passage(evidence: &Evidence) -> Markup {
    let place = |path: &dyn std::fmt::Display, line: usize| html! { code { (one_line(&format!("{path}:{line}"))) } };
    html! {
        figure.passage.counted[evidence.counted] {
            blockquote { (highlighted(evidence)) }
            figcaption { (place(&evidence.article, evidence.line)) " " (one_line(&evidence.why)) }
            @if let Some(origin) = &evidence.origin {
                p { "From " (place(&origin.path, origin.line)) " " q { (one_line(&origin.excerpt)) } }
            }
        }
    }
}

fn highlighted(Finding { excerpt, highlight, .. }: &Finding) -> Markup {
    let shown = |part: &str| part.replace(steers_display, " ");
    html! {
        @match excerpt.get(highlight.clone()).filter(|matched| !matched.is_empty()) {
            Some(matched) => {
                (shown(&excerpt[..highlight.start])) mark { (shown(matched)) } (shown(&excerpt[highlight.end..]))
            }
            None => (shown(excerpt)),
        }
    }
}

fn model_cells(used: &ModelUse) -> Vec<String> {
    let cost = used.usd.map_or_else(|| NONE.to_owned(), |usd| usd.to_string());
    [used.runs.to_string()].into_iter().chain(used.tokens.kinds().map(compact)).chain([cost]).collect()
}

/// Each figure of the row, and how it was reached, as a [`Phrase`]'s text.
fn workings(row: &Row) -> Vec<(&'static str, String)> {
    let per_citation = row.tracker.as_ref().and_then(|tracker| tracker.per_citation.as_ref()).map(|each| {
        format!("{} since {} ÷ {} = **{}**", each.usd_spent, each.since, counted(each.citations, "citation"), each.usd)
    });
    let judged = row.judgments.map(|tally| {
        let sessions = counted(tally.judged, "judged session");
        format!("Of {sessions}: {} applied, {} completed, {} unclear.", tally.applied, tally.completed, tally.unknown)
    });
    let edit = match &row.demotion {
        ToMonthly::Edit { from, to } => format!("{} → {}. ", code(from), code(to)),
        ToMonthly::Note(_) => String::new(),
    };
    let workings = [
        ("Runs", Some(runs(row))),
        ("Applied", judged),
        ("Spent", spent(row)),
        ("Per citation", per_citation),
        ("Per month", monthly(row)),
        ("Demotion", Some(edit + &words::demotion(row))),
    ];
    workings.into_iter().filter_map(|(label, working)| Some((label, working?))).collect()
}

fn runs(row: &Row) -> String {
    let (runs, counter, rows) = (row.cost.runs, code("cron-state.json"), code("token-usage.csv"));
    match (runs.total, runs.basis) {
        (None, _) => "No count is on record for this day.".to_owned(),
        (Some(total), Basis::Counter) => format!("**{total}** in {counter}, of which {rows} has {}.", runs.recorded),
        (Some(total), Basis::Rows) => format!("At least **{total}**: the rows of {rows}, with no count in {counter}."),
        (Some(total), Basis::Prorated) => {
            format!("About **{total}**: the total in {counter}, cut to the share of {rows} that is not later.")
        }
    }
}

fn spent(row: &Row) -> Option<String> {
    let (usd, runs) = (row.cost.usd?, row.cost.runs.total?);
    let partial = if row.cost.is_partial() { ", without the models that have no price" } else { "" };
    Some(format!("{} × {} = **{usd}**{partial}", counted(runs as usize, "run"), usd.times(1.0 / runs as f64).precise()))
}

fn monthly(row: &Row) -> Option<String> {
    let runs = Some(format!("{:.1}", row.monthly.runs_a_month)).filter(|_| row.is_scheduled())?;
    Some(match (row.cost.usd_a_run, row.monthly.usd_a_month, &row.cost.current_model) {
        (Some(each), Some(usd), Some(model)) => {
            format!("{runs} runs × {} on {} = **{usd}**", each.precise(), code(model))
        }
        _ => format!("{runs} runs, at a cost that is not known."),
    })
}
