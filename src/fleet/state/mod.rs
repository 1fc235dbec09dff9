//! What a job's latest runs say of it.

mod commits;

use std::collections::BTreeSet;

use serde::Serialize;

use super::timetable::{Frequency, Timetable};
use super::{Activity, Coverage, Failures, Job, Outcome, Run, Start, Work};
use crate::formats::date::{Date, days_after, days_before};
use crate::formats::text::{counted, slug};

/// A state rests on the runs of this many days, and on earlier ones only where those are too few.
const DAYS: u64 = 28;
const FAILURES_IN_A_ROW: usize = 3;
/// A job that is on no schedule fails now if it did within this many days.
const FAILING_DAYS: u64 = 7;
/// A scheduler may try a failed job again every half hour.
const MOST_RETRIES_A_DAY: usize = 48;
const REASONS_COMPARED: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum State {
    Working,
    Idle,
    Blocked,
    Failing,
    Stopped,
    Unknown,
}

#[derive(Debug, Clone)]
pub struct Condition {
    pub state: State,
    /// The first day of the runs that show it; for a stopped job, the day of its last sign of life.
    pub since: Option<Date>,
    /// The first day on which the records sufficed for this state.
    pub confirmed: Option<Date>,
    /// A clause that can follow the job's name, such as `was blocked in its last 12 runs`.
    pub summary: String,
    /// The line of a log or record that shows why.
    pub quote: Option<String>,
}

/// How many runs each state takes.
struct Needs {
    /// Quiet runs to be idle, and missed ones to have stopped.
    to_be_silent: usize,
    to_be_blocked: usize,
    to_be_working: usize,
    /// How far back to look for them.
    days: u64,
}

impl Needs {
    fn of(timetable: &Timetable<'_>) -> Self {
        match timetable.frequency() {
            Frequency::Often => Self { to_be_silent: 8, to_be_blocked: 5, to_be_working: 3, days: 2 * DAYS },
            Frequency::Weekly => Self { to_be_silent: 4, to_be_blocked: 3, to_be_working: 3, days: 2 * DAYS },
            Frequency::Rarer => Self { to_be_silent: 4, to_be_blocked: 3, to_be_working: 2, days: 125 },
        }
    }
}

struct Facts<'a> {
    job: &'a Job,
    activity: &'a Activity,
    timetable: Timetable<'a>,
    needs: Needs,
    today: Date,
}

impl Condition {
    pub fn of(job: &Job, activity: &Activity, today: Date) -> Self {
        let timetable = Timetable::of(job);
        let facts = Facts { job, activity, needs: Needs::of(&timetable), timetable, today };
        let trouble = facts.expired().or_else(|| facts.failing()).or_else(|| facts.stopped());
        trouble.or_else(|| facts.succeeding()).unwrap_or_else(|| match activity.coverage {
            Coverage::Runs => facts.by_outcomes(),
            Coverage::AllDeliveriesSince(day) => facts.by_due_runs(day),
            Coverage::Deliveries => facts.by_deliveries(),
        })
    }

    /// The state that `runs` show, of which the first `enough` sufficed.
    fn shown_by(state: State, runs: &[&Run], enough: usize, summary: String, outcome: Outcome) -> Self {
        let telling = runs.iter().rev().filter(|run| run.outcome == outcome && !run.reason.is_empty());
        let reasons: Vec<&str> = telling.take(REASONS_COMPARED).map(|run| run.reason.as_str()).collect();
        let usual = if outcome == Outcome::Blocked { usual_reason(&reasons) } else { None };
        Self {
            state,
            since: runs.first().map(|run| run.date),
            confirmed: runs.get(enough - 1).or(runs.last()).map(|run| run.date),
            summary,
            quote: usual.or(reasons.first().copied()).map(str::to_owned),
        }
    }

    fn unknown(summary: String) -> Self {
        Self { state: State::Unknown, since: None, confirmed: None, summary, quote: None }
    }
}

impl<'a> Facts<'a> {
    fn expired(&self) -> Option<Condition> {
        let day = self.job.profile.expires.filter(|day| *day < self.today && self.timetable.starts_runs())?;
        let summary = format!("passed its stop time on {day}, so its runs do nothing");
        Some(Condition {
            state: State::Stopped,
            since: Some(day),
            confirmed: Some(days_after(day, 1)),
            summary,
            quote: None,
        })
    }

