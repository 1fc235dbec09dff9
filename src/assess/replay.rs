//! A job's runs, played again under another plan. Every saving and every loss comes from here. Pure.

use chrono::{DateTime, Datelike, TimeDelta, Utc};
use serde::Serialize;

use crate::fleet::{Activity, Coverage, Cron, Dollars, Outcome, Price, Run, Start, Tokens};
use crate::formats::date::{Date, Period, days_after, days_before};
use crate::formats::text::{counted_in_groups, grouped};
use crate::proposals::life::DAYS_BETWEEN_STRIDES;

type Moment = DateTime<Utc>;

/// A replay needs a week, and this many runs; half as many of a job that runs weekly or less.
const FEWEST_RUNS: usize = 8;
/// Between a weekly job's runs a month and those of one that runs twice a week.
pub const RARE_RUNS_A_MONTH: f64 = 5.0;

/// The gate's own minute, on the cheapest runner.
const GATE_USD: f64 = 0.002;

/// The runs that a job's schedule started, each at the moment when it was due.
#[derive(Debug, Clone, Default)]
pub struct Timeline {
    pub basis: Basis,
    pub slots: Vec<Slot>,
    due_a_month: f64,
    today: Date,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Ran,
    /// No record lists its runs, so those that were due stand in. GitHub drops many frequent ones.
    #[default]
    Due,
}

#[derive(Debug, Clone, Copy)]
pub struct Slot {
    pub at: Moment,
    pub outcome: Outcome,
    /// Whether its commit is that of the run before.
    pub is_unchanged: Option<bool>,
}

/// How often the schedule really runs a job, and what such a run costs.
#[derive(Debug, Clone, Default)]
pub struct Pace {
    pub runs_a_month: f64,
    pub model: Option<String>,
    pub tokens: Option<Tokens>,
    pub model_usd: Option<Dollars>,
    pub minutes: Option<f64>,
    pub minutes_usd: Option<Dollars>,
    pub priced_runs: usize,
}

/// How a job is run.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// All that start it, those of its chains too.
    pub crons: Vec<Cron>,
    pub gate: bool,
    /// That of another model.
    pub price: Option<Price>,
}

/// What a plan would save in a month, and what it would have lost.
#[derive(Debug, Clone, Copy, Default)]
pub struct Replay {
    pub saves_runs: f64,
    pub saves_minutes: Option<f64>,
    pub saves_usd: Option<Dollars>,
    /// `None` where too few runs show whether they found anything.
    pub findings: Option<Findings>,
    /// The runs that failed, or stopped failing, on an unchanged commit.
    pub results_changed: usize,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Findings {
    /// A run whose output is not known counts, since it may have been one.
    pub all: usize,
    pub unsure: usize,
    /// Those that would have had a run to themselves.
    pub apart: usize,
    pub median_delay: Option<TimeDelta>,
    /// Those that would have come later at all, and their median delay.
    pub late: Option<(usize, TimeDelta)>,
}

/// What a plan makes of one run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// Its work falls to the run at this moment.
    DoneAt(Moment),
    Skipped,
}

impl Timeline {
    /// `tips` are the branch's commits, with the times at which they landed.
    pub fn of(crons: &[Cron], activity: &Activity, tips: &[(Moment, String)], period: Period) -> Self {
        let listed = Period::new(activity.runs_known_from.map_or(period.from, |day| day.max(period.from)), period.to);
        let runs = activity.runs.iter().filter(|run| run.start == Start::Schedule);
        // Before it had this schedule, other runs were due, or none.
        let changed = activity.earlier_schedule.as_ref().map(|(day, _)| days_after(*day, 1));
        let due_from = changed.or(activity.scheduled_since).map_or(period.from, |day| day.max(period.from));
        let period = Period::new(due_from, period.to);
        let (basis, slots) = match activity.coverage {
            Coverage::Runs => (Basis::Ran, as_they_ran(crons, runs.filter(|run| listed.contains(run.date)).collect())),
            Coverage::AllDeliveriesSince(day) => {
                let period = Period::new(day.max(period.from), period.to);
                (Basis::Due, as_due(crons, runs, Outcome::Quiet, tips, period))
            }
            Coverage::Deliveries => (Basis::Due, as_due(crons, runs, Outcome::Unknown, tips, period)),
        };
        Self { basis, slots, due_a_month: runs_a_month(crons), today: period.to }
    }

