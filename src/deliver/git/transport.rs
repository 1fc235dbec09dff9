//! Fetching and pushing. Every push names the commit that it replaces, and fails if that has changed.

use std::io::Write;
use std::path::Path;

use git2::{Error, ErrorCode, FetchOptions, Oid, Repository};
use url::Url;

use super::exchange::{Depth, Heads, branch_ref, download, moved_meanwhile};
use super::http::Http;
use super::rejection::PushError;
use crate::problem::Problem;

pub enum Transport {
    /// The clone has no remote, so its own branches are the destination.
    Nowhere,
    Folder(Repository),
    Http(Box<Http>),
}

impl Transport {
    pub fn folder(git: &Repository, root: &Path, typed: &str) -> Result<Self, Problem> {
        let refusal = |cause: &str, remedy: &str| {
            Err(Problem::error(cause, format!("{remedy}, or use `--deliver write` and push with git")))
        };
        let path = Url::parse(typed).ok().and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| root.join(typed));
        let Ok(target) = Repository::open(path) else {
            return refusal(
                "the remote is neither a web address nor a git repository",
                "correct it with `git remote set-url`",
            );
        };
        if git.is_shallow() {
            // The library would delete the clone's record of where its history ends.
            return refusal("a shallow clone cannot fetch from a folder", "run `git fetch --unshallow`");
        }
        if !target.is_bare() {
            return refusal("the remote has a working tree, which a push would leave behind", "use a bare remote");
        }
        if ["pre-receive", "update"].iter().any(|hook| target.path().join("hooks").join(hook).exists()) {
            return refusal("the remote checks pushes with a hook, which only git can run", "serve it over HTTP");
        }
        Ok(Self::Folder(target))
    }

    /// Gets the commits of `references` without changing any reference of the clone.
    pub fn fetch(&self, git: &Repository, references: &[String], depth: Depth) -> Result<Heads, Problem> {
        let failure =
            |error: Error| Problem::error(format!("cannot fetch: {}", error.message()), "check that `git fetch` works");
        match self {
            Self::Nowhere => own_heads(git).map_err(failure),
            Self::Folder(target) => {
                download(git, &target.path().to_string_lossy(), references, FetchOptions::new()).map_err(failure)
            }
            Self::Http(http) => http.fetch(git, references, depth),
        }
    }

    /// Moves a branch from one commit to another. `None` stands for no branch.
    pub fn push(&self, git: &Repository, branch: &str, from: Option<Oid>, to: Option<Oid>) -> Result<(), PushError> {
        let moved = match self {
            Self::Nowhere if is_checked_out(git, branch) => {
                let cause = format!("the branch {branch} is checked out in a worktree, so it cannot be moved");
                return Err(PushError::Refused(Problem::error(cause, "switch that worktree to another branch")));
            }
            Self::Nowhere => swap(git, branch, from, to),
            Self::Folder(target) => copy_commit(git, target, to).and_then(|()| swap(target, branch, from, to)),
            Self::Http(http) => return http.push(git, branch, from, to),
        };
        moved.map_err(|error| match error.code() {
            ErrorCode::Modified | ErrorCode::Exists | ErrorCode::NotFound => PushError::Raced,
            _ => PushError::Broken(Problem::error(
                format!("cannot update the branch {branch}: {}", error.message()),
                "check that the repository can be written, and holds no old `.lock` file",
            )),
        })
    }
}

fn is_checked_out(git: &Repository, branch: &str) -> bool {
    let linked = std::fs::read_dir(git.commondir().join("worktrees")).into_iter().flatten().flatten();
    let folders = linked.map(|entry| entry.path()).chain([git.commondir().to_owned()]);
    let mut heads = folders.filter_map(|folder| std::fs::read_to_string(folder.join("HEAD")).ok());
    heads.any(|head| head.trim_end().strip_prefix("ref: ") == Some(&branch_ref(branch)))
}

fn own_heads(git: &Repository) -> Result<Heads, Error> {
    let tip = |reference: git2::Reference<'_>| Some((reference.name().ok()?.to_owned(), reference.target()?));
    Ok(Heads { tips: git.references_glob("refs/heads/*")?.flatten().filter_map(tip).collect(), default_branch: None })
}

/// The library's own push to a folder overwrites a commit that arrives while it packs.
fn copy_commit(git: &Repository, target: &Repository, commit: Option<Oid>) -> Result<(), Error> {
    let Some(commit) = commit else { return Ok(()) };
    let (mut walk, mut builder, mut pack) = (git.revwalk()?, git.packbuilder()?, git2::Buf::new());
    walk.push(commit)?;
    git.find_commit(commit)?.parent_ids().try_for_each(|parent| walk.hide(parent))?;
    builder.insert_walk(&mut walk)?;
    builder.write_buf(&mut pack)?;
    let objects = target.odb()?;
    let mut writer = objects.packwriter()?;
    writer.write_all(&pack).map_err(|error| Error::from_str(&error.to_string()))?;
    writer.commit().map(drop)
}

fn swap(git: &Repository, branch: &str, from: Option<Oid>, to: Option<Oid>) -> Result<(), Error> {
    let (name, mut transaction) = (branch_ref(branch), git.transaction()?);
    transaction.lock_ref(&name)?;
    if git.refname_to_id(&name).ok() != from {
        return Err(moved_meanwhile());
    }
    match to {
        Some(commit) => transaction.set_target(&name, commit, None, "signal-verdict")?,
        None => transaction.remove(&name)?,
    }
    transaction.commit()
}
