//! A repository of our own, for an action whose checkout is missing or cannot be used, and for `overview --org`.

use std::path::Path;

use git2::build::CheckoutBuilder;
use git2::{Config, Repository};
use secrecy::SecretString;
use tempfile::TempDir;

use super::git::{Depth, Origin, branch_ref, is_partial, triggering_reference, workflows_own};
use super::owner;
use crate::change::Mode;
use crate::problem::Problem;
use crate::process::console;
use crate::repo::{self, Snapshot, open_git};
use crate::services::github::{Project, Server};
use crate::services::wait::Wait;

/// What is copied from the checkout's settings: where its remote is, and how that is reached.
const COPIED: &str = r"^(remote\.origin\.(push)?url|http\..*)$";

/// It is deleted when dropped.
pub struct OwnClone {
    folder: TempDir,
    /// Whether the command runs in it. If not, it only lends the checkout its history.
    has_files: bool,
}

impl OwnClone {
    /// `None` if the checkout at `root` will do, or if nothing tells which repository belongs there.
    pub fn if_needed(root: &Path, mode: Mode, token: Option<&SecretString>) -> anyhow::Result<Option<Self>> {
        let Ok(root) = &root.canonicalize() else { return Ok(None) };
        let (git, commits) = (open_git(root).ok().flatten(), matches!(mode, Mode::Commit | Mode::Pr));
        let is_sparse = root.join(".git/info/sparse-checkout").exists() && Snapshot::working_tree(root).is_err();
        let is_usable = git.is_some_and(|git| !commits || (git.index().is_ok() && !is_partial(&git)));
        // What is written must stay in the workspace, and a sparse one has no place for it.
        if (is_usable && !is_sparse) || (is_sparse && mode == Mode::Write) {
            return Ok(None);
        }
        let folder = TempDir::new()?;
        let git = repo::init_git(folder.path())?;
        if !configure(&git, root)? {
            return Ok(None);
        }
        let is_empty = root.read_dir()?.next().is_none();
        match fetch(&git, folder.path(), root, token) {
            // The files are there, and the command says so itself if it misses their history.
            Err(_) if !commits && !is_empty && !is_sparse => return Ok(None),
            fetched => fetched?,
        }
        console::note("There is no checkout that can be used as it is, so the repository was fetched.");
        let tree = git.head()?.peel_to_tree()?;
        let holds_files = tree.iter().any(|entry| root.join(&*String::from_utf8_lossy(entry.name_bytes())).exists());
        let has_files = mode != Mode::Write && (commits || is_sparse || !holds_files);
        if has_files {
            git.checkout_head(Some(CheckoutBuilder::new().force()))?;
        } else {
            if is_empty {
                git.checkout_head(Some(CheckoutBuilder::new().force().target_dir(root)))?;
                owner::everything_in(root).for_each(|path| owner::match_with(&path, root));
            }
            repo::lend_history(folder.path(), root);
        }
        Ok(Some(Self { folder, has_files }))
    }

    /// The newest commit of the default branch, checked out.
    pub fn of(project: &Project, token: &SecretString) -> anyhow::Result<Self> {
        let folder = TempDir::new()?;
        let git = repo::init_git(folder.path())?;
        git.config()?.set_str("remote.origin.url", &project.page())?;
        fetch(&git, folder.path(), folder.path(), Some(token))?;
        git.checkout_head(Some(CheckoutBuilder::new().force()))?;
        Ok(Self { folder, has_files: true })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Where the command is to run, if not in the workspace.
    pub fn root(&self) -> Option<&Path> {
        self.has_files.then(|| self.folder.path())
    }
}

/// A file of settings can be read even where the repository cannot be opened.
fn settings_in(root: &Path, pattern: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    let read = |entry: &git2::ConfigEntry<'_>| {
        Some((entry.name().ok()?.to_owned(), entry.has_value().then(|| entry.value().ok())??.to_owned()))
    };
    let config = Config::open(&root.join(".git/config"));
    let _ = config.and_then(|config| config.entries(Some(pattern))?.for_each(|entry| found.extend(read(entry))));
    found
}

/// Returns whether the remote is known.
fn configure(git: &Repository, root: &Path) -> anyhow::Result<bool> {
    let mut config = git.config()?;
    let own = workflows_own(&Server::from_env()?, root).map(|project| ("remote.origin.url".to_owned(), project.page()));
    for (name, value) in own.into_iter().chain(settings_in(root, COPIED)) {
        config.set_str(&name, &value)?;
    }
    Ok(git.find_remote("origin").is_ok())
}

/// Fetches one commit of what was checked out at `root`, or would have been, and makes it HEAD.
fn fetch(git: &Repository, folder: &Path, root: &Path, token: Option<&SecretString>) -> anyhow::Result<()> {
    let origin = Origin::find(git, folder, token, Wait::from_env()?)?;
    let wanted = match &settings_in(root, r"^branch\..*\.merge$")[..] {
        [(_, tracked)] => Some(tracked.clone()),
        _ => origin.project.as_ref().and_then(triggering_reference),
    };
    let wanted = wanted.unwrap_or_else(|| "HEAD".to_owned());
    let heads = origin.transport.fetch(git, std::slice::from_ref(&wanted), Depth::Commits(1))?;
    let missing = || Problem::error(format!("the remote has no {wanted}"), "run the workflow on a branch that exists");
    let commit = git.find_object(*heads.tips.get(&wanted).ok_or_else(missing)?, None)?.peel_to_commit()?.id();
    let default = heads.default_branch.as_deref().filter(|_| wanted == "HEAD");
    match wanted.strip_prefix("refs/heads/").or(default).map(branch_ref) {
        Some(branch) => git.reference(&branch, commit, true, "signal-verdict").and_then(|_| git.set_head(&branch))?,
        None => git.set_head_detached(commit)?,
    }
    Ok(())
}
