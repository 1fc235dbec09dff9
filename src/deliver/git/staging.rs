//! Bringing files of the working tree to a commit. Git writes in place, so a full disk would leave one cut short;
//! here all are written in `.git` first, and then moved.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use git2::build::CheckoutBuilder;
use git2::{IndexEntry, IndexTime, Oid, Repository, Tree, TreeEntry};

use crate::deliver::{disk, owner};

const NO_SPACE: &str = "its files cannot be written, and the disk may be full";

pub struct Staging<'a> {
    git: &'a Repository,
    tree: Tree<'a>,
    folder: PathBuf,
    /// The files and links that the commit has.
    written: Vec<&'a String>,
    /// What it lacks, and submodules.
    others: Vec<&'a String>,
}

impl<'a> Staging<'a> {
    pub fn write(git: &'a Repository, commit: Oid, paths: &'a [String]) -> anyhow::Result<Self> {
        let tree = git.find_commit(commit)?.tree()?;
        let is_blob = |entry: TreeEntry<'_>| entry.kind() == Some(git2::ObjectType::Blob);
        let (written, others) = paths.iter().partition(|path| tree.get_path(Path::new(path)).is_ok_and(is_blob));
        let staging = Self { git, tree, folder: git.path().join("signal-verdict-files"), written, others };
        // What a killed run left.
        let _ = fs::remove_dir_all(&staging.folder);
        let mut options = CheckoutBuilder::new();
        options.force().update_index(false).target_dir(&staging.folder);
        staging.check_out(&staging.written, options).ok().context(NO_SPACE)?;
        Ok(staging)
    }

    /// The caller has made sure that nobody's work is in the way.
    pub fn move_to(&self, root: &Path) -> anyhow::Result<()> {
        let mut options = CheckoutBuilder::new();
        options.force();
        self.check_out(&self.others, options).ok().context("the files that were deleted cannot be removed")?;
        let mut index = self.git.index()?;
        for path in &self.written {
            let place = root.join(path);
            let mut folders = place.ancestors().skip(1).take_while(|folder| *folder != root);
            ensure!(!folders.any(Path::is_symlink), "{path} lies behind a symbolic link");
            disk::move_file(&self.folder.join(path), &place).with_context(|| format!("{path} cannot be replaced"))?;
            index.add(&index_entry(path, &self.tree.get_path(Path::new(path))?))?;
        }
        self.written.iter().chain(&self.others).for_each(|path| owner::hand_back_file(root, &root.join(path)));
        index.write().ok().context("git's index is locked or cannot be written")
    }

    fn check_out(&self, paths: &[&String], mut options: CheckoutBuilder<'_>) -> Result<(), git2::Error> {
        if paths.is_empty() {
            return Ok(());
        }
        options.disable_pathspec_match(true);
        for path in paths {
            options.path(*path);
        }
        self.git.checkout_tree(self.tree.as_object(), Some(&mut options))
    }
}

/// Without times and size, so that git compares the content the next time it looks.
fn index_entry(path: &str, entry: &TreeEntry<'_>) -> IndexEntry {
    IndexEntry {
        ctime: IndexTime::new(0, 0),
        mtime: IndexTime::new(0, 0),
        dev: 0,
        ino: 0,
        mode: entry.filemode().unsigned_abs(),
        uid: 0,
        gid: 0,
        file_size: 0,
        id: entry.id(),
        flags: 0,
        flags_extended: 0,
        path: path.into(),
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}
