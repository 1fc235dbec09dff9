//! A verdict for every scheduled job: did it produce, was that used, what does it cost, and what follows. Pure.

mod advice;
mod aftermath;
mod budget;
mod options;
mod replay;
mod rules;
mod spending;
mod todo;
mod use_state;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

pub use self::advice::{Advice, Why};
pub use self::aftermath::Saved;
pub use self::budget::{Budget, Chosen};
pub use self::options::Change;
use self::options::Workshop;
pub use self::replay::{Basis, Fate, Timeline};
use self::rules::Bonds;
pub use self::spending::{PriceChange, Spending, Spent, WeekSpent};
pub use self::todo::{Todo, Totals, order, silent_since};
pub use self::use_state::UseState;
use self::use_state::{UseFacts, use_states};
use crate::change::Repo;
use crate::evidence::Evidence;
use crate::fleet::{Activity, Condition, Cron, Dollars, FleetKind, Job, Prices, Profile, State, Work};
use crate::formats::date::{Date, Period, days_after, days_before};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::shorten;
use crate::proposals::life::{self, Today};
use crate::proposals::{Action, Proposal, Stage};
use crate::usage::{Usage, Use, UseKind};

/// The runs of this many days are replayed, and a use counts for as long.
const REPLAYED_DAYS: u64 = 90;

/// All that is concluded of one job. This is its JSON.
#[derive(Debug, Clone, Serialize)]
pub struct Assessment {
    #[serde(skip)]
    pub name: JobName,
    #[serde(rename = "name")]
    spelled: String,
    pub fleet: FleetKind,
    pub work: Work,
    /// `None` where no scheduler that we can see knows the job.
    pub schedule: Option<ScheduleInWords>,
    #[serde(flatten)]
    pub profile: Profile,
    pub output: State,
    /// A clause that can follow the job's name.
    pub output_why: String,
    pub output_since: Option<Date>,
    #[serde(rename = "use")]
    pub use_state: UseState,
    pub last_use: Option<Date>,
    #[serde(flatten)]
    pub spending: Spending,
    /// Of its runs, or of those that were due.
    pub unchanged_share: Option<f64>,
    pub findings_share: Option<f64>,
    pub quality: Option<f64>,
    pub pinned: bool,
    pub advice: Option<Advice>,
    pub options: Vec<Change>,
    /// Why some changes are no options.
    pub withheld: Vec<String>,
    /// The jobs that read its output, or that it starts.
    pub dependents: Vec<JobName>,
    /// As they stand after this verdict.
    pub proposals: Vec<Proposal>,
    pub saved_usd: Option<Dollars>,
    pub saved: Option<Saved>,
    /// What could not be seen, and what would show it.
    pub unseen: Vec<String>,
    #[serde(skip)]
    pub trial: Trial,
    #[serde(skip)]
    pub condition: Condition,
    #[serde(skip)]
    pub activity: Arc<Activity>,
    #[serde(skip)]
    pub usage: Usage,
    #[serde(skip)]
    pub timeline: Timeline,
}

#[derive(Debug, Clone, Serialize)]
pub struct ScheduleInWords {
    pub text: String,
    pub words: String,
    pub starts_runs: bool,
    pub file: RepoPath,
    pub line: usize,
    /// The chain whose schedule it is.
    pub chain: Option<JobName>,
    /// The chains that run the job as well, on schedules of their own.
    pub other_chains: Vec<JobName>,
}

/// Where a job stands as a tracker.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Trial {
    /// It is no tracker under review.
    #[default]
    None,
    /// No week could be counted for it.
    Skipped,
    Pending,
    Passed,
    Lost {
        since: Date,
        /// It has run monthly for three months, and articles still pass it over.
        is_overdue: bool,
    },
}

