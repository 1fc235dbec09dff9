//! `skills/NAME/SKILL.md`: what each skill is told to do.

use rayon::prelude::*;

use super::records::{COUNTS_FILE, USAGE_FILE};
use crate::fleet::{FleetKind, Job, LOG_FOLDER};
use crate::formats::limits::Limit;
use crate::formats::markdown::FrontMatter;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{one_line, split_lines};
use crate::problem::Problems;
use crate::repo::Snapshot;

/// Other tools have such a folder too. With no schedule file, it takes logs or run records to make it Aeon's, and a
/// workflow keeps its name.
pub fn load(snapshot: &Snapshot, has_schedule_file: bool, problems: &mut Problems) -> Vec<Job> {
    let exists = |path: &str| snapshot.exists(&RepoPath::fixed(path));
    if !has_schedule_file && ![LOG_FOLDER, COUNTS_FILE, USAGE_FILE].into_iter().any(exists) {
        return Vec::new();
    }
    let is_a_workflow = |name: &JobName| {
        ["yml", "yaml", "lock.yml"].iter().any(|ending| exists(&format!(".github/workflows/{name}.{ending}")))
    };
    let folders = problems.tolerate(snapshot.folders(&RepoPath::fixed("skills"))).unwrap_or_default();
    let read = |folder: &RepoPath| {
        let name: JobName = folder.file_name().parse().ok().filter(|name| has_schedule_file || !is_a_workflow(name))?;
        let file = folder.child("SKILL.md");
        Some((name, snapshot.text(&file, Limit::Content), file))
    };
    let files: Vec<_> = folders.par_iter().filter_map(read).collect();
    files.into_iter().filter_map(|(name, text, file)| Some(skill(name, file, problems.tolerate(text)??))).collect()
}

fn skill(name: JobName, file: RepoPath, instructions: String) -> Job {
    let front = FrontMatter::of(&instructions);
    Job {
        titles: ["name", "title"].into_iter().filter_map(|key| front?.value(key)).map(str::to_owned).collect(),
        description: description(&instructions),
        tags: front.iter().flat_map(|front| front.list("tags")).map(str::to_lowercase).collect(),
        instructions,
        source: Some(file),
        ..Job::new(name, FleetKind::Aeon)
    }
}

fn description(instructions: &str) -> String {
    let Some(front) = FrontMatter::of(instructions) else { return String::new() };
    match front.value("description") {
        Some(value) if !value.starts_with(['>', '|']) => one_line(value),
        _ => {
            let lines = split_lines(&instructions[..front.end]).map(|(_, line)| line);
            let below = lines.skip_while(|line| !line.starts_with("description")).skip(1);
            one_line(&below.take_while(|line| line.starts_with([' ', '\t'])).collect::<String>())
        }
    }
}