    pub fn since(&self, day: Date) -> Self {
        Self { slots: self.slots[self.slots.partition_point(|slot| slot.at.date_naive() < day)..].to_vec(), ..*self }
    }

    /// Its last four weeks.
    pub fn lately(&self) -> Self {
        self.since(days_before(self.today, DAYS_BETWEEN_STRIDES - 1))
    }

    /// Such as `its 28 scheduled runs since 2026-04-13`. Due runs end before today's, which may be still to come.
    pub fn in_words(&self) -> String {
        let days = self.slots.first().zip(self.slots.last()).map(|(a, b)| (a.at.date_naive(), b.at.date_naive()));
        let days = days.map(|(first, last)| match self.basis {
            Basis::Ran => format!(" since {first}"),
            Basis::Due => format!(" from {first} to {last}"),
        });
        format!("its {}{}", self.counted(self.slots.len()), days.unwrap_or_default())
    }

    pub fn counted(&self, count: usize) -> String {
        counted_in_groups(count, if self.basis == Basis::Due { "due run" } else { "scheduled run" })
    }

    /// Such as `15 of its 57 scheduled runs since 2026-03-02 (4 failed)`.
    pub fn share_in_words(&self, outcome: Outcome) -> String {
        let setbacks = outcome.setbacks_beside(self.slots.iter().map(|slot| slot.outcome));
        let part = Some(self.count(outcome)).filter(|count| *count > 0).map_or("none".to_owned(), grouped);
        format!("{part} of {}{setbacks}", self.in_words())
    }

    pub fn fewest_runs(&self) -> usize {
        if self.due_a_month < RARE_RUNS_A_MONTH { FEWEST_RUNS / 2 } else { FEWEST_RUNS }
    }

    /// Runs that failed or were blocked had no chance to find anything.
    fn shows_findings(&self) -> bool {
        let told: Vec<&Slot> =
            self.slots.iter().filter(|it| matches!(it.outcome, Outcome::Produced | Outcome::Quiet)).collect();
        let spans_a_week = told.first().zip(told.last()).is_some_and(|(a, b)| b.at - a.at >= TimeDelta::days(6));
        spans_a_week && told.len() >= self.fewest_runs() && told.len() >= self.count(Outcome::Unknown)
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.slots.iter().filter(|slot| slot.outcome == outcome).count()
    }

    /// How many runs found something, and of how many.
    pub fn found(&self) -> Option<(usize, usize)> {
        self.shows_findings().then(|| (self.count(Outcome::Produced), self.slots.len()))
    }

    /// How many runs were on an unchanged commit, and of how many that is known.
    pub fn unchanged(&self) -> Option<(usize, usize)> {
        let known = || self.slots.iter().filter(|slot| slot.is_unchanged.is_some());
        // A shallow clone knows only the days since its last commit, which are unchanged by their nature.
        let days = TimeDelta::days(if self.basis == Basis::Due { 27 } else { 6 });
        let is_long_enough = known().next().zip(known().next_back()).is_some_and(|(a, b)| b.at - a.at >= days);
        let (unchanged, all) = (known().filter(|slot| slot.is_unchanged == Some(true)).count(), known().count());
        (is_long_enough && all + 1 >= self.fewest_runs()).then_some((unchanged, all))
    }

    /// One for each slot.
    pub fn fates(&self, plan: &Plan) -> Vec<Fate> {
        if plan.gate { self.gated() } else { self.moved_to(&self.due_under(plan)) }
    }

    /// From the first run on, and far enough past the last for a monthly plan to come round.
    fn due_under(&self, plan: &Plan) -> Vec<Moment> {
        let Some((first, last)) = self.slots.first().zip(self.slots.last()) else { return Vec::new() };
        let beyond = if runs_a_month(&plan.crons) > 31.0 { 7 } else { 62 };
        due_in(&plan.crons, Period::new(first.at.date_naive(), days_after(last.at.date_naive(), beyond)))
    }

