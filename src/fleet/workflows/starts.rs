//! The workflows that a job starts: those that it dispatches, and those that wait for it to end.

use std::sync::LazyLock;

use regex::Regex;
use serde_yaml::Value;

use super::triggers::block;
use super::{files, name_of};
use crate::fleet::Job;
use crate::formats::limits::{Limit, Limits};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{one_line, pattern};
use crate::formats::yaml;
use crate::problem::Problems;
use crate::repo::Snapshot;

static SENDS_AN_EVENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s)repository[-_]dispatch[@(]|createDispatchEvent|event_type.*/dispatches|/dispatches.*event_type")
});
/// The event's type is known only when the job runs.
static SENDS_ANY_EVENT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"event[-_]type[\\"' :=]+[a-z_-]*\$"#));

/// Each is given by its file or its title.
pub fn started<'a>(workflows: impl Iterator<Item = &'a str>) -> Vec<JobName> {
    let mut names: Vec<JobName> = workflows.filter_map(|workflow| name_of(&workflow.parse().ok()?)).collect();
    names.sort();
    names.dedup();
    names
}

pub fn add_followers(snapshot: &Snapshot, jobs: &mut [Job]) {
    if jobs.iter().all(|job| job.file.is_none()) {
        return;
    }
    for file in files(snapshot, |_| true, &mut Problems::default()) {
        let Some((name, on)) = name_of(&file).zip(triggers(snapshot, &file)) else { continue };
        let awaited = texts(&on["workflow_run"]["workflows"]);
        let starts_it = |job: &Job| job.titles.iter().any(|it| awaited.contains(it)) || sends_its_event(job, &on);
        for job in jobs.iter_mut().filter(|job| job.file.as_ref().is_some_and(|own| *own != file) && starts_it(job)) {
            if !job.profile.starts.contains(&name) {
                job.profile.starts.push(name.clone());
            }
        }
    }
}

/// Its `on`, if another workflow may start it that way.
fn triggers(snapshot: &Snapshot, file: &RepoPath) -> Option<Value> {
    let may_follow = |text: &String| text.contains("workflow_run:") || text.contains("repository_dispatch");
    let text = snapshot.text(file, Limit::State).ok()?.filter(may_follow)?;
    let on: Value = yaml::parse(&text[block(&text, 0..text.len(), "on")?], file, 1, &Limits::default()).ok()?;
    on.get("on").cloned()
}

/// Whether the job sends a `repository_dispatch` that `on` may accept.
fn sends_its_event(job: &Job, on: &Value) -> bool {
    let listens = on.get("repository_dispatch").is_some() || texts(on).iter().any(|it| it == "repository_dispatch");
    let (types, text) = (texts(&on["repository_dispatch"]["types"]), &job.instructions);
    let is_in_a_name = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    let is_named = |kind: &String| {
        let mut places = text.match_indices(kind.as_str()).map(|(at, _)| (&text[..at], &text[at + kind.len()..]));
        places.any(|(before, after)| !before.ends_with(is_in_a_name) && !after.starts_with(is_in_a_name))
    };
    listens
        && SENDS_AN_EVENT.is_match(text)
        && (types.is_empty() || types.iter().any(is_named) || SENDS_ANY_EVENT.is_match(text))
}

/// One text, or a list of them.
fn texts(given: &Value) -> Vec<String> {
    let items = given.as_sequence().map_or(std::slice::from_ref(given), Vec::as_slice);
    items.iter().filter_map(Value::as_str).map(one_line).collect()
}
