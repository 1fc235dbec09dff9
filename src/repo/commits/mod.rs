//! The branch's recent commits, walked once. What a commit changed is read only when it is asked for.
//!
//! Objects are parsed here, since the library's own commits and diffs cost several times as much.

mod changes;

use std::collections::BinaryHeap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use chrono::{DateTime, Utc};
use git2::{Odb, Oid, Repository};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use self::changes::Change;
use super::open_git;
use crate::formats::date::{Date, Period};
use crate::formats::path::RepoPath;
use crate::formats::text::decode_lossy;

/// A wrong clock can date a commit before its parents, so the walk ends only after this many old ones in a row.
const OLD_IN_A_ROW: usize = 50;
/// Neighbours share most of their trees, so each thread takes a run of them.
const COMMITS_A_TASK: usize = 128;
const FRESH_FOR: Duration = Duration::from_hours(24);

pub struct Commit {
    pub id: Oid,
    /// When its author made it, in seconds since 1970.
    pub time: i64,
    pub date: Date,
    /// `name <address>`, in lower case.
    pub author: String,
    pub committer: String,
    pub subject: String,
    tree: Oid,
    parents: Vec<Oid>,
    /// The first parent's, where this clone has it.
    parent_tree: Option<Oid>,
    changes: OnceLock<Vec<Change>>,
}

impl Commit {
    /// `None` unless [`Commits::read_changes`] was asked for them and this clone has them.
    pub fn changes(&self) -> Option<&[Change]> {
        self.changes.get().map(Vec::as_slice)
    }
}

pub struct Commits {
    root: PathBuf,
    /// Those of the period, newest first and without merges.
    pub all: Vec<Commit>,
    /// The branch's own tree at the end of each day on which it changed, newest first.
    days: Vec<(Date, Oid)>,
    /// The day before which this clone lacks commits that the period needs.
    pub cut_off: Option<Date>,
    /// The day on which this clone last heard from its origin, if that was some days ago.
    pub stale_since: Option<Date>,
}

impl Commits {
    /// `None` where there is no repository or no commit.
    pub(super) fn walk(root: &Path, tip: Option<Oid>, period: Period) -> Option<Self> {
        let repository = open_git(root).ok()??;
        let (objects, tip) = (repository.odb().ok()?, tip.or_else(|| repository.head().ok()?.target())?);
        let stale_since = stale_since(&repository).filter(|day| *day < period.to);
        let mut commits = Self { root: root.to_owned(), all: Vec::new(), days: Vec::new(), cut_off: None, stale_since };
        let (committed, first) = parse(&objects, tip)?;
        let mut trees = FxHashMap::from_iter([(tip, first.tree)]);
        let (mut waiting, mut queue) = (FxHashMap::from_iter([(tip, first)]), BinaryHeap::from([(committed, tip)]));
        let (mut on_branch, mut old) = (Some(tip), 0);
        while let Some((committed, id)) = queue.pop().filter(|_| old < OLD_IN_A_ROW) {
            let (mut commit, landed) = (waiting.remove(&id)?, day_of(committed));
            old = if landed < period.from { old + 1 } else { 0 };
            for &parent in &commit.parents {
                if trees.contains_key(&parent) {
                    continue;
                }
                let Some((committed, found)) = parse(&objects, parent) else {
                    commits.cut_off = commits.cut_off.max(Some(landed).filter(|day| *day >= period.from));
                    continue;
                };
                trees.insert(parent, found.tree);
                waiting.insert(parent, found);
                queue.push((committed, parent));
            }
            commit.parent_tree = commit.parents.first().and_then(|parent| trees.get(parent).copied());
            if on_branch == Some(id) {
                on_branch = commit.parents.first().copied();
                if landed <= period.to && commits.days.last().is_none_or(|(day, _)| landed < *day) {
                    commits.days.push((landed, commit.tree));
                }
            }
            if commit.parents.len() <= 1 && period.contains(commit.date) {
                commits.all.push(commit);
            }
        }
        commits.all.sort_by_key(|commit| std::cmp::Reverse(commit.time));
        Some(commits)
    }

