//! The user's clone: what is dirty in it, and moving it forward without touching their work.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use git2::{AttrCheckFlags, AttrValue, ErrorCode, Oid, Repository, RepositoryState, Status, StatusOptions};

use super::exchange::{branch_ref, checked_out_branch};
use super::journal::{Journal, Move};
use super::origin::Origin;
use super::staging::Staging;
use super::transport::Transport;
use crate::formats::text::list_with_more;
use crate::problem::Problem;
use crate::repo::{Snapshot, open_git};

const STAGED: Status = Status::INDEX_NEW
    .union(Status::INDEX_MODIFIED)
    .union(Status::INDEX_DELETED)
    .union(Status::INDEX_TYPECHANGE)
    .union(Status::CONFLICTED);

pub struct Checkout {
    pub git: Repository,
    pub root: PathBuf,
    journal: Journal,
}

impl Checkout {
    /// The caller holds the folder's lock. Whatever a killed run left half done is finished first.
    pub fn open(root: &Path) -> anyhow::Result<Self> {
        let git = open_git(root)?.ok_or_else(|| {
            let remedy = "use `--deliver write`, or run in a clone; `actions/checkout` needs git 2.18 to make one";
            Problem::error("this folder is not the root of a git repository, so nothing can be committed", remedy)
        })?;
        // This refuses a sparse checkout.
        Snapshot::working_tree(root)?;
        refuse_partial(&git)?;
        let (journal, unfinished) = Journal::open(&git).context("cannot write in .git")?;
        let checkout = Self { git, root: root.to_owned(), journal };
        if let Some(step) = unfinished {
            // If the user has worked here since, what is left is theirs to keep.
            let _ = checkout.carry_out(step, |held, wanted| wanted.starts_with(held));
            checkout.journal.note(None)?;
        }
        Ok(checkout)
    }

    /// `None` when HEAD is detached.
    pub fn branch(&self) -> Option<String> {
        checked_out_branch(&self.git)
    }

    /// A killed run may also have left locks in a remote that is a folder.
    pub fn remove_stale_locks(&self, origin: &Origin) {
        if let Transport::Folder(target) = &origin.transport {
            self.journal.remove_stale_locks(target);
        }
    }

    pub fn head(&self) -> Option<Oid> {
        self.git.refname_to_id("HEAD").ok()
    }

    /// Refuses if the user has uncommitted work in a file that differs between two commits.
    pub fn refuse_if_dirty(&self, from: Oid, to: Oid) -> anyhow::Result<()> {
        let dirty = self.dirty(&self.paths_between(from, to)?)?;
        let Some((path, _)) = dirty.iter().find(|file| !self.is_expendable(file, to, <[u8]>::eq)) else {
            return Ok(());
        };
        let remedy = "commit and push them, stash them, or use `--deliver write`";
        Err(Problem::error("this run would change it, but it has uncommitted changes", remedy).in_file(path).into())
    }

    /// Moves the current branch forward, with the files that differ. Everything else is left as it is.
    pub fn fast_forward(&self, from: Oid, to: Oid) -> anyhow::Result<()> {
        ensure!(self.contains(to, from), "it has commits that are not pushed");
        self.carry_out(Move { from, to }, <[u8]>::eq)
    }

    fn carry_out(&self, step: Move, is_ours: impl Fn(&[u8], &[u8]) -> bool) -> anyhow::Result<()> {
        ensure!(self.git.state() == RepositoryState::Clean, "a merge or rebase is in progress");
        ensure!(self.head() == Some(step.from), "its branch has moved meanwhile");
        let branch = self.branch().context("its HEAD is detached")?;
        let paths = self.paths_between(step.from, step.to)?;
        let is_filtered = |path: &&String| {
            matches!(self.git.get_attr_bytes(Path::new(path), "filter", AttrCheckFlags::default()), Ok(Some(_)))
        };
        if let Some(path) = paths.iter().find(is_filtered) {
            bail!("{path} needs a filter, such as Git LFS, that only git can run");
        }
        let staging = Staging::write(&self.git, step.to, &paths)?;
        // As late as can be, since an agent may be writing in the checkout.
        let dirty = self.dirty(&paths)?;
        let in_the_way = dirty.iter().filter(|file| !self.is_expendable(file, step.to, &is_ours));
        let in_the_way: Vec<_> = in_the_way.map(|(path, _)| path).collect();
        ensure!(in_the_way.is_empty(), "there are uncommitted changes in {}", list_with_more(&in_the_way, 3));
        self.journal.note(Some(step))?;
        staging.move_to(&self.root)?;
        self.git.reference_matching(&branch_ref(&branch), step.to, true, step.from, "signal-verdict")?;
        Ok(self.journal.note(None)?)
    }

