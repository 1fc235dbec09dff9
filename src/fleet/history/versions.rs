//! Since when a workflow has had its schedule and its steps.

use git2::Oid;

use crate::fleet::workflows::{self, Triggers};
use crate::fleet::{FleetKind, Job, Schedule};
use crate::formats::date::Date;
use crate::repo::Reader;

#[derive(Default)]
pub struct Past {
    /// The first day at whose end it had its schedule, or else the earlier one.
    pub scheduled_since: Option<Date>,
    /// The day of the last change to its schedule, and what it was before.
    pub earlier_schedule: Option<(Date, Schedule)>,
    /// The days on which its steps changed, newest first, and the day of the oldest version.
    pub rewritten: Vec<Date>,
}

impl Past {
    /// `folders` are the versions of the folder of workflows, newest first. An edit that is not committed is `today`'s.
    pub fn of(job: &Job, folders: &[(Date, Oid)], reader: &Reader, today: Date) -> Self {
        let Some((file, schedule)) = job.file.as_ref().zip(job.schedule.as_ref()) else { return Self::default() };
        let all: Vec<_> =
            folders.iter().map_while(|(day, it)| Some((*day, reader.entry(*it, file.file_name())?))).collect();
        let versions: Vec<(Date, Oid)> = all.chunk_by(|a, b| a.1 == b.1).filter_map(<[_]>::last).copied().collect();
        let text = |(_, id): &(Date, Oid)| reader.text(*id, usize::MAX).unwrap_or_default();
        let how_many_have = |versions: &[(Date, Oid)], schedule: &Schedule| {
            let has_it = |version: &(Date, Oid)| Triggers::read(&text(version)).is_some_and(|then| then.is(schedule));
            // A compiled workflow is long, and each release of its compiler rewrites it.
            match job.fleet {
                FleetKind::Agentic if versions.last().is_some_and(has_it) => versions.len(),
                FleetKind::Agentic => versions.partition_point(has_it),
                _ => versions.iter().take_while(|version| has_it(version)).count(),
            }
        };
        let (current, older) = versions.split_at(how_many_have(&versions, schedule));
        let changed = current.last().map_or(today, |(day, _)| *day);
        let earlier = older.first().and_then(|version| workflows::schedule_in(file, &text(version)));
        let earlier_since = earlier.as_ref().and_then(|earlier| older[..how_many_have(older, earlier)].last());
        let steps: Vec<(Date, String)> = match job.fleet {
            FleetKind::Workflow if job.signature.commits => {
                versions.iter().map(|it| (it.0, steps(&text(it)))).collect()
            }
            _ => Vec::new(),
        };
        Self {
            scheduled_since: earlier_since.map(|(day, _)| *day).or(Some(changed)).filter(|_| !folders.is_empty()),
            earlier_schedule: earlier.map(|earlier| (changed, earlier)),
            rewritten: steps.chunk_by(|a, b| a.1 == b.1).filter_map(|same| Some(same.last()?.0)).collect(),
        }
    }
}

/// Without what changes no output: its triggers, its comments, and the versions of its actions.
fn steps(workflow: &str) -> String {
    let lines = workflow.lines().skip_while(|line| !line.starts_with("jobs:")).map(str::trim);
    let lines = lines.filter(|line| !line.starts_with('#'));
    lines
        .map(|line| line.split_once('@').filter(|_| line.contains("uses:")).map_or(line, |(action, _)| action))
        .collect()
}