    fn failing(&self) -> Option<Condition> {
        let runs = &self.activity.runs;
        let failed = &runs[runs.iter().rposition(|run| run.outcome != Outcome::Failed).map_or(0, |at| at + 1)..];
        let listed = || Failures {
            in_a_row: failed.len() as u64,
            since: failed.first().map(|run| run.date),
            last: failed.last().map(|run| run.date),
            error: failed.last().map(|run| run.reason.clone()).filter(|reason| !reason.is_empty()),
            cause: None,
        };
        let Failures { in_a_row, since, last, error, .. } = self.activity.failures.clone().unwrap_or_else(listed);
        let is_repaired =
            |run: &Run| run.start == Start::Hand && run.outcome != Outcome::Failed && Some(run.date) >= last;
        let is_current = match last {
            _ if runs.last().is_some_and(is_repaired) => false,
            Some(last) if self.timetable.starts_runs() => self.silent_from(last).is_none(),
            Some(last) => last >= days_before(self.today, FAILING_DAYS),
            None => self.timetable.starts_runs(),
        };
        // A counter keeps no days, but by the third that was due the third had failed.
        let third_due = || self.timetable.day_when_due(FAILURES_IN_A_ROW, days_before(since?, 1), last?).or(last);
        // With no success to count from, only the length of the streak tells how long it has lasted at the least.
        let third_at_the_latest = || {
            let a_day = MOST_RETRIES_A_DAY + self.timetable.due_on(last?);
            Some(days_before(last?, in_a_row.saturating_sub(FAILURES_IN_A_ROW as u64) / a_day as u64))
        };
        (is_current && in_a_row >= FAILURES_IN_A_ROW as u64).then(|| Condition {
            state: State::Failing,
            since,
            confirmed: failed
                .get(FAILURES_IN_A_ROW - 1)
                .map(|run| run.date)
                .or_else(third_due)
                .or_else(third_at_the_latest),
            summary: format!("has failed {in_a_row} times in a row"),
            quote: error,
        })
    }

    fn stopped(&self) -> Option<Condition> {
        let Activity { last_seen, watched_since, runs, .. } = self.activity;
        let last_seen = runs.last().map(|run| run.date).max(*last_seen);
        let since = (*watched_since)?.max(last_seen.unwrap_or(Date::MIN));
        let confirmed = self.silent_from(since)?;
        let summary = match last_seen {
            Some(day) => format!("is scheduled, and has left no trace since {day}"),
            None => format!("is scheduled, and has left no trace from {since} on"),
        };
        Some(Condition { state: State::Stopped, since: Some(since), confirmed: Some(confirmed), summary, quote: None })
    }

    /// The day by which so many runs were missed that the job has stopped. Today's may be still to come.
    fn silent_from(&self, last: Date) -> Option<Date> {
        self.timetable.day_when_due(self.needs.to_be_silent, last, self.today).map(|day| days_after(day, 1))
    }

    /// A test, a build or a watchdog does its work by ending well.
    fn succeeding(&self) -> Option<Condition> {
        let recent = self.listed_since(days_before(self.today, self.needs.days));
        let good: Vec<&Run> = recent.iter().filter(|run| run.outcome <= Outcome::Quiet && !run.cancelled).collect();
        let is_untold = || good.iter().all(|run| run.outcome == Outcome::Unknown);
        let is_its_work = self.job.work == Work::Automation || self.job.work == Work::Watchdog && is_untold();
        let is_current = good.last().is_some_and(|run| self.is_recent(run.date));
        (is_its_work && is_current && self.activity.coverage == Coverage::Runs).then(|| {
            let setbacks = Outcome::Produced.setbacks_beside(recent.iter().map(|run| run.outcome));
            let summary = format!("succeeded in {} of its last {}{setbacks}", good.len(), counted(recent.len(), "run"));
            Condition::shown_by(State::Working, &good, 1, summary, Outcome::Produced)
        })
    }

    /// Within the days that a state rests on, or the last few runs of a job that is seldom due.
    fn is_recent(&self, day: Date) -> bool {
        day > days_before(self.today, DAYS) || self.timetable.starts_runs() && self.silent_from(day).is_none()
    }

