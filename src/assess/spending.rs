//! What a job's runs cost lately, and what a month of them comes to. Pure.

use serde::Serialize;

use super::replay::{Pace, due_in, runs_a_month, share};
use crate::fleet::{Activity, Condition, Cost, Coverage, Cron, Dollars, Outcome, Run, Start, State, Tokens};
use crate::formats::date::{Date, Period, days_after, days_before, monday_of};
use crate::formats::text::counted;

pub const DAYS_A_MONTH: f64 = 365.25 / 12.0;
/// They cover both spans of 30 days, as far as whole weeks can.
const WEEKS: u64 = 9;
/// The days and the number of runs from which a price is taken: the first of these that has enough.
const RECENT: [(u64, usize); 2] = [(14, 4), (30, 1)];
/// The runs from which it is taken if none is recent, and whose commonest model is the one in use.
const LATEST_RUNS: usize = 5;
/// Fewer due runs than this do not show how many the scheduler drops.
const FEWEST_DUE: usize = 4;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Spending {
    pub last_30_days: Spent,
    pub previous_30_days: Spent,
    /// Oldest first.
    pub weeks: Vec<WeekSpent>,
    /// On record, since the records began.
    pub usd: Option<Dollars>,
    pub usd_a_run: Option<Dollars>,
    /// As billed.
    pub minutes_a_run: Option<f64>,
    /// How many runs those two rest on.
    pub priced_runs: usize,
    pub price_change: Option<PriceChange>,
    /// Those that are due.
    pub runs_a_month: f64,
    /// Those that really start and cost something, reruns included, where a record lists them.
    pub real_runs_a_month: Option<f64>,
    /// Models and minutes, reruns included.
    pub usd_a_month: Option<Dollars>,
    pub model_usd_a_month: Option<Dollars>,
    pub minutes_usd_a_month: Option<Dollars>,
    /// The part that goes on reruns that find nothing.
    pub wasted_usd_a_month: Option<Dollars>,
    /// For the replay: every run that the schedule starts, at their mean cost.
    #[serde(skip)]
    pub pace: Pace,
}

/// From records alone.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Spent {
    pub runs: Option<u64>,
    /// Of the runs, those beyond the schedule.
    pub reruns: Option<u64>,
    /// Of the runs, those whose cost is in `usd`.
    pub priced_runs: Option<u64>,
    pub usd: Option<Dollars>,
    /// The part of `usd` that went on reruns.
    pub reruns_usd: Option<Dollars>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct WeekSpent {
    pub monday: Date,
    #[serde(flatten)]
    pub spent: Spent,
}

/// The mean cost of a run in the last `days`, against the month before.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct PriceChange {
    pub before: Dollars,
    pub now: Dollars,
    pub days: u64,
}

