//! A table of skills, whose rows open to show their evidence.

use maud::{Markup, html};

use super::{charts, detail};
use crate::report::columns::{Column, Table};
use crate::report::row::{Role, Row};
use crate::report::{Report, words};

pub fn section(report: &Report, table: &Table<'_>) -> Markup {
    // The status sits under the name, and the count of recorded runs is in the detail.
    let shown = |column: &Column| column.is_figure() && *column != Column::Recorded;
    let columns: Vec<Column> = table.columns.iter().copied().filter(shown).collect();
    let dearest = report.skills.iter().filter_map(|row| row.monthly.usd_a_month).map(|usd| usd.0).fold(0.0, f64::max);
    let tracks: String = columns.iter().map(|column| format!(" {}fr", weight(*column))).collect();
    let has_weeks = columns.contains(&Column::Cited);
    html! {
        section {
            div.heading { h2 { (table.title) } p { "Open a row for the evidence behind its figures." } }
            div.card.skills style={ "--tracks:" (if has_weeks { "24fr" } else { "34fr" }) (tracks) } {
                div.titles aria-hidden="true" {
                    span { (table.subject) }
                    @for column in &columns { span class=[class(*column)] { (column.title()) } }
                }
                @for row in &table.rows { (entry(report, row, &columns, dearest)) }
            }
            @if has_weeks { (charts::strip_legend(&report.weeks)) }
        }
    }
}

fn entry(report: &Report, row: &Row, columns: &[Column], dearest: f64) -> Markup {
    let label = match row.role {
        Role::Uncited => format!("uncited · {}", Column::Status.cell(row)),
        Role::Cited => format!("cited · {}", Column::Status.cell(row)),
        Role::Untested => Column::Status.cell(row),
        Role::Writer | Role::Other => Column::Remark.cell(row),
    };
    html! {
        details class=(charts::tone(row.role)) id={ "skill-" (row.name) } {
            summary {
                span.name { b { (row.name) } @if !label.is_empty() { small { (label) } } }
                @for column in columns { (cell(report, row, *column, dearest)) }
                @if let Some(tracker) = row.tracker.as_ref().filter(|_| words::is_notable(row)) {
                    span.case { (words::case(row, tracker, report.date)) }
                }
            }
            (detail::render(report, row))
        }
    }
}

fn cell(report: &Report, row: &Row, column: Column, dearest: f64) -> Markup {
    html! {
        span class={ "cell " (class(column).unwrap_or_default()) } {
            span.label { (column.title()) " " }
            span.value {
                @match (column, &row.tracker) {
                    (Column::Cited, Some(tracker)) => (charts::strip(&report.weeks, &tracker.weeks)),
                    (Column::Monthly, _) => (charts::cost_bar(row, dearest)),
                    _ => {}
                }
                span { (column.cell(row)) }
            }
        }
    }
}

fn class(column: Column) -> Option<&'static str> {
    match column {
        Column::Cited => Some("weeks"),
        Column::Monthly => Some("monthly"),
        Column::Saving => Some("saving"),
        _ => None,
    }
}

/// A column's share of the width.
fn weight(column: Column) -> u8 {
    match column {
        Column::Cited => 22,
        Column::Monthly => 19,
        Column::LastCited => 13,
        Column::Spent | Column::PerCitation | Column::Saving => 10,
        Column::Tokens | Column::Applied => 8,
        _ => 6,
    }
}
