//! A job's options, each on its own strip of runs, and the controls with which a reader tries them.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use maud::{Markup, html};

use crate::assess::{Assessment, Budget, Change, Fate};
use crate::document::text;
use crate::fleet::Outcome;
use crate::formats::name::JobName;
use crate::proposals::Action;
use crate::report::{Report, answer};

/// More would be too thin to tell apart.
const RUNS_DRAWN: usize = 90;
const WIDTH: f64 = 600.0;

/// Hidden until the script that drives it runs.
pub fn planner(report: &Report) -> Markup {
    let rung = |budget: Budget| {
        let edits: BTreeSet<String> = budget.changes.iter().map(|it| edit(&it.job, &it.change)).collect();
        (budget.usd_a_month, edits)
    };
    let ladder: Vec<_> = Budget::ladder(&report.assessments).into_iter().map(rung).collect();
    html! {
        @if report.assessments.iter().any(|job| !job.options.is_empty()) {
            section #planner hidden data-usd=[report.totals.usd_a_month.map(|usd| usd.0)] data-ladder=(serde_json::json!(ladder)) {
                div.heading { h2 { "Try changes" } p { "Open a job below and tick its options. Nothing changes until you run the commands." } }
                div.card.padded.plan {
                    div.choices {
                        @if !ladder.is_empty() { label { "Budget, in dollars a month " input #budget type="number" min="0" step="any" autocomplete="off"; } }
                        button #advised type="button" { "Tick the advice" }
                        button #clear type="button" { "Clear" }
                    }
                    output #outcome aria-live="polite" {}
                    ul #losses .notes {}
                    pre #commands .command hidden {}
                }
            }
        }
    }
}

pub fn list(job: &Assessment) -> Markup {
    let drawn = &job.timeline.slots[job.timeline.slots.len().saturating_sub(RUNS_DRAWN)..];
    let has_strips = job.options.iter().any(|option| strip(job, option).is_some());
    html! {
        @if !job.options.is_empty() || !job.withheld.is_empty() {
            div.options {
                h3 { "Options" }
                @if let Some((first, last)) = drawn.first().zip(drawn.last()).filter(|_| has_strips) {
                    p.legend {
                        span { (text(format!("Its last {}, {} to {}:", job.timeline.counted(drawn.len()), first.at.date_naive(), last.at.date_naive()))) }
                        span { i.good {} "finding kept apart" }
                        span { i.bad {} "merged or skipped" }
                        span { i.paid {} "run under the option; a line shows the wait" }
                    }
                }
                @for option in &job.options {
                    @let [title, loses, how] = answer::option(job, option);
                    div.option {
                        label {
                            input type="checkbox" hidden autocomplete="off" data-job=(job.name) value=(edit(&job.name, option))
                                data-saves=[option.saves_usd.map(|usd| format!("{:.2}", usd.0))] data-runs=[option.saves_runs]
                                data-command=[&option.command] data-advised[job.is_advised(option)] disabled[job.pinned];
                            span { (title) }
                        }
                        @if let Some(strip) = strip(job, option) { (strip) }
                        p.how { span.loses { (loses) } " " (how) }
                    }
                }
                @for reason in &job.withheld { p.soft { (answer::withheld(reason)) } }
            }
        }
    }
}

/// The same for each member of a chain, since one edit changes them all.
fn edit(job: &JobName, change: &Change) -> String {
    let of = change.chain.as_ref().map_or_else(|| job.to_string(), |chain| format!("chain:{chain}"));
    [Some(&of), Some(&change.action.to_string()), change.schedule.as_ref(), change.model.as_ref()]
        .into_iter()
        .flatten()
        .cloned()
        .collect::<Vec<_>>()
        .join(" ")
}

/// Today's runs above, and below them the runs that the option would leave.
fn strip(job: &Assessment, option: &Change) -> Option<Markup> {
    if option.action != Action::Gate && (option.action != Action::Slow || option.findings_kept.is_none()) {
        return None;
    }
    let (slots, fates) = (&job.timeline.slots, job.timeline.fates(&option.plan));
    let from = slots.len().saturating_sub(RUNS_DRAWN);
    let (first, last) = (slots.get(from)?.at, slots.last()?.at);
    let x = |at: DateTime<Utc>| {
        (WIDTH * (at - first).as_seconds_f64() / (last - first).as_seconds_f64().max(1.0)).min(WIDTH).round()
    };
    let [mut quiet, mut kept, mut lost, mut waits, mut runs] = [const { String::new() }; 5];
    let (mut last_run, mut last_catch) = (None, None);
    for (at, (slot, fate)) in slots.iter().zip(&fates).enumerate() {
        let is_finding = option.findings_kept.is_some() && slot.outcome <= Outcome::Unknown;
        let is_apart = is_finding && *fate != Fate::Skipped && last_catch.replace(*fate) != Some(*fate);
        if at < from {
            continue;
        }
        let (bars, top) = match (is_finding, is_apart) {
            (false, _) => (&mut quiet, 12),
            (true, true) => (&mut kept, 0),
            (true, false) => (&mut lost, 5),
        };
        *bars += &format!("M{} {top}V16", x(slot.at));
        let Some(done) = fate.moment() else { continue };
        waits.extend(is_finding.then(|| format!("M{} 16L{} 27", x(slot.at), x(done))));
        runs.extend((last_run.replace(done) != Some(done) && done <= last).then(|| format!("M{} 27v6", x(done))));
    }
    Some(html! {
        svg.replay viewBox="-2 0 604 33" preserveAspectRatio="none" aria-hidden="true" {
            @for (class, path) in [("waits", waits), ("quiet", quiet), ("good", kept), ("bad", lost), ("after", runs)] {
                @if !path.is_empty() { path class=(class) d=(path) {} }
            }
        }
    })
}
