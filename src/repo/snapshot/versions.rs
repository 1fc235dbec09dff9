//! Earlier versions of files that are overwritten.

use std::path::Path;

use chrono::DateTime;
use git2::{Commit, Oid, Repository, Tree};

use super::Snapshot;
use crate::formats::date::Date;
use crate::formats::limits::Limit;
use crate::formats::path::RepoPath;
use crate::formats::text::decode_lossy;
use crate::repo::open_git;

pub struct Version {
    pub path: RepoPath,
    pub commit: Oid,
    /// `None` in the oldest commit of a shallow clone, which only seems to add everything.
    pub committed: Option<Date>,
    pub text: String,
}

impl Snapshot {
    /// What the branch's commits from `since` on wrote to the `wanted` files right inside `folders`, newest first.
    /// It is as much as the clone's history holds.
    pub fn versions(&self, folders: &[RepoPath], wanted: impl Fn(&str) -> bool, since: Date) -> Vec<Version> {
        let Ok(Some(repository)) = open_git(&self.root) else { return Vec::new() };
        let tip = self.commit.or_else(|| repository.head().ok()?.target());
        let commits =
            std::iter::successors(tip.and_then(|tip| repository.find_commit(tip).ok()), |it| it.parent(0).ok());
        let mut commits = commits.map(|commit| (commit.id(), day_of(&commit), folder_ids(&commit, folders))).peekable();
        let mut found = Vec::new();
        while let Some((commit, day, ids)) = commits.next_if(|(_, day, _)| day.is_some_and(|day| day >= since)) {
            let before = commits.peek().map(|(.., ids)| ids);
            let committed = day.filter(|_| before.is_some() || !repository.is_shallow());
            for (index, folder) in folders.iter().enumerate() {
                let old = before.and_then(|ids| ids[index]);
                let Some(new) = ids[index].filter(|new| Some(*new) != old) else { continue };
                for (name, blob) in changed(&repository, old, new, &wanted) {
                    let text = self.blob_text(&repository, blob);
                    found.extend(text.map(|text| Version { path: folder.child(&name), commit, committed, text }));
                }
            }
        }
        found
    }

    fn blob_text(&self, repository: &Repository, id: Oid) -> Option<String> {
        let (size, _) = repository.odb().ok()?.read_header(id).ok()?;
        (size as u64 <= self.limits.bytes(Limit::Content)).then_some(())?;
        decode_lossy(repository.find_blob(id).ok()?.content())
    }
}

fn day_of(commit: &Commit) -> Option<Date> {
    DateTime::from_timestamp(commit.time().seconds(), 0).map(|time| time.date_naive())
}

fn folder_ids(commit: &Commit, folders: &[RepoPath]) -> Vec<Option<Oid>> {
    let tree = commit.tree().ok();
    folders.iter().map(|folder| Some(tree.as_ref()?.get_path(Path::new(folder.as_str())).ok()?.id())).collect()
}

/// The `wanted` entries of the folder `new` that `old` lacks or has otherwise.
fn changed(repository: &Repository, old: Option<Oid>, new: Oid, wanted: impl Fn(&str) -> bool) -> Vec<(String, Oid)> {
    let tree = |id| repository.find_tree(id).ok();
    let (old, new) = (old.and_then(tree), tree(new));
    let entries = new.iter().flat_map(Tree::iter).filter_map(|entry| {
        let name = std::str::from_utf8(entry.name_bytes()).ok().filter(|name| wanted(name))?;
        let was = old.as_ref().and_then(|old| old.get_name(name)).map(|entry| entry.id());
        (was != Some(entry.id())).then(|| (name.to_owned(), entry.id()))
    });
    entries.collect()
}
