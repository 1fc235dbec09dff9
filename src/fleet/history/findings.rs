//! Which of a job's commits brought something new. The newest are read first, until enough has been.

use std::rc::Rc;

use git2::Oid;
use rustc_hash::FxHashMap;

use super::novelty::{self, Addition, Difference};
use super::series_of;
use crate::fleet::Outcome;
use crate::formats::date::Date;
use crate::repo::{Change, Commit, Reader};

/// Timestamps differ little in length, so a file that grew or shrank by more than this has changed. A large one is
/// dear to read, and is given less room.
const LEEWAY: usize = 512;
const LEEWAY_OF_LARGE_FILE: usize = 24;
const LARGE_FILE: usize = 64 * 1024;
/// A new file that is no longer than this may only count zeros.
const SHORT_FILE: usize = 1024;
const MOST_FILES: usize = 100;
/// A commit that adds to more files than this is no repeat.
const MOST_ADDITIONS: usize = 6;
/// The files of a commit this small are read smallest first, since one finding is enough.
const MOST_SORTED: usize = 12;

/// A commit, with the job's part of its changes.
pub struct Delivery<'a> {
    pub commit: &'a Commit,
    pub changes: Vec<&'a Change>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finding {
    New,
    /// It changed nothing but timestamps or order.
    Nothing,
    Zeros,
    Repeat,
    /// This clone lacks its files, or they are too many.
    Unreadable,
    /// Enough had been read before it.
    Unread,
}

impl Finding {
    pub fn outcome(self) -> Outcome {
        match self {
            Self::New => Outcome::Produced,
            Self::Nothing | Self::Zeros | Self::Repeat => Outcome::Quiet,
            Self::Unreadable | Self::Unread => Outcome::Unknown,
        }
    }

    /// What follows the commit's subject.
    pub fn remark(self) -> &'static str {
        match self {
            Self::New => "",
            Self::Nothing => " (only timestamps or order changed)",
            Self::Zeros => " (it only counts zeros)",
            Self::Repeat => " (it repeats the last output)",
            Self::Unreadable | Self::Unread => " (not read)",
        }
    }
}

/// One for each of `deliveries`, which are oldest first. Of two equal additions more than `most_apart` seconds apart,
/// the second is no repeat: the runs between them had nothing to add.
pub fn of(deliveries: &[Delivery<'_>], reader: Reader, most_bytes: usize, most_apart: i64) -> Vec<Finding> {
    let mut files = Files { reader, bytes_left: most_bytes, kept: FxHashMap::default() };
    let around = |at: usize| &deliveries[at.saturating_sub(1)..deliveries.len().min(at + 2)];
    let differences: Vec<_> =
        (0..deliveries.len()).rev().map(|at| files.difference(&deliveries[at], around(at))).collect();
    let mut times_added: FxHashMap<u64, usize> = FxHashMap::default();
    for difference in &differences {
        if let Ok(Difference::Added(addition)) = difference {
            *times_added.entry(addition.gist).or_default() += 1;
        }
    }
    let mut last: Option<(u64, i64)> = None;
    let finding = |(difference, delivery): (Result<Difference, Finding>, &Delivery<'_>)| match difference {
        Ok(Difference::Nothing) => Finding::Nothing,
        Ok(Difference::Zeros) => Finding::Zeros,
        Ok(Difference::Added(Addition { gist, counts_zeros })) => match last.replace((gist, delivery.commit.time)) {
            // Words that come only once are news, whatever they count.
            _ if counts_zeros && times_added[&gist] > 1 => Finding::Zeros,
            Some((before, time)) if before == gist && delivery.commit.time - time <= most_apart => Finding::Repeat,
            _ => Finding::New,
        },
        changed_or_unread => {
            last = None;
            changed_or_unread.err().unwrap_or(Finding::New)
        }
    };
    differences.into_iter().rev().zip(deliveries).map(finding).collect()
}

struct Files<'a> {
    reader: Reader<'a>,
    bytes_left: usize,
    /// The versions that the last commits replaced, which are those that the next to be read wrote.
    kept: FxHashMap<Oid, Rc<[u8]>>,
}

