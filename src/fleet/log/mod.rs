//! One day's log, and the section that each run wrote in it. Any job may keep to this format, as we do.

mod files;
mod sections;

use std::ops::Range;
use std::sync::Arc;

pub use self::files::{LOG_FOLDER, daily_logs, latest_logs};
pub(super) use self::sections::RunLog;
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;

#[derive(Debug)]
pub struct Log {
    pub path: RepoPath,
    pub date: Date,
    /// That of its whole file, which other days may share. Every span and line is one of this file.
    pub text: Arc<str>,
    /// Where this day stands.
    pub span: Range<usize>,
    pub sections: Vec<LogSection>,
}

impl Log {
    pub fn of_the_day(&self) -> &str {
        &self.text[self.span.clone()]
    }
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
    line: usize,
    /// Its heading names no skill, and it goes on with the run before it.
    continues: bool,
}