/// Each job that is scheduled, has a run on record or is named, with advice first and dearest first. `kept` are those
/// that the owner has ticked on the dashboard.
pub fn assess(
    evidence: &Evidence,
    trials: &BTreeMap<JobName, Trial>,
    proposals: &[Proposal],
    kept: &BTreeSet<JobName>,
) -> Vec<Assessment> {
    let fleet = &evidence.fleet;
    let mut before = BTreeMap::<&JobName, Vec<Proposal>>::new();
    proposals.iter().for_each(|proposal| before.entry(&proposal.job).or_default().push(proposal.clone()));
    let listed: Vec<&Job> =
        fleet.jobs.iter().filter(|job| is_listed(job, evidence) || before.contains_key(&job.name)).collect();
    let describe = |job: &&Job| {
        let seen = Assessment::of(job, evidence, before.get(&job.name).cloned().unwrap_or_default());
        Assessment {
            pinned: seen.pinned || kept.contains(&job.name),
            trial: trials.get(&job.name).copied().unwrap_or_default(),
            ..seen
        }
    };
    // The walk of the history has threads of its own, so it comes first.
    tips(evidence, &listed);
    let mut all: Vec<Assessment> = listed.par_iter().map(describe).collect();
    settle_use(&mut all, fleet.period.to);

    let prices = Prices::new(&fleet.repo.settings.report);
    all.par_iter_mut().zip(&listed).for_each(|(seen, job)| {
        (seen.options, seen.withheld) = Workshop { job, seen }.options(&prices);
    });
    let is_needed = |it: &&Assessment| it.output == State::Working || it.pinned || it.work == Work::Watchdog;
    let needed: BTreeSet<JobName> = all.iter().filter(is_needed).map(|it| it.name.clone()).collect();
    // A chain has one schedule, so one of its members speaks for all.
    let with = |stage: Stage| {
        proposals.iter().filter(move |it| it.status == stage && !it.reason.is_of_trial()).map(|it| it.job.clone())
    };
    let (mut speakers, mut declined): (BTreeSet<JobName>, BTreeSet<JobName>) =
        (with(Stage::Proposed).collect(), with(Stage::Declined).collect());
    let broken: BTreeSet<JobName> = todo::outages(&all).into_iter().flatten().map(|it| it.name.clone()).collect();
    for (seen, job) in all.iter_mut().zip(&listed) {
        let fellows = || job.leading_chain().into_iter().flat_map(|chain| &chain.members).filter(|it| **it != job.name);
        let any_in = |names: &BTreeSet<JobName>| fellows().any(|name| names.contains(name));
        let bonds = Bonds {
            is_needed_in_chain: any_in(&needed),
            is_spoken_for: any_in(&speakers),
            was_declined_for_chain: any_in(&declined),
            shares_its_trouble: broken.contains(&job.name),
        };
        seen.advise(job, &fleet.repo, bonds);
        speakers.extend(seen.proposals.iter().any(Proposal::is_open).then(|| job.name.clone()));
        declined.extend(
            seen.proposals
                .iter()
                .any(|it| it.status == Stage::Declined && !it.reason.is_of_trial())
                .then(|| job.name.clone()),
        );
        seen.saved = aftermath::saved(job, seen, fleet.period);
        seen.saved_usd = seen.saved.map(|saved| saved.usd);
    }
    all.sort_by(|a, b| b.importance().partial_cmp(&a.importance()).unwrap_or(std::cmp::Ordering::Equal));
    all
}

/// The branch's commits, if a job has no record of the ones that it ran on.
fn tips<'a>(evidence: &'a Evidence, jobs: &[&Job]) -> &'a [(chrono::DateTime<chrono::Utc>, String)] {
    let lacks_runs =
        |job: &&Job| evidence.activity(&job.name).is_none_or(|it| it.coverage != crate::fleet::Coverage::Runs);
    if jobs.iter().any(|job| job.file.is_some() && lacks_runs(job)) { evidence.fleet.tips() } else { &[] }
}

fn is_listed(job: &Job, evidence: &Evidence) -> bool {
    let has_run = |it: &Arc<Activity>| it.last_seen.is_some() || !it.runs.is_empty() || it.failures.is_some();
    let settings = &evidence.fleet.repo.settings;
    let is_named = job.under_review || settings.jobs.contains_key(&job.name);
    job.is_enabled()
        || job.leading_schedule().is_some()
        || is_named
        || evidence.activity(&job.name).is_some_and(has_run)
}

/// Gives each job its state of use, and drops the readers that do not count.
fn settle_use(all: &mut [Assessment], today: Date) {
    let facts = all.iter().map(|job| {
        let is_rare = job.is_scheduled() && job.spending.runs_a_month < replay::RARE_RUNS_A_MONTH;
        let lost_its_trial = matches!(job.trial, Trial::Lost { .. });
        (&job.name, UseFacts { state: job.output, usage: &job.usage, is_rare, lost_its_trial })
    });
    let states = use_states(&facts.collect(), days_before(today, REPLAYED_DAYS));
    let is_live = |job: &&Assessment| job.output == State::Working && states[&job.name] != UseState::Unused;
    let live: BTreeSet<JobName> = all.iter().filter(is_live).map(|job| job.name.clone()).collect();
    for job in all {
        job.use_state = states[&job.name];
        job.usage.uses.retain(|found| use_state::counts(found, |by| live.contains(by)));
        job.last_use = job.usage.uses.last().map(|found| found.date);
        let readers =
            job.usage.uses.iter().filter(|found| found.kind == UseKind::Reader).filter_map(|it| it.by.as_ref());
        job.dependents = readers.chain(&job.profile.starts).cloned().collect::<BTreeSet<_>>().into_iter().collect();
    }
}