impl Files<'_> {
    /// `around` are the deliveries from the one before it to the one after.
    fn difference(&mut self, delivery: &Delivery<'_>, around: &[Delivery<'_>]) -> Result<Difference, Finding> {
        if self.bytes_left == 0 || delivery.commit.changes().is_none() {
            return Err(if delivery.commit.has_known_parent() { Finding::Unread } else { Finding::Unreadable });
        }
        let mut written: Vec<&Change> = delivery.changes.iter().copied().filter(|it| it.new.is_some()).collect();
        // Beside a new file, a deleted one has only grown too old to keep.
        if written.len() < delivery.changes.len() && written.iter().all(|change| change.old.is_some()) {
            return Ok(Difference::Changed);
        }
        if (2..=MOST_SORTED).contains(&written.len()) {
            written.sort_by_cached_key(|change| change.new.and_then(|file| self.reader.size(file)));
        }
        let (mut additions, mut has_zeros, mut is_whole) = (Vec::new(), false, written.len() <= MOST_FILES);
        for change in written.into_iter().take(MOST_FILES) {
            let difference = match change.old {
                Some(old) => self.of_changed(old, change.new, delivery.commit.date),
                None => self.of_new(change, around, delivery.commit.date),
            };
            match difference {
                Some(Difference::Nothing) => {}
                Some(Difference::Zeros) => has_zeros = true,
                Some(Difference::Added(addition)) if additions.len() < MOST_ADDITIONS => {
                    additions.push((change, addition))
                }
                Some(Difference::Added(_) | Difference::Changed) => return Ok(Difference::Changed),
                None => is_whole = false,
            }
        }
        let gist = |(change, addition): &(&Change, Addition)| {
            Addition::of_unread((series_of(&change.path), addition.gist)).gist
        };
        match additions.iter().map(gist).reduce(u64::wrapping_add) {
            Some(_) if !is_whole => Ok(Difference::Changed),
            Some(gist) => {
                Ok(Difference::Added(Addition { gist, counts_zeros: additions.iter().all(|it| it.1.counts_zeros) }))
            }
            None if !is_whole => Err(Finding::Unreadable),
            None => Ok(if has_zeros { Difference::Zeros } else { Difference::Nothing }),
        }
    }

    /// It can repeat only a file of its series, and of about its size, that the run before added.
    fn of_new(&mut self, change: &Change, around: &[Delivery<'_>], day: Date) -> Option<Difference> {
        if !change.path.as_str().contains(|c: char| c.is_ascii_digit()) {
            return Some(Difference::Changed);
        }
        let (file, series) = (change.new?, series_of(&change.path));
        let by_id = Difference::Added(Addition::of_unread(file));
        let Some(size) = self.reader.size(file) else { return Some(by_id) };
        let others = around.iter().flat_map(|it| it.changes.iter().take(MOST_FILES));
        let mut others = others.filter(|it| it.old.is_none() && it.new != change.new && series_of(&it.path) == series);
        let is_alike = |other: &&Change| {
            other.new.and_then(|it| self.reader.size(it)).is_some_and(|it| it.abs_diff(size) <= LEEWAY_OF_LARGE_FILE)
        };
        if size > LARGE_FILE || size > SHORT_FILE && !others.any(is_alike) {
            return Some(by_id);
        }
        Some(
            Some(novelty::between(&[], &self.bytes(file)?, day))
                .filter(|it| *it != Difference::Nothing)
                .unwrap_or(by_id),
        )
    }

    fn of_changed(&mut self, old: Oid, new: Option<Oid>, day: Date) -> Option<Difference> {
        let new = new?;
        let [old_size, new_size] = [self.reader.size(old)?, self.reader.size(new)?];
        // A log may be long, and grow by a line that repeats the last.
        let is_log = new_size > old_size && new_size <= 4 * LARGE_FILE;
        if old_size.abs_diff(new_size) > if new_size > LARGE_FILE && !is_log { LEEWAY_OF_LARGE_FILE } else { LEEWAY } {
            return Some(Difference::Changed);
        }
        if new_size > self.bytes_left {
            self.bytes_left = 0;
            return None;
        }
        let (after, before) = (self.bytes(new)?, self.bytes(old)?);
        if self.kept.len() >= MOST_FILES {
            self.kept.clear();
        }
        self.kept.insert(old, Rc::clone(&before));
        let is_binary = after[..after.len().min(8000)].contains(&0);
        Some(if is_binary { Difference::Changed } else { novelty::between(&before, &after, day) })
    }

    fn bytes(&mut self, file: Oid) -> Option<Rc<[u8]>> {
        self.kept.remove(&file).or_else(|| {
            let bytes = self.reader.bytes(file)?;
            self.bytes_left = self.bytes_left.saturating_sub(bytes.len());
            Some(bytes.into())
        })
    }
}