    fn moved_to(&self, due: &[Moment]) -> Vec<Fate> {
        let next = |slot: &Slot| due.get(due.partition_point(|at| *at < slot.at)).copied();
        self.slots.iter().map(|slot| next(slot).map_or(Fate::Skipped, Fate::DoneAt)).collect()
    }

    /// A gate skips a run if the last one passed, on the same commit and in the same calendar week.
    fn gated(&self) -> Vec<Fate> {
        let mut last_good: Option<Moment> = None;
        let fate = |slot: &Slot| {
            if slot.is_unchanged == Some(true) && last_good.is_some_and(|at| at.iso_week() == slot.at.iso_week()) {
                return Fate::Skipped;
            }
            last_good = (slot.outcome != Outcome::Failed).then_some(slot.at);
            Fate::DoneAt(slot.at)
        };
        self.slots.iter().map(fate).collect()
    }

    fn findings(&self, fates: &[Fate]) -> Option<Findings> {
        let found = || self.slots.iter().zip(fates).filter(|(slot, _)| slot.outcome <= Outcome::Unknown);
        let caught = found().filter_map(|(slot, fate)| Some((slot.at, fate.moment()?)));
        let (mut delays, mut runs): (Vec<TimeDelta>, Vec<Moment>) = caught.map(|(was, is)| (is - was, is)).unzip();
        delays.sort_unstable();
        runs.dedup();
        let late = &delays[delays.partition_point(TimeDelta::is_zero)..];
        self.shows_findings().then(|| Findings {
            all: found().count(),
            unsure: self.count(Outcome::Unknown),
            apart: runs.len(),
            median_delay: delays.get(delays.len() / 2).copied(),
            late: late.get(late.len() / 2).map(|delay| (late.len(), *delay)),
        })
    }
}

/// `pace` is how often the job really runs today, and what a run costs.
pub fn replay(timeline: &Timeline, pace: &Pace, plan: &Plan) -> Replay {
    if let Some(price) = plan.price {
        let cheaper = pace.model_usd.zip(pace.tokens).map(|(now, tokens)| Dollars(now.0 - price.of(tokens).0));
        return Replay { saves_usd: cheaper.map(|each| each.times(pace.runs_a_month)), ..Replay::default() };
    }
    let (fates, runs_after) = if plan.gate {
        let fates = timeline.gated();
        let known = timeline.slots.iter().position(|slot| slot.is_unchanged.is_some()).unwrap_or(0);
        let through = share(fates[known..].iter().filter_map(Fate::moment).count(), fates.len() - known);
        (fates, pace.runs_a_month * through)
    } else {
        let due = timeline.due_under(plan);
        let fates = timeline.moved_to(&due);
        // Where no run came between two of the plan's, the scheduler would have dropped that one too.
        let mut started: Vec<Moment> = fates.iter().filter_map(Fate::moment).collect();
        started.dedup();
        let spanned = due.iter().filter(|at| started.first() <= Some(at) && Some(*at) <= started.last()).count();
        let starting = share(started.len(), spanned).max(pace.runs_a_month / timeline.due_a_month);
        (fates, (runs_a_month(&plan.crons) * starting).min(pace.runs_a_month))
    };
    let saves_runs = pace.runs_a_month - runs_after;
    let gates = if plan.gate { pace.runs_a_month } else { 0.0 };
    let gates_usd = if pace.minutes_usd.is_some_and(|usd| usd.0 > 0.0) { gates * GATE_USD } else { 0.0 };
    let has_flipped = |pair: &&[Slot]| {
        pair[1].is_unchanged == Some(true)
            && (pair[0].outcome == Outcome::Failed) != (pair[1].outcome == Outcome::Failed)
    };
    Replay {
        saves_runs,
        saves_minutes: pace.minutes.map(|each| (each * saves_runs - gates).max(0.0)),
        saves_usd: pace.usd().map(|each| Dollars((each.0 * saves_runs - gates_usd).max(0.0))),
        findings: timeline.findings(&fates),
        results_changed: timeline.slots.windows(2).filter(has_flipped).count(),
    }
}