impl Assessment {
    /// All that does not depend on other jobs.
    fn of(job: &Job, evidence: &Evidence, proposals: Vec<Proposal>) -> Self {
        let today = evidence.fleet.period.to;
        let activity = evidence.activity(&job.name).cloned().unwrap_or_default();
        let mut usage = evidence.usages.get(&job.name).cloned().unwrap_or_default();
        usage.uses.extend(evidence.citations(&job.name, Period::until(today)).map(Use::of_citation));
        usage.uses.sort_by_key(|found| (found.date, found.kind));

        let crons: Vec<Cron> = job.schedules().flat_map(|schedule| schedule.crons.clone()).collect();
        // Runs under another schedule say nothing of how this one is kept.
        let was_other = |before: f64| (before / job.own_runs().max(job.chained_runs()) - 1.0).abs() > 0.2;
        let changed = activity
            .earlier_schedule
            .iter()
            .filter(|(_, it)| was_other(it.runs_a_month()))
            .map(|(day, _)| days_after(*day, 1));
        let done =
            proposals.iter().filter(|it| it.status == Stage::Done && it.action != Action::Gate).map(|it| it.date);
        let replayed_days = if replay::runs_a_month(&crons) < 4.0 { 125 } else { REPLAYED_DAYS };
        let period =
            Period::new(changed.chain(done).fold(days_before(today, replayed_days), Date::max).min(today), today);
        let timeline = Timeline::of(&crons, &activity, tips(evidence, &[job]), period);
        let condition = Condition::of(job, &activity, today);
        let mut spending = Spending::of(&crons, &activity, &condition, period);
        // A catch-up run is meant to find the work done.
        spending.wasted_usd_a_month.take_if(|_| job.schedules().any(|it| !it.catch_ups.is_empty()));
        let mut unseen = [activity.unseen.as_slice(), &usage.unseen].concat();
        unseen.dedup();
        let rounded_share = |(part, whole)| (replay::share(part, whole) * 1e3).round() / 1e3;
        Self {
            name: job.name.clone(),
            spelled: job.spelled().to_owned(),
            fleet: job.fleet,
            work: job.work,
            schedule: ScheduleInWords::of(job),
            profile: job.profile.clone(),
            output: condition.state,
            output_why: condition.summary.clone(),
            output_since: condition.since,
            use_state: UseState::Unknown,
            last_use: None,
            spending,
            unchanged_share: timeline.unchanged().map(rounded_share),
            findings_share: timeline.found().map(rounded_share),
            quality: activity.quality,
            pinned: evidence.fleet.repo.settings.is_pinned(&job.name),
            advice: None,
            options: Vec::new(),
            withheld: Vec::new(),
            dependents: Vec::new(),
            proposals,
            saved_usd: None,
            saved: None,
            unseen,
            trial: Trial::None,
            condition,
            activity,
            usage,
            timeline,
        }
    }

