//! A job's runs and outputs from its commits.

use std::collections::BTreeMap;

use chrono::DateTime;
use rayon::prelude::*;

use super::authors::ONE_RUN;
use super::findings::{self, Delivery, Finding};
use super::silence::Silence;
use super::versions::Past;
use super::{Author, History};
use crate::fleet::{Activity, Coverage, Dollars, Fleet, FleetKind, Job, Outcome, Output, Run, workflows};
use crate::formats::date::{Period, days_after};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::shorten;
use crate::repo::{Change, Commit, Lag};

/// Of the files that the jobs wrote, so much is read in all, and at least so much for each.
const MOST_BYTES: usize = 96 << 20;
const FEWEST_BYTES_OF_A_JOB: usize = 8 << 20;
const SECONDS_A_DAY: f64 = 86_400.0;

const NO_HISTORY: &str = "There is no git history here; a clone would show what it committed.";

pub fn activities(fleet: &Fleet, kind: FleetKind) -> BTreeMap<JobName, Activity> {
    let (settings, period) = (&fleet.repo.settings, fleet.period);
    let can_commit =
        |job: &Job| job.signature.commits || settings.jobs.get(&job.name).is_some_and(|given| given.names_traces());
    let jobs: Vec<&Job> = fleet.jobs.iter().filter(|job| job.fleet == kind).collect();
    let history = jobs.iter().any(|job| can_commit(job)).then(|| fleet.history()).flatten();
    let commits = jobs.iter().any(|job| job.file.is_some()).then(|| fleet.commits()).flatten();
    let folders = commits.map(|commits| commits.versions_of(&RepoPath::fixed(workflows::FOLDER))).unwrap_or_default();
    let deliveries = history.map(deliveries).unwrap_or_default();
    let most_bytes = FEWEST_BYTES_OF_A_JOB.max(MOST_BYTES / deliveries.len().max(1));
    let of = |reader: &mut Option<_>, job: &&Job| {
        let past = reader.as_ref().map(|reader| Past::of(job, &folders, reader, period.to)).unwrap_or_default();
        let own = deliveries.get(&job.name).map_or(&[][..], Vec::as_slice);
        let activity = match history {
            _ if !can_commit(job) => Activity::default(),
            Some(history) => activity(job, own, history, &past, period, most_bytes),
            None => Activity { unseen: vec![NO_HISTORY.to_owned()], ..Activity::default() },
        };
        let activity = Activity {
            usd_a_run: settings.jobs.get(&job.name).and_then(|given| given.usd_a_run).map(|usd| Dollars(usd.0)),
            scheduled_since: past.scheduled_since.map(|day| days_after(day, 1)),
            earlier_schedule: past.earlier_schedule.filter(|(day, _)| period.contains(*day)),
            ..activity
        };
        (job.name.clone(), activity)
    };
    jobs.par_iter().map_init(|| commits.and_then(|commits| commits.reader()), of).collect()
}

/// Oldest first.
fn deliveries(history: &History) -> BTreeMap<&JobName, Vec<Delivery<'_>>> {
    let mut all: BTreeMap<&JobName, Vec<Delivery<'_>>> = BTreeMap::new();
    for (commit, author) in history.newest_first().rev() {
        let mut parts: BTreeMap<&JobName, Vec<&Change>> = BTreeMap::new();
        if let Author::Job(name) = author {
            parts.entry(name).or_default();
        }
        let is_a_jobs = matches!(author, Author::Job(_));
        for change in commit.changes().into_iter().flatten().filter(|change| is_a_jobs || change.new.is_some()) {
            for name in history.writers(author, &change.path, change.old.is_none()) {
                parts.entry(name).or_default().push(change);
            }
        }
        parts.into_iter().for_each(|(name, changes)| all.entry(name).or_default().push(Delivery { commit, changes }));
    }
    all
}

fn activity(
    job: &Job,
    deliveries: &[Delivery<'_>],
    history: &History,
    past: &Past,
    period: Period,
    most_bytes: usize,
) -> Activity {
    // The last before the period shows whether the first in it is a repeat.
    let read = &deliveries[deliveries.partition_point(|it| it.commit.date < period.from).saturating_sub(1)..];
    let days_apart = if job.own_runs() > 0.0 { (90.0 / job.own_runs()).max(1.5) } else { f64::MAX };
    let findings = match read.first().and_then(|_| history.commits.reader()) {
        Some(reader) => findings::of(read, reader, most_bytes, (days_apart * SECONDS_A_DAY) as i64),
        None => vec![Finding::Unreadable; read.len()],
    };
    let silence = Silence { job, history, past, deliveries, findings: &findings };
    let whole_since = silence.whole_output_since().map(|day| day.max(period.from));
    let in_period = || read.iter().zip(findings.iter().copied()).filter(|(it, _)| period.contains(it.commit.date));
    let written = in_period().filter(|(_, finding)| *finding != Finding::Nothing).flat_map(|(delivery, _)| {
        let files = delivery.changes.iter().filter(|change| change.new.is_some());
        files.map(|change| Output {
            date: delivery.commit.date,
            path: change.path.clone(),
            commit: Some(delivery.commit.id),
        })
    });
    Activity {
        runs: runs(in_period(), whole_since.is_some() || job.signature.only_commits()),
        outputs: written.collect(),
        coverage: whole_since.map_or(Coverage::Deliveries, Coverage::AllDeliveriesSince),
        last_seen: deliveries.last().map(|delivery| delivery.commit.date),
        watched_since: silence.stop_shows_since(),
        unseen: unseen(history, period),
        ..Activity::default()
    }
}

/// A commit with nothing new shows a quiet run only if the job `only_commits`.
fn runs<'a>(deliveries: impl Iterator<Item = (&'a Delivery<'a>, Finding)>, only_commits: bool) -> Vec<Run> {
    let (mut runs, mut previous): (Vec<Run>, Option<&Commit>) = (Vec::new(), None);
    for (&Delivery { commit, .. }, finding) in deliveries {
        let outcome = Some(finding.outcome()).filter(|it| only_commits || *it != Outcome::Quiet);
        let reason = shorten(&commit.subject, 200) + finding.remark();
        let run = Run {
            at: DateTime::from_timestamp(commit.time, 0),
            commit: Some(commit.id.to_string()),
            ..Run::new(commit.date, outcome.unwrap_or(Outcome::Unknown), reason)
        };
        // Pull requests that waited are merged together, each with the same words.
        let words = |commit: &Commit| commit.subject.replace(|c: char| c.is_ascii_digit(), "");
        let is_same_run = |last: &Commit| commit.time - last.time <= ONE_RUN && words(last) != words(commit);
        match runs.last_mut().filter(|_| previous.is_some_and(is_same_run)) {
            Some(first) if run.outcome < first.outcome => *first = run,
            Some(_) => {}
            None => runs.push(run),
        }
        previous = Some(commit);
    }
    runs
}

fn unseen(history: &History, period: Period) -> Vec<String> {
    let shallow = history.commits.cut_off.filter(|day| *day >= period.from).map(|day| {
        format!(
            "This clone's history starts on {day}; `git fetch --unshallow` or `fetch-depth: 0` would show the rest."
        )
    });
    let lagging = history.commits.lag.map(|lag| match lag {
        Lag::NotFetchedSince(day) => {
            format!("This clone was last updated on {day}; `git pull` would show what came since.")
        }
        Lag::Behind => {
            "This checkout lacks commits of its origin's default branch; `git pull` there would show them.".to_owned()
        }
    });
    shallow.into_iter().chain(lagging).collect()
}
