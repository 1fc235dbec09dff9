//! What GitHub knows of the jobs: their runs, and the issues, pull requests and discussions that they opened.

mod billing;
mod costs;
mod credits;
mod deliveries;
mod failures;
mod links;
mod observe;
mod owners;
mod runs;
mod sample;

use std::collections::BTreeMap;

use self::owners::Opened;
use self::sample::Sample;
use super::{Activity, Fleet, FleetKind, Job};
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::problem::Problem;
use crate::services::github::{
    ApiError, Conclusion, Item, ItemKind, Listing, PullAddress, RunList, Trigger, WorkflowRun, WorkflowState,
};

const NOT_ASKED: &str = "GitHub was not asked. After `gh auth login`, or with a token in `GITHUB_TOKEN`, it would show \
                         runs, their cost, and what people did with the output.";
const SWITCHED_OFF: &str = "GitHub switched it off after 60 days without activity in the repository. Enable it again \
                            on its page under Actions.";

/// The answers of one run. Each is kept with its failure, since a failed request is not silence.
#[derive(Debug, Clone, Default)]
pub struct GitHubRecords {
    /// `None` if it was not asked at all.
    asked_from: Option<Date>,
    /// By the workflow's path.
    states: BTreeMap<String, WorkflowState>,
    runs: BTreeMap<JobName, Result<RunList, ApiError>>,
    /// By run.
    samples: BTreeMap<u64, Sample>,
    /// Why a job has fewer samples than it should.
    unsampled: BTreeMap<JobName, ApiError>,
    listings: BTreeMap<ItemKind, Result<Listing, ApiError>>,
    /// The pull requests that logs link to.
    linked: Option<Result<BTreeMap<PullAddress, Option<Item>>, ApiError>>,
}

impl GitHubRecords {
    pub(super) fn is_switched_off(&self, job: &Job) -> bool {
        self.state(job).is_some_and(|state| state != WorkflowState::Active)
    }

    /// The part of `period` that it was asked about.
    fn within(&self, period: Period) -> Period {
        Period::new(period.from.max(self.asked_from.unwrap_or(Date::MIN)), period.to)
    }

    fn state(&self, job: &Job) -> Option<WorkflowState> {
        self.states.get(job.file.as_ref()?.as_str()).copied()
    }

    pub(super) fn add_to(&self, activities: &mut BTreeMap<JobName, Activity>, fleet: &Fleet) {
        self.add_linked(activities, fleet);
        let (mut opened, strays) = owners::items_by_job(self, fleet);
        for job in fleet.jobs.iter().filter(|job| is_workflow(job)) {
            let activity = activities.entry(job.name.clone()).or_default();
            let opened = Opened::of(job, opened.remove(&job.name).unwrap_or_default(), &strays);
            activity.items = opened.own.iter().copied().cloned().collect();
            activity.unseen_items.extend(self.unseen_items(job, &opened));
            runs::add(job, self, &opened, activity, fleet);
            if self.state(job) == Some(WorkflowState::DisabledInactivity) {
                activity.unseen.push(SWITCHED_OFF.to_owned());
            }
            if self.asked_from.is_none() && activity.unseen_items.is_empty() {
                activity.unseen.push(NOT_ASKED.to_owned());
            }
        }
    }

    /// One for all the requests that failed. Each job's `unseen` says what it lacks.
    pub(super) fn warning(&self) -> Option<Problem> {
        let of_runs = self.runs.values().filter_map(|list| list.as_ref().map_or_else(Some, |list| list.cut.as_ref()));
        let of_items = self.listings.values().filter_map(|it| it.as_ref().map_or_else(Some, |it| it.cut.as_ref()));
        let of_links = self.linked.iter().filter_map(|linked| linked.as_ref().err());
        let errors = of_runs.chain(of_items).chain(of_links).chain(self.unsampled.values());
        let error = errors.min_by_key(|error| !matches!(error, ApiError::RateLimited(_)))?;
        let remedy = match error.is_forbidden() {
            true => "let the token read `actions`, `issues`, `pull-requests` and `discussions`",
            false => "run again later",
        };
        Some(Problem::warning(format!("some of what the jobs did is unknown: {error}"), remedy))
    }

