//! The file in which each skill leaves its last result for the next step of a chain.

use super::COUNTS_FILE;
use crate::fleet::{Jobs, OutputVersion};
use crate::formats::date::{Date, Period, find_numeric, parse_leading};
use crate::formats::limits::Limit;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::split_lines;
use crate::problem::Problems;
use crate::repo::Snapshot;

const FOLDERS: [&str; 2] = [".outputs", "output/.chains"];
/// A chain output gives its date in a title, if at all. A later date in it is about something else.
const TITLE_LINES: usize = 2;

/// Those of the trackers in `period`. Each run overwrites its file, so the earlier ones come from the history.
pub fn chain_outputs<'a>(
    snapshot: &Snapshot,
    jobs: &'a Jobs,
    period: Period,
    problems: &mut Problems,
) -> Vec<OutputVersion<'a>> {
    let tracker_of = |name: &str| {
        let name = jobs.named(name.strip_suffix(".md")?)?;
        jobs.get(name)?.under_review.then_some(name)
    };
    let (folders, is_wanted) = (FOLDERS.map(RepoPath::fixed), |name: &str| tracker_of(name).is_some());
    let listed = folders.iter().filter_map(|folder| problems.tolerate(snapshot.files(folder, is_wanted)));
    let paths: Vec<RepoPath> = listed.flatten().collect();
    if paths.is_empty() {
        return Vec::new();
    }
    // The title, the commit and the run records each give a day by which the text was there.
    let dated = |path: RepoPath, commit, text: String, written_by: Option<Date>| {
        let lines = split_lines(&text).map(|(_, line)| line).filter(|line| !line.trim().is_empty());
        let titled = lines.take(TITLE_LINES).find_map(find_numeric).map(|(date, _)| date);
        let date = titled.into_iter().chain(written_by).min()?;
        Some(OutputVersion { author: tracker_of(path.file_name())?, date, path, commit, text })
    };
    let versions = snapshot.versions(&folders, is_wanted, period.from).into_iter();
    let mut outputs: Vec<_> =
        versions.filter_map(|it| dated(it.path, Some(it.commit), it.text, it.committed)).collect();
    let runs = run_records(snapshot);
    outputs.extend(paths.into_iter().filter_map(|path| {
        let last_success = runs[tracker_of(path.file_name())?.as_str()]["last_success"].as_str();
        let last_run = last_success.and_then(|time| parse_leading(time).ok()).map(|(date, _)| date);
        let text = problems.tolerate(snapshot.content(&path))?;
        dated(path, None, text, last_run)
    }));
    outputs.retain(|output| period.contains(output.date));
    outputs.sort_by(|a, b| (a.author, a.date, &a.text).cmp(&(b.author, b.date, &b.text)));
    outputs.dedup_by(|later, earlier| later.author == earlier.author && later.text == earlier.text);
    outputs
}

pub fn has_chain_outputs(snapshot: &Snapshot) -> bool {
    FOLDERS.into_iter().any(|folder| snapshot.exists(&RepoPath::fixed(folder)))
}

pub fn last_chain_output(snapshot: &Snapshot, name: &JobName, problems: &mut Problems) -> String {
    let read = |folder| snapshot.text(&RepoPath::fixed(format!("{folder}/{name}.md")), Limit::Content);
    FOLDERS.into_iter().filter_map(|folder| problems.tolerate(read(folder)).flatten()).collect()
}

/// A fault in this file is reported where runs are counted.
fn run_records(snapshot: &Snapshot) -> serde_json::Value {
    let text = snapshot.text(&RepoPath::fixed(COUNTS_FILE), Limit::State).ok().flatten();
    text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}
