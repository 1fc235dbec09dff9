//! The table of jobs, whose rows open to show their evidence.

use maud::{Markup, html};

use super::{charts, detail, words};
use crate::checks::verdict::jobs::UseState;
use crate::report::columns::{self, Column};
use crate::report::{JobReport, Report};

pub fn section(report: &Report) -> Markup {
    let columns = columns::shown(&report.totals);
    let dearest_week = charts::dearest_week(report);
    let weeks_track = if dearest_week.is_some() { " 5.2rem" } else { "" };
    let tracks: String = columns.iter().map(|column| track(*column)).collect();
    html! {
        @if !report.jobs.is_empty() {
            section {
                div.heading { h2 { "Jobs" } p { "Open a row for its runs, its uses and its cost by week." } }
                (controls(&columns))
                div.card.jobs style={ "--tracks:minmax(0,1.5fr) 5.2rem minmax(0,1.4fr)" (weeks_track) (tracks) } {
                    div.titles {
                        span data-sorts="Name" { "Job" }
                        span { "Output, use" }
                        span { "Runs by day" }
                        @if dearest_week.is_some() { span { "Cost by week" } }
                        @for column in &columns { span.number data-sorts=(column.title()) { (column.title()) } }
                    }
                    div.rows { @for job in &report.jobs { (row(report, job, &columns, dearest_week)) } }
                    div.total {
                        b.name { "All jobs" } span {} span {}
                        @if dearest_week.is_some() { span {} }
                        @for column in &columns { (figure(*column, &column.total(&report.totals))) }
                    }
                }
                (charts::legend(report.date, dearest_week))
            }
        }
    }
}

/// Hidden until the script that drives them runs.
fn controls(columns: &[Column]) -> Markup {
    let states = ["working", "idle", "blocked", "failing", "stopped", "unused"];
    html! {
        div.controls hidden {
            label { "Find " input #find type="search" autocomplete="off"; }
            label { "Show "
                select #show {
                    option value="" { "all" }
                    option value="advised" { "with advice" }
                    option value="scheduled" { "scheduled" }
                    @for state in states { option { (state) } }
                }
            }
            label { "Sort by "
                select #sort {
                    option value="" { "what to do first" }
                    option { "Name" }
                    @for column in columns { option { (column.title()) } }
                }
            }
            output #count aria-live="polite" {}
        }
    }
}

fn row(report: &Report, job: &JobReport, columns: &[Column], dearest_week: Option<f64>) -> Markup {
    let summary = &job.summary;
    let flags = [(summary.advice.is_some(), " advised"), (summary.is_scheduled(), " scheduled")];
    let flags: String = flags.into_iter().filter(|(is, _)| *is).map(|(_, flag)| flag).collect();
    let advice = columns::advice(summary);
    html! {
        details.job.off[!summary.is_scheduled()] id={ "job-" (summary.name) } data-name=(summary.name)
            data-is={ (summary.output) " " (summary.use_state) (flags) } {
            summary {
                span.name {
                    b { (summary.name) }
                    @if !advice.is_empty() { " " span class={ "badge " (advice) } { (advice) } }
                    small { (words(&columns::schedule(summary))) }
                }
                span.cell.state { span class=(summary.output) { (summary.output) } " " small class=(summary.use_state) { (use_in_words(job)) } }
                span.cell.days { span.label { "Runs by day " } (charts::days(job, report.date)) }
                @if let Some(dearest) = dearest_week {
                    span.cell { span.label { "Cost by week " } (charts::weeks(&summary.spending.weeks, dearest)) }
                }
                @for column in columns { (figure(*column, &column.cell(summary))) }
            }
            (detail::render(report, job))
        }
    }
}

fn use_in_words(job: &JobReport) -> String {
    match job.summary.use_state {
        UseState::Unknown => "use unknown".to_owned(),
        known => known.to_string(),
    }
}

fn figure(column: Column, text: &str) -> Markup {
    html! {
        span.cell.number.estimate[text.starts_with('≈')] {
            span.label { (column.title()) " " } span.figure data-column=(column.title()) { (text) }
        }
    }
}

fn track(column: Column) -> &'static str {
    match column {
        Column::Runs | Column::Reruns => " 3.1rem",
        Column::Recorded | Column::Monthly | Column::Saving => " 5rem",
    }
}
