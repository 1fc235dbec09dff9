//! A workflow's runs: GitHub says whether each failed, and its commits and items say whether it produced.

use super::costs::{Costs, in_footer};
use super::deliveries::{self, Deliveries};
use super::failures::Failures;
use super::owners::Opened;
use super::{GitHubRecords, failure, own_runs};
use crate::fleet::{Activity, Cost, Coverage, Dollars, Fleet, Job, Outcome, Run, Start};
use crate::formats::date::{Date, Period, days_after, days_before};
use crate::services::github::{Conclusion, Item, RunList, Trigger, WorkflowRun};

/// A list that is cut to less than this is worth a word.
const DAYS_OF_A_MONTH: u64 = 29;

pub fn add(job: &Job, records: &GitHubRecords, opened: &Opened<'_>, activity: &mut Activity, fleet: &Fleet) {
    let listed = records.runs.get(&job.name);
    let error = listed.and_then(|listed| listed.as_ref().map_or_else(Some, |list| list.cut.as_ref()));
    match listed.and_then(|listed| listed.as_ref().ok()).filter(|list| !list.runs.is_empty()) {
        Some(list) => with_listed_runs(job, records, opened, list, activity, fleet),
        None => {
            let commits = std::mem::take(&mut activity.runs);
            activity.runs = deliveries_as_runs(commits, &opened.own, records.within(fleet.period));
            // Its runs were deleted or never started, and neither is a quiet run.
            if listed.is_some_and(Result::is_ok) {
                activity.coverage = Coverage::Deliveries;
            }
        }
    }
    activity.unseen.extend(error.map(|error| failure(error, "its runs", "actions")));
    activity.lacks_runs |= error.is_some();
    activity.runs.sort_by_key(|run| (run.date, run.at));
    activity.last_seen = activity.last_seen.max(activity.runs.last().map(|run| run.date));
}

/// Where no run is listed, each commit shows one, and so do the items of one moment.
fn deliveries_as_runs(mut commits: Vec<Run>, items: &[&Item], period: Period) -> Vec<Run> {
    let items: Vec<&Item> = items.iter().copied().filter(|item| period.contains(item.date())).collect();
    // A commit may be an item's merge, or come from the same run.
    let has_merges = items.iter().any(|item| item.merged);
    commits.retain(|run| !has_merges && items.binary_search_by_key(&run.date, |item| item.date()).is_err());
    let batches = items.chunk_by(|a, b| (b.created_at - a.created_at).num_minutes() < 10);
    commits.extend(batches.map(|batch| Run {
        at: Some(batch[0].created_at),
        url: Some(batch[0].url.clone()),
        cost: Cost { model_usd: in_footer(batch[0]), ..Cost::default() },
        ..Run::new(batch[0].date(), Outcome::Produced, deliveries::opened(batch[0]))
    }));
    commits.sort_by_key(|run| (run.date, run.at));
    commits
}

