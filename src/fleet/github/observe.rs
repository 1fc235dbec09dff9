//! Asking GitHub, within a small part of the hour's requests.

use std::cmp::Reverse;

use super::credits::{AgentUsage, is_usage, was_agent_skipped};
use super::sample::{self, Sample};
use super::{GitHubRecords, is_workflow, links, may_open, own_runs, owners, runs_an_agent};
use crate::fleet::{Archive, Job, Jobs};
use crate::formats::date::{Date, Period};
use crate::services::github::{ApiError, Client, ItemKind, RunList, WorkflowRun};

/// What is needed comes first. Older runs and samples share the rest of this many requests, and each gets at least
/// the first and at most the second of its pair.
const REQUESTS: usize = 285;
const REQUESTS_FOR_PAGES: (usize, usize) = (40, 80);
const REQUESTS_FOR_SAMPLES: (usize, usize) = (48, 130);
/// A month of a run every quarter of an hour.
const MOST_PAGES_OF_A_JOB: usize = 30;
/// What a model costs varies more than minutes do.
const MOST_SAMPLES: usize = 8;
const MOST_AGENTIC_SAMPLES: usize = 16;
/// Each of the two takes at most one in this many of the requests that are left.
const SHARE_OF_THE_LIMIT: usize = 3;
/// These are left for delivering, and for the repository's other workflows.
const RESERVE: usize = 30;
/// One for each attempt.
const MOST_ARTIFACTS_OF_A_RUN: usize = 3;
/// The newest of the pull requests that logs link to.
const MOST_LINKED: usize = 500;

impl GitHubRecords {
    pub fn observe(client: &Client, jobs: &Jobs, archive: &Archive, period: Period) -> Self {
        let mut records = Self { asked_from: Some(period.from), ..Self::default() };
        let workflows: Vec<&Job> = jobs.iter().filter(|job| is_workflow(job)).collect();
        let mut asker = Asker { client, outage: None };
        for kind in ItemKind::ALL.into_iter().filter(|kind| workflows.iter().any(|job| may_open(job, *kind))) {
            let items =
                || client.items(kind, period.from, period.to, |item| owners::by_text(&workflows, item).is_some());
            records.listings.insert(kind, asker.ask(items));
        }
        let links = links::first_links(archive, period);
        let ours = links.into_iter().rev().filter(|link| client.serves_host(link.host)).take(MOST_LINKED);
        let addresses: Vec<_> = ours.map(|link| link.address).collect();
        let found = asker.ask(|| client.pulls_at(&addresses));
        records.linked = Some(found.map(|found| addresses.into_iter().zip(found).collect()));
        if !workflows.is_empty() {
            // The REST API has a rate limit of its own.
            asker.outage.take_if(|error| matches!(error, ApiError::RateLimited(_)));
            records.list_runs(&workflows, period.from, &mut asker);
            // An agent's sample takes its jobs, the list of its artifacts, and one of those.
            let one_of_each = workflows.iter().map(|job| if runs_an_agent(job) { 3 } else { 1 }).sum();
            let spare = || REQUESTS.saturating_sub(client.meter().sent);
            let pages = spare().saturating_sub(one_of_each).clamp(REQUESTS_FOR_PAGES.0, REQUESTS_FOR_PAGES.1);
            records.list_older_runs(&Budget::new(client, pages), &mut asker);
            let samples = spare().clamp(REQUESTS_FOR_SAMPLES.0, REQUESTS_FOR_SAMPLES.1).max(one_of_each);
            records.sample_runs(&workflows, period, &Budget::new(client, samples), &mut asker);
        }
        records
    }

    fn list_runs(&mut self, workflows: &[&Job], from: Date, asker: &mut Asker<'_>) {
        let client = asker.client;
        let known = asker.ask(|| client.workflows());
        self.states = known.iter().flatten().map(|workflow| (workflow.path.clone(), workflow.state)).collect();
        for job in workflows {
            let list = match (&known, &job.file) {
                (Err(error), _) => Err(error.clone()),
                (Ok(_), Some(file)) if self.states.contains_key(file.as_str()) => {
                    let mut list = RunList::of(file.file_name(), from);
                    asker.ask_rest(|| list.read_more(client)).map(|()| list)
                }
                // GitHub knows only the workflows of the default branch.
                (Ok(_), _) => continue,
            };
            self.runs.insert(job.name.clone(), list);
        }
    }

    /// A page for each in turn, so that all reach about as far.
    fn list_older_runs(&mut self, budget: &Budget, asker: &mut Asker<'_>) {
        let client = asker.client;
        for _ in 1..MOST_PAGES_OF_A_JOB {
            for list in self.runs.values_mut().flatten().filter(|list| list.has_more() && list.cut.is_none()) {
                list.cut = match budget.is_spent(client) {
                    true => budget.shortfall(),
                    false => asker.ask_rest(|| list.read_more(client)).err(),
                };
            }
        }
    }

