//! The file in which each skill leaves its last result for the next step of a chain.

use super::COUNTS_FILE;
use crate::fleet::Jobs;
use crate::formats::date::{Date, find_numeric, parse_leading};
use crate::formats::limits::Limit;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::split_lines;
use crate::problem::Problems;
use crate::repo::Snapshot;

const FOLDERS: [&str; 2] = [".outputs", "output/.chains"];
/// A chain output gives its date in a title, if at all. A later date in it is about something else.
const TITLE_LINES: usize = 2;

pub struct ChainOutput<'a> {
    pub author: &'a JobName,
    pub date: Date,
    pub path: RepoPath,
    pub text: String,
}

/// Those of the trackers. Each run overwrites these files, so one is used only when its title or the run records
/// date it.
pub fn chain_outputs<'a>(snapshot: &Snapshot, jobs: &'a Jobs, problems: &mut Problems) -> Vec<ChainOutput<'a>> {
    let tracker_of = |name: &str| {
        let name = jobs.named(name.strip_suffix(".md")?)?;
        jobs.get(name)?.under_review.then_some(name)
    };
    let list = |folder| snapshot.files(&RepoPath::fixed(folder), |name| tracker_of(name).is_some());
    let paths: Vec<RepoPath> = FOLDERS.into_iter().filter_map(|at| problems.tolerate(list(at))).flatten().collect();
    let runs = std::cell::LazyCell::new(|| run_records(snapshot));
    let dated = |path: RepoPath| {
        let (author, text) = (tracker_of(path.file_name())?, problems.tolerate(snapshot.content(&path))?);
        let last_run = runs[author.as_str()]["last_success"].as_str().and_then(|time| parse_leading(time).ok());
        let lines = split_lines(&text).map(|(_, line)| line).filter(|line| !line.trim().is_empty());
        let titled = lines.take(TITLE_LINES).find_map(find_numeric);
        let date = titled.map(|(date, _)| date).into_iter().chain(last_run.map(|(date, _)| date)).min()?;
        Some(ChainOutput { author, date, path, text })
    };
    paths.into_iter().filter_map(dated).collect()
}

pub fn has_chain_outputs(snapshot: &Snapshot) -> bool {
    FOLDERS.into_iter().any(|folder| snapshot.exists(&RepoPath::fixed(folder)))
}

/// What a skill's last run left, whenever that was.
pub fn last_chain_output(snapshot: &Snapshot, name: &JobName, problems: &mut Problems) -> String {
    let read = |folder| snapshot.text(&RepoPath::fixed(format!("{folder}/{name}.md")), Limit::Content);
    FOLDERS.into_iter().filter_map(|folder| problems.tolerate(read(folder)).flatten()).collect()
}

/// A fault in this file is reported where runs are counted.
fn run_records(snapshot: &Snapshot) -> serde_json::Value {
    let text = snapshot.text(&RepoPath::fixed(COUNTS_FILE), Limit::State).ok().flatten();
    text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}
