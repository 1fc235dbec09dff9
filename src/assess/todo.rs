//! The fleet as a whole: its things to do, one for each cause, and its totals. Pure.

use serde::Serialize;

use super::spending::tenths;
use super::{Advice, Assessment, Spent, Why};
use crate::fleet::{Dollars, Outcome, Start, State};
use crate::formats::date::{Date, days_before};
use crate::formats::name::JobName;
use crate::formats::text::{counted, grouped, list_with_more, slug};
use crate::proposals::Action;
use indexmap::IndexMap;
use std::collections::BTreeSet;

/// The part of the fleet's cost from which fruitless reruns are worth a repair.
const WASTED_SHARE: f64 = 0.1;
const SCHEDULER: &str = "the scheduler, which starts jobs twice";

#[derive(Debug, Clone, Serialize)]
pub struct Todo {
    pub action: Action,
    pub jobs: Vec<JobName>,
    /// Such as `Slow digest`.
    pub title: String,
    /// What it saves or wastes, and what that rests on.
    pub effect: Option<String>,
    /// For `repair`, what is wasted.
    pub saves_usd: Option<Dollars>,
    pub saves_runs: Option<f64>,
    pub why: Why,
    pub command: Option<String>,
    /// Whether it is one job's advice. Otherwise its cause is shared.
    #[serde(skip)]
    pub is_advice: bool,
    /// What needs repair, where that is not the jobs themselves.
    #[serde(skip)]
    pub culprit: Option<&'static str>,
}

/// Each sum leaves out the jobs for which it is not known.
#[derive(Debug, Clone, Serialize)]
pub struct Totals {
    pub last_30_days: Spent,
    /// Since the records began.
    pub usd: Option<Dollars>,
    pub usd_a_month: Option<Dollars>,
    pub model_usd_a_month: Option<Dollars>,
    pub minutes_usd_a_month: Option<Dollars>,
    /// A month, by the advice to slow, gate and pause.
    pub saves_usd: Option<Dollars>,
    /// A month, on what needs repair.
    pub lost_usd: Option<Dollars>,
    pub saved_usd: Option<Dollars>,
    /// A job that has run is missing from the count of runs.
    #[serde(skip)]
    pub misses_runs: bool,
}

impl Todo {
    /// Such as `wastes about $9.13 a month`.
    pub fn in_dollars(&self) -> Option<String> {
        let verb = if self.action == Action::Repair { "wastes" } else { "saves" };
        self.saves_usd.filter(|usd| usd.0 > 0.0).map(|usd| format!("{verb} about {usd} a month"))
    }

    /// One that is no single job's advice.
    fn shared(action: Action, cause: &[&Assessment], saves_usd: Option<Dollars>, why: Why) -> Self {
        let mut jobs: Vec<JobName> = cause.iter().map(|job| job.name.clone()).collect();
        jobs.sort();
        let title = order(&list_with_more(&jobs, 3), action);
        let (effect, saves_runs, command, culprit) = (None, None, None, None);
        let todo = Self { action, jobs, title, effect, saves_usd, saves_runs, why, command, is_advice: false, culprit };
        let priced = Some(cause.iter().map(|job| job.spending.priced_runs).sum()).filter(|runs| *runs > 0);
        let basis = priced.map(|runs| format!(", going by {}", counted(runs, "priced run"))).unwrap_or_default();
        Self { effect: todo.in_dollars().map(|effect| effect + &basis), ..todo }
    }

    /// Dearest first, as `jobs` are.
    pub fn all(jobs: &[Assessment]) -> Vec<Self> {
        let mut causes = outages(jobs);
        let mut by_edit = IndexMap::<_, Vec<&Assessment>>::new();
        let broken: BTreeSet<&JobName> = causes.iter().flatten().map(|job| &job.name).collect();
        for job in jobs.iter().filter(|job| !broken.contains(&job.name)) {
            let Some(Advice { change, .. }) = &job.advice else { continue };
            let chain = change.chain.as_ref().filter(|_| change.command.is_some());
            by_edit
                .entry((chain.unwrap_or(&job.name), chain.is_some(), change.action, &change.schedule))
                .or_default()
                .push(job);
        }
        causes.extend(by_edit.into_values());
        let mut all: Vec<Self> =
            causes.iter().filter_map(|cause| Self::of(cause)).chain(Self::of_reruns(jobs)).collect();
        all.sort_by(|a, b| b.saves_usd.unwrap_or_default().0.total_cmp(&a.saves_usd.unwrap_or_default().0));
        all
    }

