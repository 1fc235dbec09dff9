//! Building commits, and knowing ours again.

use std::collections::BTreeMap;
use std::path::Path;

use git2::build::TreeUpdateBuilder;
use git2::{Error, ErrorCode, FileMode, ObjectType, Oid, Signature};

use super::checkout::Checkout;
use crate::change::FileEdit;
use crate::process::environment::variable;

const TREE: &str = "Signal-Verdict-Tree: ";
const CHANGE: &str = "Signal-Verdict-Change: ";
const FOLLOWS: &str = "Signal-Verdict-Follows: ";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    pub id: Oid,
    mode: FileMode,
}

/// What each path is to hold. `None` deletes it.
pub type TreeEdits = BTreeMap<String, Option<Entry>>;

/// The trailers of a commit that is ours alone: the only one on its branch, and as we made it.
#[derive(Debug, Clone, Copy)]
pub struct Stamp {
    pub parent: Oid,
    /// See [`Checkout::fingerprint`].
    pub change: Oid,
    /// The branch's earlier commit, whose changes this one repeats.
    pub follows: Option<Oid>,
}

impl Checkout {
    pub fn entry(&self, commit: Oid, path: &str) -> Result<Option<Entry>, Error> {
        let modes = [FileMode::BlobExecutable, FileMode::Link, FileMode::Commit, FileMode::Tree];
        match self.git.find_commit(commit)?.tree()?.get_path(Path::new(path)) {
            Ok(entry) => {
                let mode = modes.into_iter().find(|mode| i32::from(*mode) == entry.filemode());
                Ok(Some(Entry { id: entry.id(), mode: mode.unwrap_or(FileMode::Blob) }))
            }
            Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Stores `bytes` as the file that replaces `old`.
    pub fn store(&self, bytes: &[u8], old: Option<Entry>) -> Result<Entry, Error> {
        let mode = old.map(|old| old.mode).filter(|mode| *mode == FileMode::BlobExecutable);
        Ok(Entry { id: self.git.blob(bytes)?, mode: mode.unwrap_or(FileMode::Blob) })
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

    /// The files of `draft` as one stamped commit on `parent`.
    pub fn stamped(&self, parent: Oid, draft: Oid, message: &str, follows: Option<Oid>) -> Result<Oid, Error> {
        let (tree, change) = (self.tree_of(draft)?, self.fingerprint(parent, draft)?);
        let follows = follows.map_or_else(String::new, |earlier| format!("{FOLLOWS}{earlier}\n"));
        self.commit_tree(tree, &[parent], &format!("{message}\n\n{TREE}{tree}\n{CHANGE}{change}\n{follows}"))
    }

    /// The files of `draft` as a merge of `base` into `tip`, so that the commits of `tip` stay.
    pub fn stacked(&self, tip: Oid, base: Oid, draft: Oid, message: &str) -> Result<Oid, Error> {
        let parents = if self.contains(tip, base) { vec![tip] } else { vec![tip, base] };
        self.commit_tree(self.tree_of(draft)?, &parents, message)
    }

    fn commit_tree(&self, tree: Oid, parents: &[Oid], message: &str) -> Result<Oid, Error> {
        let parents = parents.iter().map(|id| self.git.find_commit(*id)).collect::<Result<Vec<_>, _>>()?;
        let (author, message) = (self.author()?, format!("{}\n", message.trim_end()));
        self.git.commit(None, &author, &author, &message, &self.git.find_tree(tree)?, &Vec::from_iter(&parents))
    }

    fn author(&self) -> Result<Signature<'static>, Error> {
        let configured = self.git.signature().ok().filter(|_| variable("GITHUB_ACTIONS").is_none());
        let bot = || Signature::now("github-actions[bot]", "41898282+github-actions[bot]@users.noreply.github.com");
        configured.map_or_else(bot, Ok)
    }

    /// `None` if a person added to the commit, amended it or rebased it.
    pub fn stamp(&self, commit: Oid) -> Option<Stamp> {
        let commit = self.git.find_commit(commit).ok()?;
        let field = |text: &[u8], name: &str| -> Option<Oid> {
            String::from_utf8_lossy(text).lines().rev().find_map(|line| line.strip_prefix(name))?.parse().ok()
        };
        let trailer = |name| field(commit.message_bytes(), name);
        trailer(TREE).filter(|tree| *tree == commit.tree_id())?;
        // From the header, since a shallow clone hides the parents of its oldest commits.
        let parent = field(commit.raw_header_bytes(), "parent ")?;
        Some(Stamp { parent, change: trailer(CHANGE)?, follows: trailer(FOLLOWS) })
    }

    /// Equal for two commits that change the same files from the same bytes to the same bytes.
    pub fn fingerprint(&self, from: Oid, to: Oid) -> Result<Oid, Error> {
        let id =
            |commit, path: &str| Ok::<_, Error>(self.entry(commit, path)?.map_or(Oid::ZERO_SHA1, |entry| entry.id));
        let line = |path: &String| Ok(format!("{path} {} {}\n", id(from, path)?, id(to, path)?));
        let lines: String = self.paths_between(from, to)?.iter().map(line).collect::<Result<_, Error>>()?;
        Oid::hash_object(ObjectType::Blob, lines.as_bytes())
    }

    pub fn paths_between(&self, from: Oid, to: Oid) -> Result<Vec<String>, Error> {
        let tree = |commit| self.git.find_commit(commit)?.tree();
        let diff = self.git.diff_tree_to_tree(Some(&tree(from)?), Some(&tree(to)?), None)?;
        let paths = diff.deltas().filter_map(|delta| delta.new_file().path_bytes());
        Ok(paths.map(|path| String::from_utf8_lossy(path).into_owned()).collect())
    }

    /// Whether `commit` is `tip` or one of its ancestors, as far as this clone's history tells.
    pub fn contains(&self, tip: Oid, commit: Oid) -> bool {
        tip == commit || self.git.graph_descendant_of(tip, commit).unwrap_or(false)
    }

    pub fn has(&self, commit: Oid) -> bool {
        self.git.find_commit(commit).is_ok()
    }

    fn tree_of(&self, commit: Oid) -> Result<Oid, Error> {
        Ok(self.git.find_commit(commit)?.tree_id())
    }

    pub fn subject_of(&self, commit: Oid) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(self.git.find_commit(commit)?.summary_bytes().unwrap_or_default()).into_owned())
    }
}
