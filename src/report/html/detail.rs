//! What an open row shows: the verdict in words, the runs, the uses, and the cost with its arithmetic.

use maud::{Markup, html};

use super::{charts, link, passages, place, words};
use crate::assess::JobSummary;
use crate::fleet::WeekSpent;
use crate::formats::text::{counted, one_line, shorten};
use crate::report::excerpts::LATEST_RUNS;
use crate::report::figures::{NONE, at_least, costs};
use crate::report::job::{JudgedRun, OpenedItem};
use crate::report::phrase::Phrase;
use crate::report::todo::Todo;
use crate::report::{JobReport, Report, columns};
use crate::usage::{Place, Use, UseKind};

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
                (newest_first("run", &job.runs, |it| run(report, it)))
                (newest_first("item", &job.items, item))
                @if !job.outputs.is_empty() {
                    details.more {
                        summary { (counted(job.outputs.len(), "file")) " written" }
                        ul.entries { @for path in job.outputs.iter().rev().take(MOST) { li { (place(report, path, None)) } } }
                        (left_out(job.outputs.len()))
                    }
                }
            }
            div {
                (cost(report, summary))
                (newest_first("use", &uses, |found| one_use(report, found)))
                @if let Some(tracker) = tracker { (passages::render(report, tracker)) }
            }
        }
    }
}

fn verdict(report: &Report, job: &JobSummary) -> Markup {
    let judged = report.skill(&job.name).and_then(|row| row.judgments);
    let is_in_advice = job.advice.as_ref().is_some_and(|advice| advice.why.finding.contains(&job.output_why));
    html! {
        @if let Some(advice) = &job.advice { div class={ "advice " (advice.action) } { (super::advice(report, &Todo { job, advice })) } }
        @if !is_in_advice { p { (words(&format!("It {}.", one_line(&job.output_why)))) } }
        @if let Some(schedule) = &job.schedule {
            p { "Schedule: " (words(&columns::schedule(job))) ", in " (place(report, &schedule.file, Some(schedule.line))) "." }
        }
        @if let Some(tally) = judged {
            p { "Of " (counted(tally.judged, "judged session")) ": " (tally.applied) " applied, " (tally.completed) " completed, " (tally.unknown) " unclear." }
        }
        @for reason in &job.unseen { p.soft { (Phrase::of_text(reason)) } }
    }
}

fn newest_first<T>(noun: &str, oldest_first: &[T], entry: impl Fn(&T) -> Markup) -> Markup {
    let (earlier, latest) = oldest_first.split_at(oldest_first.len().saturating_sub(LATEST_RUNS));
    html! {
        @if !latest.is_empty() {
            h3 { "Latest " (noun) "s" }
            ul.entries.dated { @for it in latest.iter().rev() { li { (entry(it)) } } }
        }
        @if !earlier.is_empty() {
            details.more {
                summary { (counted(earlier.len(), &format!("earlier {noun}"))) }
                ul.entries.dated { @for it in earlier.iter().rev().take(MOST) { li { (entry(it)) } } }
                (left_out(earlier.len()))
            }
        }
    }
}

fn left_out(all: usize) -> Markup {
    html! { @if all > MOST { p.soft { code { "explain --format json" } " has the other " (all - MOST) "." } } }
}

fn run(report: &Report, JudgedRun { run, judge, excerpt }: &JudgedRun) -> Markup {
    html! {
        span.figure { (link(run.address(report.web.as_ref()).as_deref(), html! { (run.date) })) }
        div {
            b class=(run.outcome) { (run.outcome) } " "
            span.soft { (words(&shorten(&run.reason, 240))) }
            @if let Some(found) = judge { " Judge: " (found) "." }
            @if let Some(path) = run.path.as_ref().filter(|_| !excerpt.is_empty()) {
                details.log {
                    summary { "What the log says" }
                    blockquote { @for line in excerpt { p { (words(line)) } } p { (place(report, path, run.line)) } }
                }
            }
        }
    }
}

fn item(item: &OpenedItem) -> Markup {
    html! {
        span.figure { (item.date) }
        div {
            (link(Some(&item.url), html! { (item.kind) " #" (item.number) })) " " (words(&item.title)) " "
            @if item.used { b.used { "used" } } @else { span.soft { "(no use seen)" } }
        }
    }
}

fn one_use(report: &Report, found: &Use) -> Markup {
    html! {
        span.figure { (found.date) }
        div {
            (words(&shorten(&found.why, 400))) " "
            @match &found.place {
                Place::File { path, line, .. } => (place(report, path, *line)),
                Place::Url(address) => (link(Some(address), html! { code { (one_line(address)) } })),
            }
        }
    }
}

fn cost(report: &Report, job: &JobSummary) -> Markup {
    let sums = costs(job);
    let row = |week: &WeekSpent| {
        let so_far = if charts::is_unfinished(week, report.date) { " (so far)" } else { "" };
        let cost = week.spent.usd.map(|usd| at_least(usd, week.spent.priced_runs < week.spent.runs));
        let cells = vec![week.spent.runs?.to_string(), cost.unwrap_or_else(|| NONE.to_owned())];
        Some((format!("{}{so_far}", week.monday), cells))
    };
    let weeks: Vec<(String, Vec<String>)> = job.spending.weeks.iter().rev().filter_map(row).collect();
    html! {
        @if !sums.is_empty() {
            h3 { "Runs and cost" }
            dl.sums { @for (label, sum) in &sums { dt { (label) } dd { (words(sum)) } } }
        }
        @if !weeks.is_empty() {
            details.more.by-week {
                summary { "By week" }
                (super::table("As recorded", &["Week from", "Runs that week", "Cost that week"], weeks.iter().map(|(monday, cells)| (monday.as_str(), cells.clone()))))
            }
        }
    }
}
