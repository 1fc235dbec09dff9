//! The questions asked of each job, in order: what it did, who used that, what to advise, and what is proposed.

use std::collections::{BTreeMap, BTreeSet};

use super::changes::{self, Change, Status};
use super::rules::{self, Action, Finding, Trial};
use super::situation::JobSituation;
use super::use_state::{self, UseFacts, use_states};
use super::{Advice, FleetVerdict, JobVerdict, TrackerFacts, UseState, facts};
use crate::change::Reviews;
use crate::fleet::{Activity, Condition, Fleet, FleetKind, Job, Spending, State};
use crate::formats::date::{Date, days_before};
use crate::formats::name::JobName;
use crate::problem::Problems;
use crate::settings::Settings;
use crate::usage::{self, Usage};

/// A use counts for this long.
const USE_DAYS: u64 = 90;

const FEWEST_SHARING_A_FAILURE: usize = 3;

/// What is known already, from the other files and from GitHub.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub trackers: &'a BTreeMap<JobName, TrackerFacts>,
    pub changes: &'a [Change],
    pub reviews: &'a Reviews,
    /// The jobs that are ticked on the dashboard.
    pub kept: &'a BTreeSet<JobName>,
}

impl FleetVerdict {
    pub fn review(fleet: &Fleet, acts_on_use: bool, known: Known<'_>, problems: &mut Problems) -> Self {
        let today = fleet.period.to;
        let mut activities = fleet.activity(problems);
        let mut usages = usage::find(fleet, &activities, acts_on_use);
        let describe = |job: &Job| {
            let activity = activities.remove(&job.name).unwrap_or_default();
            let mut usage = usages.remove(&job.name).unwrap_or_default();
            usage.uses.extend(known.trackers.get(&job.name).into_iter().flat_map(|tracker| tracker.citations.clone()));
            usage.uses.sort_by_key(|found| (found.date, found.kind));
            is_listed(job, &activity, &fleet.repo.settings).then(|| {
                JobVerdict::new(
                    job,
                    activity,
                    usage,
                    fleet.repo.settings.is_pinned(&job.name) || known.kept.contains(&job.name),
                    today,
                )
            })
        };
        let jobs = fleet.jobs.iter().filter_map(describe).map(|verdict| (verdict.name.clone(), verdict)).collect();
        let is_foreign = |change: &&Change| fleet.jobs.get(&change.job).is_none() && change.status != Status::Proposed;
        let mut verdict = Self { jobs, changes: known.changes.iter().filter(is_foreign).cloned().collect() };
        verdict.note_shared_failure();
        verdict.settle_use(fleet, known, today);
        fleet.jobs.iter().for_each(|job| verdict.advise(job, known, today));
        verdict
    }

    /// Where every job fails there is one thing to repair, and the records seldom name it.
    fn note_shared_failure(&mut self) {
        let count = |state| self.jobs.values().filter(|job| job.is_scheduled && job.condition.state == state).count();
        let others = [State::Working, State::Idle, State::Blocked].map(count);
        if count(State::Failing) >= FEWEST_SHARING_A_FAILURE && others == [0; 3] {
            for job in self.jobs.values_mut().filter(|job| job.condition.state == State::Failing) {
                job.condition.summary += ", and no other job works, so check the key and credit that they share";
            }
        }
    }

    /// Gives each job its state of use, and drops the readers that do not count.
    fn settle_use(&mut self, fleet: &Fleet, known: Known<'_>, today: Date) {
        let facts = self.jobs.iter().map(|(name, verdict)| {
            let (state, is_rare) = (verdict.condition.state, fleet.jobs.get(name).is_some_and(facts::is_rare));
            (name, UseFacts { state, usage: &verdict.usage, is_rare, lost_its_trial: known.trial(name) == Trial::Lost })
        });
        let states = use_states(&facts.collect(), days_before(today, USE_DAYS));
        let is_live =
            |job: &&JobVerdict| job.condition.state == State::Working && states[&job.name] != UseState::Unused;
        let live: Vec<JobName> = self.jobs.values().filter(is_live).map(|job| job.name.clone()).collect();
        for verdict in self.jobs.values_mut() {
            verdict.use_state = states[&verdict.name];
            verdict.usage.uses.retain(|found| use_state::counts(found, |by| live.binary_search(by).is_ok()));
        }
    }

