//! GitHub Agentic Workflows: `NAME.md` is the source, and GitHub runs `NAME.lock.yml`, which is compiled from it.

mod edit;
pub(super) mod footer;
mod hash;

use serde_yaml::Value;

pub(super) use self::hash::imported;
use super::template::GAP;
use super::workflows::{LOCK_ENDING, file_of, scheduled, work};
use super::{Adapter, FleetKind, Job, ScheduleEdit, Signature, Template};
use crate::formats::limits::{Limit, Limits};
use crate::formats::path::RepoPath;
use crate::formats::text::{Document, one_line};
use crate::formats::yaml;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Globs;
use crate::settings::Settings;

pub(super) struct Agentic;

impl Adapter for Agentic {
    fn kind(&self) -> FleetKind {
        FleetKind::Agentic
    }

    fn jobs(&self, snapshot: &Snapshot, _: &Settings, _: &[Job], problems: &mut Problems) -> Vec<Job> {
        scheduled(
            snapshot,
            FleetKind::Agentic,
            |name| name.ends_with(LOCK_ENDING),
            problems,
            |job, lock, text, problems| {
                let path = source_of(lock);
                let source = problems.tolerate(snapshot.text(&path, Limit::State)).flatten().unwrap_or_default();
                let (head, _) = hash::split(&source);
                let front: Value =
                    problems.tolerate(yaml::parse(head, &path, 2, &Limits::default())).unwrap_or_default();
                let title = text.lines().find_map(|line| line.strip_prefix("name:"));
                let title = title.map(|title| one_line(title.trim().trim_matches('"')));
                Some(Job {
                    work: work(&format!("{} {}", job.name, title.as_deref().unwrap_or_default()), true, false),
                    titles: title.into_iter().collect(),
                    description: front["description"].as_str().map(one_line).unwrap_or_default(),
                    signature: signature(&front["safe-outputs"]),
                    instructions: source,
                    source: Some(path),
                    ..job
                })
            },
        )
    }

    fn edit(&self, snapshot: &Snapshot, job: &Job, edit: &ScheduleEdit) -> Result<Vec<Document>, Problem> {
        let lock = file_of(snapshot, job)?;
        let path = source_of(lock.path());
        let missing = || Problem::error(format!("its source, {path}, is missing"), "restore it").in_file(lock.path());
        edit::both(snapshot, &snapshot.document(&path)?.ok_or_else(missing)?, &lock, edit)
    }
}

fn source_of(lock: &RepoPath) -> RepoPath {
    RepoPath::fixed(format!("{}.md", lock.as_str().trim_end_matches(LOCK_ENDING)))
}

/// An agent writes only through its safe outputs, and by default those open an issue.
fn signature(outputs: &Value) -> Signature {
    let title = |kind: &str| Template::new(&format!("{}{GAP}", outputs[kind]["title-prefix"].as_str()?));
    let allowed = outputs["create-pull-request"]["allowed-files"].as_sequence().into_iter().flatten();
    let opens_pull_requests = outputs.get("create-pull-request").is_some();
    let mut kinds = outputs.as_mapping().into_iter().flat_map(|outputs| outputs.keys()).filter_map(Value::as_str);
    let leaves_github = |kind: &str| ["jobs", "dispatch-workflow", "update-project", "update-release"].contains(&kind);
    Signature {
        subjects: title("create-pull-request").into_iter().collect(),
        item_titles: ["create-pull-request", "create-issue", "create-discussion"]
            .into_iter()
            .filter_map(title)
            .collect(),
        authors: Vec::new(),
        staged: Globs::new(&allowed.filter_map(Value::as_str).collect::<Vec<_>>()).unwrap_or_default(),
        commits: opens_pull_requests,
        opens_pull_requests,
        opens_issues: true,
        delivers_elsewhere: kinds.any(leaves_github),
        has_unknown_steps: false,
    }
}
