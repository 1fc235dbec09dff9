//! A job's figures in words.

use std::collections::BTreeMap;

use crate::assess::{Assessment, Basis, PriceChange, Spent, UseState};
use crate::document::{Phrase, codes, phrase, text};
use crate::fleet::{Dollars, Outcome};
use crate::formats::text::{counted, list_with_more, rounded};
use crate::usage::{Use, UseKind};

/// Stands for a figure that is not known or does not apply.
pub const NONE: &str = "–";

pub fn estimate(usd: Dollars) -> String {
    format!("≈{usd}")
}

/// A recorded cost, marked where some of the runs left no record of theirs.
pub fn recorded(spent: &Spent) -> Option<String> {
    let usd = spent.usd?;
    if spent.is_partial() { (usd.0 >= 0.005).then(|| format!("≥{usd}")) } else { Some(usd.to_string()) }
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// It follows `A run`.
pub fn price_change(change: PriceChange) -> String {
    format!("went from {} to {} in the last {} days", change.before, change.now, change.days)
}

/// What a run takes, as far as the job's files tell.
pub fn takes(job: &Assessment) -> Option<String> {
    let runners = Some(job.profile.runners.len()).filter(|count| *count > 1).map(|count| counted(count, "runner"));
    let parts: Vec<String> = job.profile.uses_model.then(|| "a model".to_owned()).into_iter().chain(runners).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// Such as `used 14×, last 05-11`.
pub fn use_in_short(job: &Assessment) -> String {
    match (job.use_state, job.last_use) {
        (UseState::Used, Some(day)) => format!("used {}×, last {}", job.usage.uses.len(), day.format("%b %-d")),
        (state, _) => state.to_string(),
    }
}

/// By whom, how often and when.
pub fn use_in_full(job: &Assessment) -> Phrase {
    let Some((first, last)) = job.usage.uses.first().zip(job.usage.uses.last()) else { return text(job.use_state) };
    let who = |found: &Use| match (&found.person, &found.by) {
        _ if found.kind == UseKind::Citation => "articles".to_owned(),
        (Some(person), _) => format!("`{person}`"),
        (None, Some(job)) => format!("`{job}`"),
        (None, None) => "people".to_owned(),
    };
    let mut counts = BTreeMap::<String, usize>::new();
    job.usage.uses.iter().for_each(|found| *counts.entry(who(found)).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let users: Vec<String> = counts.iter().map(|(who, count)| format!("{who} ({count})")).collect();
    let when = if first.date == last.date {
        format!("on {}", last.date)
    } else {
        format!("from {} to {}", first.date, last.date)
    };
    text(format!(
        "{}; {} {when}, by {}",
        job.use_state,
        counted(job.usage.uses.len(), "use"),
        list_with_more(&users, 5)
    ))
}

/// A job's runs and cost, each with its label.
pub fn costs(job: &Assessment) -> Vec<(&'static str, Phrase)> {
    let (spending, profile) = (&job.spending, &job.profile);
    // That figure leaves out runs that failed before they cost anything.
    let has_failed = job
        .activity
        .runs
        .iter()
        .rev()
        .take(spending.last_30_days.runs.unwrap_or(u64::MAX) as usize)
        .any(|run| run.outcome == Outcome::Failed && run.cost.usd().is_none());
    let real = spending
        .real_runs_a_month
        .filter(|_| !has_failed)
        .map(|runs| format!(", and about {} really run", rounded(runs)));
    let due =
        job.is_scheduled().then(|| format!("{} are due{}", rounded(spending.runs_a_month), real.unwrap_or_default()));
    let minutes = spending.minutes_a_run.map(|minutes| format!("{} billed minutes", rounded(minutes)));
    let each = Phrase::joined([spending.usd_a_run.map(Dollars::precise), minutes, spending.rests_on()], ", ");
    let parts = spending.model_usd_a_month.zip(spending.minutes_usd_a_month);
    let parts = parts.map(|(models, minutes)| format!(": {models} for models, {minutes} for minutes"));
    let wasted = spending.wasted_usd_a_month.map(|usd| format!("; {usd} of it on reruns that find nothing"));
    let found = job.timeline.found().filter(|_| job.timeline.basis == Basis::Due);
    let all = [
        ("Runs a month", due.into()),
        ("Found something", found.map(|_| format!("in {}", job.timeline.share_in_words(Outcome::Produced))).into()),
        (
            "Unchanged commit",
            job.timeline
                .unchanged()
                .map(|(part, all)| format!("in {part} of its last {}", job.timeline.counted(all)))
                .into(),
        ),
        ("A run takes", Phrase::joined([takes(job).into(), codes(profile.named_runners())], "; ")),
        ("It starts", codes(&profile.starts)),
        ("Last 30 days", spent(spending.last_30_days).into()),
        ("30 days before", spent(spending.previous_30_days).into()),
        ("A run", each),
        ("Change", spending.price_change.map(|change| format!("a run {}", price_change(change))).into()),
        ("A month", spending.usd_a_month.map(|usd| phrase![format!("about {usd}"), parts, wasted]).into()),
    ];
    all.into_iter().filter(|(_, words): &(_, Phrase)| !words.is_empty()).collect()
}

/// Such as `30 runs, including 2 reruns ($0.60); $9.00 spent`.
fn spent(spent: Spent) -> Option<String> {
    let runs = counted(spent.runs? as usize, "run");
    let reruns = spent.reruns.filter(|reruns| *reruns > 0).map(|reruns| {
        let cost = spent.reruns_usd.map(|usd| format!(" ({usd})")).unwrap_or_default();
        format!(", including {}{cost}", counted(reruns as usize, "rerun"))
    });
    let cost = spent.usd.map(|usd| match spent.priced_runs.filter(|priced| Some(*priced) != spent.runs) {
        Some(priced) => format!("; {usd} spent on the {priced} with a cost on record"),
        None => format!("; {usd} spent"),
    });
    Some(format!("{runs}{}{}", reruns.unwrap_or_default(), cost.unwrap_or_default()))
}
