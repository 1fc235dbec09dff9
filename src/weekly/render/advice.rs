//! Advice in words, for the report and for the weekly run's terminal and summary.

use crate::assess::{Action, Advice, JobSummary};
use crate::fleet::State;
use crate::formats::markdown::escape::code;
use crate::formats::name::JobName;
use crate::formats::text::{counted, list_with_more, one_line, rounded};
use crate::process::console::{BOLD, paint};
use crate::settings;
use crate::weekly::Verdict;

const NAMES_SHOWN: usize = 8;

/// Such as `Pause builder`.
pub fn order(job: &JobName, action: Action) -> String {
    match action {
        Action::Repair => format!("Repair {job}"),
        Action::Slow => format!("Slow {job}"),
        Action::Pause => format!("Pause {job}"),
        Action::Restore => format!("Restore the schedule of {job}"),
    }
}

/// Such as `saves about $9.13 a month`: in dollars where they are known, and else in runs and minutes.
pub fn effect(advice: &Advice) -> Option<String> {
    let minutes = advice.saves_minutes.map(|minutes| format!(" and {minutes} minutes")).unwrap_or_default();
    let runs = advice.saves_runs.filter(|runs| *runs > 0.0).map(|runs| format!("{} runs{minutes}", rounded(runs)));
    let amount = advice.saves_usd.filter(|usd| usd.0 > 0.0).map(|usd| usd.to_string()).or(runs)?;
    Some(format!("{} about {amount} a month", if advice.action == Action::Repair { "wastes" } else { "saves" }))
}

/// Empty where no job is scheduled.
pub fn terminal(verdict: &Verdict) -> String {
    let item = |(job, advice): (&JobSummary, &Advice)| {
        let command = advice.command.as_ref().map(|command| format!("\n  {command}")).unwrap_or_default();
        format!(
            "{}{}\n  {}{command}",
            paint(BOLD, order(&job.name, advice.action)),
            after_title(advice),
            one_line(&advice.why.to_string())
        )
    };
    advised(verdict).map(item).chain(remarks(verdict)).collect::<Vec<_>>().join("\n")
}

pub fn markdown(verdict: &Verdict) -> String {
    let item = |(job, advice): (&JobSummary, &Advice)| {
        let command = advice.command.as_ref().map(|command| format!(" Run {}.", code(command))).unwrap_or_default();
        format!(
            "- **{}** {}{}. {}{command}\n",
            advice.action,
            code(job.name.as_str()),
            after_title(advice),
            advice.why.in_markdown()
        )
    };
    let items = Some(advised(verdict).map(item).collect::<String>()).filter(|items| !items.is_empty());
    items.map(|items| items.trim_end().to_owned()).into_iter().chain(remarks(verdict)).collect::<Vec<_>>().join("\n\n")
}

fn after_title(advice: &Advice) -> String {
    effect(advice).map(|effect| format!(": {effect}")).unwrap_or_default()
}

/// A tracker's demotion stands in the table of trackers.
fn advised(verdict: &Verdict) -> impl Iterator<Item = (&JobSummary, &Advice)> {
    verdict.jobs.iter().filter_map(|job| Some((job, job.advice.as_ref().filter(|advice| !advice.is_demotion())?)))
}

/// They read the same in a terminal and as Markdown.
fn remarks(verdict: &Verdict) -> impl Iterator<Item = String> {
    let names = |names: Vec<&JobName>| {
        list_with_more(&names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>(), NAMES_SHOWN)
    };
    let stopped: Vec<_> = verdict.jobs.iter().filter(|job| job.output == State::Stopped).map(|job| &job.name).collect();
    let scheduled = verdict.jobs.iter().filter(|job| job.is_scheduled()).count();
    let is_calm = verdict.jobs.iter().all(|job| job.advice.is_none()) && stopped.is_empty() && scheduled > 0;
    let could_propose = !verdict.proposes && advised(verdict).any(|(_, advice)| advice.is_schedule_change());
    let remarks = [
        match verdict.silent_since {
            Some(day) => Some(format!("No job has run since {day}. Check the scheduler and its keys.")),
            None => (!stopped.is_empty())
                .then(|| format!("Scheduled, but no longer running or delivering: {}.", names(stopped))),
        },
        (!verdict.unreviewed.is_empty()).then(|| {
            format!(
                "Not in the tracker file: {}. `signal-verdict init` adds trackers.",
                names(verdict.unreviewed.iter().collect())
            )
        }),
        could_propose.then(|| {
            format!("To get these as pull requests, add `verdict: {{ propose: true }}` to `{}`.", settings::PATH)
        }),
        is_calm.then(|| {
            format!(
                "No advice for {}. `signal-verdict report` shows what could not be seen.",
                counted(scheduled, "scheduled job")
            )
        }),
    ];
    remarks.into_iter().flatten()
}
