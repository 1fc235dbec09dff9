//! A verdict for every scheduled job: did it run, did it produce, was that used, what does it cost, and what follows.

mod advice;
mod facts;
mod reschedule;
mod rules;
mod summary;
mod trackers;
mod use_state;

use std::collections::BTreeMap;

pub use self::advice::{Advice, dearest_first};
pub use self::reschedule::{Reschedule, Rescheduled, Target};
pub use self::rules::{Action, Finding, Trial};
pub use self::summary::JobSummary;
pub use self::trackers::TrackerFacts;
pub use self::use_state::UseState;
use self::use_state::{UseFacts, use_states};
use crate::fleet::{Activity, Condition, Fleet, Job, Reading, Spending, State};
use crate::formats::date::{Date, Period, days_before};
use crate::formats::name::JobName;
use crate::problem::Problems;
use crate::settings::Settings;
use crate::usage::{self, Usage};

/// A use counts for this long.
const USE_DAYS: u64 = 90;
const FOUR_MONTHLY_RUNS_DAYS: u64 = 125;

#[derive(Debug, Clone)]
pub struct JobVerdict {
    pub name: JobName,
    pub activity: Activity,
    pub condition: Condition,
    pub usage: Usage,
    pub use_state: UseState,
    pub spending: Spending,
    pub is_pinned: bool,
    pub advice: Option<Advice>,
}

/// The days whose runs the rules need.
pub fn period(fleet: &Fleet, today: Date) -> Period {
    let has_monthly = fleet
        .jobs
        .iter()
        .any(|job| job.schedule.as_ref().is_some_and(|own| own.starts_runs() && own.runs_a_month() < 4.0));
    Period::new(days_before(today, if has_monthly { FOUR_MONTHLY_RUNS_DAYS } else { USE_DAYS }), today)
}

/// The verdict of each job that is scheduled, has a run on record or is named in the settings.
pub fn review(
    fleet: &Fleet,
    reading: Reading<'_>,
    trackers: &BTreeMap<JobName, TrackerFacts>,
    problems: &mut Problems,
) -> BTreeMap<JobName, JobVerdict> {
    let today = reading.period.to;
    let mut activities = fleet.activity(reading, problems);
    let mut usages = usage::find(reading, &activities, problems);
    let unjudged = |job: &Job| {
        let activity = activities.remove(&job.name).unwrap_or_default();
        let mut usage = usages.remove(&job.name).unwrap_or_default();
        usage.uses.extend(trackers.get(&job.name).into_iter().flat_map(|tracker| tracker.citations.iter().cloned()));
        usage.uses.sort_by_key(|found| (found.date, found.kind));
        is_listed(job, &activity, reading.settings)
            .then(|| JobVerdict::new(job, activity, usage, reading.settings, today))
    };
    let mut verdicts = fleet.jobs.iter().filter_map(unjudged).map(|verdict| (verdict.name.clone(), verdict)).collect();
    let trial = |name: &JobName| trackers.get(name).map_or(Trial::None, |tracker| tracker.trial);
    settle_use(&mut verdicts, fleet, trial, today);
    for job in fleet.jobs.iter() {
        let Some(verdict) = verdicts.get(&job.name) else { continue };
        let advice = advice_for(job, verdict, &facts::facts(job, trial(&job.name), &verdicts, today));
        let is_settled = |advice: &Advice| {
            advice.finding == Finding::Uncited
                && trackers.get(&job.name).is_some_and(|tracker| tracker.is_demotion_settled)
        };
        let advice = advice.filter(|advice| !is_settled(advice));
        verdicts.entry(job.name.clone()).and_modify(|verdict| verdict.advice = advice);
    }
    verdicts
}

fn is_listed(job: &Job, activity: &Activity, settings: &Settings) -> bool {
    let has_run = activity.last_seen.is_some() || !activity.runs.is_empty() || !activity.charges.is_empty();
    let is_named = job.under_review || settings.trackers.contains_key(&job.name);
    job.is_enabled() || job.chained_runs() > 0.0 || has_run || activity.failures.is_some() || is_named
}

impl JobVerdict {
    fn new(job: &Job, activity: Activity, usage: Usage, settings: &Settings, today: Date) -> Self {
        Self {
            name: job.name.clone(),
            condition: Condition::of(job, &activity, today),
            spending: Spending::of(job, &activity, today),
            is_pinned: settings.trackers.get(&job.name).is_some_and(|tracker| tracker.pinned),
            use_state: UseState::Unknown,
            advice: None,
            activity,
            usage,
        }
    }
}

/// Gives each job its state of use, and drops the readers that do not count.
fn settle_use(
    verdicts: &mut BTreeMap<JobName, JobVerdict>,
    fleet: &Fleet,
    trial: impl Fn(&JobName) -> Trial,
    today: Date,
) {
    let facts = verdicts.iter().map(|(name, verdict)| {
        let (state, is_rare) = (verdict.condition.state, fleet.jobs.get(name).is_some_and(facts::is_rare));
        (name, UseFacts { state, usage: &verdict.usage, is_rare, lost_its_trial: trial(name) == Trial::Lost })
    });
    let states = use_states(&facts.collect(), days_before(today, USE_DAYS));
    let is_live =
        |verdict: &&JobVerdict| verdict.condition.state == State::Working && states[&verdict.name] != UseState::Unused;
    let live: Vec<JobName> = verdicts.values().filter(is_live).map(|verdict| verdict.name.clone()).collect();
    for verdict in verdicts.values_mut() {
        verdict.use_state = states[&verdict.name];
        verdict.usage.uses.retain(|found| use_state::counts(found, |by| live.binary_search(by).is_ok()));
    }
}

fn advice_for(job: &Job, verdict: &JobVerdict, facts: &rules::Facts) -> Option<Advice> {
    // What is switched off, or started by hand, wastes nothing by its schedule.
    if job.schedule.is_some() && job.leading_schedule().is_none() {
        return None;
    }
    let (action, finding) = rules::advise(facts)?;
    let to = match (action, finding) {
        (Action::Slow, Finding::Uncited) => {
            let cron = job.schedule.as_ref().filter(|own| own.enabled)?.crons.first()?;
            Some(cron.sibling(&cron.monthly()?)?)
        }
        (Action::Slow, _) => Some(job.leading_schedule()?.one_step_slower()?),
        _ => None,
    };
    Some(Advice::new(job, verdict, action, finding, to.as_ref()))
}
