//! The branch's recent commits, walked once. What a commit changed is read only when it is asked for.
//!
//! Objects are parsed here, since the library's own commits and diffs cost several times as much.

mod branch;
mod changes;

use std::collections::BinaryHeap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use chrono::{DateTime, Utc};
use git2::{Odb, Oid, Repository};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::branch::Branch;
pub use self::changes::Change;
use super::open_git;
use crate::formats::date::{Date, Period};
use crate::formats::path::RepoPath;
use crate::formats::text::decode_lossy;

/// A wrong clock can date a commit before its parents, so the walk ends only after this many old ones in a row.
const OLD_IN_A_ROW: usize = 50;
/// Two sides of a merge are compared until one is this many commits ahead.
const CLEAR_LEAD: usize = 100;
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

    /// The oldest commit of a shallow clone has none, and only seems to add everything.
    pub fn has_known_parent(&self) -> bool {
        self.parent_tree.is_some() || self.parents.is_empty()
    }
}

pub struct Commits {
    root: PathBuf,
    /// Opening the repository costs as much as reading a hundred files, so readers hand theirs on.
    idle: Mutex<Vec<Repository>>,
    /// Those of the period, newest first and without merges.
    pub all: Vec<Commit>,
    /// The commits that were the branch's tip and when each landed, oldest first, back to one before the period.
    pub tips: Vec<(DateTime<Utc>, String)>,
    /// The tree of each tip.
    trees: Vec<Oid>,
    /// The day before which this clone lacks commits that the period needs.
    pub cut_off: Option<Date>,
    pub lag: Option<Lag>,
}

/// Why a clone may lack the newest commits.
#[derive(Debug, Clone, Copy)]
pub enum Lag {
    /// It last heard from its origin on this day.
    NotFetchedSince(Date),
    /// The origin's default branch has commits that the checked-out one lacks.
    Behind,
}

/// What is kept of every commit that the walk meets.
#[derive(Clone, Copy)]
struct Link {
    committed: i64,
    tree: Oid,
    first_parent: Option<Oid>,
    /// The second, if that may be the branch's own past.
    pulled: Option<Oid>,
}

impl Link {
    fn of(committed: i64, commit: &Commit, branch: &Branch) -> Self {
        let pulled = commit.parents.get(1).filter(|_| branch.is_merged_by(&commit.subject));
        Self { committed, tree: commit.tree, first_parent: commit.parents.first().copied(), pulled: pulled.copied() }
    }
}

impl Commits {
    /// `None` where there is no repository or no commit.
    pub(super) fn walk(root: &Path, tip: Option<Oid>, period: Period, now: SystemTime) -> Option<Self> {
        let repository = open_git(root).ok()??;
        let (objects, tip) = (repository.odb().ok()?, tip.or_else(|| repository.head().ok()?.target())?);
        let (branch, (committed, first)) = (Branch::of(&repository), parse(&objects, tip)?);
        let mut links = FxHashMap::from_iter([(tip, Link::of(committed, &first, &branch))]);
        let (mut waiting, mut queue) = (FxHashMap::from_iter([(tip, first)]), BinaryHeap::from([(committed, tip)]));
        let (mut all, mut cut_off, mut old) = (Vec::new(), None, 0);
        while let Some((committed, id)) = queue.pop().filter(|_| old < OLD_IN_A_ROW) {
            let (mut commit, landed) = (waiting.remove(&id)?, day_of(committed));
            old = if landed < period.from { old + 1 } else { 0 };
            for &parent in &commit.parents {
                if links.contains_key(&parent) {
                    continue;
                }
                let Some((committed, found)) = parse(&objects, parent) else {
                    cut_off = cut_off.max(Some(landed).filter(|day| *day >= period.from));
                    continue;
                };
                links.insert(parent, Link::of(committed, &found, &branch));
                waiting.insert(parent, found);
                queue.push((committed, parent));
            }
            commit.parent_tree = commit.parents.first().and_then(|parent| Some(links.get(parent)?.tree));
            if commit.parents.len() <= 1 && period.contains(commit.date) {
                all.push(commit);
            }
        }
        all.sort_by_key(|commit| std::cmp::Reverse(commit.time));
        let lag = match stale_since(&repository, now).filter(|day| *day < period.to) {
            Some(day) => Some(Lag::NotFetchedSince(day)),
            None => origin_before(&repository, period).filter(|id| !links.contains_key(id)).map(|_| Lag::Behind),
        };
        let (tips, trees) = tips(&links, tip, period).into_iter().rev().unzip();
        drop(objects);
        Some(Self { root: root.to_owned(), idle: vec![repository].into(), all, tips, trees, cut_off, lag })
    }

    pub fn read_changes(&self, mut wanted: Vec<&Commit>) {
        wanted.retain(|commit| commit.changes().is_none());
        wanted.sort_by_key(|commit| commit.time);
        wanted.par_chunks(COMMITS_A_TASK).for_each(|commits| {
            let Some(reader) = self.reader() else { return };
            let Some(objects) = reader.objects() else { return };
            for commit in commits.iter().filter(|commit| commit.has_known_parent()) {
                if let Some(changes) = changes::between(&objects, commit.parent_tree, commit.tree) {
                    commit.changes.get_or_init(|| changes);
                }
            }
        });
    }

    /// The files that were there before `commit`, as if each had just been added.
    pub fn files_before(&self, commit: &Commit) -> Vec<Change> {
        let list = || changes::between(&self.reader()?.objects()?, None, commit.parent_tree?);
        list().unwrap_or_default()
    }

