//! Reading the repository. Nothing here writes.

mod commit_tree;
mod commits;
mod error;
mod history;
mod snapshot;
mod working_tree;

use std::path::{Path, PathBuf};

pub use commits::{Change, Commit, Commits, Lag, Reader};
pub use history::Added;
pub use snapshot::{Gap, Snapshot, text_of};

use crate::formats::path::RepoPath;
use crate::problem::Problem;

/// The nearest folder at or above `start` that is a git repository's root or holds a marker, else `start` itself.
pub fn find_root(start: &Path, markers: &[&str]) -> PathBuf {
    let is_root = |folder: &&Path| [".git"].iter().chain(markers).any(|name| folder.join(name).exists());
    start.ancestors().find(is_root).unwrap_or(start).to_owned()
}

/// A root whose own git repository cannot be opened, and a clone that is read in its place.
static LENT_HISTORY: std::sync::OnceLock<(PathBuf, PathBuf)> = std::sync::OnceLock::new();

pub fn lend_history(clone: &Path, to_root: &Path) {
    LENT_HISTORY.get_or_init(|| (to_root.to_owned(), clone.to_owned()));
}

/// The git repository at exactly `root`, or `None` for a plain folder.
pub fn open_git(root: &Path) -> Result<Option<git2::Repository>, Problem> {
    let root = LENT_HISTORY.get().filter(|(borrower, _)| borrower == root).map_or(root, |(_, clone)| clone);
    if !root.join(".git").exists() {
        return Ok(None);
    }
    configure_git();
    git2::Repository::open(root).map(Some).map_err(|error| {
        Problem::error(
            format!("cannot open the git repository: {}", error.message()),
            "use an ordinary clone, with no `--filter` and no reftable",
        )
    })
}

pub fn init_git(root: &Path) -> Result<git2::Repository, git2::Error> {
    configure_git();
    git2::Repository::init(root)
}

/// Git distrusts another user's repository because its configuration can name programs to run. The library runs
/// none, and a container's workspace always belongs to another user.
#[allow(unsafe_code)]
fn configure_git() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    // SAFETY: this sets a global of the library. Every use of it follows `open_git` or `init_git`, and so waits for this.
    ONCE.call_once(|| unsafe {
        // As git does, trust an object that inflates: hashing each would double the time of a walk.
        git2::opts::strict_hash_verification(false);
        // A walk reads each commit once.
        let _ = git2::opts::set_cache_object_limit(git2::ObjectType::Commit, 0);
        let _ = git2::opts::set_verify_owner_validation(false);
    });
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
    /// Whether `folder` is a submodule whose files are not here. It is then listed as an empty folder.
    fn is_absent_submodule(&self, folder: &RepoPath) -> bool;
    /// Whether a change to `path` cannot be saved, since it belongs to a submodule.
    fn is_read_only(&self, path: &RepoPath) -> bool;
    /// The file's bytes, or `None` if there are more than `limit`.
    fn read(&self, path: &RepoPath, limit: u64) -> anyhow::Result<Option<Vec<u8>>>;
}
