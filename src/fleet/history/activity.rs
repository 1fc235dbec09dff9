//! A job's runs and outputs from its commits, and whether a lack of commits says anything.

use std::collections::{BTreeMap, BTreeSet};

use super::authors::{ONE_RUN, TELLING_WEIGHT, bears_name};
use super::{Author, History};
use crate::fleet::{Activity, Dollars, Fleet, FleetKind, Job, Outcome, Output, Run, Signature, Template, Work};
use crate::formats::date::{Date, Period, days_after};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{shorten, slug};
use crate::repo::Commit;

/// In the names of files where a job keeps its place.
const STATE_WORDS: [&str; 5] = ["state", "seen", "cache", "cursor", "heartbeat"];
/// In the names of jobs that may have nothing to commit for months.
const WAITING_WORDS: [&str; 10] =
    ["monitor", "watch", "watcher", "check", "checker", "alert", "alerts", "sync", "changes", "detect"];
/// A job that commits only when something changed is missed after this many times its longest silence.
const SILENCES: i64 = 3;

const NO_HISTORY: &str = "There is no git history here; a clone would show what it committed.";

/// A commit, with the files in it that a job wrote.
type Delivery<'a> = (&'a Commit, Vec<&'a RepoPath>);

pub fn activities(fleet: &Fleet, kind: FleetKind) -> BTreeMap<JobName, Activity> {
    let can_commit = |job: &&Job| {
        let given = fleet.repo.settings.jobs.get(&job.name);
        let is_described = given.is_some_and(|given| !given.commits.0.is_empty() || !given.outputs.is_empty());
        let has_outputs = fleet.repo.settings.trackers.get(&job.name).is_some_and(|given| !given.outputs.is_empty());
        job.signature.commits || is_described || has_outputs
    };
    let jobs = || fleet.jobs.iter().filter(|job| job.fleet == kind);
    let history = jobs().any(|job| can_commit(&job)).then(|| fleet.history()).flatten();
    let deliveries = history.map(deliveries).unwrap_or_default();
    let of = |job: &Job| {
        let mut activity = match history {
            _ if !can_commit(&job) => Activity::default(),
            Some(history) => activity(job, deliveries.get(&job.name).map_or(&[], Vec::as_slice), history, fleet.period),
            None => Activity { unseen: vec![NO_HISTORY.to_owned()], ..Activity::default() },
        };
        let given = fleet.repo.settings.jobs.get(&job.name);
        activity.usd_a_run = given.and_then(|given| given.usd_a_run).map(|usd| Dollars(usd.0));
        (job.name.clone(), activity)
    };
    jobs().map(of).collect()
}

/// Oldest first.
fn deliveries(history: &History) -> BTreeMap<&JobName, Vec<Delivery<'_>>> {
    let mut all: BTreeMap<&JobName, Vec<Delivery<'_>>> = BTreeMap::new();
    for (commit, author) in history.newest_first().rev() {
        let mut files: BTreeMap<&JobName, Vec<&RepoPath>> = BTreeMap::new();
        if let Author::Job(name) = author {
            files.entry(name).or_default();
        }
        for change in commit.changes().into_iter().flatten().filter(|change| change.new.is_some()) {
            for name in history.writers(author, &change.path, change.old.is_none()) {
                files.entry(name).or_default().push(&change.path);
            }
        }
        files.into_iter().for_each(|(name, files)| all.entry(name).or_default().push((commit, files)));
    }
    all
}