    /// Gives the job its advice, and moves its proposals on.
    fn advise(&mut self, job: &Job, repo: &Repo, bonds: Bonds) {
        let (today, reviews) = (repo.today, &repo.reviews);
        let (workshop, advised) = (Workshop { job, seen: self }, rules::advise(job, self, bonds, repo));

        let proposal = advised.as_ref().and_then(|(reason, change)| {
            let may_propose = change.command.is_some() && (change.chain.is_none() || !bonds.is_spoken_for);
            let from = &workshop.schedule_for(*reason).filter(|_| may_propose)?.text;
            let to = change.schedule.as_ref().or((change.action == Action::Gate).then_some(from));
            let date = match self.trial {
                Trial::Lost { since, is_overdue: false } if reason.is_of_trial() => since,
                _ => today,
            };
            Some(Proposal::new(&job.name, change.action, *reason, from, to.map(String::as_str), date))
        });
        let outlook = |proposal: &Proposal| {
            // A file that cannot be edited at all, as after a broken merge, says nothing against the proposal.
            if proposal.is_open() && job.edited_schedule().is_some_and(|it| repo.snapshot.document(&it.file).is_err()) {
                return life::Outlook::InDoubt;
            }
            let is_unsafe =
                proposal.is_open() && workshop.carry_out(proposal).is_none_or(|change| change.command.is_none());
            let must_keep = self.pinned || is_unsafe || bonds.is_needed_in_chain && !proposal.reason.is_of_trial();
            aftermath::outlook(self, proposal, must_keep, today)
        };
        let now = Today {
            date: today,
            schedule: job.edited_schedule(),
            own_schedule: job.schedule.as_ref(),
            changed_on: self.activity.earlier_schedule.as_ref().map(|(day, _)| *day),
            is_gated: self.proposals.iter().chain(&proposal).any(|it| it.action == Action::Gate) && job.is_gated(),
            reviews,
            advised: proposal,
            outlook: &outlook,
        };
        let proposals = life::follow(&self.proposals, &now);

        // An open proposal stays the advice, and what was declined or has only just been done is not advised.
        let advised = match (advised, proposals.iter().find(|proposal| proposal.is_open())) {
            (Some(repair), _) if repair.1.action == Action::Repair => Some(repair),
            // Its pull request stays open, since a scheduler that is down will start it again.
            (_, Some(open)) if self.output == State::Stopped && open.action != Action::Restore => None,
            (_, Some(open)) => workshop.carry_out(open).map(|change| (open.reason, change)),
            (Some((reason, change)), None) if life::allows(&proposals, change.action, reason, today) => {
                Some((reason, change))
            }
            (advised, None) => {
                advised.filter(|(reason, _)| reason.is_trouble()).map(|(reason, _)| (reason, workshop.repair()))
            }
        };
        let advice = advised.map(|(reason, change)| {
            let advice = Advice::new(self, reason, change);
            let open = proposals.iter().find(|it| it.is_open() && it.key() == advice.key(&job.name));
            Advice { pull_request: open.and_then(|it| it.pull_request), ..advice }
        });
        (self.advice, self.proposals) = (advice, proposals);
    }

    /// The change that its open proposal asks for, though its advice may be to repair it first.
    pub fn proposed(&self, job: &Job) -> Option<(&Proposal, Advice)> {
        let open = self.proposals.iter().find(|proposal| proposal.is_open())?;
        Some((open, Advice::new(self, open.reason, Workshop { job, seen: self }.carry_out(open)?)))
    }

    pub fn is_advised(&self, change: &Change) -> bool {
        self.advice.as_ref().is_some_and(|advice| advice.change.is_same_edit(change))
    }

    pub fn is_scheduled(&self) -> bool {
        self.schedule.as_ref().is_some_and(|schedule| schedule.starts_runs)
    }

    /// It runs and has no advice, but too few of its runs show whether it could run less often.
    pub fn is_unreplayed(&self) -> bool {
        let is_judged = self.is_scheduled() && self.work == Work::Content && !self.pinned;
        let can_slow = self.options.iter().any(|option| option.action == Action::Slow);
        let is_running = !matches!(self.output, State::Unknown | State::Stopped);
        is_judged && is_running && can_slow && self.advice.is_none() && self.timeline.found().is_none()
    }

    /// Whether it has a schedule, a recent run or advice.
    pub fn is_current(&self) -> bool {
        let recent = self.spending.last_30_days;
        self.is_scheduled()
            || self.advice.is_some()
            || self.saved.is_some()
            || recent.runs > Some(0)
            || recent.usd > Some(Dollars(0.0))
    }

    /// Without a price, a model costs more than any number of runners, and those more than one.
    fn importance(&self) -> impl PartialOrd {
        let (spending, runners) = (&self.spending, self.profile.runners.len().max(1) as f64);
        let usd = |usd: Option<Dollars>| usd.unwrap_or_default().0;
        let advised = self.advice.as_ref().map(|advice| advice.change.worth());
        let runs = if self.output == State::Stopped { 0.0 } else { spending.runs_a_month };
        let likely = (self.profile.uses_model && runs > 0.0, runs * runners);
        (
            advised,
            self.is_scheduled(),
            self.is_current(),
            usd(spending.usd_a_month),
            usd(spending.last_30_days.usd),
            likely,
        )
    }
}

impl ScheduleInWords {
    fn of(job: &Job) -> Option<Self> {
        let chain = job.leading_chain().map(|chain| chain.name.clone());
        let chains = job.chains_that_run_it().filter(|it| it.schedule.starts_runs()).map(|it| it.name.clone());
        job.leading_schedule().or(job.schedule.as_ref()).map(|schedule| Self {
            text: shorten(&schedule.text, 200),
            words: schedule.in_words(),
            starts_runs: schedule.starts_runs(),
            file: schedule.file.clone(),
            line: schedule.line,
            other_chains: chains.filter(|other| Some(other) != chain.as_ref()).collect(),
            chain,
        })
    }
}
