//! A snapshot's files as one commit holds them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use git2::{ErrorCode, ObjectType, Oid, Repository, TreeEntry};

use super::{Kind, Source, open_git};
use crate::formats::path::RepoPath;

const ABSENT: &str =
    "its content is missing from this partial clone (check out without `filter` and `sparse-checkout`)";

pub(super) struct CommitTree {
    root: PathBuf,
    repository: Mutex<Repository>,
    tree: Oid,
    /// The tree of each submodule that has been met, if the checkout has it.
    submodules: Mutex<BTreeMap<RepoPath, Option<Oid>>>,
}

impl CommitTree {
    pub fn new(root: &Path, repository: Repository, commit: Oid) -> Result<Self, git2::Error> {
        let tree = repository.find_commit(commit)?.tree_id();
        Ok(Self { root: root.to_owned(), repository: Mutex::new(repository), tree, submodules: Mutex::default() })
    }

    /// `then` gets no id for a submodule that is absent.
    fn with_entry<T>(
        &self,
        path: &RepoPath,
        then: impl FnOnce(&Repository, Option<Oid>, Kind) -> anyhow::Result<T>,
    ) -> anyhow::Result<Option<T>> {
        let repository = locked(&self.repository);
        let (mut id, mut kind) = (Some(self.tree), Kind::Folder);
        for (depth, part) in path.parts().enumerate() {
            let (Some(folder), Kind::Folder) = (id, kind) else { return Ok(None) };
            // One part at a time, so that an absent tree is never taken for an absent name.
            let entry = match repository.find_tree(folder).context(ABSENT)?.get_path(Path::new(part)) {
                Ok(entry) => entry,
                Err(error) if error.code() == ErrorCode::NotFound => return Ok(None),
                Err(error) => return Err(error.into()),
            };
            (id, kind) = (Some(entry.id()), kind_of(&entry));
            if entry.kind() == Some(ObjectType::Commit) {
                let folder = path.parts().take(depth + 1).fold(RepoPath::default(), |above, part| above.child(part));
                let mut submodules = locked(&self.submodules);
                id = *submodules.entry(folder).or_insert_with_key(|at| self.borrow(&repository, at, entry.id()));
            }
        }
        then(&repository, id, kind).map(Some)
    }

    /// Makes the objects of the submodule at `folder` readable through `repository`, in memory only.
    fn borrow(&self, repository: &Repository, folder: &RepoPath, commit: Oid) -> Option<Oid> {
        let submodule = open_git(&folder.under(&self.root)).ok()??;
        let tree = submodule.find_commit(commit).ok()?.tree_id();
        repository.odb().ok()?.add_disk_alternate(submodule.commondir().join("objects").to_str()?).ok()?;
        Some(tree)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn kind_of(entry: &TreeEntry<'_>) -> Kind {
    match entry.filemode() & 0o170_000 {
        0o100_000 => Kind::File,
        0o120_000 => Kind::Link,
        _ => Kind::Folder,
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
            let Some(id) = id else { return Ok(()) };
            for entry in &repository.find_tree(id).context(ABSENT)? {
                each(&String::from_utf8_lossy(entry.name_bytes()), kind_of(&entry));
            }
            Ok(())
        })?;
        Ok(())
    }

    fn is_absent_submodule(&self, folder: &RepoPath) -> bool {
        matches!(self.with_entry(folder, |_, id, _| Ok(id)), Ok(Some(None)))
    }

    fn is_read_only(&self, path: &RepoPath) -> bool {
        self.kind(path).is_ok() && locked(&self.submodules).keys().any(|folder| path.is_inside(folder))
    }

    fn read(&self, path: &RepoPath, limit: u64) -> anyhow::Result<Option<Vec<u8>>> {
        let found = self.with_entry(path, |repository, id, _| {
            let id = id.context("its submodule is not checked out")?;
            let (size, _) = repository.odb()?.read_header(id).context(ABSENT)?;
            Ok(if size as u64 > limit { None } else { Some(repository.find_blob(id)?.content().to_vec()) })
        })?;
        found.context("it is not in this commit")
    }
}