    fn dirty(&self, paths: &[String]) -> anyhow::Result<Vec<(String, Status)>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let mut options = StatusOptions::new();
        options.disable_pathspec_match(true).include_untracked(true).recurse_untracked_dirs(true);
        options.include_ignored(true).recurse_ignored_dirs(true);
        for path in paths {
            options.pathspec(path);
        }
        let statuses = self.git.statuses(Some(&mut options)).map_err(|error| {
            Problem::error(format!("cannot read git's index: {}", error.message()), "check that `git status` works")
        })?;
        Ok(statuses
            .iter()
            .map(|file| (String::from_utf8_lossy(file.path_bytes()).into_owned(), file.status()))
            .collect())
    }

    /// Whether a dirty file holds nothing that `commit` does not, or only seems dirty because of its line endings.
    fn is_expendable(&self, file: &(String, Status), commit: Oid, is_ours: impl Fn(&[u8], &[u8]) -> bool) -> bool {
        let (path, status) = file;
        let wanted = self.entry(commit, path).ok().flatten().map(|entry| entry.id);
        let staged = || self.git.index().ok()?.get_path(Path::new(path), 0).map(|entry| entry.id);
        let held = match fs::read(self.root.join(path)) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => return false,
            held => self.with_gits_line_endings(path, &held.unwrap_or_default()),
        };
        let content = |id: Option<Oid>| {
            let blob = id.and_then(|id| self.git.find_blob(id).ok());
            self.with_gits_line_endings(path, blob.as_ref().map_or(&[], git2::Blob::content))
        };
        (*status == Status::WT_MODIFIED && held == content(staged()))
            || ((!status.intersects(STAGED) || staged() == wanted) && is_ours(&held, &content(wanted)))
    }

    /// Where `.gitattributes` or git's settings convert line endings, they are no part of a file's content.
    fn with_gits_line_endings(&self, path: &str, bytes: &[u8]) -> Vec<u8> {
        let attribute = |name| {
            AttrValue::from_bytes(
                self.git.get_attr_bytes(Path::new(path), name, AttrCheckFlags::default()).ok().flatten(),
            )
        };
        let is_automatic = || {
            self.git.config().is_ok_and(|config| {
                config.get_bool("core.autocrlf").unwrap_or_else(|error| error.code() != ErrorCode::NotFound)
            })
        };
        let converts = match attribute("text") {
            AttrValue::False => false,
            AttrValue::Unspecified => attribute("eol") != AttrValue::Unspecified || is_automatic(),
            _ => true,
        };
        let is_kept = |at: &usize| !converts || !bytes[*at..].starts_with(b"\r\n");
        (0..bytes.len()).filter(is_kept).map(|at| bytes[at]).collect()
    }
}

/// Nothing here can fetch a file that such a clone left out, and it must never look absent.
fn refuse_partial(git: &Repository) -> anyhow::Result<()> {
    if !is_partial(git) {
        return Ok(());
    }
    let remedy = "clone without `--filter`, or drop `filter` and `sparse-checkout` from the checkout step";
    Err(Problem::error("this is a partial clone, so articles may be missing from it", remedy).into())
}

pub fn is_partial(git: &Repository) -> bool {
    let has_promisor = |config: git2::Config| {
        config.entries(Some(r"^remote\..*\.promisor$")).is_ok_and(|mut found| found.next().is_some())
    };
    git.config().is_ok_and(has_promisor)
}
