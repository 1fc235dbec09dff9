//! The table of jobs, whose rows open to show their evidence.

use maud::{Markup, html};

use super::{charts, detail};
use crate::assess::{Assessment, UseState};
use crate::document::html::words;
use crate::formats::date::Date;
use crate::formats::text::counted;
use crate::report::figures::{percent, use_in_short};
use crate::report::table::{self, Column};
use crate::report::{JobReport, Report};

/// What every row of the table shares.
struct Layout {
    /// Reruns stand under the runs, not in a column.
    columns: Vec<Column>,
    dearest_week: Option<f64>,
}

pub fn section(report: &Report) -> Markup {
    let columns = table::shown(&report.assessments).into_iter().filter(|column| *column != Column::Reruns).collect();
    let layout = Layout { columns, dearest_week: charts::dearest_week(report) };
    html! {
        @if !report.jobs.is_empty() {
            section {
                div.heading { h2 { "Jobs" } p { "Open a row for its runs, its uses and its cost by week." } }
                (controls(report, &layout.columns))
                (charts::legend(report.date, layout.dearest_week))
                div.card.jobs style={ "--tracks:" (tracks(report, &layout)) } {
                    (titles(report.date, &layout))
                    div.rows { @for job in &report.jobs { (row(report, job, &layout)) } }
                    @if !layout.columns.is_empty() { (total(report, &layout)) }
                }
                p.footnote { (table::meanings(&table::shown(&report.assessments), &report.totals)) }
            }
        }
    }
}

/// Each row is a grid of its own, so a column is given the width of its total, which is its widest figure.
fn tracks(report: &Report, layout: &Layout) -> String {
    let width = |column: &Column| {
        (column.total(&report.totals).unwrap_or_default().chars().count().max(column.title().len()) as f64 * 0.62)
            .max(4.0)
    };
    let figures: String = layout.columns.iter().map(|column| format!(" {:.1}rem", width(column))).collect();
    let weeks = if layout.dearest_week.is_some() { " 5.6rem" } else { "" };
    format!("minmax(0,1.2fr) 8rem minmax(8rem,1fr){weeks}{figures}")
}

/// Hidden until the script that drives them runs.
fn controls(report: &Report, columns: &[Column]) -> Markup {
    let count = |kind: &str| report.assessments.iter().filter(|job| kinds(job).iter().any(|its| its == kind)).count();
    let offered = ["advised", "scheduled", "working", "idle", "blocked", "failing", "stopped", "used", "unused"];
    html! {
        div.controls hidden {
            label { "Find " input #find type="search" autocomplete="off"; }
            label { "Show "
                select #show autocomplete="off" {
                    option value="" { "all (" (report.jobs.len()) ")" }
                    @for kind in offered.into_iter().filter(|kind| count(kind) > 0) {
                        option value=(kind) { (if kind == "advised" { "with advice" } else { kind }) " (" (count(kind)) ")" }
                    }
                }
            }
            label { "Sort by "
                select #sort autocomplete="off" {
                    option value="" { "what to do first" }
                    option { "Name" }
                    option { "State" }
                    @for column in columns { option { (column.title()) } }
                }
            }
            output #count aria-live="polite" {}
        }
    }
}

/// What the filter can ask for.
fn kinds(job: &Assessment) -> Vec<String> {
    let flags = [job.advice.is_some().then_some("advised"), job.is_scheduled().then_some("scheduled")];
    let flags = flags.into_iter().flatten().map(str::to_owned);
    [job.output.to_string(), job.use_state.to_string()].into_iter().chain(flags).collect()
}

fn titles(today: Date, layout: &Layout) -> Markup {
    let period = |column: &Column| match column {
        Column::Runs | Column::Reruns | Column::Spent => "30 days",
        Column::Monthly | Column::Saving => "estimate",
        Column::Due => "a month",
        Column::New | Column::Unchanged => "of runs",
    };
    html! {
        div.titles {
            span { span data-sorts="Name" { "Job" } small { "schedule" } }
            span { span data-sorts="State" { "State" } small { "use" } }
            span { "Runs by day" small.range { span { (charts::first_day(today).format("%b %-d")) } span { (today.format("%b %-d")) } } }
            @if layout.dearest_week.is_some() { span { "Cost by week" small { "one scale" } } }
            @for column in &layout.columns {
                span.number { span data-sorts=(column.title()) { (column.title()) } small { (period(column)) } }
            }
        }
    }
}

fn row(report: &Report, job: &JobReport, layout: &Layout) -> Markup {
    let summary = &job.summary;
    let advice = table::advice(summary);
    html! {
        details.job.off[!summary.is_scheduled()] id={ "job-" (summary.name) } data-name=(summary.name)
            data-state=(summary.output) data-is=(kinds(summary).join(" ")) {
            summary {
                span.name {
                    b { (summary.name) }
                    @if !advice.is_empty() { " " span class={ "badge " (advice) } { (advice) } }
                    small { (words(&table::schedule(summary))) }
                }
                span.cell.state { span class=(summary.output) { (summary.output) } " " small class=(summary.use_state) { (use_in_words(summary)) } }
                span.cell.days {
                    span.label { "Runs by day " } (charts::days(job, report.date))
                    @if let Some(since) = job.trouble_since() {
                        small class=(summary.output) { (words(&format!("{} since {since}", summary.output))) }
                    }
                }
                @if let Some(dearest) = layout.dearest_week {
                    span.cell.by-week {
                        span.label { "Cost by week " } (charts::weeks(&summary.spending.weeks, dearest, report.date))
                        @if let Some(change) = summary.spending.price_change {
                            small.figure.dearer[change.is_rise()] { (if change.is_rise() { "▲ " } else { "▼ " }) (percent(change.share())) " a run" }
                        }
                    }
                }
                @for column in &layout.columns { (figure(*column, &column.cell(summary), summary.spending.last_30_days.reruns)) }
            }
            (detail::render(report, job))
        }
    }
}

fn total(report: &Report, layout: &Layout) -> Markup {
    html! {
        div.total {
            b.name { "All jobs" } span {} span {}
            @if layout.dearest_week.is_some() { span {} }
            @for column in &layout.columns { (figure(*column, &column.total(&report.totals).unwrap_or_default(), report.totals.last_30_days.reruns)) }
        }
    }
}

fn use_in_words(job: &Assessment) -> String {
    match job.use_state {
        UseState::Unknown => "use unknown".to_owned(),
        _ => use_in_short(job),
    }
}

fn figure(column: Column, text: &str, reruns: Option<u64>) -> Markup {
    html! {
        span.cell.number.estimate[text.starts_with('≈')] {
            span.label { (column.title()) " " } span.figure data-column=(column.title()) { (text) }
            @if let Some(reruns) = reruns.filter(|reruns| column == Column::Runs && *reruns > 0) {
                " " small data-column=(Column::Reruns.title()) { (counted(reruns as usize, "rerun")) }
            }
        }
    }
}
