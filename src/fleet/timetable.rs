//! When a job is due, on its own schedule and in its chains.

use super::{Cron, Job};
use crate::formats::date::Date;

/// Between a weekly job's runs a month and those of one that runs twice a week.
const MOST_WEEKLY_RUNS: f64 = 5.0;
const FEWEST_WEEKLY_RUNS: f64 = 4.0;

pub struct Timetable<'a> {
    crons: Vec<&'a Cron>,
    pub runs_a_month: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Frequency {
    /// More than once a week, or on no schedule that we know.
    Often,
    Weekly,
    Rarer,
}

impl<'a> Timetable<'a> {
    pub fn of(job: &'a Job) -> Self {
        let schedules = job.schedule.iter().chain(job.chains_that_run_it().map(|chain| &chain.schedule));
        let crons = schedules.filter(|schedule| schedule.enabled).flat_map(|schedule| &schedule.crons).collect();
        Self { crons, runs_a_month: job.own_runs() + job.chained_runs() }
    }

    pub fn starts_runs(&self) -> bool {
        self.runs_a_month > 0.0
    }

    pub fn frequency(&self) -> Frequency {
        match self.runs_a_month {
            runs if runs == 0.0 || runs >= MOST_WEEKLY_RUNS => Frequency::Often,
            runs if runs >= FEWEST_WEEKLY_RUNS => Frequency::Weekly,
            _ => Frequency::Rarer,
        }
    }

    /// The day on which it has been due `times` since `after`, if that is before `before`.
    pub fn day_when_due(&self, times: usize, after: Date, before: Date) -> Option<Date> {
        let mut due = 0;
        after.iter_days().skip(1).take_while(|day| self.starts_runs() && *day < before).find(|day| {
            due += self.due_on(*day);
            due >= times
        })
    }

    pub fn due_on(&self, day: Date) -> usize {
        self.crons.iter().map(|cron| cron.runs_on(day) as usize).sum()
    }
}
