//! The repository's files at one moment, with the size limits and the guard against links that lead out.

mod memory;
mod versions;
mod walk;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Context;
use git2::Oid;

use self::memory::Memory;
pub use self::walk::Gap;
use super::commit_tree::CommitTree;
use super::working_tree::WorkingTree;
use super::{Added, Commits, Kind, Source, history, open_git};
use crate::formats::date::{Date, Period};
use crate::formats::limits::{Limit, Limits};
use crate::formats::path::RepoPath;
use crate::formats::text::{Document, decode_lossy};
use crate::problem::{Problem, Problems};

const MOST_LINKS: usize = 40;

#[derive(Clone)]
pub struct Snapshot {
    root: PathBuf,
    commit: Option<Oid>,
    /// Its moment, so that deciding needs no clock.
    taken: SystemTime,
    source: Arc<dyn Source>,
    overlay: BTreeMap<RepoPath, Arc<[u8]>>,
    limits: Limits,
    /// Its clones share it.
    memory: Arc<Memory>,
}

impl Snapshot {
    pub fn working_tree(root: &Path) -> anyhow::Result<Self> {
        Self::on_disk(root).whole()
    }

    /// The same working tree, unless it is sparse.
    pub fn whole(&self) -> anyhow::Result<Self> {
        let root = &self.root;
        if root.join(".git/info/sparse-checkout").exists() || root.join(".git").is_file() {
            let config = open_git(root)?.map(|repository| repository.config()).transpose()?;
            if config.is_some_and(|config| config.get_bool("core.sparseCheckout").unwrap_or(false)) {
                let cause = "this is a sparse checkout, so articles may be missing from it";
                let remedy = "run `git sparse-checkout disable`, or drop `sparse-checkout` from the checkout step";
                return Err(Problem::error(cause, remedy).into());
            }
        }
        Ok(self.clone())
    }

    /// The working tree, even if it is sparse: for finding where to write, not for deciding.
    pub fn on_disk(root: &Path) -> Self {
        Self::new(root, None, Arc::new(WorkingTree::new(root)))
    }

    pub fn at_commit(root: &Path, commit: Oid) -> anyhow::Result<Self> {
        let repository = open_git(root)?.context("this folder is not the root of a git repository")?;
        Ok(Self::new(root, Some(commit), Arc::new(CommitTree::new(root, repository, commit)?)))
    }

    fn new(root: &Path, commit: Option<Oid>, source: Arc<dyn Source>) -> Self {
        Self {
            root: root.to_owned(),
            commit,
            taken: SystemTime::now(),
            source,
            overlay: BTreeMap::new(),
            limits: Limits::default(),
            memory: Arc::default(),
        }
    }

    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// For after the working tree has changed: it and its clones read every file anew.
    pub fn forget(&self) {
        self.memory.clear();
    }

    /// The same snapshot as if `path` held `bytes`.
    pub fn with_file(mut self, path: RepoPath, bytes: impl Into<Arc<[u8]>>) -> Self {
        self.overlay.insert(self.resolve(&path).unwrap_or(path), bytes.into());
        self
    }

    /// Where `path` really is once every symbolic link is followed. It need not exist.
    pub fn resolve(&self, path: &RepoPath) -> Result<RepoPath, Problem> {
        self.locate(path).map(|(real, _)| real)
    }

    fn locate(&self, path: &RepoPath) -> Result<(RepoPath, Option<Kind>), Problem> {
        let refusal = |cause| Problem::error(cause, "replace the link with the file itself").in_file(path);
        let mut ahead: Vec<String> = path.parts().rev().map(str::to_owned).collect();
        let (mut real, mut kind, mut links) = (RepoPath::default(), Some(Kind::Folder), 0);
        while let Some(part) = ahead.pop() {
            let next = real.child(&part);
            kind = self.source.kind(&next).map_err(unreadable(path))?;
            if kind != Some(Kind::Link) {
                real = next;
                continue;
            }
            links += 1;
            if links > MOST_LINKS {
                return Err(refusal("its symbolic links form a loop"));
            }
            let target = real.join(&self.source.link_target(&next).map_err(unreadable(path))?);
            let target = target.map_err(|_| refusal("a symbolic link leads outside the repository"))?;
            ahead.extend(target.parts().rev().map(str::to_owned));
            (real, kind) = (RepoPath::default(), Some(Kind::Folder));
        }
        let kind = if self.overlay.contains_key(&real) { Some(Kind::File) } else { kind };
        Ok((real, kind))
    }

    pub fn exists(&self, path: &RepoPath) -> bool {
        matches!(self.locate(path), Ok((_, Some(_))))
    }

    /// The folders directly inside `folder`, sorted.
    pub fn folders(&self, folder: &RepoPath) -> Result<Vec<RepoPath>, Problem> {
        let mut found = Vec::new();
        self.visit(&self.resolve(folder)?, &mut |name, kind| {
            found.extend((kind != Kind::File).then(|| folder.child(name)))
        })?;
        found.sort();
        Ok(found)
    }