impl Pace {
    pub fn usd(&self) -> Option<Dollars> {
        Dollars::total(self.model_usd.into_iter().chain(self.minutes_usd))
    }
}

impl Findings {
    pub fn kept(self) -> f64 {
        share(self.apart, self.all)
    }
}

impl Fate {
    pub fn moment(&self) -> Option<Moment> {
        if let Self::DoneAt(at) = self { Some(*at) } else { None }
    }
}

/// All of nothing is all.
pub fn share(part: usize, whole: usize) -> f64 {
    if whole == 0 { 1.0 } else { part as f64 / whole as f64 }
}

pub fn runs_a_month(crons: &[Cron]) -> f64 {
    crons.iter().fold(0.0, |runs, cron| runs + cron.runs_a_month())
}

pub fn due_in(crons: &[Cron], period: Period) -> Vec<Moment> {
    let mut due: Vec<Moment> = crons.iter().flat_map(|cron| cron.due_in(period)).collect();
    due.sort_unstable();
    due
}

/// A run starts late, and belongs to the last moment at which it was due. One that has only a day takes that day's
/// moments in turn.
fn as_they_ran(crons: &[Cron], runs: Vec<&Run>) -> Vec<Slot> {
    let Some((first, last)) = runs.first().zip(runs.last()) else { return Vec::new() };
    let due = due_in(crons, Period::new(days_before(first.date, 1), last.date));
    let mut timed: Vec<(Moment, &Run)> = Vec::with_capacity(runs.len());
    for day in runs.chunk_by(|a, b| a.date == b.date) {
        let of_day = &due[due.partition_point(|at| at.date_naive() < day[0].date)..];
        let of_day = &of_day[..of_day.partition_point(|at| at.date_naive() == day[0].date)];
        for (turn, run) in day.iter().enumerate() {
            let was_due = |at: Moment| {
                due[..due.partition_point(|due| *due <= at)].last().filter(|due| at - **due < TimeDelta::days(1))
            };
            let in_turn = || of_day.get(turn * of_day.len() / day.len()).copied();
            let at = run.at.map(|at| *was_due(at).unwrap_or(&at)).or_else(in_turn);
            timed.push((at.unwrap_or_else(|| run.date.and_time(chrono::NaiveTime::MIN).and_utc()), run));
        }
    }
    timed.sort_by_key(|(at, _)| *at);
    let mut before = None;
    let slot = |(at, run): (Moment, &Run)| {
        let is_unchanged =
            std::mem::replace(&mut before, run.head.clone()).zip(run.head.as_ref()).map(|(a, b)| a == *b);
        Slot { at, outcome: run.outcome, is_unchanged }
    };
    timed.into_iter().map(slot).collect()
}

