//! The workflows that a job starts: those that it dispatches, and those that wait for it to end.

use serde_yaml::Value;

use super::triggers::block;
use super::{files, name_of};
use crate::fleet::Job;
use crate::formats::limits::{Limit, Limits};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::one_line;
use crate::formats::yaml;
use crate::problem::Problems;
use crate::repo::Snapshot;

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
        let Some((name, awaited)) = name_of(&file).zip(awaited(snapshot, &file)) else { continue };
        for job in jobs.iter_mut().filter(|job| job.file.is_some() && job.titles.iter().any(|it| awaited.contains(it)))
        {
            if !job.profile.starts.contains(&name) {
                job.profile.starts.push(name.clone());
            }
        }
    }
}

/// The titles in its `workflow_run` trigger.
fn awaited(snapshot: &Snapshot, file: &RepoPath) -> Option<Vec<String>> {
    let text = snapshot.text(file, Limit::State).ok()?.filter(|text| text.contains("workflow_run:"))?;
    let on: Value = yaml::parse(&text[block(&text, 0..text.len(), "on")?], file, 1, &Limits::default()).ok()?;
    let given = &on["on"]["workflow_run"]["workflows"];
    let titles = given.as_sequence().map_or(std::slice::from_ref(given), Vec::as_slice);
    Some(titles.iter().filter_map(Value::as_str).map(one_line).collect())
}