    /// The real paths of the files below `folder` whose names `wanted` accepts, sorted.
    /// Hidden and linked folders are not entered, and a missing folder is empty.
    pub fn files(&self, folder: &RepoPath, mut wanted: impl FnMut(&str) -> bool) -> Result<Vec<RepoPath>, Problem> {
        let top = self.resolve(folder)?;
        let added = self.overlay.keys().filter(|path| path.is_inside(&top) && wanted(path.file_name()));
        let (mut found, mut folders): (Vec<_>, _) = (added.cloned().collect(), vec![top]);
        while let Some(folder) = folders.pop() {
            self.visit(&folder, &mut |name, kind| match kind {
                _ if name.starts_with('.') => {}
                Kind::Folder => folders.push(folder.child(name)),
                Kind::File | Kind::Link => found.extend(wanted(name).then(|| folder.child(name))),
            })?;
        }
        found.sort();
        found.dedup();
        Ok(found)
    }

    fn visit(&self, folder: &RepoPath, each: &mut dyn FnMut(&str, Kind)) -> Result<(), Problem> {
        match self.source.kind(folder).map_err(unreadable(folder))? {
            Some(Kind::Folder) => self.source.visit(folder, each).map_err(unreadable(folder)),
            _ => Ok(()),
        }
    }

    /// A file's bytes as they were first read, or `None` if there is no such file.
    pub fn bytes(&self, path: &RepoPath, limit: Limit) -> Result<Option<Vec<u8>>, Problem> {
        Ok(self.shared_bytes(path, limit)?.map(Arc::unwrap_or_clone))
    }

    fn shared_bytes(&self, path: &RepoPath, limit: Limit) -> Result<Option<Arc<Vec<u8>>>, Problem> {
        // Only real paths are remembered, so such a one has no links to follow.
        let remembered = self.memory.recall(path);
        let (real, kind) = if remembered.is_some() { (path.clone(), None) } else { self.locate(path)? };
        if let Some(bytes) = self.overlay.get(&real) {
            return Ok(Some(Arc::new(bytes.to_vec())));
        }
        let (most, too_large) = (self.limits.bytes(limit), || self.limits.exceeded(limit).in_file(path));
        match remembered.or_else(|| self.memory.recall(&real)) {
            Some(Some(bytes)) if bytes.len() as u64 > most => return Err(too_large()),
            Some(bytes) => return Ok(bytes),
            None => crate::process::progress::count_file(),
        }
        let bytes = match kind {
            None => None,
            Some(Kind::File) => Some(self.source.read(&real, most).map_err(unreadable(path))?.ok_or_else(too_large)?),
            Some(_) => return Err(Problem::error("this is a folder, not a file", "move it away").in_file(path)),
        };
        let bytes = bytes.map(Arc::new);
        self.memory.keep(real, bytes.clone(), limit);
        Ok(bytes)
    }

    /// A state or settings file, decoded exactly so that it can be edited.
    pub fn document(&self, path: &RepoPath) -> Result<Option<Document>, Problem> {
        if self.source.is_read_only(&self.resolve(path)?) {
            let remedy = "move it out of the submodule, or use `--deliver write` and commit it there";
            return Err(
                Problem::error("this file is in a submodule, which a commit here cannot change", remedy).in_file(path)
            );
        }
        let bytes = self.bytes(path, Limit::State)?;
        bytes.map(|bytes| Document::decode(path.clone(), &bytes)?.without_conflicts()).transpose()
    }

    /// A file that is only read, so that a torn character need not stop the run.
    pub fn text(&self, path: &RepoPath, limit: Limit) -> Result<Option<String>, Problem> {
        self.shared_bytes(path, limit)?.map(|bytes| text_of(path, &bytes)).transpose()
    }

    /// An article or log that a listing gave, so that its absence is a fault.
    pub fn content(&self, path: &RepoPath) -> Result<String, Problem> {
        text_of(path, &self.content_bytes(path)?)
    }

    /// As [`Self::content`], before it is decoded.
    pub fn content_bytes(&self, path: &RepoPath) -> Result<Arc<Vec<u8>>, Problem> {
        let gone =
            || Problem::error("this file is a broken link or has vanished", "restore or delete it").in_file(path);
        let bytes = self.shared_bytes(path, Limit::Content)?.ok_or_else(gone)?;
        if bytes.starts_with(b"version https://git-lfs.") {
            let remedy = "fetch its text with `git lfs pull`, or keep Markdown out of Git LFS";
            return Err(Problem::error("this is a Git LFS pointer, not the text", remedy).in_file(path));
        }
        Ok(bytes)
    }

    /// The commits of `period` that lead to this snapshot. `None` in a plain folder.
    pub fn commits(&self, period: Period) -> Option<Commits> {
        Commits::walk(&self.root, self.commit, period, self.taken)
    }

    /// When each of `paths` was committed, where the history tells. The history is read back to `since`.
    pub fn added_on(&self, paths: &[RepoPath], since: Date, problems: &mut Problems) -> BTreeMap<RepoPath, Added> {
        let walk = || {
            let repository = problems.tolerate(open_git(&self.root))??;
            let tip = self.commit.or_else(|| repository.head().ok()?.target())?;
            history::added_on(&repository, tip, paths, since).ok()
        };
        (!paths.is_empty()).then(walk).flatten().unwrap_or_default()
    }
}

pub fn text_of(path: &RepoPath, bytes: &[u8]) -> Result<String, Problem> {
    decode_lossy(bytes).ok_or_else(|| Problem::error("this is not a text file", "save it as UTF-8 text").in_file(path))
}

fn unreadable(path: &RepoPath) -> impl Fn(anyhow::Error) -> Problem {
    move |error| match error.downcast_ref::<git2::Error>() {
        Some(error) => Problem::from(error).in_file(path),
        None => Problem::error(format!("cannot be read: {error}"), "make it readable and run again").in_file(path),
    }
}
