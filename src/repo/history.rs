//! When files were added, for articles that carry no date of their own.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use chrono::DateTime;
use git2::{ObjectType, Oid, Repository, Tree, TreeEntry};

use crate::formats::date::Date;
use crate::formats::path::RepoPath;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Added {
    On(Date),
    /// Before the day that the history was read back to.
    Earlier,
}

/// When each of `paths` reached the branch, from one walk back to `since`. Paths with no known day are left out.
pub(super) fn added_on(
    repository: &Repository,
    tip: Oid,
    paths: &[RepoPath],
    since: Date,
) -> Result<BTreeMap<RepoPath, Added>, git2::Error> {
    let mut commit = repository.find_commit(tip)?;
    let mut tree = commit.tree()?;
    let mut dates = BTreeMap::new();
    // Each file's path at the commit in hand, and the paths that it was asked for by.
    let mut open: BTreeMap<RepoPath, Vec<&RepoPath>> =
        paths.iter().filter(|path| id_at(&tree, path).is_some()).map(|path| (path.clone(), vec![path])).collect();
    let mut folders: BTreeSet<RepoPath> = open.keys().map(RepoPath::folder).collect();
    let mut close = |asked: Vec<&RepoPath>, added| dates.extend(asked.into_iter().map(|path| (path.clone(), added)));
    while !open.is_empty() {
        let Some(day) = DateTime::from_timestamp(commit.time().seconds(), 0).map(|time| time.date_naive()) else {
            break;
        };
        let Some(parent) = commit.parent(0).ok().filter(|_| day >= since) else {
            // The oldest commit of a shallow clone only seems to add everything.
            let added =
                if day < since { Some(Added::Earlier) } else { (!repository.is_shallow()).then_some(Added::On(day)) };
            added
                .into_iter()
                .for_each(|added| close(std::mem::take(&mut open).into_values().flatten().collect(), added));
            break;
        };
        let before = parent.tree()?;
        if folders.iter().any(|folder| id_at(&tree, folder) != id_at(&before, folder)) {
            let mut change = Change::default();
            change.compare(repository, &RepoPath::default(), Some(&before), Some(&tree))?;
            for (path, id) in change.added {
                let Some(asked) = open.remove(&path) else { continue };
                // A move, such as a migration to another folder, publishes nothing.
                match change.deleted.get(&id) {
                    Some(old) => {
                        folders.insert(old.folder());
                        open.entry(old.clone()).or_default().extend(asked);
                    }
                    None => close(asked, Added::On(day)),
                }
            }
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

/// The files that one commit adds and deletes. The library's own diff opens every folder, changed or not.
#[derive(Default)]
struct Change {
    added: Vec<(RepoPath, Oid)>,
    deleted: BTreeMap<Oid, RepoPath>,
}

impl Change {
    fn compare(
        &mut self,
        repository: &Repository,
        folder: &RepoPath,
        before: Option<&Tree<'_>>,
        after: Option<&Tree<'_>>,
    ) -> Result<(), git2::Error> {
        let (mut before, mut after) = (before.into_iter().flatten().peekable(), after.into_iter().flatten().peekable());
        loop {
            let order = match (before.peek(), after.peek()) {
                (None, None) => return Ok(()),
                (Some(old), Some(new)) => old.cmp(new),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
            };
            let (old, new) = (before.next_if(|_| order.is_le()), after.next_if(|_| order.is_ge()));
            let Some(entry) = new.as_ref().or(old.as_ref()) else { continue };
            if old.as_ref().map(TreeEntry::id) == new.as_ref().map(TreeEntry::id) {
                continue;
            }
            let path = folder.child(&String::from_utf8_lossy(entry.name_bytes()));
            let subtree =
                |entry: &Option<TreeEntry<'_>>| entry.as_ref().map(|it| repository.find_tree(it.id())).transpose();
            match order {
                _ if entry.kind() == Some(ObjectType::Tree) => {
                    self.compare(repository, &path, subtree(&old)?.as_ref(), subtree(&new)?.as_ref())?;
                }
                Ordering::Less => _ = self.deleted.insert(entry.id(), path),
                Ordering::Greater => self.added.push((path, entry.id())),
                Ordering::Equal => {}
            }
        }
    }
}