    fn of(cause: &[&Assessment]) -> Option<Self> {
        let advice = || cause.iter().filter_map(|job| job.advice.as_ref());
        let (first, saves_usd) = (advice().next()?, sum(advice().map(|advice| advice.change.saves_usd)));
        if cause.len() == 1 || !is_in_trouble(cause[0]) {
            let (todo, is_advice) =
                (Self::shared(first.change.action, cause, saves_usd, first.why.clone()), cause.len() == 1);
            return Some(Self {
                effect: if is_advice { first.change.effect_on(cause[0]) } else { todo.effect.clone() },
                saves_runs: advice().filter_map(|advice| advice.change.saves_runs).reduce(|a, b| tenths(a + b)),
                command: first.change.command.clone(),
                is_advice,
                ..todo
            });
        }
        let since = cause.iter().filter_map(|job| job.output_since).min().map(|day| format!(" since {day}"));
        let quotes: Vec<&String> = advice().filter_map(|advice| advice.why.quote.as_ref()).collect();
        let is_at_once = |job: &&Assessment| broke_together(cause[0], job, quoted_error(cause[0]) == quoted_error(job));
        let jobs = counted(cause.len(), "job");
        let advice = "Look for one cause, such as a key or credit that they share.".to_owned();
        let why = Why {
            finding: if cause.iter().all(is_at_once) {
                format!("{jobs} have been {} together{}", cause[0].output, since.unwrap_or_default())
            } else if cause.iter().all(|job| recorded_error(job) == recorded_error(cause[0])) {
                format!("{jobs} are failing with the same error")
            } else {
                format!("{jobs} began to fail together, or fail with the same error")
            },
            quote: quotes
                .iter()
                .rev()
                .max_by_key(|quote| quotes.iter().filter(|it| it == quote).count())
                .map(|it| (*it).clone()),
            more: failed_reruns(cause).into_iter().chain([advice]).collect(),
        };
        Some(Self::shared(Action::Repair, cause, saves_usd, why))
    }

    /// One job's reruns may be its own doing, or the last of a faster schedule. Those of several are the scheduler's.
    fn of_reruns(jobs: &[Assessment]) -> Option<Self> {
        let mut wasteful: Vec<&Assessment> =
            jobs.iter().filter(|job| job.spending.wasted_usd_a_month.is_some() && !is_in_trouble(job)).collect();
        let wasted = sum(wasteful.iter().map(|job| job.spending.wasted_usd_a_month))?;
        let share = wasted.0 / sum(jobs.iter().map(|job| job.spending.usd_a_month))?.0;
        let waste = |job: &Assessment| job.spending.wasted_usd_a_month.unwrap_or_default();
        wasteful.sort_by(|a, b| waste(b).0.total_cmp(&waste(a).0));
        let worst: Vec<String> = wasteful.iter().map(|job| format!("{} ({})", job.name, waste(job))).collect();
        let why = Why {
            finding: format!(
                "Runs beyond the schedule that find nothing are {:.0}% of the fleet's cost",
                share * 100.0
            ),
            quote: None,
            more: vec![format!("They are runs of {}.", list_with_more(&worst, 3))],
        };
        (share >= WASTED_SHARE && wasteful.len() > 1).then(|| Self {
            title: order(&SCHEDULER, Action::Repair),
            culprit: Some(SCHEDULER),
            ..Self::shared(Action::Repair, &wasteful, Some(wasted), why)
        })
    }
}

/// Such as `Pause builder`.
pub fn order(job: &impl std::fmt::Display, action: Action) -> String {
    match action {
        Action::Repair => format!("Repair {job}"),
        Action::Slow => format!("Slow {job}"),
        Action::Gate => format!("Gate {job}"),
        Action::Model => format!("Change the model of {job}"),
        Action::Pause => format!("Pause {job}"),
        Action::Restore => format!("Restore the schedule of {job}"),
    }
}

/// The groups of jobs that broke together.
pub fn outages(jobs: &[Assessment]) -> Vec<Vec<&Assessment>> {
    let mut by_error = IndexMap::<_, Vec<&Assessment>>::new();
    for job in jobs.iter().filter(|job| is_in_trouble(job)) {
        by_error.entry(recorded_error(job).ok_or(&job.name)).or_default().push(job);
    }
    let mut groups: Vec<(Option<String>, Vec<&Assessment>)> = Vec::new();
    for alike in by_error.into_values() {
        let error = quoted_error(alike[0]);
        match groups.iter_mut().find(|(theirs, group)| broke_together(group[0], alike[0], *theirs == error)) {
            Some((_, group)) => group.extend(alike),
            None => groups.push((error, alike)),
        }
    }
    groups.into_iter().map(|(_, group)| group).filter(|group| group.len() > 1).collect()
}

/// The error itself, which ties jobs together whenever each began to fail. A quote may only name the step that failed.
fn recorded_error(job: &Assessment) -> Option<&str> {
    job.activity.failures.as_ref()?.cause.as_deref().filter(|_| job.output == State::Failing)
}

