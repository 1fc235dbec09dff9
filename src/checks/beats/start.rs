//! The threads as a count starts: those of the beat file, and those that notes add.

use super::file::BeatFile;
use super::findings::ThreadReport;
use super::log::EarlierSection;
use super::notes::{self, Note, same_storyline};
use super::sift::{MEMORY_DAYS, infer_query};
use super::thread::Thread;
use super::words::Terms;
use crate::change::Repo;
use crate::formats::date::{Date, Period, days_before};
use crate::problem::Problems;
use crate::services::news::Question;

const SHORTEST_SEARCH: u64 = 7;
const LONGEST_SEARCH: u64 = 30;

pub struct Start {
    pub file: BeatFile,
    /// The file's threads in their order, and then the injected ones.
    pub reports: Vec<ThreadReport>,
    pub earlier: Option<EarlierSection>,
}

impl Start {
    pub fn read(
        &Repo { ref snapshot, ref settings, today, .. }: &Repo,
        problems: &mut Problems,
    ) -> anyhow::Result<Self> {
        let file = BeatFile::open(snapshot, settings, today, problems)?;
        let mut reports: Vec<_> = file.threads.iter().map(|thread| complete(thread, &file, today)).collect();
        inject(&mut reports, notes::find(snapshot, today, problems), today);
        Ok(Self { file, reports, earlier: EarlierSection::find(snapshot, today) })
    }

    pub fn open(&self) -> impl Iterator<Item = &Thread> {
        self.reports.iter().map(|report| &report.thread).filter(|thread| !thread.status.is_closed())
    }
}

/// Completes what a person typed by hand.
fn complete(thread: &Thread, file: &BeatFile, today: Date) -> ThreadReport {
    let mut thread = thread.clone();
    let just_closed = thread.status.is_closed() && file.is_listed_as_active(&thread);
    if just_closed {
        thread.close(thread.status, thread.reason.clone().unwrap_or_else(|| super::manual::BY_HAND.to_owned()), today);
    } else if !thread.status.is_closed() && (thread.beats.is_empty() || thread.last_checked.is_none()) {
        thread.added = thread.added.or(thread.last_checked).or(Some(today));
    }
    ThreadReport { thread, just_closed, ..ThreadReport::default() }
}

fn inject(reports: &mut Vec<ThreadReport>, notes: Vec<Note>, today: Date) {
    if notes.is_empty() {
        return;
    }
    let mut names: Vec<Terms> = reports.iter().map(|report| Terms::of(&report.thread.name)).collect();
    let mut keys: Vec<String> = reports.iter().map(|report| report.thread.key()).collect();
    for Note { name, beats, is_first_beat } in notes {
        let (terms, key) = (Terms::of(&name), Thread::key_of(&name));
        let exact = keys.iter().position(|known| *known == key);
        let Some(at) = exact.or_else(|| names.iter().position(|known| same_storyline(known, &terms))) else {
            if is_first_beat {
                continue;
            }
            let mut thread = Thread::new(name.clone(), infer_query(&name, &beats), today);
            thread.add_beats(beats);
            names.push(terms);
            keys.push(key);
            reports.push(ThreadReport { thread, injected: true, ..ThreadReport::default() });
            continue;
        };
        let ThreadReport { thread, injected, .. } = &mut reports[at];
        // Only a beat from after its closing shows that a note is not the old one.
        let ended = thread.closed.or(thread.latest()).filter(|_| thread.status.is_closed());
        if !is_first_beat && ended.is_some_and(|ended| beats.iter().any(|beat| beat.date > ended)) {
            thread.reopen(today);
            *injected = true;
        }
        if *injected {
            thread.add_beats(beats);
        }
    }
}

/// The days in which a result can be a beat.
pub fn window(thread: &Thread, today: Date) -> Period {
    let (earliest, latest) = (days_before(today, LONGEST_SEARCH), days_before(today, SHORTEST_SEARCH));
    Period::new(thread.last_checked.or(thread.added).unwrap_or(today).clamp(earliest, latest), today)
}

/// The last week, and for an older story the weeks before, which show what is old news. Providers cap their results,
/// so the two are asked apart. Nothing here changes in a run, so a re-run asks and sees the same.
pub fn questions(thread: &Thread, today: Date) -> Vec<Question> {
    let week = Period::new(days_before(today, SHORTEST_SEARCH), today);
    let weeks_before = Period::new(days_before(today, MEMORY_DAYS), days_before(week.from, 1));
    let since = thread.added.into_iter().chain(thread.beats.first().map(|beat| beat.date)).min();
    let periods = [Some(week), since.is_some_and(|since| since < week.from).then_some(weeks_before)];
    periods.into_iter().flatten().map(|period| Question { query: thread.query.clone(), period }).collect()
}
