//! A workflow's runs: GitHub says whether each failed, and its commits and items say whether it produced.

use chrono::TimeDelta;

use super::{GitHubRecords, failure};
use crate::fleet::{Activity, FleetKind, Job, Outcome, Run, Work};
use crate::formats::date::{Date, Period, days_before};
use crate::formats::text::shorten;
use crate::services::github::{Conclusion, Item, WorkflowRun, WorkflowRuns};

const RUNS_TIMED: usize = 20;
/// Steps that deliver without a commit or a new item, so that a run with neither may still have produced.
const UNSEEN_STEPS: [&str; 16] = [
    "add-comment",
    "add-labels",
    "update-issue",
    "update-discussion",
    "update-pull-request",
    "update-project",
    "push-to-pull-request",
    "target-repo",
    "dispatch-workflow",
    "assign-to",
    "issue comment",
    "pr comment",
    "issue edit",
    "createcomment",
    "issues.update",
    "/comments",
];

/// `strays` are the items that no job is known to have opened.
pub fn add(job: &Job, records: &GitHubRecords, strays: &[&Item], activity: &mut Activity, period: Period) {
    match records.runs.get(&job.name) {
        Some(Ok(listed)) => with_listed_runs(job, records, strays, listed, activity, period),
        other => {
            activity
                .unseen
                .extend(other.and_then(|runs| runs.as_ref().err()).map(|error| failure(error, "its runs", "actions")));
            activity.lacks_runs = other.is_some();
            with_items_as_runs(activity);
        }
    }
    activity.runs.sort_by_key(|run| run.date);
    activity.last_seen = activity.last_seen.max(activity.runs.last().map(|run| run.date));
}

/// Without the list of runs, each day with a new item shows one. A commit may be that item's merge.
fn with_items_as_runs(activity: &mut Activity) {
    if activity.items.is_empty() {
        return;
    }
    let has_merges = activity.items.iter().any(|item| item.merged);
    activity.runs.retain(|run| !has_merges && activity.items.iter().all(|item| item.date() != run.date));
    let days = activity.items.chunk_by(|a, b| a.date() == b.date()).map(|day| &day[0]);
    activity.runs.extend(days.map(|item| run(item.date(), Outcome::Produced, opened(item), &item.url)));
}

fn with_listed_runs(
    job: &Job,
    records: &GitHubRecords,
    strays: &[&Item],
    listed: &WorkflowRuns,
    activity: &mut Activity,
    period: Period,
) {
    let runs: Vec<&WorkflowRun> =
        listed.runs.iter().rev().filter(|run| period.contains(run.created_at.date_naive())).collect();
    let Some(first) = runs.first().map(|run| run.created_at.date_naive()) else { return with_items_as_runs(activity) };
    let seen_from = silence_tells_from(job, records, activity);
    let (earlier, mut commits): (Vec<Run>, Vec<Run>) =
        std::mem::take(&mut activity.runs).into_iter().partition(|run| run.date < first);
    activity.runs = earlier;
    for listed in &runs {
        let date = listed.created_at.date_naive();
        let failed = |reason: &str| run(date, Outcome::Failed, reason.to_owned(), &listed.html_url);
        activity.runs.push(match listed.conclusion {
            Some(Conclusion::Failure) => failed("The workflow run failed"),
            Some(Conclusion::TimedOut) => failed("The workflow run timed out"),
            Some(Conclusion::StartupFailure) => failed("The workflow could not start"),
            Some(Conclusion::Success) => succeeded(
                listed,
                &activity.items,
                &mut commits,
                seen_from.is_some_and(|from| from <= date) && !strays.iter().any(|item| is_during(listed, item)),
            ),
            Some(Conclusion::Other) | None => continue,
        });
    }
    activity.minutes_a_run = minutes(&runs);
    activity.last_seen = activity.last_seen.max(runs.last().map(|run| run.created_at.date_naive()));
    activity.watched_since = Some(first);
    activity.coverage = crate::fleet::Coverage::Runs;
    activity.runs_known_from = first.succ_opt().filter(|_| !listed.is_whole);
    if !listed.is_whole && first >= days_before(period.to, 29) {
        activity.unseen.push(format!("There are so many runs that only those since {first} were read."));
    }
}

/// Each of `commits` shows one run, so it is taken out once it has.
fn succeeded(listed: &WorkflowRun, items: &[Item], commits: &mut Vec<Run>, silence_tells: bool) -> Run {
    let (date, url) = (listed.created_at.date_naive(), &listed.html_url);
    let commit = commits.iter().position(|commit| (date..=listed.updated_at.date_naive()).contains(&commit.date));
    match (items.iter().find(|item| is_during(listed, item)), commit.map(|at| commits.remove(at))) {
        (Some(item), _) => run(date, Outcome::Produced, opened(item), url),
        (None, Some(commit)) => Run { date, url: Some(url.clone()), ..commit },
        (None, None) if silence_tells => run(date, Outcome::Quiet, "It committed and opened nothing".to_owned(), url),
        (None, None) => run(date, Outcome::Produced, "The workflow run succeeded".to_owned(), url),
    }
}

fn is_during(run: &WorkflowRun, item: &Item) -> bool {
    (run.created_at..=run.updated_at + TimeDelta::minutes(1)).contains(&item.created_at)
}

/// The day from which we would have seen, and known for the job's, whatever a run delivered.
fn silence_tells_from(job: &Job, records: &GitHubRecords, activity: &Activity) -> Option<Date> {
    let (signature, instructions) = (&job.signature, job.instructions.to_lowercase());
    let opens_items = signature.opens_issues || signature.opens_pull_requests;
    let delivers_unseen = signature.delivers_elsewhere
        || signature.has_unknown_steps
        || UNSEEN_STEPS.iter().any(|step| instructions.contains(step));
    let knows_its_items =
        job.fleet == FleetKind::Agentic || !activity.items.is_empty() || !signature.item_titles.is_empty();
    let knows_its_commits = activity.last_seen.is_some() || activity.watched_since.is_some();
    let is_recognised = if opens_items { knows_its_items } else { signature.commits && knows_its_commits };
    let saw_all = activity.unseen.is_empty() && activity.unseen_items.is_empty();
    let listed_from =
        records.listings.values().flatten().map(|listing| listing.complete_from).max().filter(|_| opens_items);
    (job.work != Work::Automation && is_recognised && saw_all && !delivers_unseen)
        .then(|| listed_from.unwrap_or(Date::MIN))
}

/// The median time from a recent run's start to its end.
fn minutes(runs: &[&WorkflowRun]) -> Option<f64> {
    let worked =
        runs.iter().rev().filter(|run| run.conclusion.is_some_and(|conclusion| conclusion != Conclusion::Other));
    let seconds = worked
        .take(RUNS_TIMED)
        .map(|run| (run.updated_at - run.run_started_at.unwrap_or(run.created_at)).num_seconds());
    let mut seconds: Vec<i64> = seconds.filter(|seconds| *seconds > 0).collect();
    seconds.sort_unstable();
    seconds.get(seconds.len() / 2).map(|seconds| *seconds as f64 / 60.0)
}

fn opened(item: &Item) -> String {
    format!("Opened {} {}: {}", item.kind.noun(), item.number, shorten(&item.title, 160))
}

fn run(date: Date, outcome: Outcome, reason: String, url: &str) -> Run {
    Run { url: Some(url.to_owned()), ..Run::new(date, outcome, reason) }
}
