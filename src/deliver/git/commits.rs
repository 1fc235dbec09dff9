//! Building commits.

use std::collections::BTreeMap;
use std::path::Path;

use git2::build::TreeUpdateBuilder;
use git2::{Error, ErrorCode, FileMode, Oid, Signature};

use super::checkout::Checkout;
use crate::change::FileEdit;
use crate::process::environment::variable;
use crate::services::github::{NewCommit, NewFile};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TreeFile {
    pub id: Oid,
    mode: FileMode,
}

/// What each path is to hold. `None` deletes it.
pub type TreeEdits = BTreeMap<String, Option<TreeFile>>;

impl Checkout {
    pub fn entry(&self, commit: Oid, path: &str) -> Result<Option<TreeFile>, Error> {
        let modes = [FileMode::BlobExecutable, FileMode::Link, FileMode::Commit, FileMode::Tree];
        match self.git.find_commit(commit)?.tree()?.get_path(Path::new(path)) {
            Ok(entry) => {
                let mode = modes.into_iter().find(|mode| i32::from(*mode) == entry.filemode());
                Ok(Some(TreeFile { id: entry.id(), mode: mode.unwrap_or(FileMode::Blob) }))
            }
            Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Stores `bytes` as the file that replaces `old`.
    pub fn store(&self, bytes: &[u8], old: Option<TreeFile>) -> Result<TreeFile, Error> {
        let mode = old.map(|old| old.mode).filter(|mode| *mode == FileMode::BlobExecutable);
        Ok(TreeFile { id: self.git.blob(bytes)?, mode: mode.unwrap_or(FileMode::Blob) })
    }

    pub fn store_edits<'a>(&self, on: Oid, edits: impl Iterator<Item = &'a FileEdit>) -> Result<TreeEdits, Error> {
        let store = |edit: &FileEdit| self.store(&edit.bytes, self.entry(on, edit.path.as_str())?);
        edits.map(|edit| Ok((edit.path.to_string(), Some(store(edit)?)))).collect()
    }

    /// A commit on top of `parent`, or `parent` itself if there are no edits.
    pub fn commit(&self, parent: Oid, edits: &TreeEdits, message: &str) -> Result<Oid, Error> {
        if edits.is_empty() {
            return Ok(parent);
        }
        let mut update = TreeUpdateBuilder::new();
        for (path, entry) in edits {
            match entry {
                Some(entry) => update.upsert(path.as_str(), entry.id, entry.mode),
                None => update.remove(path.as_str()),
            };
        }
        let tree = update.create_updated(&self.git, &self.git.find_commit(parent)?.tree()?)?;
        self.commit_tree(tree, &[parent], message)
    }

    /// The files of `draft` as a merge of `base` into `tip`, so that the commits of `tip` stay.
    pub fn stacked(&self, tip: Oid, base: Oid, draft: Oid, message: &str) -> Result<Oid, Error> {
        let parents = if self.contains(tip, base) { vec![tip] } else { vec![tip, base] };
        self.commit_tree(self.tree_of(draft)?, &parents, message)
    }

    pub(super) fn commit_tree(&self, tree: Oid, parents: &[Oid], message: &str) -> Result<Oid, Error> {
        let parents = parents.iter().map(|id| self.git.find_commit(*id)).collect::<Result<Vec<_>, _>>()?;
        let (author, message) = (self.author()?, format!("{}\n", message.trim_end()));
        self.git.commit(None, &author, &author, &message, &self.git.find_tree(tree)?, &Vec::from_iter(&parents))
    }

    fn author(&self) -> Result<Signature<'static>, Error> {
        let configured = self.git.signature().ok().filter(|_| variable("GITHUB_ACTIONS").is_none());
        let bot = || Signature::now("github-actions[bot]", "41898282+github-actions[bot]@users.noreply.github.com");
        configured.map_or_else(bot, Ok)
    }

    /// A commit of ours, as the API needs it to make it again. Its last parent is on the remote.
    pub fn for_api(&self, id: Oid) -> Result<NewCommit, Error> {
        let commit = self.git.find_commit(id)?;
        let base = commit.parent_id(commit.parent_count().saturating_sub(1))?;
        let file = |path: String| {
            let entry = self.entry(id, &path)?;
            let blob = entry.map(|entry| self.git.find_blob(entry.id)).transpose()?;
            let mode = entry.map_or(FileMode::Blob, |entry| entry.mode).into();
            Ok(NewFile { path, mode, bytes: blob.map(|blob| blob.content().to_vec()) })
        };
        Ok(NewCommit {
            message: String::from_utf8_lossy(commit.message_bytes()).into_owned(),
            parents: commit.parent_ids().map(|parent| parent.to_string()).collect(),
            base_tree: self.tree_of(base)?.to_string(),
            files: self.paths_between(base, id)?.into_iter().map(file).collect::<Result<_, Error>>()?,
        })
    }

    pub fn paths_between(&self, from: Oid, to: Oid) -> Result<Vec<String>, Error> {
        let tree = |commit| self.git.find_commit(commit)?.tree();
        let diff = self.git.diff_tree_to_tree(Some(&tree(from)?), Some(&tree(to)?), None)?;
        let paths = diff.deltas().filter_map(|delta| delta.new_file().path_bytes());
        Ok(paths.map(|path| String::from_utf8_lossy(path).into_owned()).collect())
    }

    pub fn changes_workflow(&self, from: Oid, to: Oid) -> Result<bool, Error> {
        Ok(self.paths_between(from, to)?.iter().any(|path| path.starts_with(".github/workflows/")))
    }

    /// Whether `commit` is `tip` or one of its ancestors, as far as this clone's history tells.
    pub fn contains(&self, tip: Oid, commit: Oid) -> bool {
        tip == commit || self.git.graph_descendant_of(tip, commit).unwrap_or(false)
    }

    pub fn has(&self, commit: Oid) -> bool {
        self.git.find_commit(commit).is_ok()
    }

    pub(super) fn tree_of(&self, commit: Oid) -> Result<Oid, Error> {
        Ok(self.git.find_commit(commit)?.tree_id())
    }

    pub fn subject_of(&self, commit: Oid) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(self.git.find_commit(commit)?.summary_bytes().unwrap_or_default()).into_owned())
    }
}
