//! The beat file: read as people and agents type it, and edited line by line.

mod beat_line;
mod edit;
mod entries;
mod field;
mod layout;
mod read;
mod thread_lines;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::beat_line::{first_link, parse_after_date};
pub use self::layout::is_reserved;
use self::layout::{Layout, ThreadBlock};
use super::thread::Thread;
use crate::change::FileEdit;
use crate::formats::date::Date;
use crate::formats::limits::Limits;
use crate::formats::path::RepoPath;
use crate::formats::text::Document;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;

pub const PATH: &str = "memory/topics/beat-tracker.md";

const TEMPLATE: &str = "# Beat Tracker

Last updated: {today}

## Active Threads

{none}

## Closed Threads

(none yet)
";

pub struct BeatFile {
    document: Document,
    layout: Layout,
    limits: Limits,
    /// The keys of the threads in the active section.
    active: FxHashSet<String>,
    /// Each name once, in the order of the file.
    pub threads: Vec<Thread>,
}

impl BeatFile {
    /// `None` if there is no file yet, or if it cannot be read, which `problems` then says.
    pub fn load(snapshot: &Snapshot, settings: &Settings, problems: &mut Problems) -> Option<Self> {
        let document = problems.keep(snapshot.document(&RepoPath::fixed(PATH)))??;
        let document = Some(document).filter(|document| !document.text().trim().is_empty())?;
        let parsed = Self::parse(document, settings.limits, problems);
        problems.keep(parsed)
    }

    /// The file, or the template in place of a missing one. Fails with every fault that it has.
    pub fn open(
        snapshot: &Snapshot,
        settings: &Settings,
        today: Date,
        problems: &mut Problems,
    ) -> anyhow::Result<Self> {
        let loaded = Self::load(snapshot, settings, problems);
        problems.stop_on_error()?;
        let open = loaded.iter().flat_map(|file| &file.threads).filter(|thread| !thread.status.is_closed());
        problems.extend(open.filter_map(|thread| {
            let date = thread.latest().filter(|date| *date > today)?;
            let cause = format!("`{}` has a beat of {date}, so nothing until then can be a new one", thread.name);
            Some(Problem::warning(cause, "correct that date").in_file(PATH))
        }));
        let template = || {
            Document::new(
                RepoPath::fixed(PATH),
                TEMPLATE.replace("{today}", &today.to_string()).replace("{none}", entries::NO_THREADS_YET),
            )
        };
        Ok(loaded.map_or_else(|| Self::parse(template(), settings.limits, problems), Ok)?)
    }

    fn parse(document: Document, limits: Limits, problems: &mut Problems) -> Result<Self, Problem> {
        let layout = Layout::of(&document, &limits, problems)?;
        let copies = layout.blocks.iter().map(|block| (block.line, read::thread(block, problems))).collect();
        Ok(Self { threads: merge(copies, problems), active: layout.active_keys(), document, layout, limits })
    }

    /// The file as it must be to hold `threads`.
    pub fn with_threads(&self, threads: &[Thread], today: Date) -> Result<Document, Problem> {
        let updated = edit::update_lines(self, threads, today);
        if self.holds(&updated) && threads == self.threads {
            return Ok(edit::place_threads(&updated, &self.layout, threads));
        }
        let layout = Layout::of(&updated, &self.limits, &mut Problems::default())?;
        self.ensure_beats_stay(&layout)?;
        Ok(edit::place_threads(&updated, &layout, threads))
    }

    /// For a command, which leaves the file alone unless it changes a thread.
    pub fn edits_for(&self, threads: &[Thread], today: Date) -> Result<Vec<FileEdit>, Problem> {
        Ok(if threads == self.threads { Vec::new() } else { vec![(&self.with_threads(threads, today)?).into()] })
    }

    /// In a layout that nobody foresaw, our own lines could hide a person's beats from the next run.
    fn ensure_beats_stay(&self, after: &Layout) -> Result<(), Problem> {
        let beats =
            |block: &ThreadBlock| block.beat_lines().into_iter().filter(|line| beat_line::is_dated(line)).count();
        let mut blocks = self.layout.blocks.iter().zip(&after.blocks);
        blocks.find(|(before, after)| beats(after) < beats(before)).map_or(Ok(()), |(block, _)| {
            let cause = format!("`{}` cannot be updated without hiding some of its beats", block.name);
            Err(Problem::error(cause, "list them, indented, under a line `- **Beats:**`").at(PATH, block.line))
        })
    }

    pub fn is_listed_as_active(&self, thread: &Thread) -> bool {
        self.active.contains(&thread.key())
    }

    pub fn holds(&self, document: &Document) -> bool {
        self.document.text() == document.text()
    }
}

/// A merge can leave a thread twice. The copies are read as one, so that no beat is lost or counted twice.
fn merge(copies: Vec<(usize, Thread)>, problems: &mut Problems) -> Vec<Thread> {
    let (mut threads, mut index) = (Vec::<Thread>::new(), FxHashMap::default());
    let mut others = FxHashMap::<usize, Vec<Thread>>::default();
    for (line, mut copy) in copies {
        let at = *index.entry(copy.key()).or_insert(threads.len());
        let Some(kept) = threads.get_mut(at) else {
            threads.push(copy);
            continue;
        };
        let same_part = kept.status.is_closed() == copy.status.is_closed();
        if same_part && !copy.status.is_closed() {
            let cause = format!("the thread `{}` is listed twice, and its copies are read as one", copy.name);
            problems.push(Problem::warning(cause, "delete one of them").at(PATH, line));
        }
        let rank =
            |thread: &Thread| (!thread.status.is_closed(), thread.closed, thread.beats.len(), thread.last_checked);
        if rank(&copy) > rank(kept) {
            std::mem::swap(kept, &mut copy);
        }
        if same_part && !copy.status.is_closed() {
            others.entry(at).or_default().push(copy);
        }
    }
    for (at, copies) in others {
        let kept = &mut threads[at];
        kept.struck.extend(copies.iter().flat_map(|copy| copy.struck.clone()));
        let mut struck = FxHashSet::default();
        kept.struck.retain(|beat| struck.insert(beat.clone()));
        kept.beats.retain(|beat| !struck.contains(beat));
        let mut days = FxHashSet::default();
        kept.add_beats(copies.into_iter().flat_map(|copy| copy.beats).filter(|beat| days.insert(beat.date)));
    }
    threads
}
