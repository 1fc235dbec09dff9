//! What a job's latest runs say of it.

use std::collections::BTreeSet;

use serde::Serialize;

use super::timetable::{Frequency, Timetable};
use super::{Activity, Failures, Job, Outcome, Run};
use crate::formats::date::{Date, days_after, days_before};
use crate::formats::text::{counted, slug};

/// A state rests on the runs of this many days, and on earlier ones only where those are too few.
const DAYS: u64 = 28;
const FAILURES_IN_A_ROW: usize = 5;
/// A job that is on no schedule fails now if it did within this many days.
const FAILING_DAYS: u64 = 7;
/// A scheduler may try a failed job again every half hour.
const MOST_RETRIES_A_DAY: usize = 48;
const REASONS_COMPARED: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Working,
    Idle,
    Blocked,
    Failing,
    Stopped,
    Unknown,
}

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Working => "working",
            Self::Idle => "idle",
            Self::Blocked => "blocked",
            Self::Failing => "failing",
            Self::Stopped => "stopped",
            Self::Unknown => "unknown",
        })
    }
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
    activity: &'a Activity,
    timetable: Timetable<'a>,
    needs: Needs,
    today: Date,
}

impl Condition {
    pub fn of(job: &Job, activity: &Activity, today: Date) -> Self {
        let timetable = Timetable::of(job);
        let facts = Facts { activity, needs: Needs::of(&timetable), timetable, today };
        facts.failing().or_else(|| facts.stopped()).unwrap_or_else(|| facts.by_outcomes())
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
    fn failing(&self) -> Option<Condition> {
        let runs = &self.activity.runs;
        let failed = &runs[runs.iter().rposition(|run| run.outcome != Outcome::Failed).map_or(0, |at| at + 1)..];
        let listed = || Failures {
            in_a_row: failed.len() as u64,
            since: failed.first().map(|run| run.date),
            last: failed.last().map(|run| run.date),
            error: failed.last().map(|run| run.reason.clone()).filter(|reason| !reason.is_empty()),
        };
        let Failures { in_a_row, since, last, error } = self.activity.failures.clone().unwrap_or_else(listed);
        let is_current = match last {
            Some(last) if self.timetable.starts_runs() => self.silent_from(last).is_none(),
            Some(last) => last >= days_before(self.today, FAILING_DAYS),
            None => self.timetable.starts_runs(),
        };
        // A counter keeps no days, but by the fifth that was due the fifth had failed.
        let fifth_due = || self.timetable.day_when_due(FAILURES_IN_A_ROW, days_before(since?, 1), last?).or(last);
        // With no success to count from, only the length of the streak tells how long it has lasted at the least.
        let fifth_at_the_latest = || {
            let a_day = MOST_RETRIES_A_DAY + self.timetable.due_on(last?);
            Some(days_before(last?, in_a_row.saturating_sub(FAILURES_IN_A_ROW as u64) / a_day as u64))
        };
        (is_current && in_a_row >= FAILURES_IN_A_ROW as u64).then(|| Condition {
            state: State::Failing,
            since,
            confirmed: failed
                .get(FAILURES_IN_A_ROW - 1)
                .map(|run| run.date)
                .or_else(fifth_due)
                .or_else(fifth_at_the_latest),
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

    fn by_outcomes(&self) -> Condition {
        let all = self.telling_runs();
        let in_days = all.iter().filter(|run| run.date > days_before(self.today, DAYS)).count();
        if in_days == 0 && !self.timetable.starts_runs() {
            return Condition::unknown(format!("has no run with a known outcome in the last {DAYS} days"));
        }
        let runs = &all[all.len().saturating_sub(in_days.max(self.needs.to_be_silent))..];
        let count = |outcome| runs.iter().filter(|run| run.outcome == outcome).count();
        let (produced, quiet, blocked) = (count(Outcome::Produced), count(Outcome::Quiet), count(Outcome::Blocked));
        let of_all = |part: usize| format!("{part} of its last {}", counted(runs.len(), "run"));
        let streak = &all[all.iter().rposition(|run| run.outcome != Outcome::Blocked).map_or(0, |at| at + 1)..];
        let fruitless = &runs[runs.iter().rposition(|run| run.outcome == Outcome::Produced).map_or(0, |at| at + 1)..];
        let blocked_since = fruitless.iter().filter(|run| run.outcome == Outcome::Blocked).count();
        let Needs { to_be_silent, to_be_blocked, to_be_working, .. } = self.needs;
        let (has_enough, seldom_produces) = (runs.len() >= to_be_silent, 10 * produced <= runs.len());
        let untold = self.runs_without_outcome(runs);
        if (has_enough || produced >= to_be_working) && !seldom_produces && streak.len() < to_be_blocked {
            let summary = format!("produced something in {}", of_all(produced));
            Condition::shown_by(State::Working, runs, to_be_working, summary, Outcome::Produced)
        } else if untold > runs.len() {
            Condition::unknown(format!("left no word of how {} went", counted(untold, "recent run")))
        } else if streak.len() >= to_be_blocked {
            let summary = format!("was blocked in its last {} runs", streak.len());
            Condition::shown_by(State::Blocked, streak, to_be_blocked, summary, Outcome::Blocked)
        } else if has_enough && 10 * quiet >= 9 * runs.len() {
            let summary = format!("had nothing to report in {}", of_all(quiet));
            Condition::shown_by(State::Idle, runs, to_be_silent, summary, Outcome::Quiet)
        } else if fruitless.len() >= to_be_silent && 2 * blocked_since > fruitless.len() && !streak.is_empty() {
            // A blocked run does not name its obstacle every time.
            let summary = format!(
                "was blocked in {blocked_since} of its last {} runs, and produced nothing in the others",
                fruitless.len()
            );
            Condition::shown_by(State::Blocked, fruitless, to_be_silent, summary, Outcome::Blocked)
        } else if has_enough {
            Condition::unknown(format!("produced something in {}, and was blocked in {blocked}", of_all(produced)))
        } else {
            Condition::unknown("has too little on record".to_owned())
        }
    }

    /// The recent runs that ended normally, less the reruns that found the day's work done.
    fn telling_runs(&self) -> Vec<&'a Run> {
        let from = days_before(self.today, self.needs.days);
        let ended = |run: &&Run| {
            !matches!(run.outcome, Outcome::Failed | Outcome::Unknown) && run.date >= from && run.date <= self.today
        };
        let runs: Vec<&Run> = self.activity.runs.iter().filter(ended).collect();
        let mut telling = Vec::with_capacity(runs.len());
        for day in runs.chunk_by(|a, b| a.date == b.date) {
            let busy = day.iter().filter(|run| run.outcome != Outcome::Quiet).count();
            let mut quiet_allowed = self.timetable.allows_on(day[0].date).saturating_sub(busy);
            for run in day {
                if run.outcome != Outcome::Quiet {
                    telling.push(*run);
                } else if quiet_allowed > 0 {
                    telling.push(*run);
                    quiet_allowed -= 1;
                }
            }
        }
        telling
    }

    /// The runs since the first of `runs` that were paid for on a day with no outcome. They may have produced.
    fn runs_without_outcome(&self, runs: &[&Run]) -> usize {
        let since = runs.first().map_or(days_before(self.today, DAYS), |run| run.date);
        let days = self.activity.runs.chunk_by(|a, b| a.date == b.date).filter(|day| day[0].date >= since);
        days.filter(|day| day.iter().all(|run| run.outcome == Outcome::Unknown)).map(<[Run]>::len).sum()
    }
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
