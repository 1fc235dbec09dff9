//! The daily logs, cut into the sections that each skill wrote.

use std::ops::Range;

use rayon::prelude::*;

use crate::fleet::Jobs;
use crate::fleet::family::is_ours;
use crate::formats::date::{Date, Period, find_numeric};
use crate::formats::markdown::markdown_stem;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{slug, split_lines};
use crate::problem::Problems;
use crate::repo::Snapshot;

pub const LOG_FOLDER: &str = "memory/logs";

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
}

/// The logs of `period`, oldest first.
pub fn log_files(snapshot: &Snapshot, period: Period, problems: &mut Problems) -> Vec<(Date, RepoPath)> {
    let date_of = |name: &str| find_numeric(name).map(|(date, _)| date).filter(|date| period.contains(*date));
    let wanted = |name: &str| markdown_stem(name).and_then(date_of).is_some();
    let paths = problems.tolerate(snapshot.files(&RepoPath::fixed(LOG_FOLDER), wanted)).unwrap_or_default();
    let mut files: Vec<_> = paths.into_iter().filter_map(|path| Some((date_of(path.file_name())?, path))).collect();
    files.sort();
    files
}

impl Log {
    pub(in crate::fleet) fn load_all(
        snapshot: &Snapshot,
        jobs: &Jobs,
        period: Period,
        problems: &mut Problems,
    ) -> Vec<Self> {
        let read = |(date, path): (Date, RepoPath)| {
            let text = snapshot.content(&path)?;
            // `DATE-skill.md` is that skill's until a heading says otherwise.
            let stem = markdown_stem(path.file_name()).unwrap_or_default();
            let author = jobs.meant_by(&title_of(stem)).cloned();
            Ok(Self { sections: sections(&text, author, jobs), path, date, text })
        };
        let logs: Vec<_> = log_files(snapshot, period, problems).into_par_iter().map(read).collect();
        logs.into_iter().filter_map(|log| problems.tolerate(log)).collect()
    }
}

/// Cut by line, since one unclosed fence in a log would hide every later section from a parser.
fn sections(text: &str, author: Option<JobName>, jobs: &Jobs) -> Vec<LogSection> {
    let mut found = vec![LogSection { skill: author.clone(), bookkeeping: false, span: 0..text.len() }];
    let mut open_level = 0;
    for (start, line) in split_lines(text) {
        let (level, heading) = match line.split_once(' ') {
            Some((marks @ ("#" | "##" | "###"), heading)) => (marks.len(), heading.trim()),
            _ => continue,
        };
        let title = title_of(heading);
        // Under a title-case section, `### Article` is a subsection, while `### repo-pulse` starts another skill's.
        let typed_as_name = heading.starts_with(|c: char| c.is_ascii_lowercase());
        let may_be_nested = level == 3 && open_level != 3 && !typed_as_name;
        let skill = match level {
            1 => jobs.named(&title),
            _ if may_be_nested => jobs.named(&title).filter(|_| title.contains('-')),
            _ => jobs.meant_by(&title),
        };
        if skill.is_none() && (level == 1 || level == 3 && !typed_as_name) {
            continue;
        }
        open_level = level;
        if let Some(last) = found.last_mut() {
            last.span.end = start;
        }
        let bookkeeping = heading.to_lowercase().contains("under the hood") || is_ours(&title);
        found.push(LogSection { skill: skill.or(author.as_ref()).cloned(), bookkeeping, span: start..text.len() });
    }
    found.retain(|section| !section.span.is_empty());
    found
}

/// The slug of a heading's first part that is not a date or a time.
fn title_of(heading: &str) -> String {
    let mut heading = heading.replace(" - ", "—");
    if let Some((_, date)) = find_numeric(&heading) {
        heading.replace_range(date, "—");
    }
    let parts = heading.split(['—', '–', ':', '(', ')', '|', '·']).map(slug);
    let is_words = |part: &String| part.split('-').any(|word| word != "utc" && word.contains(char::is_alphabetic));
    parts.into_iter().find(is_words).unwrap_or_default()
}