impl Spending {
    /// `period` is the time in which `crons` have been its schedule.
    pub fn of(crons: &[Cron], activity: &Activity, condition: &Condition, period: Period) -> Self {
        let today = period.to;
        let spent = |from, to| Spent::of(activity, !crons.is_empty(), Period::new(from, to));
        let week = |back: u64| {
            let monday = days_before(monday_of(today), 7 * back);
            WeekSpent { monday, spent: spent(monday, days_after(monday, 6).min(today)) }
        };
        let is_failing = condition.state == State::Failing;
        // A failed run costs only what its record shows.
        let priced_from = condition.since.filter(|_| is_failing).unwrap_or(Date::MIN);
        let mut pace = Pace::of(crons, activity, period, priced_from);
        if is_failing && pace.priced_runs == 0 {
            pace.model_usd = None;
        }
        let (mut reruns, mut rerun, mut fruitless, mut extra) = (0.0, pace.clone(), 0.0, 0.0);
        if condition.state == State::Stopped {
            pace.runs_a_month = 0.0;
        } else if let Some(watched) = watched(crons, activity, period).filter(|it| (it.to - it.from).num_days() >= 6) {
            let all: Vec<&Run> = paid(activity, Start::Rerun, &pace).filter(|run| watched.contains(run.date)).collect();
            reruns = a_month(all.len(), watched);
            extra = extra_runs_a_month(crons, activity, &pace, watched);
            rerun = Some(Pace::priced_by(&all, today)).filter(|it| it.priced_runs > 0).unwrap_or(rerun);
            let wasted = all.iter().filter(|run| !matches!(run.outcome, Outcome::Produced | Outcome::Failed));
            let weight = |run: &&Run| run.cost.usd().or(rerun.usd()).unwrap_or_default().0;
            fruitless = wasted.map(weight).sum::<f64>() / all.iter().map(weight).sum::<f64>().max(f64::MIN_POSITIVE);
        }
        let month = |part: fn(&Pace) -> Option<Dollars>| {
            let each = part(&pace).filter(|_| !crons.is_empty())?;
            Some(Dollars(each.0 * (pace.runs_a_month + extra) + part(&rerun).unwrap_or(each).0 * reruns))
        };
        Self {
            last_30_days: spent(days_before(today, 29), today),
            previous_30_days: spent(days_before(today, 59), days_before(today, 30)),
            weeks: (0..WEEKS).rev().map(week).collect(),
            usd: activity.usd_ever.or_else(|| Dollars::total(activity.runs.iter().filter_map(|run| run.cost.usd()))),
            usd_a_run: pace.usd(),
            minutes_a_run: pace.minutes.map(tenths),
            priced_runs: pace.priced_runs,
            price_change: PriceChange::of(activity, today),
            runs_a_month: runs_a_month(crons),
            real_runs_a_month: watched(crons, activity, period).map(|_| tenths(pace.runs_a_month + extra + reruns)),
            usd_a_month: month(Pace::usd),
            model_usd_a_month: month(|pace| pace.model_usd),
            minutes_usd_a_month: month(|pace| pace.minutes_usd),
            wasted_usd_a_month: rerun.usd().map(|each| each.times(reruns * fruitless)).filter(|usd| usd.0 > 0.0),
            pace: if condition.state == State::Stopped { pace } else { pace.with_free_runs(crons, activity, period) },
        }
    }

    /// What the price of a run comes from.
    pub fn rests_on(&self) -> Option<String> {
        (self.priced_runs > 0 || self.usd_a_run.is_some()).then(|| Self::basis(self.priced_runs))
    }

    /// The same, for a job that is known to have a price.
    pub fn basis(priced_runs: usize) -> String {
        match priced_runs {
            0 => "at the price in your settings".to_owned(),
            runs => format!("going by {}", counted(runs, "priced run")),
        }
    }
}

impl Pace {
    /// As it was at the end of `period`, priced by the runs from `priced_from` on.
    pub fn of(crons: &[Cron], activity: &Activity, period: Period, priced_from: Date) -> Self {
        let runs = || activity.runs.iter().filter(|run| (priced_from..=period.to).contains(&run.date));
        let mut pace =
            Self::priced_by(&runs().filter(|run| run.start == Start::Schedule).collect::<Vec<_>>(), period.to);
        if pace.priced_runs == 0 {
            pace = Self::priced_by(&runs().collect::<Vec<_>>(), period.to);
        }
        pace.model_usd = pace.model_usd.or(activity.usd_a_run);
        let runs = paid(activity, Start::Schedule, &pace);
        Self { runs_a_month: started_a_month(crons, watched(crons, activity, period), runs), ..pace }
    }

    /// The same cost a month, spread over the runs that fail for free as well, since a change saves those too.
    pub(super) fn with_free_runs(self, crons: &[Cron], activity: &Activity, period: Period) -> Self {
        let all = activity.runs.iter().filter(|run| run.start == Start::Schedule);
        if all.clone().count() == paid(activity, Start::Schedule, &self).count() {
            return self;
        }
        let runs_a_month = started_a_month(crons, watched(crons, activity, period), all);
        if runs_a_month <= self.runs_a_month {
            return self;
        }
        let paid = self.runs_a_month / runs_a_month;
        let tokens = self.tokens.map(|tokens| {
            let [input, output, cache_read, cache_write] = tokens.kinds().map(|count| (count as f64 * paid) as u64);
            Tokens { input, output, cache_read, cache_write }
        });
        Self { runs_a_month, tokens, model_usd: self.model_usd.map(|usd| usd.times(paid)), ..self }
    }

