//! A snapshot's files as they are on disk.

use std::fs::{self, File, FileType};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use git2::FileMode;
use rustc_hash::FxHashSet;

use super::{Kind, Source, open_git};
use crate::formats::path::RepoPath;

pub(super) struct WorkingTree {
    root: PathBuf,
    /// Every read checks each folder on its way for links, so those that are none are remembered.
    folders: RwLock<FxHashSet<RepoPath>>,
}

impl WorkingTree {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), folders: RwLock::default() }
    }
}

/// Pipes and devices are no kind at all: opening one could block for ever.
fn kind_of(file_type: FileType) -> Option<Kind> {
    let kinds =
        [(file_type.is_file(), Kind::File), (file_type.is_dir(), Kind::Folder), (file_type.is_symlink(), Kind::Link)];
    kinds.into_iter().find_map(|(is, kind)| is.then_some(kind))
}

impl Source for WorkingTree {
    fn kind(&self, path: &RepoPath) -> anyhow::Result<Option<Kind>> {
        if self.folders.read().unwrap_or_else(PoisonError::into_inner).contains(path) {
            return Ok(Some(Kind::Folder));
        }
        match fs::symlink_metadata(path.under(&self.root)) {
            Ok(metadata) if metadata.is_dir() => {
                self.folders.write().unwrap_or_else(PoisonError::into_inner).insert(path.clone());
                Ok(Some(Kind::Folder))
            }
            Ok(metadata) => Ok(kind_of(metadata.file_type())),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    fn link_target(&self, path: &RepoPath) -> anyhow::Result<String> {
        let target = fs::read_link(path.under(&self.root))?;
        Ok(match target.strip_prefix(&self.root) {
            Ok(inside) => "../".repeat(path.folder().parts().count()) + &inside.to_string_lossy(),
            Err(_) => target.to_string_lossy().into_owned(),
        })
    }

    fn visit(&self, folder: &RepoPath, each: &mut dyn FnMut(&str, Kind)) -> anyhow::Result<()> {
        for entry in fs::read_dir(folder.under(&self.root))? {
            let entry = entry?;
            if let Some(kind) = kind_of(entry.file_type()?) {
                each(&entry.file_name().to_string_lossy(), kind);
            }
        }
        Ok(())
    }

    fn is_absent_submodule(&self, folder: &RepoPath) -> bool {
        let is_empty = fs::read_dir(folder.under(&self.root)).is_ok_and(|mut entries| entries.next().is_none());
        let entry = || open_git(&self.root).ok()??.index().ok()?.get_path(Path::new(folder.as_str()), 0);
        is_empty
            && !folder.as_str().is_empty()
            && entry().is_some_and(|entry| entry.mode == u32::from(FileMode::Commit))
    }

    fn is_read_only(&self, _: &RepoPath) -> bool {
        false
    }

    fn read(&self, path: &RepoPath, limit: u64) -> anyhow::Result<Option<Vec<u8>>> {
        let file = File::open(path.under(&self.root))?;
        let size = file.metadata()?.len();
        if size > limit {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(usize::try_from(size)?);
        file.take(size).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }
}
