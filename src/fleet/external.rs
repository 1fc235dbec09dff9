//! Jobs that the settings name. Whatever starts them is out of sight.

use std::collections::{BTreeMap, BTreeSet};

use super::workflows::schedule_of;
use super::{Adapter, FleetKind, Job, ScheduleEdit};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{Document, did_you_mean, nearest, split_lines};
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::{JobSettings, PATH, Settings};

pub(super) struct External;

/// `known` are the jobs of the other schedulers.
fn named(settings: &Settings, known: &[Job], problems: &mut Problems) -> BTreeMap<JobName, JobSettings> {
    let names: BTreeSet<&str> = known.iter().map(|job| job.name.as_str()).collect();
    let mut named = BTreeMap::new();
    for (name, given) in &settings.jobs {
        let is_described = given.names_traces() || given.schedule.is_some();
        if !names.contains(name.as_str()) && !is_described {
            // A tracker needs no scheduler: its row in the tracker file may be all there is.
            if given.is_tracker {
                continue;
            }
            let likely = nearest(name.as_str(), names.iter().copied());
            let remedy = did_you_mean(likely, "give its `commits` or `outputs`");
            problems.push(Problem::warning(format!("no scheduler here knows `{name}`"), remedy).in_file(PATH));
        }
        if let Some(job) = known.iter().find(|job| job.name == *name) {
            problems.extend(ignored(job, given).map(|problem| problem.in_file(PATH)));
        }
        named.insert(name.clone(), given.clone());
    }
    named.retain(|name, _| !names.contains(name.as_str()));
    named
}

/// A key that has no effect on a job of this repository's own schedulers.
fn ignored(job: &Job, given: &JobSettings) -> Option<Problem> {
    let (key, remedy) = match job.is_skill() {
        _ if given.schedule.is_some() => ("schedule", "remove it; `slow` changes the real one"),
        true if !given.commits.0.is_empty() => ("commits", "remove it; a skill's runs come from its logs"),
        true if !given.outputs.is_empty() && !given.is_tracker => ("outputs", "move it under `trackers`"),
        _ => return None,
    };
    Some(Problem::warning(format!("`jobs.{}.{key}` has no effect", job.name), remedy))
}

impl Adapter for External {
    fn kind(&self) -> FleetKind {
        FleetKind::External
    }

    fn jobs(&self, snapshot: &Snapshot, settings: &Settings, known: &[Job], problems: &mut Problems) -> Vec<Job> {
        let named = named(settings, known, problems);
        let file = RepoPath::fixed(PATH);
        let mut job = |(name, given): (&JobName, &JobSettings)| {
            let schedule = given.schedule.as_ref().map(|cron| {
                let settings = snapshot.document(&file).ok().flatten();
                let line = settings.and_then(|file| split_lines(file.text()).position(|(_, line)| line.contains(cron)));
                schedule_of(&file, line.unwrap_or(0) + 1, std::slice::from_ref(cron), true, problems)
            });
            Job { schedule, ..Job::new(name.clone(), FleetKind::External) }
        };
        named.iter().map(&mut job).collect()
    }

    fn edit(&self, _: &Snapshot, job: &Job, _edit: &ScheduleEdit) -> Result<Vec<Document>, Problem> {
        Err(Problem::error(format!("`{}` has no schedule here", job.name), "change it where it is started"))
    }
}
