//! What an open row shows: the verdict in words, the runs, the uses, and the cost with its arithmetic.

use maud::{Markup, html};

use super::{charts, passages};
use crate::assess::{Assessment, WeekSpent};
use crate::document::html::words;
use crate::document::{Block, text};
use crate::fleet::State;
use crate::formats::text::{counted, one_line, shorten};
use crate::proposals::Reason;
use crate::report::answer::{self, place};
use crate::report::excerpts::LATEST_RUNS;
use crate::report::figures::{NONE, costs, recorded, use_in_full};
use crate::report::job::{JudgedRun, OpenedItem};
use crate::report::{JobReport, Report, explain, table};
use crate::usage::{Use, UseKind};

/// Beyond these, `explain` has them.
const MOST: usize = 120;

pub fn render(report: &Report, job: &JobReport) -> Markup {
    let summary = &job.summary;
    let tracker = job.tracker.as_ref();
    // A tracker's citations are shown with their passages.
    let uses: Vec<&Use> =
        job.uses.iter().filter(|found| found.kind != UseKind::Citation || tracker.is_none()).collect();
    html! {
        div.detail {
            div {
                h3 { "Verdict" }
                (verdict(report, summary))
            }
            div { (cost(report, summary)) }
            (super::options::list(summary))
            div {
                (newest_first("run", &job.runs, |it| run(report, it)))
                (newest_first("item", &job.items, item))
                @if !job.outputs.is_empty() {
                    details.more {
                        summary { (counted(job.outputs.len(), "file")) " written" }
                        ul.entries {
                            @for (path, commit) in job.outputs.iter().rev().take(MOST) {
                                li { (place(report.web.as_ref().map(|web| web.at(commit.as_deref())).as_ref(), path, None)) }
                            }
                        }
                        (left_out(job.outputs.len()))
                    }
                }
            }
            div {

                (newest_first("use", &uses, |found| one_use(report, found)))
                @if let Some(tracker) = tracker { (passages::render(report, job, tracker)) }
            }

        }
    }
}

fn verdict(report: &Report, job: &Assessment) -> Markup {
    let judged = report.judgments.get(&job.name);
    // Advice for an idle job counts its quiet runs too, over the days of its replay.
    let is_in_advice = job.advice.as_ref().is_some_and(|advice| {
        advice.why.finding.contains(&job.output_why) || advice.reason == Reason::Idle && job.output == State::Idle
    });
    html! {
        @if let Some(advice) = &job.advice { @let step = answer::step(job, advice, report.web.as_ref());
            div class={ "advice " (step.tone) } { (step) } }
        @if !is_in_advice { p { (words(&format!("It {}.", one_line(&job.output_why)))) } }
        @if let Some(schedule) = &job.schedule {
            p { "Schedule: " (words(&table::schedule(job))) ", in " (place(report.web.as_ref(), &schedule.file, Some(schedule.line))) "." }
        }
        p { "Use: " (use_in_full(job)) "." }
        @if let Some(tally) = judged {
            p { "Of " (counted(tally.judged, "judged session")) ": " (tally.applied) " applied, " (tally.completed) " completed, " (tally.unknown) " unclear." }
        }
        @for reason in &job.unseen { p.soft { (text(reason)) } }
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

fn run(report: &Report, judged @ JudgedRun { run, excerpt, .. }: &JudgedRun) -> Markup {
    html! {
        span.figure { (text(run.date).linked(run.address(report.web.as_ref()))) }
        div {
            b { (explain::outcome(judged)) } " "
            span.soft { (words(&shorten(&run.reason, 240))) }

            @if let Some(path) = run.path.as_ref().filter(|_| !excerpt.is_empty()) {
                details.log {
                    summary { "What the log says" }
                    blockquote { @for line in excerpt { p { (words(line)) } } p { (place(report.web.as_ref(), path, run.line)) } }
                }
            }
        }
    }
}

fn item(item: &OpenedItem) -> Markup {
    html! {
        span.figure { (item.date) }
        div {
            (text(format!("{} #{}", item.kind, item.number)).linked(Some(item.url.clone()))) " " (words(&item.title)) " "
            @if item.used { b.used { "used" } } @else { span.soft { "(no use seen)" } }
        }
    }
}

fn one_use(report: &Report, found: &Use) -> Markup {
    html! {
        span.figure { (found.date) }
        div {
            (words(&shorten(&found.why, 400))) " "
            (explain::place_of_use(found, report.web.as_ref()))
        }
    }
}

fn cost(report: &Report, job: &Assessment) -> Markup {
    let sums = costs(job);
    let row = |week: &WeekSpent| {
        let so_far = if charts::is_unfinished(week, report.date) { " (so far)" } else { "" };
        let cost = recorded(&week.spent).unwrap_or_else(|| NONE.to_owned());
        Some(vec![text(format!("{}{so_far}", week.monday)), text(week.spent.runs?), text(cost)])
    };
    let weeks: Vec<_> = job.spending.weeks.iter().rev().filter_map(row).collect();
    html! {
        @if !sums.is_empty() { h3 { "Runs and cost" } (Block::Facts(sums)) }
        @if !weeks.is_empty() {
            details.more.by-week {
                summary { "By week" }
                (Block::table(&["Week from", "Runs that week", "Cost that week"], &[1, 2], weeks))
            }
        }
    }
}
