//! One day's log, and the section that each run wrote in it.

use std::ops::Range;

use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;

#[derive(Debug)]
pub struct Log {
    pub path: RepoPath,
    pub date: Date,
    pub text: String,
    pub sections: Vec<LogSection>,
}

#[derive(Debug)]
pub struct LogSection {
    /// `None` where the heading names no skill.
    pub skill: Option<JobName>,
    /// An "under the hood" section or one of this program's own, which records a run and not what a tracker found.
    pub bookkeeping: bool,
    /// The heading and its text.
    pub span: Range<usize>,
    /// The line on which it starts.
    pub(super) line: usize,
    /// Its heading names no skill, and it goes on with the run before it.
    pub(super) continues: bool,
}