fn activity(job: &Job, deliveries: &[Delivery<'_>], history: &History, period: Period) -> Activity {
    let mut activity = Activity { last_seen: deliveries.last().map(|(commit, _)| commit.date), ..Activity::default() };
    let mut previous: Option<&Commit> = None;
    for (commit, files) in deliveries.iter().filter(|(commit, _)| period.contains(commit.date)) {
        let outputs = files.iter().filter(|path| !is_state(path));
        activity.outputs.extend(outputs.map(|path| Output { date: commit.date, path: (*path).clone() }));
        let is_quiet = only_commits(&job.signature) && !files.is_empty() && files.iter().all(|path| is_state(path));
        let outcome = if is_quiet { Outcome::Quiet } else { Outcome::Produced };
        // Pull requests that waited are merged together, each with the same words.
        let words = |commit: &Commit| commit.subject.replace(|c: char| c.is_ascii_digit(), "");
        let is_same_run = |last: &Commit| commit.time - last.time <= ONE_RUN && words(last) != words(commit);
        match activity.runs.last_mut().filter(|_| previous.is_some_and(is_same_run)) {
            Some(run) => run.outcome = run.outcome.min(outcome),
            None => activity.runs.push(Run {
                at: chrono::DateTime::from_timestamp(commit.time, 0),
                commit: Some(commit.id.to_string()),
                ..Run::new(commit.date, outcome, shorten(&commit.subject, 200))
            }),
        }
        previous = Some(commit);
    }
    if let Some(day) = history.commits.cut_off.filter(|day| *day >= period.from) {
        let remedy = "`git fetch --unshallow` or `fetch-depth: 0` would show the rest";
        activity.unseen.push(format!("This clone's history starts on {day}; {remedy}."));
    }
    if let Some(crate::repo::Lag::NotFetchedSince(day)) = history.commits.lag {
        activity.unseen.push(format!("This clone was last updated on {day}; `git pull` would show what came since."));
        return activity;
    }
    let days: BTreeSet<Date> = deliveries.iter().map(|(commit, _)| commit.date).collect();
    activity.watched_since = watched_since(job, &days, history);
    activity
}

fn is_state(path: &RepoPath) -> bool {
    let is_prose = path.file_name().ends_with(".md");
    let name = slug(path.file_name());
    !is_prose && name.split('-').any(|word| STATE_WORDS.contains(&word)) && !name.starts_with("state-of")
}

fn only_commits(signature: &Signature) -> bool {
    let Signature { opens_pull_requests, opens_issues, delivers_elsewhere, has_unknown_steps, .. } = signature;
    !(*opens_pull_requests || *opens_issues || *delivers_elsewhere || *has_unknown_steps)
}

/// The day from which a run would have left a commit that we know for the job's. `days` are those of its commits.
fn watched_since(job: &Job, days: &BTreeSet<Date>, history: &History) -> Option<Date> {
    let schedule = job.schedule.as_ref().filter(|_| only_commits(&job.signature))?;
    let Signature { subjects, authors, .. } = &job.signature;
    let is_telling = |subject: &Template| !authors.is_empty() || subject.weight() >= TELLING_WEIGHT;
    let is_recognisable = !days.is_empty() || subjects.iter().any(is_telling);
    if !is_recognisable || may_have_committed(job, days.last().copied(), history) {
        return None;
    }
    let today = history.period.to;
    let waits_for_change = job.name.as_str().split(['-', '_']).any(|word| WAITING_WORDS.contains(&word));
    let always_writes = job.work == Work::Content && !waits_for_change;
    let is_silence_telling = match days.first().zip(days.last()) {
        None => always_writes,
        Some((first, last)) => {
            let is_due = |day: &Date| schedule.crons.iter().any(|cron| cron.runs_on(*day) > 0);
            let due = first.iter_days().take_while(|day| day <= last).filter(is_due).count();
            let longest = days.iter().zip(days.iter().skip(1)).map(|(day, next)| (*next - *day).num_days()).max();
            let is_regular = 4 * days.len() >= 3 * due && (always_writes || days.len() > 3);
            is_regular || always_writes && (today - *last).num_days() > SILENCES * longest.unwrap_or(0)
        }
    };
    if !is_silence_telling {
        return None;
    }
    let scheduled = match &job.file {
        Some(file) => history.scheduled_since(file, schedule),
        None => days.first().copied(),
    };
    let on_record = history.commits.cut_off.map_or(history.period.from, |day| days_after(day, 1));
    Some(scheduled?.max(on_record))
}

/// Whether a commit since the job's last could be its own.
fn may_have_committed(job: &Job, last: Option<Date>, history: &History) -> bool {
    let staged = &job.signature.staged;
    let is_staged = |commit: &Commit| commit.changes().is_none_or(|all| all.iter().any(|it| staged.matches(&it.path)));
    let mut later = history.newest_first().take_while(|(commit, _)| Some(commit.date) > last);
    later.any(|(commit, author)| match author {
        Author::OneOf(jobs) => jobs.contains(&job.name),
        Author::UnknownWorkflow => bears_name(&job.signature, commit) && (staged.is_empty() || is_staged(commit)),
        Author::Job(_) | Author::Person | Author::Other => false,
    })
}
