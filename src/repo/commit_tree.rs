//! A snapshot's files as one commit holds them.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use git2::{ErrorCode, Oid, Repository, TreeEntry};

use super::{Kind, Source};
use crate::formats::path::RepoPath;

const ABSENT: &str =
    "its content is missing from this partial clone (check out without `filter` and `sparse-checkout`)";

pub(super) struct CommitTree {
    repository: Mutex<Repository>,
    tree: Oid,
}

impl CommitTree {
    pub fn new(repository: Repository, commit: Oid) -> Result<Self, git2::Error> {
        let tree = repository.find_commit(commit)?.tree_id();
        Ok(Self { repository: Mutex::new(repository), tree })
    }

    fn with_entry<T>(
        &self,
        path: &RepoPath,
        then: impl FnOnce(&Repository, Oid, Kind) -> anyhow::Result<T>,
    ) -> anyhow::Result<Option<T>> {
        let repository = self.repository.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut id, mut kind) = (self.tree, Kind::Folder);
        for part in path.parts() {
            if kind != Kind::Folder {
                return Ok(None);
            }
            // One part at a time, so that an absent tree is never taken for an absent name.
            match repository.find_tree(id).context(ABSENT)?.get_path(Path::new(part)) {
                Ok(entry) => match kind_of(&entry) {
                    Some(found) => (id, kind) = (entry.id(), found),
                    None => return Ok(None),
                },
                Err(error) if error.code() == ErrorCode::NotFound => return Ok(None),
                Err(error) => return Err(error.into()),
            }
        }
        then(&repository, id, kind).map(Some)
    }
}

/// A submodule is no kind: its files are not in this commit.
fn kind_of(entry: &TreeEntry<'_>) -> Option<Kind> {
    match entry.filemode() & 0o170_000 {
        0o040_000 => Some(Kind::Folder),
        0o100_000 => Some(Kind::File),
        0o120_000 => Some(Kind::Link),
        _ => None,
    }
}

impl Source for CommitTree {
    fn kind(&self, path: &RepoPath) -> anyhow::Result<Option<Kind>> {
        self.with_entry(path, |_, _, kind| Ok(kind))
    }

    fn link_target(&self, path: &RepoPath) -> anyhow::Result<String> {
        let target = self.read(path, 4096)?.context("its link target is too long")?;
        Ok(String::from_utf8_lossy(&target).into_owned())
    }

    fn visit(&self, folder: &RepoPath, each: &mut dyn FnMut(&str, Kind)) -> anyhow::Result<()> {
        self.with_entry(folder, |repository, id, _| {
            for entry in &repository.find_tree(id).context(ABSENT)? {
                if let Some(kind) = kind_of(&entry) {
                    each(&String::from_utf8_lossy(entry.name_bytes()), kind);
                }
            }
            Ok(())
        })?;
        Ok(())
    }

    fn read(&self, path: &RepoPath, limit: u64) -> anyhow::Result<Option<Vec<u8>>> {
        let found = self.with_entry(path, |repository, id, _| {
            let (size, _) = repository.odb()?.read_header(id).context(ABSENT)?;
            Ok(if size as u64 > limit { None } else { Some(repository.find_blob(id)?.content().to_vec()) })
        })?;
        found.context("it is not in this commit")
    }
}
