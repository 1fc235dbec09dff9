//! Reading the repository. Nothing here writes.

mod commit_tree;
mod history;
mod path;
mod snapshot;
mod working_tree;

use std::path::{Path, PathBuf};

pub use path::RepoPath;
pub use snapshot::Snapshot;

use crate::problem::Problem;

/// The nearest folder at or above `start` that is a repository's root, else `start` itself.
pub fn find_root(start: &Path) -> PathBuf {
    let is_root = |folder: &&Path| [".git", "aeon.yml"].iter().any(|name| folder.join(name).exists());
    start.ancestors().find(is_root).unwrap_or(start).to_owned()
}

/// The git repository at exactly `root`, or `None` for a plain folder.
pub fn open_git(root: &Path) -> Result<Option<git2::Repository>, Problem> {
    if !root.join(".git").exists() {
        return Ok(None);
    }
    git2::Repository::open(root).map(Some).map_err(|error| {
        Problem::error(
            format!("cannot open the git repository: {}", error.message()),
            "use an ordinary clone that this user owns, with no `--filter` and no reftable",
        )
    })
}

/// What a name in a folder is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    File,
    Folder,
    Link,
}

/// Where a snapshot's files are. Every path given here is free of symbolic links above its last part.
trait Source: Send + Sync {
    fn kind(&self, path: &RepoPath) -> anyhow::Result<Option<Kind>>;
    /// A link's target, relative to its folder.
    fn link_target(&self, path: &RepoPath) -> anyhow::Result<String>;
    fn visit(&self, folder: &RepoPath, each: &mut dyn FnMut(&str, Kind)) -> anyhow::Result<()>;
    /// The file's bytes, or `None` if there are more than `limit`.
    fn read(&self, path: &RepoPath, limit: u64) -> anyhow::Result<Option<Vec<u8>>>;
}