    fn listed_since(&self, day: Date) -> &'a [Run] {
        let runs = &self.activity.runs[..self.activity.runs.partition_point(|run| run.date <= self.today)];
        &runs[runs.partition_point(|run| run.date < day)..]
    }

    /// `its last 12 runs`: all that are listed from the first of `runs` on, but for the reruns that it says it leaves out.
    fn last_runs(&self, runs: &[&Run], counting: Outcome) -> String {
        let listed = self.listed_since(Date::MIN).iter();
        let since = listed.skip_while(|run| runs.first().is_none_or(|first| !std::ptr::eq(*first, *run)));
        let (reruns, own): (Vec<&Run>, Vec<&Run>) = since.partition(|run| is_idle_rerun(run));
        let told = |runs: &[&Run], noun| {
            counted(runs.len(), noun) + &counting.setbacks_beside(runs.iter().map(|run| run.outcome))
        };
        match reruns.len() {
            0 => format!("its last {}", told(&own, "run")),
            _ => format!("its last {}, not counting {}", told(&own, "run"), told(&reruns, "rerun")),
        }
    }

    fn by_outcomes(&self) -> Condition {
        let all = self.telling_runs();
        let in_days = all.iter().filter(|run| run.date > days_before(self.today, DAYS)).count();
        if in_days == 0 && !self.timetable.starts_runs() {
            return Condition::unknown(format!("has no run with a known outcome in the last {DAYS} days"));
        }
        let runs = &all[all.len().saturating_sub(in_days.max(self.needs.to_be_silent))..];
        let count = |outcome| runs.iter().filter(|run| run.outcome == outcome).count();
        let (produced, quiet) = (count(Outcome::Produced), count(Outcome::Quiet));
        let of_all = |outcome| format!("{} of {}", count(outcome), self.last_runs(runs, outcome));
        let streak = &all[all.iter().rposition(|run| run.outcome != Outcome::Blocked).map_or(0, |at| at + 1)..];
        let fruitless = &runs[runs.iter().rposition(|run| run.outcome == Outcome::Produced).map_or(0, |at| at + 1)..];
        let blocked_since = fruitless.iter().filter(|run| run.outcome == Outcome::Blocked).count();
        let Needs { to_be_silent, to_be_blocked, to_be_working, .. } = self.needs;
        let has_enough = runs.len() >= to_be_silent;
        let seldom_produces = 10 * produced <= runs.len() && !produces_most_days(runs, days_of(runs.iter().copied()));
        let untold = self.runs_without_outcome(runs);
        if (has_enough || produced >= to_be_working) && !seldom_produces && streak.len() < to_be_blocked {
            let summary = format!("produced something in {}", of_all(Outcome::Produced));
            Condition::shown_by(State::Working, runs, to_be_working, summary, Outcome::Produced)
        } else if untold > runs.len() {
            Condition::unknown(format!("ran without showing what {} found", counted(untold, "recent run")))
        } else if streak.len() >= to_be_blocked {
            let summary = match self.last_runs(streak, Outcome::Blocked) {
                all if all.starts_with(&format!("its last {} ", streak.len())) => format!("was blocked in {all}"),
                more => format!("was blocked in {} of {more}", streak.len()),
            };
            Condition::shown_by(State::Blocked, streak, to_be_blocked, summary, Outcome::Blocked)
        } else if has_enough && 10 * quiet >= 9 * runs.len() {
            let summary = format!("had nothing to report in {}", of_all(Outcome::Quiet));
            Condition::shown_by(State::Idle, runs, to_be_silent, summary, Outcome::Quiet)
        } else if fruitless.len() >= to_be_silent && 2 * blocked_since > fruitless.len() && !streak.is_empty() {
            // A blocked run does not name its obstacle every time.
            let all = self.last_runs(fruitless, Outcome::Blocked);
            let summary = format!("was blocked in {blocked_since} of {all}, and produced nothing");
            Condition::shown_by(State::Blocked, fruitless, to_be_silent, summary, Outcome::Blocked)
        } else if has_enough {
            Condition::unknown(format!("produced something in only {}", of_all(Outcome::Produced)))
        } else {
            Condition::unknown("has too little on record".to_owned())
        }
    }

    /// The recent runs that ended normally, less the reruns that found the day's work done.
    fn telling_runs(&self) -> Vec<&'a Run> {
        let is_telling = |run: &&Run| !matches!(run.outcome, Outcome::Failed | Outcome::Unknown) && !is_idle_rerun(run);
        self.listed_since(days_before(self.today, self.needs.days)).iter().filter(is_telling).collect()
    }

    /// The runs since the first of `runs` whose outcome is not known. They may have produced.
    fn runs_without_outcome(&self, runs: &[&Run]) -> usize {
        let since = runs.first().map_or(Date::MAX, |run| run.date).min(days_before(self.today, DAYS - 1));
        self.listed_since(since).iter().filter(|run| run.outcome == Outcome::Unknown && !is_idle_rerun(run)).count()
    }
}

fn is_idle_rerun(run: &Run) -> bool {
    run.start == Start::Rerun && !matches!(run.outcome, Outcome::Produced | Outcome::Blocked)
}

/// A job that runs every few minutes is not idle while it finds something on most of its `days`.
fn produces_most_days(runs: &[&Run], days: usize) -> bool {
    2 * days_of(runs.iter().copied().filter(|run| run.outcome == Outcome::Produced)) > days.max(2)
}

fn days_of<'a>(runs: impl Iterator<Item = &'a Run>) -> usize {
    runs.map(|run| run.date).collect::<BTreeSet<_>>().len()
}

/// The newest that shares half its words with another. One run's line may be an aside, even about another job.
fn usual_reason<'a>(newest_first: &[&'a str]) -> Option<&'a str> {
    let words_of = |reason: &&str| slug(reason).split('-').map(str::to_owned).collect();
    let words: Vec<BTreeSet<String>> = newest_first.iter().map(words_of).collect();
    let is_repeated = |at: &usize| {
        let own = &words[*at];
        words[at + 1..].iter().any(|older| 2 * own.intersection(older).count() >= own.len().min(older.len()))
    };
    (0..words.len()).find(is_repeated).map(|at| newest_first[at])
}

#[cfg(test)]
mod tests;
