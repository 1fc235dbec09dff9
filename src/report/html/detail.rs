//! What an open row shows: the verdict in words, the runs, the uses, and the cost with its arithmetic.

use maud::{Markup, html};

use super::{link, passages, place, words};
use crate::checks::verdict::jobs::JobSummary;
use crate::formats::text::{counted, one_line, rounded, shorten};
use crate::report::explain::spent;
use crate::report::figures::{NONE, monthly};
use crate::report::job::JudgedRun;
use crate::report::phrase::Phrase;
use crate::report::todo::Todo;
use crate::report::{JobReport, Report, columns};
use crate::usage::{Place, Use, UseKind};

const OPEN: usize = 5;
/// Beyond these, `explain` has them.
const MOST: usize = 120;

pub fn render(report: &Report, job: &JobReport) -> Markup {
    let summary = &job.summary;
    let tracker = report.skill(&summary.name).and_then(|row| row.tracker.as_ref());
    // A tracker's citations are shown with their passages.
    let uses: Vec<&Use> =
        job.uses.iter().filter(|found| found.kind != UseKind::Citation || tracker.is_none()).collect();
    html! {
        div.detail {
            div {
                h3 { "Verdict" }
                (verdict(report, summary))
                @if let Some(advice) = &summary.advice { div class={ "advice " (advice.action) } { (super::advice(report, &Todo { job: summary, advice })) } }
                @if !job.runs.is_empty() { h3 { "Latest runs" } (newest_first(job.runs.iter().map(|it| run(report, it)), "run")) }
                @if !job.outputs.is_empty() {
                    details.more {
                        summary { (counted(job.outputs.len(), "output")) }
                        ul.entries { @for path in job.outputs.iter().rev().take(MOST) { li { (place(report, path, None)) } } }
                    }
                }
            }
            div {
                (cost(summary))
                @if !uses.is_empty() { h3 { "Latest uses" } (newest_first(uses.iter().map(|found| one_use(report, found)), "use")) }
                @if let Some(tracker) = tracker { (passages::render(report, tracker)) }
            }
        }
    }
}

fn verdict(report: &Report, job: &JobSummary) -> Markup {
    let judged = report.skill(&job.name).and_then(|row| row.judgments);
    html! {
        p { (words(&format!("It {}.", one_line(&job.output_why)))) }
        @if let Some(schedule) = &job.schedule {
            p { "Schedule: " (words(&columns::schedule(job))) " (" (place(report, &schedule.file, Some(schedule.line))) ")." }
        }
        @if let Some(tally) = judged {
            p { "Of " (counted(tally.judged, "judged session")) ": " (tally.applied) " applied, " (tally.completed) " completed, " (tally.unknown) " unclear." }
        }
        @for reason in &job.unseen { p.soft { (Phrase::of_text(reason)) } }
    }
}

fn newest_first(oldest_first: impl DoubleEndedIterator<Item = Markup>, noun: &str) -> Markup {
    let entries: Vec<Markup> = oldest_first.rev().take(MOST).collect();
    let (latest, earlier) = entries.split_at(entries.len().min(OPEN));
    html! {
        ul.entries { @for entry in latest { li { (entry) } } }
        @if !earlier.is_empty() {
            details.more {
                summary { (counted(earlier.len(), &format!("earlier {noun}"))) }
                ul.entries { @for entry in earlier { li { (entry) } } }
            }
        }
    }
}

fn run(report: &Report, JudgedRun { run, judge }: &JudgedRun) -> Markup {
    html! {
        (link(run.address(report.web.as_ref()).as_deref(), words(&run.date.to_string())))
        " " b class=(run.outcome) { (run.outcome) } " "
        span.soft { (words(&shorten(&run.reason, 240))) }
        @if let Some(found) = judge { " Judge: " (found) "." }
    }
}

fn one_use(report: &Report, found: &Use) -> Markup {
    html! {
        (words(&format!("{} {} ", found.date, shorten(&found.why, 400))))
        @match &found.place {
            Place::File { path, line } => (place(report, path, *line)),
            Place::Url(address) => (link(Some(address), html! { code { (one_line(address)) } })),
        }
    }
}

fn cost(job: &JobSummary) -> Markup {
    let spending = &job.spending;
    let month = monthly(job)
        .zip(spending.usd_a_due_run)
        .map(|(usd, each)| format!("about {usd}: {} runs at {} each", rounded(spending.runs_a_month), each.precise()));
    let sums = [
        ("Last 30 days", spent(spending.last_30_days)),
        ("The 30 before", spent(spending.previous_30_days)),
        ("A month", month),
    ];
    let weeks = spending.weeks.iter().rev().filter(|week| week.spent.runs.is_some());
    let weeks: Vec<(String, Vec<String>)> = weeks
        .map(|week| {
            let cells = [week.spent.runs.map(|runs| runs.to_string()), week.spent.usd.map(|usd| usd.to_string())];
            (week.monday.to_string(), cells.map(|cell| cell.unwrap_or_else(|| NONE.to_owned())).into())
        })
        .collect();
    html! {
        @if sums.iter().any(|(_, sum)| sum.is_some()) {
            h3 { "Cost" }
            dl.sums { @for (label, sum) in &sums { @if let Some(sum) = sum { dt { (label) } dd { (words(sum)) } } } }
        }
        @if !weeks.is_empty() {
            details.more {
                summary { "By week" }
                (super::table("As recorded", &["Week from", "Runs that week", "Cost that week"], weeks.iter().map(|(monday, cells)| (monday.as_str(), cells.clone()))))
            }
        }
    }
}
