//! The commit in which Aeon says how a run ended: `chore(cron): SKILL success`, or `failed`.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use git2::Oid;

use crate::formats::date::Period;
use crate::repo::Commits;

/// A run commits its files at most this many seconds before it says how it ended.
const SAME_RUN: i64 = 10 * 60;

/// And ends at most this long after it was started, which is the time-out of a chain and a little more.
const LONGEST_RUN: i64 = 65 * 60;

#[derive(Debug, Clone, Copy)]
pub struct Ending {
    pub at: DateTime<Utc>,
    pub commit: Oid,
    pub has_failed: bool,
    /// A run that calls its model commits at least its row of tokens.
    pub left_files: bool,
    /// The scheduler had just said that it started something.
    pub follows_scheduler: bool,
}

/// Those of `period` by skill, oldest first. Only the commits' subjects are read.
pub fn by_skill(commits: &Commits, period: Period) -> BTreeMap<&str, Vec<Ending>> {
    let (mut endings, mut committed) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    let in_period = || commits.all.iter().rev().filter(|commit| period.contains(commit.date));
    let subjects =
        || in_period().filter_map(|commit| Some((commit, commit.subject.strip_prefix("chore(")?.split_once("): ")?)));
    for (commit, (skill, _)) in subjects().filter(|(_, (_, words))| words.starts_with("auto-commit")) {
        committed.entry(skill).or_insert_with(Vec::new).push(commit.time);
    }
    let ticks: Vec<i64> =
        subjects().filter(|(_, (scope, _))| *scope == "scheduler").map(|(commit, _)| commit.time).collect();
    for (commit, (_, words)) in subjects().filter(|(_, (scope, _))| *scope == "cron") {
        let Some((skill, status @ ("success" | "failed"))) = words.split_once(' ') else { continue };
        let Some(at) = DateTime::from_timestamp(commit.time, 0) else { continue };
        let (times, earlier) = (committed.get(skill).map_or(&[][..], Vec::as_slice), endings.entry(skill).or_default());
        let latest = times[..times.partition_point(|time| *time <= commit.time)].last();
        let is_its_own = |time: &i64| {
            commit.time - time <= SAME_RUN && earlier.last().is_none_or(|last: &Ending| last.at.timestamp() < *time)
        };
        let left_files = latest.is_some_and(is_its_own);
        let next_tick = ticks.get(ticks.partition_point(|tick| *tick < commit.time - LONGEST_RUN));
        let follows_scheduler = next_tick.is_some_and(|tick| *tick <= commit.time);
        earlier.push(Ending { at, commit: commit.id, has_failed: status == "failed", left_files, follows_scheduler });
    }
    endings
}