fn with_listed_runs(
    job: &Job,
    records: &GitHubRecords,
    opened: &Opened<'_>,
    list: &RunList,
    activity: &mut Activity,
    fleet: &Fleet,
) {
    let (Some(oldest), own, period) = (list.runs.last(), own_runs(list, fleet.period), fleet.period) else { return };
    let (earlier, commits) = std::mem::take(&mut activity.runs)
        .into_iter()
        .partition(|run| run.at.map_or(run.date < oldest.date(), |at| at < oldest.created_at));
    let items = &opened.own[..opened.own.partition_point(|item| item.created_at < oldest.created_at)];
    let mut runs = deliveries_as_runs(earlier, items, records.within(period));
    let mut deliveries = Deliveries::of(job, records, opened, list, commits, activity, fleet);
    let failures = Failures::of(job, &own, &records.samples, fleet);
    let costs = Costs::of(job, &own, &records.samples, opened, fleet);
    for listed in &own {
        let found = match failures.reason(listed) {
            Some(reason) => Run::new(listed.date(), Outcome::Failed, reason),
            None if listed.conclusion == Some(Conclusion::Success) => deliveries.of_run(listed, opened.strays),
            // A cancelled run is no repair, and so must not part one failure from the next.
            None => match runs.last_mut().filter(|last| last.outcome == Outcome::Failed) {
                Some(last) => {
                    add_cost(&mut last.cost, &costs.of_run(listed));
                    continue;
                }
                None => Run {
                    cancelled: true,
                    ..Run::new(listed.date(), Outcome::Unknown, "The run was cancelled".to_owned())
                },
            },
        };
        runs.push(Run {
            date: listed.date(),
            at: Some(listed.created_at),
            start: if listed.event == Trigger::Schedule { Start::Schedule } else { Start::Hand },
            head: Some(listed.head_sha.clone()),
            cost: costs.of_run(listed),
            url: Some(listed.html_url.clone()),
            ..found
        });
    }
    let known_from = known_from(job, list, &runs, period);
    activity.unseen.extend(costs.unseen());
    if let Some(error) = records.unsampled.get(&job.name).filter(|_| !costs.has_samples()) {
        activity.unseen.push(failure(error, "the minutes of its runs", "actions"));
        activity.lacks_runs = true;
    }
    if let Some(day) = known_from.filter(|day| *day > days_before(period.to, DAYS_OF_A_MONTH) && list.cut.is_none()) {
        activity.unseen.push(match list.has_more() {
            true => format!("There are so many runs that only those since {day} were read."),
            false => format!("GitHub lists its runs only from {day} on."),
        });
    }
    // A run that was skipped, or is not over yet, still shows that the schedule works. Before the first, the workflow
    // may have had none.
    let started = || list.runs.iter().filter(|run| run.event == Trigger::Schedule && run.date() <= period.to);
    activity.last_seen = activity.last_seen.max(started().next().map(WorkflowRun::date));
    activity.watched_since = started().next_back().map(WorkflowRun::date).or(activity.watched_since);
    let rescheduled = activity.earlier_schedule.as_ref().map(|(day, _)| *day);
    activity.watched_since = activity.watched_since.map(|day| day.max(rescheduled.unwrap_or(day)));
    (activity.runs, activity.coverage, activity.runs_known_from) = (runs, Coverage::Runs, known_from);
}

fn add_cost(cost: &mut Cost, more: &Cost) {
    let sum = |a: Option<Dollars>, b| a.and(Dollars::total(a.into_iter().chain(b)));
    cost.minutes = cost.minutes.map(|minutes| minutes + more.minutes.unwrap_or(0.0));
    cost.minutes_usd = sum(cost.minutes_usd, more.minutes_usd);
    cost.model_usd = sum(cost.model_usd, more.model_usd);
}

/// The day from which no run is missing, unless none is in all of `period`. GitHub deletes old runs without a word, so
/// a list that ends is whole only if it ends with the workflow's first run.
fn known_from(job: &Job, list: &RunList, runs: &[Run], period: Period) -> Option<Date> {
    let oldest = list.runs.last().filter(|oldest| oldest.run_number > 1 || list.has_more())?;
    let crons = job.schedule.iter().flat_map(|schedule| &schedule.crons);
    let due = |day: Date| crons.clone().map(|cron| cron.runs_on(day) as usize).sum::<usize>();
    let shown = |day: Date| {
        let from = &runs[runs.partition_point(|run| run.date < day)..];
        from.iter().take_while(|run| run.date == day).filter(|run| run.start == Start::Schedule).count()
    };
    // Before the list, a day is whole if its commits and items show as many runs as were due.
    let mut days = std::iter::successors(Some(oldest.date()), Date::pred_opt).take_while(|day| *day >= period.from);
    days.find(|day| *day < list.from || shown(*day) < due(*day)).map(|day| days_after(day, 1))
}
