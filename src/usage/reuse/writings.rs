//! Who wrote which marks when, from commits and from skills' articles and logs.

use std::collections::BTreeMap;
use std::ops::Range;

use chrono::NaiveTime;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fleet::{Audience, Author, Fleet, History, Job, legible, series_of};
use crate::formats::ascii::for_each_run;
use crate::formats::date::Date;
use crate::formats::language::Id;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::shorten;
use crate::repo::{Change, Commit, Reader};
use crate::usage::cues;
use crate::usage::marks::{MarkKind, exact, path_id};

const PROSE_ENDINGS: [&str; 10] = ["md", "mdx", "markdown", "txt", "rst", "adoc", "org", "tex", "bib", "html"];
const DATA_ENDINGS: [&str; 7] = ["json", "jsonl", "csv", "tsv", "xml", "yml", "yaml"];
const LARGEST_FILE: usize = 1 << 20;
const LARGEST_LIST: usize = 1 << 15;
/// The text that is read of people's commits, newest first, and as much of the jobs' together.
const MOST_BYTES: usize = 32 << 20;
/// A longer line is generated, whoever committed it.
const LONGEST_LINE: usize = 5000;
const MOST_OLDER_FILES: usize = 2000;

/// What one commit, article or log section added to one file.
pub struct Writing<'a> {
    pub time: i64,
    /// The order within a day, for files that give no time.
    pub turn: usize,
    pub date: Date,
    pub path: &'a RepoPath,
    pub jobs: Vec<&'a JobName>,
    /// `None` for a file as it is now.
    pub commit: Option<&'a Commit>,
    pub is_by_person: bool,
    pub is_new_file: bool,
    /// Data, logs and indexes repeat a mark without anyone having chosen it: two jobs may poll one feed.
    pub can_reuse: bool,
    pub marks: Vec<Found>,
}

pub struct Found {
    pub id: Id,
    pub kind: MarkKind,
    pub text: Box<str>,
    pub line: usize,
    pub says: Says,
}

/// What the line of a mark is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Says {
    Anything,
    /// That a run failed, or that it copied something. The job did not find this.
    NoFinding,
    /// That runs were wasted, which is no use of them.
    Waste,
}

fn cues_around(text: &str, at: usize) -> Says {
    let line = cues::note_around(text, at);
    let (lower, mut words) = (line.to_ascii_lowercase(), Vec::with_capacity(line.len() / 2));
    for_each_run(lower.as_bytes(), |run| words.push(&lower[run]));
    match () {
        () if cues::tell_of_waste(words.into_iter()) => Says::Waste,
        () if cues::is_no_finding(line) => Says::NoFinding,
        () => Says::Anything,
    }
}

/// Each mark once, from the part `within` of a text.
fn found_in(text: &str, within: Range<usize>) -> Vec<Found> {
    let mut all = exact(&text[within.clone()]);
    all.sort_by_key(|mark| mark.span.start);
    let (mut seen, mut counted, mut line) = (FxHashSet::default(), 0, 1);
    let mut found = Vec::new();
    for mark in all {
        let span = within.start + mark.span.start..within.start + mark.span.end;
        // Files of one name in two folders have one id.
        if seen.insert((mark.id, (mark.kind == MarkKind::Path).then(|| &text[span.clone()]))) {
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..span.start]).count();
            counted = span.start;
            let says = cues_around(text, span.start);
            found.push(Found { id: mark.id, kind: mark.kind, text: text[span].into(), line, says });
        }
    }
    found
}

fn has_ending(path: &RepoPath, endings: &[&str]) -> bool {
    let is_hidden = path.parts().any(|part| part.starts_with('.') || part == "node_modules");
    !is_hidden && path.as_str().rsplit_once('.').is_some_and(|(_, ending)| endings.contains(&ending))
}

pub fn is_prose(path: &RepoPath) -> bool {
    has_ending(path, &PROSE_ENDINGS) && !path.file_name().to_lowercase().starts_with("changelog.")
}

/// A list of changes names what was done, whether or not anyone had a use for it.
fn is_record(path: &RepoPath) -> bool {
    let path = format!("/{}", path.as_str().to_lowercase().replace('_', "-"));
    ["changelog", "release-notes", "/changes.", "/history."].iter().any(|name| path.contains(name))
}

/// The name, without the address.
pub fn author_of(commit: &Commit) -> String {
    shorten(commit.author.split(" <").next().unwrap_or_default(), 40)
}

