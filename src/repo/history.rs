//! When files were added, for articles that carry no date of their own.

use std::collections::BTreeMap;
use std::path::Path;

use chrono::DateTime;
use git2::{Delta, Oid, Repository, Tree};

use crate::formats::date::Date;
use crate::formats::path::RepoPath;

/// The day on which each of `paths` reached the branch. Paths with no known day are left out.
pub(super) fn added_on(
    repository: &Repository,
    tip: Oid,
    paths: &[RepoPath],
) -> Result<BTreeMap<RepoPath, Date>, git2::Error> {
    let mut commit = repository.find_commit(tip)?;
    let mut tree = commit.tree()?;
    let mut dates = BTreeMap::new();
    // By folder, since most commits leave a folder alone: its path then, and the path asked for.
    let mut open: BTreeMap<RepoPath, Vec<(RepoPath, &RepoPath)>> = BTreeMap::new();
    for path in paths.iter().filter(|path| id_at(&tree, path).is_some()) {
        open.entry(path.folder()).or_default().push((path.clone(), path));
    }
    while !open.is_empty() {
        let day = DateTime::from_timestamp(commit.time().seconds(), 0).map(|time| time.date_naive());
        let Ok(parent) = commit.parent(0) else {
            // The oldest commit of a shallow clone only seems to add everything.
            if let Some(day) = day.filter(|_| !repository.is_shallow()) {
                dates.extend(open.into_values().flatten().map(|(_, asked)| (asked.clone(), day)));
            }
            break;
        };
        let before = parent.tree()?;
        let changed = open.extract_if(.., |folder, _| id_at(&tree, folder) != id_at(&before, folder));
        let mut deleted = None;
        for (mut path, asked) in changed.flat_map(|(_, files)| files).collect::<Vec<_>>() {
            if id_at(&before, &path).is_none() {
                let deleted = match &mut deleted {
                    Some(deleted) => deleted,
                    empty => empty.insert(deleted_files(repository, &before, &tree)?),
                };
                // A move, such as a migration to another folder, publishes nothing.
                let Some(old) = id_at(&tree, &path).and_then(|id| deleted.get(&id)) else {
                    dates.extend(day.map(|day| (asked.clone(), day)));
                    continue;
                };
                path = old.clone();
            }
            open.entry(path.folder()).or_default().push((path, asked));
        }
        (commit, tree) = (parent, before);
    }
    Ok(dates)
}

fn id_at(tree: &Tree<'_>, path: &RepoPath) -> Option<Oid> {
    match path.as_str() {
        "" => Some(tree.id()),
        path => tree.get_path(Path::new(path)).ok().map(|entry| entry.id()),
    }
}

fn deleted_files(
    repository: &Repository,
    before: &Tree<'_>,
    after: &Tree<'_>,
) -> Result<BTreeMap<Oid, RepoPath>, git2::Error> {
    let diff = repository.diff_tree_to_tree(Some(before), Some(after), None)?;
    let deleted = diff.deltas().filter(|delta| delta.status() == Delta::Deleted).map(|delta| delta.old_file());
    Ok(deleted.filter_map(|file| Some((file.id(), file.path()?.to_str()?.parse().ok()?))).collect())
}