/// A run that was due and delivered nothing has the outcome `silence`. Today's may be still to come.
fn as_due<'a>(
    crons: &[Cron],
    deliveries: impl Iterator<Item = &'a Run>,
    silence: Outcome,
    tips: &[(Moment, String)],
    period: Period,
) -> Vec<Slot> {
    let mut landed_before = 0;
    let slot = |at: Moment| {
        let landed = tips.partition_point(|(time, _)| *time <= at);
        let before = std::mem::replace(&mut landed_before, landed);
        Slot { at, outcome: silence, is_unchanged: (before > 0).then_some(before == landed) }
    };
    let mut slots: Vec<Slot> =
        due_in(crons, Period::new(period.from, days_before(period.to, 1))).into_iter().map(slot).collect();
    for run in deliveries.filter(|run| run.date < period.to) {
        let after = slots.partition_point(|slot| run.at.map_or(slot.at.date_naive() <= run.date, |at| slot.at <= at));
        if let Some(slot) = slots[..after].last_mut() {
            slot.outcome = slot.outcome.min(run.outcome);
        }
    }
    slots
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fleet::Schedule;

    fn crons(text: &str) -> Vec<Cron> {
        Schedule::example(text).crons
    }

    /// A run a day from a Monday on, ten minutes late: `P`roduced, `Q`uiet, `U`nknown or `F`ailed. A capital is on a
    /// new commit.
    fn daily(runs: &str) -> Timeline {
        let (first, mut head): (Date, _) = ("2026-05-04".parse().unwrap(), 0);
        let run = |(letter, day): (char, u64)| {
            let outcome = match letter.to_ascii_lowercase() {
                'p' => Outcome::Produced,
                'q' => Outcome::Quiet,
                'f' => Outcome::Failed,
                _ => Outcome::Unknown,
            };
            head += u32::from(letter.is_uppercase());
            let date = days_after(first, day);
            Run {
                at: date.and_hms_opt(6, 10, 0).map(|it| it.and_utc()),
                head: Some(head.to_string()),
                ..Run::new(date, outcome, String::new())
            }
        };
        let activity = Activity {
            runs: runs.chars().zip(0..).map(run).collect(),
            coverage: Coverage::Runs,
            ..Activity::default()
        };
        Timeline::of(&crons("0 6 * * *"), &activity, &[], Period::new(first, days_after(first, 99)))
    }

    fn pace() -> Pace {
        Pace { runs_a_month: 30.0, model_usd: Some(Dollars(2.0)), ..Pace::default() }
    }

    #[test]
    fn a_slower_schedule_merges_and_delays_findings() {
        // The runs, the plan, and the findings with those kept apart and their median delay in days.
        let table = [
            ("pqqqqqqpqqqqqq", "0 6 * * 1", Some((2, 2, Some(0)))),
            ("qpqqqqqqpqqqqq", "0 6 * * 1", Some((2, 2, Some(6)))),
            ("qpqpqqqqpqqqqq", "0 6 * * 1", Some((3, 2, Some(6)))),
            ("qpqqpqqqpqqqqq", "0 6 * * 1,4", Some((3, 3, Some(2)))),
            ("qpquqqqqqqqqqq", "0 6 * * 1", Some((2, 1, Some(6)))),
            ("qqqqqqqq", "0 6 1 * *", Some((0, 0, None))),
            ("qqqqqqq", "0 6 * * 1", None),
            ("qqqqffffffffff", "0 6 * * 1", None),
            ("qqqqqqqquuuuuuuuu", "0 6 * * 1", None),
        ];
        for (runs, cron, expected) in table {
            let found = replay(&daily(runs), &pace(), &Plan { crons: crons(cron), ..Plan::default() }).findings;
            assert_eq!(
                found.map(|it| (it.all, it.apart, it.median_delay.map(|it| it.num_days()))),
                expected,
                "{runs} {cron}"
            );
        }
    }

    #[test]
    fn a_gate_retries_a_failure_and_opens_once_a_week() {
        let table =
            [("Uuuuuuuuu", "x......x.", 0), ("UuUUuu", "x.xx..", 0), ("Ffuuu", "xxx..", 1), ("Uufuu", "x....", 2)];
        for (runs, through, changed) in table {
            let (timeline, plan) = (daily(runs), Plan { gate: true, ..Plan::default() });
            let shown: String =
                timeline.fates(&plan).iter().map(|fate| if *fate == Fate::Skipped { '.' } else { 'x' }).collect();
            assert_eq!(
                (shown.as_str(), replay(&timeline, &pace(), &plan).results_changed),
                (through, changed),
                "{runs}"
            );
        }
    }

    #[test]
    fn only_runs_that_really_start_are_saved() {
        let saved =
            |cron: &str| replay(&daily(&"q".repeat(28)), &pace(), &Plan { crons: crons(cron), ..Plan::default() });
        assert_eq!(saved("0 6 * * 1").saves_usd.map(|usd| usd.0.round()), Some(51.0));
        assert_eq!(saved("paused").saves_usd, Some(Dollars(60.0)));
        assert_eq!(saved("0 * * * *").saves_runs, 0.0);
    }
}