pub fn of_skills(fleet: &Fleet) -> Vec<Writing<'_>> {
    let is_skill = |name: &&JobName| fleet.jobs.get(name).is_some_and(Job::is_skill);
    if !fleet.jobs.iter().any(Job::is_skill) {
        return Vec::new();
    }
    let writing = |date: Date, turn, path, jobs, marks| {
        let time = date.and_time(NaiveTime::MIN).and_utc().timestamp();
        Writing {
            time,
            turn,
            date,
            path,
            jobs,
            commit: None,
            is_by_person: false,
            is_new_file: false,
            can_reuse: false,
            marks,
        }
    };
    // Runs append to the day's log, so the order of its sections is the order of the day.
    let sections = fleet.archive.logs.iter().flat_map(|log| log.sections.iter().map(move |section| (log, section)));
    let sections: Vec<_> = sections.filter(|(_, section)| !section.bookkeeping).collect();
    let turns = sections.iter().enumerate().rev().map(|(turn, (log, it))| ((log.date, it.skill.as_ref()), turn));
    let turns: FxHashMap<_, _> = turns.filter(|((_, skill), _)| skill.is_some()).collect();
    let articles = fleet.archive.articles.par_iter().filter(|article| !article.is_ours()).filter_map(|article| {
        let text = legible(&article.path, fleet.repo.snapshot.content(&article.path).ok()?);
        let jobs: Vec<&JobName> = article.owner.iter().filter(is_skill).collect();
        let can_reuse = article.is_outward() || article.audience == Audience::TrackerReport && !jobs.is_empty();
        let marks = found_in(&text, 0..text.len());
        let can_reuse = can_reuse && !is_record(&article.path) && !has_ending(&article.path, &DATA_ENDINGS);
        let unlogged = if article.is_outward() { usize::MAX } else { 0 };
        let turn = turns.get(&(article.date, article.owner.as_ref())).map_or(unlogged, |turn| turn + 1);
        Some(Writing { is_new_file: true, can_reuse, ..writing(article.date, turn, &article.path, jobs, marks) })
    });
    let sections = sections.par_iter().enumerate().map(|(turn, &(log, section))| {
        let marks = found_in(&log.text, section.span.clone());
        writing(log.date, turn + 1, &log.path, section.skill.iter().collect(), marks)
    });
    articles.chain(sections).collect()
}

/// The series of files that jobs write. A person who changes those tends the job, or runs it by hand.
fn series_of_jobs(history: &History, fleet: &Fleet) -> FxHashSet<String> {
    let changes = history.newest_first().flat_map(|(commit, author)| {
        let written = commit.changes().into_iter().flatten();
        written.filter(move |change| !history.writers(author, &change.path, change.old.is_none()).is_empty())
    });
    let articles = fleet.archive.articles.iter().filter(|article| article.owner.is_some()).map(|it| &it.path);
    let logs = fleet.archive.logs.iter().map(|log| &log.path);
    changes.map(|change| &change.path).chain(articles).chain(logs).map(series_of).collect()
}

pub fn of_commits<'a>(history: &'a History, fleet: &'a Fleet) -> Vec<Writing<'a>> {
    let mut by_author: BTreeMap<Option<&JobName>, Vec<(&Commit, &Author)>> = BTreeMap::new();
    for (commit, author) in history.newest_first() {
        let Some(changes) = commit.changes() else { continue };
        let job = changes.iter().find_map(|it| history.writers(author, &it.path, it.old.is_none()).first().copied());
        if job.is_some() || *author == Author::Person {
            by_author.entry(job).or_default().push((commit, author));
        }
    }
    // One writer alone has nobody to take from.
    if by_author.len() == 1
        && !by_author.contains_key(&None)
        && fleet.archive.articles.is_empty()
        && !history.has_declared_jobs()
    {
        return Vec::new();
    }
    let (series, jobs) = (series_of_jobs(history, fleet), by_author.keys().flatten().count());
    let sources = fleet.jobs.iter().filter_map(|job| job.source.as_ref()).collect();
    let read = |(job, commits): (Option<&JobName>, Vec<(&'a Commit, &'a Author)>)| {
        let Some(reader) = history.commits.reader() else { return Vec::new() };
        let mut scan =
            Scan { history, reader, series: &series, sources: &sources, room: MOST_BYTES / job.map_or(1, |_| jobs) };
        commits.into_iter().flat_map(|(commit, author)| scan.commit(commit, author)).collect()
    };
    by_author.into_par_iter().flat_map_iter(read).collect()
}

