//! What GitHub knows of the jobs: their runs, and the issues, pull requests and discussions that they opened.

mod links;
mod observe;
mod owners;
mod runs;

use std::collections::BTreeMap;

use super::{Activity, Charge, Dollars, Fleet, FleetKind, Job};
use crate::formats::name::JobName;
use crate::services::github::{ApiError, Item, ItemKind, Listing, PullAddress, WorkflowRuns, WorkflowState};

const NOT_ASKED: &str = "GitHub was not asked. A token in `GITHUB_TOKEN` that may read `actions`, `issues`, `pull-requests` \
                         and `discussions` would show runs, and what people did with the output.";

/// The answers of one run. Each is kept with its failure, since a failed request is not silence.
#[derive(Debug, Clone, Default)]
pub struct GitHubRecords {
    was_asked: bool,
    /// By the workflow's path.
    states: BTreeMap<String, WorkflowState>,
    runs: BTreeMap<JobName, Result<WorkflowRuns, ApiError>>,
    listings: BTreeMap<ItemKind, Result<Listing, ApiError>>,
    /// The pull requests that logs link to.
    linked: Option<Result<BTreeMap<PullAddress, Option<Item>>, ApiError>>,
}

impl GitHubRecords {
    pub(super) fn is_switched_off(&self, job: &Job) -> bool {
        self.state(job).is_some_and(|state| state != WorkflowState::Active)
    }

    fn state(&self, job: &Job) -> Option<WorkflowState> {
        self.states.get(job.file.as_ref()?.as_str()).copied()
    }

    pub(super) fn add_to(&self, activities: &mut BTreeMap<JobName, Activity>, fleet: &Fleet) {
        self.add_linked(activities, fleet);
        let (mut opened, strays) = owners::items_by_job(self, fleet);
        for job in fleet.jobs.iter().filter(|job| is_workflow(job)) {
            let activity = activities.entry(job.name.clone()).or_default();
            let all = opened.remove(&job.name).unwrap_or_default();
            activity.charges.extend(charges(&all));
            activity.items = all.into_iter().filter(|item| !owners::is_notice(item)).cloned().collect();
            activity.unseen_items.extend(self.unseen_items(job));
            // An agentic workflow marks its items, so no stray can be its own.
            let strays = if job.fleet == FleetKind::Agentic { &[] } else { strays.as_slice() };
            runs::add(job, self, strays, activity, fleet.period);
            if self.state(job) == Some(WorkflowState::DisabledInactivity) {
                activity
                    .unseen
                    .push("GitHub switched it off after 60 days without activity in the repository.".to_owned());
            }
            if !self.was_asked && activity.unseen_items.is_empty() {
                activity.unseen.push(NOT_ASKED.to_owned());
            }
        }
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

    fn unseen_items(&self, job: &Job) -> Vec<String> {
        let unseen = |kind: ItemKind| match self.listings.get(&kind) {
            Some(Ok(_)) => None,
            Some(Err(error)) => {
                Some(failure(error, &format!("its {}s", kind.noun()), &format!("{}s", kind.noun().replace(' ', "-"))))
            }
            None => Some(NOT_ASKED.to_owned()),
        };
        ItemKind::ALL.into_iter().filter(|kind| may_open(job, *kind)).filter_map(unseen).collect()
    }
}

fn is_workflow(job: &Job) -> bool {
    matches!(job.fleet, FleetKind::Workflow | FleetKind::Agentic)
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

/// Every item of a run has that run's cost in its footer, so each run counts once.
fn charges(items: &[&Item]) -> Vec<Charge> {
    let mut by_run = BTreeMap::new();
    for item in items {
        if let Some(usd) = super::agentic::footer::dollars(&item.body) {
            let run = owners::run_id(&item.body).ok_or(item.number);
            by_run.entry(run).or_insert(Charge { date: item.date(), model: None, usd: Some(Dollars(usd)) });
        }
    }
    let mut charges: Vec<Charge> = by_run.into_values().collect();
    charges.sort_by_key(|charge| charge.date);
    charges
}