    /// The price of the next run, from the latest of `runs`, on the model in use.
    fn priced_by(runs: &[&Run], today: Date) -> Self {
        let mut of_models = recent(runs, today, |cost| cost.model_usd.is_some() || cost.tokens.is_some());
        let voters: Vec<&String> =
            of_models.iter().rev().filter_map(|cost| cost.model.as_ref()).take(LATEST_RUNS).collect();
        let model = voters.iter().rev().copied().max_by_key(|model| voters.iter().filter(|it| *it == model).count());
        of_models.retain(|cost| cost.model.is_none() || cost.model.as_ref() == model);
        let of_minutes = recent(runs, today, |cost| cost.minutes.is_some());
        let dollars = |costs: &[&Cost], part: fn(&Cost) -> Option<Dollars>| {
            mean(costs.iter().filter_map(|cost| part(cost)).map(|usd| usd.0)).map(Dollars)
        };
        let tokens = of_models.iter().filter_map(|cost| cost.tokens).reduce(Tokens::plus).map(|sum| {
            let [input, output, cache_read, cache_write] = sum.kinds().map(|count| count / of_models.len() as u64);
            Tokens { input, output, cache_read, cache_write }
        });
        Self {
            runs_a_month: 0.0,
            model: model.cloned(),
            tokens,
            model_usd: dollars(&of_models, |cost| cost.model_usd),
            minutes: mean(of_minutes.iter().filter_map(|cost| cost.minutes)),
            minutes_usd: dollars(&of_minutes, |cost| cost.minutes_usd),
            priced_runs: [of_models.len(), of_minutes.len()].into_iter().filter(|runs| *runs > 0).min().unwrap_or(0),
        }
    }
}

/// The latest whole days of `period` in which every run is on record.
fn watched(crons: &[Cron], activity: &Activity, period: Period) -> Option<Period> {
    let days = if runs_a_month(crons) < FEWEST_DUE as f64 { 91 } else { 28 };
    let first = activity.runs.first().filter(|_| activity.coverage == Coverage::Runs && !crons.is_empty())?.date;
    let from = [period.from, days_before(period.to, days), first].into_iter().chain(activity.runs_known_from).max()?;
    (from < period.to).then(|| Period::new(from, days_before(period.to, 1)))
}

/// The due runs of a month, less the share that `runs` show to be dropped.
fn started_a_month<'a>(crons: &[Cron], watched: Option<Period>, runs: impl Iterator<Item = &'a Run>) -> f64 {
    let started = watched.and_then(|watched| {
        let ran = runs.filter(|run| watched.contains(run.date)).count();
        Some(due_in(crons, watched).len()).filter(|due| *due >= FEWEST_DUE).map(|due| share(ran, due).min(1.0))
    });
    runs_a_month(crons) * started.unwrap_or(1.0)
}

/// The full runs that its crons do not account for, as when another scheduler starts it too. They count while they go
/// on: not the last of a faster schedule, nor an afternoon of trying it by hand.
fn extra_runs_a_month(crons: &[Cron], activity: &Activity, pace: &Pace, watched: Period) -> f64 {
    let in_days = |days: Period| {
        let ran = |start| paid(activity, start, pace).filter(|run| days.contains(run.date)).count();
        let beyond = ran(Start::Schedule).saturating_sub(due_in(crons, days).len());
        a_month(beyond + ran(Start::Hand), days)
    };
    let middle = days_after(watched.from, (watched.to - watched.from).num_days().unsigned_abs() / 2);
    let halves = [Period::new(watched.from, middle), Period::new(days_after(middle, 1), watched.to)].map(in_days);
    if halves.contains(&0.0) { 0.0 } else { in_days(watched).min(halves[1]) }
}

fn a_month(runs: usize, days: Period) -> f64 {
    runs as f64 * DAYS_A_MONTH / ((days.to - days.from).num_days() + 1) as f64
}

/// A run that fails before it calls its model is free, unless its minutes are billed.
fn paid<'a>(activity: &'a Activity, start: Start, pace: &Pace) -> impl Iterator<Item = &'a Run> + use<'a> {
    let bills_minutes = pace.minutes.is_some();
    let is_paid = move |run: &Run| run.outcome != Outcome::Failed || bills_minutes || run.cost.usd().is_some();
    activity.runs.iter().filter(move |run| run.start == start && is_paid(run))
}