fn quoted_error(job: &Assessment) -> Option<String> {
    job.condition.quote.as_ref().map(|it| slug(&it.replace(|c: char| c.is_ascii_digit(), "")))
}

/// A scheduler that retries makes many runs of one failure, whether or not they have a price.
fn failed_reruns(cause: &[&Assessment]) -> Option<String> {
    let (mut failed, mut all) = (0, 0);
    for job in cause {
        let runs = job.spending.last_30_days.runs? as usize;
        let latest = job.activity.runs.iter().rev().take(runs);
        failed += latest.filter(|run| run.start == Start::Rerun && run.outcome == Outcome::Failed).count();
        all += runs;
    }
    (2 * failed > all).then(|| {
        format!("Of their {} runs in the last 30 days, {} were reruns that failed.", grouped(all), grouped(failed))
    })
}

fn is_in_trouble(job: &Assessment) -> bool {
    job.is_scheduled() && !job.pinned && matches!(job.output, State::Blocked | State::Failing)
}

/// With one error in one week, or for failures, each at its first run after some one day.
fn broke_together(a: &Assessment, b: &Assessment, has_same_error: bool) -> bool {
    // A counter may have lost the day on which its streak began.
    let since = |job: &Assessment| {
        job.output_since.or_else(|| {
            job.activity.runs.iter().rev().take_while(|run| run.outcome == Outcome::Failed).last().map(|run| run.date)
        })
    };
    let days_apart = since(a).zip(since(b)).map(|(a, b)| (a - b).num_days().abs() as f64);
    let days_between_runs = |job: &Assessment| super::spending::DAYS_A_MONTH / job.spending.runs_a_month.max(1.0);
    let at_once = days_apart.is_some_and(|days| days <= days_between_runs(a).max(days_between_runs(b)).clamp(1.0, 7.0));
    let names_it = a.condition.quote.is_some();
    let is_same_error = has_same_error && (names_it || a.output_since == b.output_since);
    a.output == b.output
        && match a.output {
            State::Failing => at_once || is_same_error && days_apart.is_none_or(|days| days <= 7.0),
            _ => is_same_error && names_it,
        }
}

impl Totals {
    pub fn of(jobs: &[Assessment], todo: &[Todo]) -> Self {
        let usd = |amount: fn(&Assessment) -> Option<Dollars>| sum(jobs.iter().map(amount));
        let count = |count: fn(&Spent) -> Option<u64>| {
            jobs.iter().filter_map(|job| count(&job.spending.last_30_days)).reduce(u64::saturating_add)
        };
        let of_todo = |is_repair: bool| {
            sum(todo.iter().filter(|it| (it.action == Action::Repair) == is_repair).map(|it| it.saves_usd))
        };
        Self {
            last_30_days: Spent {
                runs: count(|spent| spent.runs),
                reruns: count(|spent| spent.reruns),
                priced_runs: count(|spent| spent.priced_runs),
                usd: usd(|job| job.spending.last_30_days.usd),
                reruns_usd: usd(|job| job.spending.last_30_days.reruns_usd),
            },
            usd: usd(|job| job.spending.usd),
            usd_a_month: usd(|job| job.spending.usd_a_month),
            model_usd_a_month: usd(|job| job.spending.model_usd_a_month),
            minutes_usd_a_month: usd(|job| job.spending.minutes_usd_a_month),
            saves_usd: of_todo(false),
            lost_usd: of_todo(true).filter(|usd| usd.0 > 0.0),
            saved_usd: usd(|job| job.saved_usd),
            misses_runs: jobs.iter().any(|job| {
                job.is_scheduled() && job.spending.last_30_days.runs.is_none() && !job.activity.runs.is_empty()
            }),
        }
    }
}

/// Of the amounts as they are shown, so that a total agrees with its rows to the cent.
pub fn sum(amounts: impl Iterator<Item = Option<Dollars>>) -> Option<Dollars> {
    Dollars::total(amounts.flatten().map(|usd| Dollars(format!("{:.2}", usd.0).parse().unwrap_or(usd.0))))
}

/// The day of the last run of any job, if the whole fleet has stopped.
pub fn silent_since(jobs: &[Assessment], today: Date) -> Option<Date> {
    let last = jobs.iter().filter_map(|job| job.activity.last_seen).max()?;
    // A workflow whose runs cannot be seen may well be running.
    let may_run = |job: &Assessment| {
        job.is_scheduled()
            && job.output != State::Stopped
            && (job.output != State::Unknown || job.timeline.basis == super::Basis::Due)
    };
    let has_stopped = jobs.iter().any(|job| job.output == State::Stopped);
    (has_stopped && last < days_before(today, 7) && !jobs.iter().any(may_run)).then_some(last)
}
