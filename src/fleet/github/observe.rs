//! Asking GitHub, with as few requests as the jobs call for.

use super::{GitHubRecords, is_workflow, links, may_open};
use crate::fleet::{Archive, Job, Jobs};
use crate::formats::date::{Period, days_before};
use crate::services::github::{ApiError, Client, ItemKind};

/// For all workflows together, beyond the first page of each.
const SPARE_PAGES_OF_RUNS: usize = 30;
const DAYS_OF_RUNS_NEEDED: u64 = 29;
/// The newest of the pull requests that logs link to.
const MOST_LINKED: usize = 500;

impl GitHubRecords {
    pub fn observe(client: &Client, jobs: &Jobs, archive: &Archive, period: Period) -> Self {
        let mut records = Self { was_asked: true, ..Self::default() };
        let workflows: Vec<&Job> = jobs.iter().filter(|job| is_workflow(job)).collect();
        let mut asker = Asker::default();
        for kind in ItemKind::ALL.into_iter().filter(|kind| workflows.iter().any(|job| may_open(job, *kind))) {
            records.listings.insert(kind, asker.ask(|| client.items(kind, period.from)));
        }
        let links = links::first_links(archive, period);
        let ours = links.into_iter().rev().filter(|link| client.serves_host(link.host)).take(MOST_LINKED);
        let addresses: Vec<_> = ours.map(|link| link.address).collect();
        let found = asker.ask(|| client.pulls_at(&addresses));
        records.linked = Some(found.map(|found| addresses.into_iter().zip(found).collect()));
        if !workflows.is_empty() {
            records.observe_runs(client, &workflows, period, &mut asker);
        }
        records
    }

    fn observe_runs(&mut self, client: &Client, workflows: &[&Job], period: Period, asker: &mut Asker) {
        let known = asker.ask(|| client.workflows());
        self.states = known.iter().flatten().map(|workflow| (workflow.path.clone(), workflow.state)).collect();
        let (mut spare_pages, needed_from) = (SPARE_PAGES_OF_RUNS, days_before(period.to, DAYS_OF_RUNS_NEEDED));
        for job in workflows {
            let runs = match (&known, &job.file) {
                (Err(error), _) => Err(error.clone()),
                (Ok(_), Some(file)) if self.states.contains_key(file.as_str()) => {
                    asker.ask(|| client.scheduled_runs(file.file_name(), period.from, needed_from, &mut spare_pages))
                }
                // GitHub knows only the workflows of the default branch.
                (Ok(_), _) => continue,
            };
            self.runs.insert(job.name.clone(), runs);
        }
    }
}

/// Once GitHub is out of reach or the rate limit is used up, asking for each job would only waste time.
#[derive(Default)]
struct Asker {
    outage: Option<ApiError>,
}

impl Asker {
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
}