fn recent<'a>(runs: &[&'a Run], today: Date, has: fn(&Cost) -> bool) -> Vec<&'a Cost> {
    let runs: Vec<&Run> = runs.iter().copied().filter(|run| has(&run.cost)).collect();
    let within = |days| &runs[runs.partition_point(|run| run.date <= days_before(today, days))..];
    let recent = RECENT.into_iter().find(|(days, enough)| within(*days).len() >= *enough);
    let latest = &runs[runs.len().saturating_sub(LATEST_RUNS)..];
    recent.map_or(latest, |(days, _)| within(days)).iter().map(|run| &run.cost).collect()
}

impl Spent {
    fn of(activity: &Activity, is_scheduled: bool, period: Period) -> Self {
        let runs = &activity.runs[activity.runs.partition_point(|run| run.date < period.from)..];
        let runs = &runs[..runs.partition_point(|run| run.date <= period.to)];
        let was_watched = !runs.is_empty() || activity.watched_since.is_some_and(|since| since <= period.to);
        let is_whole = activity.coverage == Coverage::Runs && activity.runs_known_from <= Some(period.from);
        // A counter tells how many runs failed, and not when. A list that dates most of them may still miss a few.
        let hides_failures = activity.failures.as_ref().is_some_and(|streak| {
            // It is dated from the day after the last success, and may have begun on the day of that.
            let (before, after) =
                activity.runs.split_at(activity.runs.partition_point(|run| Some(run.date) < streak.since));
            let is_on_eve =
                |run: &&Run| run.outcome == Outcome::Failed && Some(days_after(run.date, 1)) == streak.since;
            let on_eve = before.iter().rev().take_while(is_on_eve).count();
            let listed = after.iter().filter(|run| run.outcome == Outcome::Failed);
            streak.since <= Some(period.to)
                && streak.last.is_none_or(|last| last >= period.from)
                && listed.clone().next().is_none_or(|first| first.date > period.from)
                && 2 * streak.in_a_row > 3 * (on_eve + listed.count()) as u64
        });
        let count = |count: usize| (was_watched && is_whole && !hides_failures).then_some(count as u64);
        let reruns = || runs.iter().filter(|run| run.start == Start::Rerun);
        let amounts: Vec<Dollars> = runs.iter().filter_map(|run| run.cost.usd()).collect();
        // No run costs nothing, which is worth saying only of a job that has a price.
        let free_if_none = |runs: usize| {
            (count(runs) == Some(0) && activity.runs.iter().any(|run| run.cost.usd().is_some())).then_some(Dollars(0.0))
        };
        Self {
            runs: count(runs.len()),
            reruns: count(reruns().count()).filter(|_| is_scheduled),
            priced_runs: count(amounts.len()).or((!amounts.is_empty()).then_some(amounts.len() as u64)),
            usd: Dollars::total(amounts).or_else(|| free_if_none(runs.len())),
            reruns_usd: Dollars::total(reruns().filter_map(|run| run.cost.usd()))
                .or_else(|| free_if_none(reruns().count())),
        }
    }

    /// Whether some of the runs, or their costs, are not on record.
    pub fn is_partial(&self) -> bool {
        self.runs.is_none() || self.priced_runs < self.runs
    }
}

impl PriceChange {
    const FEWEST_RUNS: usize = 3;
    /// The days compared, and the share below which a change over so few may be chance.
    const SPANS: [(u64, f64); 2] = [(7, 0.5), (30, 0.2)];

    fn of(activity: &Activity, today: Date) -> Option<Self> {
        let price = |newest: u64, oldest: u64| {
            let period = Period::new(days_before(today, oldest), days_before(today, newest));
            let runs = activity.runs.iter().filter(|run| run.start == Start::Schedule && period.contains(run.date));
            let amounts: Vec<f64> =
                runs.filter(|run| !run.cost.estimated).filter_map(|run| run.cost.usd()).map(|usd| usd.0).collect();
            mean(amounts.iter().copied()).filter(|usd| amounts.len() >= Self::FEWEST_RUNS && *usd > 0.0).map(Dollars)
        };
        Self::SPANS.into_iter().find_map(|(days, least)| {
            let change = Self { before: price(days, days + 29)?, now: price(0, days - 1)?, days };
            (change.share() >= least).then_some(change)
        })
    }

    pub fn is_rise(&self) -> bool {
        self.now > self.before
    }

    pub fn share(&self) -> f64 {
        (self.now.0 / self.before.0 - 1.0).abs()
    }
}

fn mean(amounts: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = amounts.fold((0.0, 0_u32), |(sum, count), amount| (sum + amount, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

pub fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}
