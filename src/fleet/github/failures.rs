//! Whether a run failed, and why, in words that are the same for every run and workflow with that cause.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use chrono::TimeDelta;
use regex::Regex;

use super::sample::Sample;
use crate::fleet::{Fleet, Job};
use crate::formats::limits::Limit;
use crate::formats::path::RepoPath;
use crate::formats::text::{pattern, shorten};
use crate::services::github::{Conclusion, RunJob, WorkflowRun};

/// In minutes: GitHub's own limit on a job.
const DEFAULT_LIMIT: i64 = 360;
/// GitHub cancels a job that has waited this long for a runner.
const LONGEST_QUEUE: TimeDelta = TimeDelta::hours(24);
/// A cancelled job gets five minutes to end.
const GRACE_SECONDS: i64 = 6 * 60;

pub struct Failures<'a> {
    samples: &'a BTreeMap<u64, Sample>,
    limits: TimeLimits,
    /// The lengths of the sampled runs that were cancelled, and whether each timed out.
    cancelled: Vec<(TimeDelta, bool)>,
}

impl<'a> Failures<'a> {
    pub fn of(job: &Job, runs: &[&WorkflowRun], samples: &'a BTreeMap<u64, Sample>, fleet: &Fleet) -> Self {
        let cancelled = || runs.iter().filter(|run| run.conclusion == Some(Conclusion::Cancelled));
        let file = job.file.as_ref().filter(|_| cancelled().next().is_some());
        let limits = file.map(|file| TimeLimits::read(file, fleet)).unwrap_or_default();
        let judged = |run: &&WorkflowRun| {
            Some((run.length(), last_attempt(run, samples.get(&run.id)?).any(|job| limits.ended(job))))
        };
        Self { samples, cancelled: cancelled().filter_map(judged).collect(), limits }
    }

    /// `None` if it did not fail. GitHub calls a time-out cancelled, as it does a run that a newer one replaced.
    pub fn reason(&self, run: &WorkflowRun) -> Option<String> {
        let sample = self.samples.get(&run.id);
        let jobs = || sample.into_iter().flat_map(|sample| last_attempt(run, sample));
        // The first to fail is the cause of the rest.
        let failed =
            jobs().filter(|job| job.conclusion == Some(Conclusion::Failure)).min_by_key(|job| job.completed_at);
        let timed_out = || jobs().find(|job| self.limits.ended(job)).map(|job| told(job, "timed out"));
        let named = || failed.map(|job| told(job, "failed")).or_else(timed_out);
        let plainly = |how: &str| format!("The run {how}");
        match run.conclusion? {
            Conclusion::Failure => Some(named().unwrap_or_else(|| plainly("failed"))),
            Conclusion::TimedOut => Some(timed_out().unwrap_or_else(|| plainly("timed out"))),
            Conclusion::StartupFailure => Some(plainly("could not start")),
            Conclusion::Cancelled if run.length() >= LONGEST_QUEUE => named().or(Some(plainly("found no runner"))),
            Conclusion::Cancelled if sample.is_some() => timed_out(),
            Conclusion::Cancelled => self.seems_timed_out(run.length()).then(|| plainly("timed out")),
            Conclusion::Success | Conclusion::Other => None,
        }
    }

    /// As a sampled run of about its length did, or else if it is about as long as a limit.
    fn seems_timed_out(&self, length: TimeDelta) -> bool {
        let nearest = self.cancelled.iter().min_by_key(|(other, _)| (*other - length).abs());
        let alike = nearest.filter(|(other, _)| (*other - length).abs() <= length / 10);
        alike.map_or_else(|| self.limits.is_reached_in(length), |(_, timed_out)| *timed_out)
    }
}

fn last_attempt<'a>(run: &WorkflowRun, sample: &'a Sample) -> impl Iterator<Item = &'a RunJob> {
    sample.jobs.iter().filter(|job| job.run_attempt.is_none_or(|attempt| attempt == run.attempts()))
}

fn told(job: &RunJob, how: &str) -> String {
    // Which cell of a matrix is the first to fail is chance.
    let name = job.name.split_once(" (").filter(|_| job.name.ends_with(')')).map_or(&*job.name, |(name, _)| name);
    let ended_it =
        |conclusion| matches!(conclusion, Conclusion::Failure | Conclusion::Cancelled | Conclusion::TimedOut);
    match job.steps.iter().find(|step| step.conclusion.is_some_and(ended_it)) {
        Some(step) => format!("The job “{}” {how} in its step “{}”", shorten(name, 60), shorten(&step.name, 80)),
        None => format!("The job “{}” {how}", shorten(name, 60)),
    }
}

/// The `timeout-minutes` of a workflow, and of those in this repository that it calls.
#[derive(Default)]
struct TimeLimits {
    minutes: BTreeSet<i64>,
    /// Some are expressions, or stand in another repository.
    has_unknown: bool,
}

impl TimeLimits {
    fn read(file: &RepoPath, fleet: &Fleet) -> Self {
        static LINE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r#"(?m)^[^#\n]*?(?:timeout-minutes: *["']?(\d*)|uses: *["']?([^\s"']*\.github/workflows/[^\s"']+))"#,
            )
        });
        let mut limits = Self { minutes: BTreeSet::from([DEFAULT_LIMIT]), has_unknown: false };
        let (mut waiting, mut seen) = (vec![file.clone()], BTreeSet::new());
        while let Some(file) = waiting.pop() {
            let text = fleet.repo.snapshot.text(&file, Limit::State).ok().flatten().unwrap_or_default();
            for found in LINE.captures_iter(&text) {
                let minutes = found.get(1).and_then(|digits| digits.as_str().parse::<u16>().ok());
                let called = found.get(2).and_then(|path| path.as_str().strip_prefix("./")?.parse::<RepoPath>().ok());
                limits.has_unknown |= minutes.is_none() && called.is_none();
                limits.minutes.extend(minutes.map(i64::from));
                waiting.extend(called.filter(|called| seen.insert(called.clone())));
            }
        }
        limits
    }

    fn is_reached_in(&self, time: TimeDelta) -> bool {
        self.minutes.iter().any(|limit| (0..=GRACE_SECONDS).contains(&(time.num_seconds() - 60 * limit)))
    }

    /// Where the limit is not known, a job that ends just after a round time has met it.
    fn ended(&self, job: &RunJob) -> bool {
        let is_round = |time: TimeDelta| time.num_minutes() >= 5 && time.num_seconds() % 300 <= 30;
        let met = |time| self.is_reached_in(time) || self.has_unknown && is_round(time);
        job.conclusion == Some(Conclusion::TimedOut)
            || job.conclusion == Some(Conclusion::Cancelled) && job.time_on_runner().is_some_and(met)
    }
}
