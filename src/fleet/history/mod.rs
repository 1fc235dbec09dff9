//! Who made each recent commit, and so what the jobs that are no skills ran and wrote.

mod activity;
mod authors;
mod findings;
pub(super) mod novelty;
mod silence;
mod versions;

use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::{DateTime, Utc};

pub(super) use self::activity::activities;
pub use self::authors::Author;
use super::Fleet;
use crate::formats::date::{Period, days_before};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::repo::{Commit, Commits};
use crate::settings::{Globs, Settings};

/// An output may be reused months later, so at least this much is read.
const FEWEST_DAYS: u64 = 180;
const MOST_DAYS: u64 = 365;
/// Runs are counted from every commit. Files are read from the newest only: this many of the people's, as many of
/// the jobs' together, and at least a month's of each daily job.
const MOST_COMMITS_READ: usize = 1200;
const FEWEST_READ_OF_A_JOB: usize = 35;

pub struct History {
    pub commits: Arc<Commits>,
    period: Period,
    /// One for each commit.
    authors: Vec<Author>,
    /// The jobs whose files the settings give, and whether they give their commits too.
    declared: Vec<(JobName, Globs, bool)>,
}

impl Fleet {
    /// The default branch's past tips and when each landed, oldest first: those of the period, and the
    /// last before it. Nothing is known before the first, and there are none where the clone may lack the newest.
    pub fn tips(&self) -> &[(DateTime<Utc>, String)] {
        let tips = self.commits().filter(|commits| commits.lag.is_none()).map_or(&[][..], |commits| &commits.tips);
        &tips[tips.partition_point(|(at, _)| at.date_naive() < self.period.from).saturating_sub(1)..]
    }

    pub(super) fn commits(&self) -> Option<&Arc<Commits>> {
        self.commits.get_or_init(|| self.repo.snapshot.commits(self.days_of_history()).map(Arc::new)).as_ref()
    }

    fn days_of_history(&self) -> Period {
        let Period { from, to } = self.period;
        Period::new(from.clamp(days_before(to, MOST_DAYS), days_before(to, FEWEST_DAYS)), to)
    }

    /// Walked when it is first needed. `None` outside a git repository.
    pub fn history(&self) -> Option<&History> {
        self.history.get_or_init(|| History::read(self)).as_ref()
    }

    /// As [`Self::history`], unless only people's commits would be read and nothing hangs on them.
    pub fn history_for_reuse(&self, acts_on_use: bool) -> Option<&History> {
        if acts_on_use { self.history() } else { self.history.get()?.as_ref() }
    }
}

impl History {
    fn read(fleet: &Fleet) -> Option<Self> {
        let (commits, period) = (Arc::clone(fleet.commits()?), fleet.days_of_history());
        let mut declared = declared(&fleet.repo.settings);
        declared.retain(|(name, ..)| fleet.jobs.get(name).is_some_and(|job| !job.is_skill()));
        let history = Self { authors: authors::of(&commits, fleet), commits, period, declared };
        let mut by_job: BTreeMap<&JobName, Vec<&Commit>> = BTreeMap::new();
        for (commit, author) in history.newest_first() {
            if let Author::Job(name) = author {
                by_job.entry(name).or_default().push(commit);
            }
        }
        let each = FEWEST_READ_OF_A_JOB.max(MOST_COMMITS_READ / by_job.len().max(1));
        let mut wanted: Vec<&Commit> =
            by_job.into_values().flat_map(|commits| commits.into_iter().take(each)).collect();
        if history.has_declared_jobs() {
            wanted.extend(history.commits.all.iter().take(2 * MOST_COMMITS_READ));
        }
        history.commits.read_changes(wanted);
        Some(history)
    }

    pub fn newest_first(&self) -> impl DoubleEndedIterator<Item = (&Commit, &Author)> {
        self.commits.all.iter().zip(&self.authors)
    }

    pub fn has_declared_jobs(&self) -> bool {
        !self.declared.is_empty()
    }

    pub fn read_changes_by_people(&self) {
        let theirs = self.newest_first().filter(|(_, author)| **author == Author::Person);
        self.commits.read_changes(theirs.map(|(commit, _)| commit).take(MOST_COMMITS_READ).collect());
    }

    /// The jobs that wrote a file in a commit: a workflow, and any that the settings make of a part of its work.
    pub fn writers<'a>(&'a self, author: &'a Author, path: &RepoPath, is_new: bool) -> Vec<&'a JobName> {
        let is_declared = |job: &JobName| self.declared.iter().any(|(name, ..)| name == job);
        let mut writers = Vec::new();
        if let Author::Job(job) = author
            && !is_declared(job)
        {
            writers.push(job);
        }
        for (name, outputs, has_commits) in &self.declared {
            // A scheduler on someone's own computer commits under their name.
            let may_be_its = !has_commits && (is_new || *author != Author::Person);
            if outputs.matches(path) && (may_be_its || matches!(author, Author::Job(job) if job == name)) {
                writers.push(name);
            }
        }
        writers
    }
}

fn declared(settings: &Settings) -> Vec<(JobName, Globs, bool)> {
    let jobs = settings.jobs.iter().map(|(name, job)| (name, &job.outputs, !job.commits.0.is_empty()));
    let given = jobs.filter(|(_, outputs, _)| !outputs.is_empty());
    given.map(|(name, outputs, has_commits)| (name.clone(), outputs.clone(), has_commits)).collect()
}

/// What the files of one series share: `notes/2026-W34.md` and `notes/2026-W35.md` are both `notes/#-W#.md`.
pub fn series_of(path: &RepoPath) -> String {
    let mut series = String::new();
    for character in path.as_str().chars() {
        match character {
            '0'..='9' if series.ends_with('#') => {}
            '0'..='9' => series.push('#'),
            other => series.push(other),
        }
    }
    series
}
