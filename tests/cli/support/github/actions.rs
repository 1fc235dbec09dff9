//! GitHub Actions: workflows, their runs, and each run's jobs and artifacts.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};

use super::api::{Query, page_of, refusal};
use super::jobs::Jobs;
use super::{Hub, shapes};
use crate::support::server::{Reply, Request};

const MOST_FILTERED_RESULTS: usize = 1000;

#[derive(Clone)]
pub struct WorkflowRun {
    pub id: usize,
    pub start: DateTime<Utc>,
    pub conclusion: &'static str,
    pub event: &'static str,
    pub branch: &'static str,
    /// `None` is the branch's tip.
    pub commit: Option<String>,
    pub jobs: Vec<RunJob>,
    /// The files of its `usage` artifact, if it has one.
    pub usage: BTreeMap<&'static str, String>,
}

/// It starts with its run. One of no seconds is skipped.
#[derive(Clone)]
pub struct RunJob {
    pub name: &'static str,
    pub label: &'static str,
    pub seconds: i64,
    pub attempt: u32,
}

impl RunJob {
    pub fn new(name: &'static str, label: &'static str, seconds: i64) -> Self {
        Self { name, label, seconds, attempt: 1 }
    }
}

impl WorkflowRun {
    /// Its schedule starts it at 06:00, and it takes four minutes on Linux.
    pub fn new(id: usize, day: &str, conclusion: &'static str) -> Self {
        let (start, jobs) =
            (format!("{day}T06:00:00Z").parse().unwrap(), vec![RunJob::new("run", "ubuntu-latest", 240)]);
        Self { id, start, conclusion, event: "schedule", branch: "main", commit: None, jobs, usage: BTreeMap::new() }
    }

    pub fn end(&self) -> DateTime<Utc> {
        self.start + TimeDelta::seconds(self.jobs.iter().map(|job| job.seconds).max().unwrap_or(0))
    }
}

impl Jobs {
    fn run(&self, id: &str) -> Option<&WorkflowRun> {
        let id: usize = id.parse().ok()?;
        self.workflows.values().flat_map(|(_, runs)| runs).find(|run| run.id == id)
    }

    /// `None` for a route that is not about Actions.
    pub fn actions(&self, hub: &Hub, route: &str, query: &Query) -> Option<Reply> {
        let size = query.get("per_page").map_or(30, |size| size.parse().unwrap());
        // Only the page that is asked for is worth building.
        let wrapped = |key: &str, total: usize, shape: &dyn Fn(usize) -> Value| {
            let page = page_of(hub, route, query, size, (0..total).map(Value::from).collect());
            let list: Vec<Value> =
                serde_json::from_slice::<Vec<usize>>(&page.body).unwrap().into_iter().map(shape).collect();
            Reply { body: json!({ "total_count": total, key: list }).to_string().into(), ..page }
        };
        let found = match &route.strip_prefix("actions/")?.split('/').collect::<Vec<_>>()[..] {
            ["workflows"] => {
                let all: Vec<_> = self.workflows.iter().collect();
                Some(wrapped("workflows", all.len(), &|at| shapes::workflow(hub, all[at].0, all[at].1.0)))
            }
            ["workflows", file, "runs"] => self.workflows.get(*file).map(|(_, runs)| {
                let (listed, tip) = (self.listed(runs, query), hub.tip("main").unwrap());
                let shape = |at: usize| shapes::workflow_run(hub, file, listed[at], &tip, self.is_private);
                wrapped("workflow_runs", listed.len(), &shape)
            }),
            ["runs", id, "jobs"] => {
                self.run(id).map(|run| wrapped("jobs", run.jobs.len(), &|at| shapes::run_job(hub, run, &run.jobs[at])))
            }
            ["runs", id, "artifacts"] => self
                .run(id)
                .map(|run| wrapped("artifacts", usize::from(!run.usage.is_empty()), &|_| shapes::artifact(hub, run))),
            // `localhost` stands for the other host on which GitHub keeps them.
            ["artifacts", id, "zip"] => {
                let address = format!("{}/blobs/{id}", hub.url().replace("127.0.0.1", "localhost"));
                Some(Reply::new(302, "").header("location", &address))
            }
            _ => None,
        };
        Some(found.unwrap_or_else(|| refusal(404, "Not Found")))
    }

    /// Newest first. A filtered list comes from the index.
    fn listed<'a>(&self, runs: &'a [WorkflowRun], query: &Query) -> Vec<&'a WorkflowRun> {
        let (event, created) = (query.get("event"), query.get("created"));
        let mut runs: Vec<&WorkflowRun> = runs.iter().collect();
        runs.sort_by_key(|run| std::cmp::Reverse(run.start));
        if event.or(created).is_some() {
            let is_within = |run: &WorkflowRun, range: &str| {
                let time: DateTime<Utc> = range[2..].parse().unwrap();
                if range.starts_with("<=") { run.start <= time } else { run.start >= time }
            };
            runs.retain(|run| {
                self.indexed_until.is_none_or(|time| run.start <= time)
                    && event.is_none_or(|event| run.event == event)
                    && created.is_none_or(|range| is_within(run, range))
            });
            runs.truncate(MOST_FILTERED_RESULTS);
        }
        runs
    }

    pub fn blob(&self, id: &str, request: &Request) -> Reply {
        if request.header("authorization").is_some() {
            return Reply::new(400, "The token does not belong here.");
        }
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in &self.run(id).unwrap().usage {
            zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        Reply::new(200, zip.finish().unwrap().into_inner())
    }
}