    pub fn read_changes(&self, mut wanted: Vec<&Commit>) {
        wanted.retain(|commit| commit.changes().is_none());
        wanted.sort_by_key(|commit| commit.time);
        wanted.par_chunks(COMMITS_A_TASK).for_each(|commits| {
            let Some(reader) = self.reader() else { return };
            let Ok(objects) = reader.0.odb() else { return };
            // The oldest commit of a shallow clone only seems to add everything.
            for commit in commits.iter().filter(|commit| commit.parent_tree.is_some() || commit.parents.is_empty()) {
                if let Some(changes) = changes::between(&objects, commit.parent_tree, commit.tree) {
                    commit.changes.get_or_init(|| changes);
                }
            }
        });
    }

    /// The files that were there before `commit`, as if each had just been added.
    pub fn files_before(&self, commit: &Commit) -> Vec<Change> {
        let list = || changes::between(&self.reader()?.0.odb().ok()?, None, commit.parent_tree?);
        list().unwrap_or_default()
    }

    /// The versions that a folder had at the ends of days, each with the first such day, newest first.
    pub fn versions_of(&self, folder: &RepoPath) -> Vec<(Date, Oid)> {
        let Some(reader) = self.reader() else { return Vec::new() };
        let days = self.days.iter().map_while(|(day, tree)| Some((*day, reader.entry(*tree, folder.as_str())?)));
        days.collect::<Vec<_>>().chunk_by(|a, b| a.1 == b.1).filter_map(<[_]>::last).copied().collect()
    }

    /// One for each thread.
    pub fn reader(&self) -> Option<Reader> {
        open_git(&self.root).ok()?.map(Reader)
    }
}

pub struct Reader(Repository);

impl Reader {
    /// The file or folder at `path` below `folder`.
    pub fn entry(&self, folder: Oid, path: &str) -> Option<Oid> {
        Some(self.0.find_tree(folder).ok()?.get_path(Path::new(path)).ok()?.id())
    }

    /// `None` for a file that is binary, larger than `most_bytes` or missing from a partial clone.
    pub fn text(&self, file: Oid, most_bytes: usize) -> Option<String> {
        let objects = self.0.odb().ok()?;
        objects.read_header(file).ok().filter(|(size, _)| *size <= most_bytes)?;
        decode_lossy(objects.read(file).ok()?.data().to_vec())
    }
}

fn stale_since(repository: &Repository) -> Option<Date> {
    repository.find_remote("origin").ok()?;
    // A fetch writes the first, and a clone the second.
    let files = [repository.path().join("FETCH_HEAD"), repository.commondir().join("packed-refs")];
    let heard = files.iter().filter_map(|file| file.metadata().ok()?.modified().ok()).max()?;
    (heard.elapsed().ok()? > FRESH_FOR).then(|| DateTime::<Utc>::from(heard).date_naive())
}

/// The commit, and when it was committed.
fn parse(objects: &Odb<'_>, id: Oid) -> Option<(i64, Commit)> {
    let object = objects.read(id).ok()?;
    let text = String::from_utf8_lossy(object.data());
    let (header, message) = text.split_once("\n\n").unwrap_or((&text, ""));
    let values = |key: &'static str| header.lines().filter_map(move |line| line.strip_prefix(key));
    let person = |key| {
        let (who, when) = values(key).next()?.rsplit_once('>')?;
        Some((format!("{}>", who.to_lowercase()), when.split_whitespace().next().and_then(|time| time.parse().ok())))
    };
    let ((author, made), (committer, committed)) = (person("author ")?, person("committer ")?);
    let committed = committed.unwrap_or(0);
    let time = made.unwrap_or(committed).min(committed);
    let commit = Commit {
        id,
        time,
        date: day_of(time),
        author,
        committer,
        subject: message.trim_start().lines().next().unwrap_or_default().to_owned(),
        tree: values("tree ").next()?.parse().ok()?,
        parents: values("parent ").filter_map(|parent| parent.parse().ok()).collect(),
        parent_tree: None,
        changes: OnceLock::new(),
    };
    Some((committed, commit))
}

fn day_of(seconds: i64) -> Date {
    DateTime::from_timestamp(seconds, 0).map_or(Date::MAX, |time| time.date_naive())
}