/// The marks in people's prose and lists before the oldest commit that was read.
pub fn marks_before(history: &History, fleet: &Fleet) -> Vec<Id> {
    let mut read = history.newest_first().rev().map(|(commit, _)| commit).filter(|commit| commit.changes().is_some());
    let (mut files, series) =
        (read.next().map_or(Vec::new(), |it| history.commits.files_before(it)), series_of_jobs(history, fleet));
    files.retain(|file| is_prose(&file.path) || has_ending(&file.path, &DATA_ENDINGS));
    files.retain(|file| !series.contains(&series_of(&file.path)));
    files.sort_by_key(|file| !is_prose(&file.path));
    files.truncate(MOST_OLDER_FILES);
    let ids = |reader: &mut Option<Reader>, file: &Change| {
        let largest = if is_prose(&file.path) { LARGEST_FILE } else { LARGEST_LIST };
        let text = reader.as_ref().zip(file.new).and_then(|(reader, id)| reader.text(id, largest));
        text.iter().flat_map(|text| exact(text)).map(|mark| mark.id).collect::<Vec<_>>()
    };
    files.par_iter().with_min_len(128).map_init(|| history.commits.reader(), ids).flatten_iter().collect()
}

struct Scan<'a, 'b> {
    history: &'a History,
    reader: Reader<'a>,
    series: &'b FxHashSet<String>,
    /// The files that define jobs. To name an output there is to tend a job.
    sources: &'b FxHashSet<&'a RepoPath>,
    /// The bytes that may still be read.
    room: usize,
}

impl<'a> Scan<'a, '_> {
    fn commit(&mut self, commit: &'a Commit, author: &'a Author) -> Vec<Writing<'a>> {
        let (mut writings, mut were_there) = (Vec::new(), FxHashSet::default());
        for change in commit.changes().into_iter().flatten() {
            let jobs = self.history.writers(author, &change.path, change.old.is_none());
            // A person's list of feeds or projects is where a job may have copied from. Their larger data is generated.
            let is_data = has_ending(&change.path, &DATA_ENDINGS);
            let largest = if is_data && jobs.is_empty() { LARGEST_LIST } else { LARGEST_FILE };
            if !is_prose(&change.path) && !is_data {
                continue;
            }
            let mut text = |id: Option<git2::Oid>| match id {
                Some(id) => {
                    self.reader.text(id, largest.min(self.room)).inspect(|text| self.room -= text.len().min(self.room))
                }
                None => Some(String::new()),
            };
            // With only a part of a commit, what it moved would seem new.
            let Some((old, new)) = text(change.old).zip(text(change.new)) else {
                if self.room < LARGEST_FILE && jobs.is_empty() {
                    return Vec::new();
                }
                continue;
            };
            let (removed, added) = differing_lines(&old, &new);
            were_there.extend(found_in(&old, removed).into_iter().map(|mark| mark.id));
            let is_by_person = jobs.is_empty() && *author == Author::Person;
            let is_index =
                ["readme.", "index."].iter().any(|name| change.path.file_name().to_lowercase().starts_with(name));
            let can_reuse = match is_by_person {
                _ if is_data || is_record(&change.path) || self.sources.contains(&change.path) => false,
                true => !self.series.contains(&series_of(&change.path)) && !is_generated(&new[added.clone()]),
                false => !jobs.is_empty() && !is_index,
            };
            let (time, date, is_new_file) = (commit.time, commit.date, change.old.is_none());
            // Whoever imports an output along with a page that names it has not used it.
            were_there.extend((is_by_person && is_new_file).then(|| path_id(&change.path)));
            let mut marks = found_in(&new, added);

            marks.retain(|mark| !(is_by_person && old.contains(&*mark.text)));
            writings.push(Writing {
                time,
                turn: 0,
                date,
                path: &change.path,
                jobs,
                commit: Some(commit),
                is_by_person,
                is_new_file,
                can_reuse,
                marks,
            });
        }
        writings.iter_mut().for_each(|writing| writing.marks.retain(|mark| !were_there.contains(&mark.id)));
        writings
    }
}

fn is_generated(text: &str) -> bool {
    text.lines().any(|line| line.len() > LONGEST_LINE)
}

/// Each text without the lines that both start and end with.
fn differing_lines(old: &str, new: &str) -> (Range<usize>, Range<usize>) {
    let (a, b) = (old.as_bytes(), new.as_bytes());
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let start = memchr::memrchr(b'\n', &a[..same]).map_or(0, |at| at + 1);
    let same = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let tail = memchr::memchr(b'\n', &a[a.len() - same..]).map_or(0, |at| same - at);
    (start..a.len() - tail, start..b.len() - tail)
}