    /// A run of each in turn, starting with the workflows that run longest.
    fn sample_runs(&mut self, workflows: &[&Job], period: Period, budget: &Budget, asker: &mut Asker<'_>) {
        let (client, mut plans, mut is_store_down) = (asker.client, Vec::new(), false);
        for job in workflows {
            let Some(Ok(list)) = self.runs.get(&job.name) else { continue };
            let (own, is_agentic) = (own_runs(list, period), runs_an_agent(job));
            let order = sample::order(&own, period.to, if is_agentic { MOST_AGENTIC_SAMPLES } else { MOST_SAMPLES });
            plans.push((own.iter().map(|run| sample::size(run) as u64).sum::<u64>(), &job.name, is_agentic, order));
        }
        plans.sort_by_key(|(minutes, ..)| Reverse(*minutes));
        for round in 0..MOST_AGENTIC_SAMPLES {
            for (_, name, is_agentic, order) in &plans {
                let Some(run) = order.get(round).filter(|_| !self.unsampled.contains_key(*name)) else { continue };
                let failure = match budget.is_spent(client) {
                    true => budget.shortfall(),
                    false => match asker.ask_rest(|| sample_of(client, run, *is_agentic, &mut is_store_down)) {
                        Ok(sample) => self.samples.insert(run.id, sample).and(None),
                        // It was deleted since it was listed.
                        Err(ApiError::Refused { status: 404 | 410, .. }) => None,
                        Err(error) => Some(error),
                    },
                };
                self.unsampled.extend(failure.map(|error| ((*name).clone(), error)));
            }
        }
    }
}

/// An artifact that cannot be had only leaves the model's cost to the footers.
fn sample_of(
    client: &Client,
    run: &WorkflowRun,
    is_agentic: bool,
    is_store_down: &mut bool,
) -> Result<Sample, ApiError> {
    let jobs = client.jobs_of_run(run.id)?;
    let is_wanted = is_agentic && !*is_store_down && !was_agent_skipped(&jobs);
    let artifacts = if is_wanted { client.artifacts_of_run(run.id).unwrap_or_default() } else { Vec::new() };
    let mut lines = Vec::new();
    for artifact in artifacts.iter().filter(|it| is_usage(&it.name) && !it.expired).take(MOST_ARTIFACTS_OF_A_RUN) {
        match client.zip_of(artifact) {
            Ok(zip) => lines.extend(AgentUsage::read(&zip).unwrap_or_default().0),
            Err(ApiError::Unreachable(_)) => {
                *is_store_down = true;
                break;
            }
            Err(_) => {}
        }
    }
    Ok(Sample { jobs, usage: (!lines.is_empty()).then_some(AgentUsage(lines)) })
}

/// The requests for one purpose.
struct Budget {
    last: usize,
    is_cut_by_the_limit: bool,
}

impl Budget {
    fn new(client: &Client, wanted: usize) -> Self {
        let meter = client.meter();
        let allowed = meter.left.map_or(wanted, |left| wanted.min(left / SHARE_OF_THE_LIMIT));
        Self { last: meter.sent + allowed, is_cut_by_the_limit: allowed < wanted }
    }

    fn is_spent(&self, client: &Client) -> bool {
        client.meter().sent >= self.last
    }

    /// Whether another run may see more.
    fn shortfall(&self) -> Option<ApiError> {
        self.is_cut_by_the_limit.then_some(ApiError::RateLimited(None))
    }
}

/// Once GitHub is out of reach or the rate limit is used up, asking for each job would only waste time.
struct Asker<'a> {
    client: &'a Client,
    outage: Option<ApiError>,
}

impl Asker<'_> {
    fn ask<T>(&mut self, request: impl FnOnce() -> Result<T, ApiError>) -> Result<T, ApiError> {
        let answer = self.outage.clone().map_or_else(request, Err);
        if let Err(
            error @ (ApiError::RateLimited(_) | ApiError::Unreachable(_) | ApiError::Refused { status: 401, .. }),
        ) = &answer
        {
            self.outage = Some(error.clone());
        }
        answer
    }

    fn ask_rest<T>(&mut self, request: impl FnOnce() -> Result<T, ApiError>) -> Result<T, ApiError> {
        let is_low = self.client.meter().left.is_some_and(|left| left <= RESERVE);
        self.ask(|| if is_low { Err(ApiError::RateLimited(None)) } else { request() })
    }
}