    /// The versions that a folder had at the ends of days, each with the first such day, newest first.
    pub fn versions_of(&self, folder: &RepoPath) -> Vec<(Date, Oid)> {
        let Some(reader) = self.reader() else { return Vec::new() };
        let mut days: Vec<(Date, &Oid)> =
            self.tips.iter().map(|(at, _)| at.date_naive()).zip(&self.trees).rev().collect();
        days.dedup_by_key(|(day, _)| *day);
        let days = days.into_iter().map_while(|(day, tree)| Some((day, reader.entry(*tree, folder.as_str())?)));
        days.collect::<Vec<_>>().chunk_by(|a, b| a.1 == b.1).filter_map(<[_]>::last).copied().collect()
    }

    /// One for each thread.
    pub fn reader(&self) -> Option<Reader<'_>> {
        let idle = self.idle.lock().ok()?.pop();
        Some(Reader { repository: Some(idle.or_else(|| open_git(&self.root).ok()?)?), idle: &self.idle })
    }
}

pub struct Reader<'a> {
    /// `None` once it is handed on.
    repository: Option<Repository>,
    idle: &'a Mutex<Vec<Repository>>,
}

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        if let Ok(mut idle) = self.idle.lock() {
            idle.extend(self.repository.take());
        }
    }
}

impl Reader<'_> {
    fn objects(&self) -> Option<Odb<'_>> {
        self.repository.as_ref()?.odb().ok()
    }

    /// The file or folder at `path` below `folder`.
    pub fn entry(&self, folder: Oid, path: &str) -> Option<Oid> {
        Some(self.repository.as_ref()?.find_tree(folder).ok()?.get_path(Path::new(path)).ok()?.id())
    }

    /// In bytes. It takes no reading of the file.
    pub fn size(&self, file: Oid) -> Option<usize> {
        Some(self.objects()?.read_header(file).ok()?.0)
    }

    /// `None` for a file that is missing from a partial clone.
    pub fn bytes(&self, file: Oid) -> Option<Vec<u8>> {
        Some(self.objects()?.read(file).ok()?.data().to_vec())
    }

    /// `None` for a file that is binary, larger than `most_bytes` or missing from a partial clone.
    pub fn text(&self, file: Oid, most_bytes: usize) -> Option<String> {
        self.size(file).filter(|size| *size <= most_bytes)?;
        decode_lossy(self.bytes(file)?)
    }
}

/// Newest first, each with its tree.
fn tips(links: &FxHashMap<Oid, Link>, tip: Oid, period: Period) -> Vec<((DateTime<Utc>, String), Oid)> {
    let (mut tips, mut next, mut landed) = (Vec::new(), Some(tip), i64::MAX);
    while let Some((id, link)) = next.and_then(|id| Some((id, links.get(&id)?))) {
        // Whatever its clock said, a commit landed no later than its child.
        landed = landed.min(link.committed);
        let at = DateTime::from_timestamp(landed, 0).filter(|at| at.date_naive() <= period.to);
        tips.extend(at.map(|at| ((at, id.to_string()), link.tree)));
        let pulled =
            link.pulled.filter(|second| link.first_parent.is_some_and(|first| is_busier(links, *second, first)));
        next = pulled.or(link.first_parent).filter(|_| day_of(landed) >= period.from);
    }
    tips
}

/// Whether `one` has more commits than `other` since the two parted.
fn is_busier(links: &FxHashMap<Oid, Link>, one: Oid, other: Oid) -> bool {
    let (mut sides, mut counts) = ([one, other].map(Some), [0_usize; 2]);
    while sides[0] != sides[1] && counts[0].abs_diff(counts[1]) < CLEAR_LEAD {
        let heads = sides.map(|id| links.get(&id?));
        let newer = usize::from(heads[1].map(|it| it.committed) > heads[0].map(|it| it.committed));
        let Some(link) = heads[newer] else { break };
        (sides[newer], counts[newer]) = (link.first_parent, counts[newer] + 1);
    }
    counts[0] > counts[1]
}

/// The last commit that the origin's default branch got in the period, before its last day.
fn origin_before(repository: &Repository, period: Period) -> Option<Oid> {
    let branch = |name: &&str| repository.refname_to_id(&format!("refs/remotes/origin/{name}")).ok();
    let (objects, mut id) = (repository.odb().ok()?, ["HEAD", "main", "master"].iter().find_map(branch)?);
    loop {
        let (committed, commit) = parse(&objects, id)?;
        if day_of(committed) < period.to {
            return (day_of(committed) >= period.from).then_some(id);
        }
        id = *commit.parents.first()?;
    }
}

fn stale_since(repository: &Repository, now: SystemTime) -> Option<Date> {
    repository.find_remote("origin").ok()?;
    // A fetch writes the first, and a clone the second.
    let files = [repository.path().join("FETCH_HEAD"), repository.commondir().join("packed-refs")];
    let heard = files.iter().filter_map(|file| file.metadata().ok()?.modified().ok()).max()?;
    (now.duration_since(heard).ok()? > FRESH_FOR).then(|| DateTime::<Utc>::from(heard).date_naive())
}

/// The commit, and when it was committed.
fn parse(objects: &Odb<'_>, id: Oid) -> Option<(i64, Commit)> {
    let object = objects.read(id).ok()?;
    let text = encoding_rs::UTF_8.decode_without_bom_handling(object.data()).0;
    let mut lines = text.split('\n');
    let header: Vec<&str> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
    let values = |key: &'static str| header.iter().filter_map(move |line| line.strip_prefix(key));
    let person = |key| {
        let (who, when) = values(key).next()?.rsplit_once('>')?;
        Some((who.to_lowercase() + ">", when.split_whitespace().next().and_then(|time| time.parse().ok())))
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
        subject: lines
            .map(str::trim_start)
            .find(|line| !line.is_empty())
            .unwrap_or_default()
            .trim_end_matches('\r')
            .to_owned(),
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
