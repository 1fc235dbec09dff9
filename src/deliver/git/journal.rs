//! A note in `.git` that a run is at work, from which the next run learns that it was killed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use git2::{Oid, Repository};

use crate::deliver::owner;

/// A lock that was taken later than this after the note was written is someone else's.
const LOCK_WINDOW: Duration = Duration::from_secs(60);
/// A lock in use is gone after this long.
const LOCK_GRACE: Duration = Duration::from_secs(1);

pub struct Journal {
    path: PathBuf,
    git_folder: PathBuf,
    /// When a run that was killed last wrote the note.
    abandoned: Option<SystemTime>,
}

/// The checkout on its way from one commit to another.
#[derive(Clone, Copy)]
pub struct Move {
    pub from: Oid,
    pub to: Oid,
}

impl Journal {
    /// Removes the locks of a killed run, and returns the move that it did not finish.
    pub fn open(repository: &Repository) -> std::io::Result<(Self, Option<Move>)> {
        let (path, git_folder) = (repository.path().join("signal-verdict-run"), repository.commondir().to_owned());
        let journal = Self { abandoned: modified(&path), path, git_folder };
        journal.remove_stale_locks(repository);
        let note = fs::read_to_string(&journal.path).unwrap_or_default();
        let parse = |(from, to): (&str, &str)| Some(Move { from: from.parse().ok()?, to: to.parse().ok()? });
        let unfinished = note.split_once(' ').and_then(parse);
        if unfinished.is_none() {
            journal.note(None)?;
        }
        Ok((journal, unfinished))
    }

    pub fn note(&self, begun: Option<Move>) -> std::io::Result<()> {
        // A new file each time, whose owner is then this process's user.
        let staged = self.path.with_extension("new");
        let _ = fs::remove_file(&staged);
        fs::write(&staged, begun.map_or_else(String::new, |Move { from, to }| format!("{from} {to}")))?;
        fs::rename(staged, &self.path)
    }

    pub fn remove_stale_locks(&self, repository: &Repository) {
        let Some(noted) = self.abandoned else { return };
        let is_ours = |lock: &PathBuf| {
            modified(lock).and_then(|time| time.duration_since(noted).ok()).is_some_and(|age| age < LOCK_WINDOW)
        };
        let mut locks = ["index.lock", "HEAD.lock", "shallow.lock"].map(|name| repository.path().join(name)).to_vec();
        let references = owner::everything_in(&repository.commondir().join("refs"));
        locks.extend(references.filter(|path| path.extension().is_some_and(|extension| extension == "lock")));
        let locks: Vec<_> = locks.into_iter().filter(is_ours).map(|lock| (modified(&lock), lock)).collect();
        if !locks.is_empty() {
            std::thread::sleep(LOCK_GRACE);
        }
        for (_, lock) in locks.into_iter().filter(|(time, lock)| modified(lock) == *time) {
            let _ = fs::remove_file(lock);
        }
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

impl Drop for Journal {
    fn drop(&mut self) {
        owner::hand_back(&self.git_folder, &self.path);
        // A move that failed half-way stays noted, for the next run to finish.
        if fs::metadata(&self.path).is_ok_and(|note| note.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
    }
}