    /// A pull request is the skill's that first linked it, if it was opened then.
    fn add_linked(&self, activities: &mut BTreeMap<JobName, Activity>, fleet: &Fleet) {
        for link in links::first_links(&fleet.archive, fleet.period) {
            let activity = activities.entry(link.job.clone()).or_default();
            let unseen = match self.linked.as_ref().map(|linked| linked.as_ref().map(|all| all.get(&link.address))) {
                None => Some(NOT_ASKED.to_owned()),
                Some(Err(error)) => Some(failure(error, "its pull requests", "pull-requests")),
                Some(Ok(Some(None))) => {
                    Some("The token cannot read every repository in which it opened pull requests.".to_owned())
                }
                Some(Ok(found)) => {
                    let is_new = |item: &&Item| (link.date - item.date()).num_days().abs() <= 1;
                    activity.items.extend(found.and_then(Option::as_ref).filter(is_new).cloned());
                    None
                }
            };
            activity.unseen_items.extend(unseen);
        }
    }

    fn unseen_items(&self, job: &Job, opened: &Opened<'_>) -> Vec<String> {
        let unseen = |kind: ItemKind| {
            let failed = |error| {
                failure(error, &format!("its {}s", kind.noun()), &format!("{}s", kind.noun().replace(' ', "-")))
            };
            match self.listings.get(&kind) {
                None => Some(NOT_ASKED.to_owned()),
                Some(Err(error) | Ok(Listing { cut: Some(error), .. })) => Some(failed(error)),
                Some(Ok(listing)) => Some(whole_from(listing, opened))
                    .filter(|day| *day > listing.from)
                    .map(|day| format!("There are so many {}s that only those since {day} were read.", kind.noun())),
            }
        };
        ItemKind::ALL.into_iter().filter(|kind| may_open(job, *kind)).filter_map(unseen).collect()
    }

    /// The day from which every item that the job opened is known.
    fn items_whole_from(&self, job: &Job, opened: &Opened<'_>) -> Option<Date> {
        let mut kinds = ItemKind::ALL.into_iter().filter(|kind| may_open(job, *kind));
        kinds.try_fold(Date::MIN, |day, kind| {
            Some(day.max(whole_from(self.listings.get(&kind)?.as_ref().ok()?, opened)))
        })
    }
}

/// A job is taken to post under the accounts that it has been seen to use.
fn whole_from(listing: &Listing, opened: &Opened<'_>) -> Date {
    listing.complete_from(&opened.own.iter().filter_map(|item| Some(item.author.as_ref()?.login.clone())).collect())
}

/// The finished runs of `period` that its schedule started, or a person on the same branch. Oldest first.
fn own_runs(list: &RunList, period: Period) -> Vec<&WorkflowRun> {
    let branch = list.runs.iter().find(|run| run.event == Trigger::Schedule).map(|run| &run.head_branch);
    let is_own = |run: &&WorkflowRun| match run.event {
        Trigger::Schedule => true,
        Trigger::WorkflowDispatch => branch.is_none_or(|branch| *branch == run.head_branch),
        Trigger::Other => false,
    };
    let has_worked = |run: &&WorkflowRun| run.conclusion.is_some_and(|conclusion| conclusion != Conclusion::Other);
    list.runs.iter().rev().filter(|run| period.contains(run.date())).filter(is_own).filter(has_worked).collect()
}

fn is_workflow(job: &Job) -> bool {
    matches!(job.fleet, FleetKind::Workflow | FleetKind::Agentic)
}

/// Its own, or one that it calls.
fn runs_an_agent(job: &Job) -> bool {
    job.fleet == FleetKind::Agentic || !job.signature.agents.is_empty()
}

fn may_open(job: &Job, kind: ItemKind) -> bool {
    let signature = &job.signature;
    match kind {
        ItemKind::Issue => signature.opens_issues,
        ItemKind::PullRequest => signature.opens_pull_requests,
        ItemKind::Discussion => signature.opens_issues && job.instructions.to_lowercase().contains("discussion"),
    }
}

fn failure(error: &ApiError, what: &str, permission: &str) -> String {
    if error.is_forbidden() {
        format!("The token may not see {what}; the permission `{permission}: read` would show them.")
    } else {
        format!("The request for {what} failed, and a later run may show them ({error}).")
    }
}