    /// Gives one job its advice, and moves its schedule changes on.
    fn advise(&mut self, job: &Job, known: Known<'_>, today: Date) {
        let before: Vec<Change> = known.changes.iter().filter(|change| change.job == job.name).cloned().collect();
        let Some(verdict) = self.jobs.get(&job.name) else {
            self.changes.extend(before.into_iter().filter(|change| change.status != Status::Proposed));
            return;
        };
        let facts = facts::facts(job, known.trial(&job.name), &self.jobs, today);
        let is_settled = known.trackers.get(&job.name).is_some_and(|tracker| tracker.is_demotion_settled);
        let advice = by_the_rules(job, verdict, &facts).filter(|advice| !(advice.is_demotion() && is_settled));
        let may_propose = !facts.shares_a_needed_chain && !self.chain_has_proposal(job, known);
        let advised = advice.as_ref().filter(|_| may_propose);
        let after = changes::follow(
            &before,
            &JobSituation {
                job,
                verdict,
                advised,
                reviews: known.reviews,
                today,
                shares_a_needed_chain: facts.shares_a_needed_chain,
            },
        );
        let advice = in_line_with(&after, advice, job, verdict, today).map(|advice| {
            let review = known.reviews.get(&advice.key(&job.name));
            Advice { pull_request: review.and_then(|review| review.open_number()).or(advice.pull_request), ..advice }
        });
        self.jobs.entry(job.name.clone()).and_modify(|verdict| verdict.advice = advice);
        self.changes.extend(after);
    }

    /// A chain has one schedule, so one of its members speaks for all.
    fn chain_has_proposal(&self, job: &Job, known: Known<'_>) -> bool {
        let is_of_fellow = |change: &Change| {
            change.job != job.name && job.leading_chain().is_some_and(|chain| chain.members.contains(&change.job))
        };
        self.changes.iter().chain(known.changes).any(|change| change.status != Status::Done && is_of_fellow(change))
    }
}

impl Known<'_> {
    fn trial(&self, name: &JobName) -> Trial {
        self.trackers.get(name).map_or(Trial::None, |tracker| tracker.trial)
    }
}

impl JobVerdict {
    fn new(job: &Job, activity: Activity, usage: Usage, is_pinned: bool, today: Date) -> Self {
        Self {
            name: job.name.clone(),
            condition: Condition::of(job, &activity, today),
            spending: Spending::of(job, &activity, today),
            is_pinned,
            work: job.work,
            is_scheduled: job.leading_schedule().is_some(),
            use_state: UseState::Unknown,
            advice: None,
            activity,
            usage,
        }
    }
}

fn is_listed(job: &Job, activity: &Activity, settings: &Settings) -> bool {
    let has_run = activity.last_seen.is_some() || !activity.runs.is_empty() || !activity.charges.is_empty();
    let is_named =
        job.under_review || settings.trackers.contains_key(&job.name) || settings.jobs.contains_key(&job.name);
    job.is_enabled() || job.leading_schedule().is_some() || has_run || activity.failures.is_some() || is_named
}

fn by_the_rules(job: &Job, verdict: &JobVerdict, facts: &rules::Facts) -> Option<Advice> {
    // What is switched off, or started by hand, wastes nothing by its schedule.
    if job.leading_schedule().is_none() && job.fleet != FleetKind::External {
        return None;
    }
    let (action, finding) = rules::advise(facts)?;
    let to = match (action, finding) {
        (Action::Slow, Finding::Uncited) => {
            Some(job.schedule.as_ref().filter(|own| own.enabled)?.crons.first()?.monthly()?)
        }
        (Action::Slow, _) => Some(job.leading_schedule()?.one_step_slower()?.to_string()),
        _ => None,
    };
    Some(Advice::new(job, verdict, action, finding, to))
}

/// An open proposal stays the advice, and what was declined or has only just been done is not advised.
fn in_line_with(
    changes: &[Change],
    advice: Option<Advice>,
    job: &Job,
    verdict: &JobVerdict,
    today: Date,
) -> Option<Advice> {
    let open = changes.iter().find(|change| change.status == Status::Proposed);
    match (advice, open) {
        (Some(advice), _) if !advice.is_schedule_change() => Some(advice),
        // Its pull request stays open, since a scheduler that is down will start it again.
        (_, Some(change)) if verdict.condition.state == State::Stopped && change.action != Action::Restore => None,
        (_, Some(change)) => Some(Advice::of_change(job, verdict, change)),
        (Some(advice), None) if changes::allows(changes, advice.action, today) => Some(advice),
        (Some(Advice { finding: finding @ (Finding::Blocked | Finding::Failing), .. }), None) => {
            Some(Advice::new(job, verdict, Action::Repair, finding, None))
        }
        _ => None,
    }
}
