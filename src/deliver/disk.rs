//! Writing to the working tree, so that each write is whole or absent and undoes nobody else's.

use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxBuildHasher;

use super::owner;
use crate::change::FileEdit;
use crate::formats::path::RepoPath;
use crate::problem::Problem;

/// Makes two runs in one checkout take turns. The lock is on the folder itself, so it leaves no file
/// behind and ends with the process. Where folders cannot be locked, runs are not kept apart.
pub fn lock(root: &Path) -> Option<File> {
    File::open(root).ok().filter(|folder| folder.lock().is_ok())
}

/// An edit, and the bytes from which it was made.
pub struct Replacement {
    pub edit: FileEdit,
    pub before: Option<Vec<u8>>,
    /// Whether others append to the file all day, so that their new lines are no conflict.
    pub is_log: bool,
}

pub enum Written {
    All,
    /// This file is no longer what was read.
    NoneSinceChanged(RepoPath),
}

/// Writes every file in full before moving any into place, so that a full disk changes nothing.
/// The paths must have been resolved through a snapshot.
pub fn write_all<'a>(root: &Path, edits: impl IntoIterator<Item = &'a FileEdit>) -> Result<(), Problem> {
    move_all(root, stage_all(root, edits)?)
}

/// As [`write_all`], if every file is still what was read. At most one is a log.
pub fn replace_all(root: &Path, replacements: &[Replacement]) -> Result<Written, Problem> {
    // A log grows in place. Replacing it would lose the lines of an agent that holds it open.
    let append = replacements.iter().find_map(|replacement| Append::open(root, replacement));
    let is_appended = |edit: &FileEdit| append.as_ref().is_some_and(|append| append.edit.path == edit.path);
    let staged = stage_all(root, replacements.iter().map(|each| &each.edit).filter(|edit| !is_appended(edit)))?;
    for Replacement { edit, before, .. } in replacements {
        let now = match fs::read(edit.path.under(root)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            now => Some(now.map_err(|error| failure(edit, error))?),
        };
        let has_grown = |(now, before): (&Vec<u8>, &Vec<u8>)| now.starts_with(before) && now.ends_with(b"\n");
        if now != *before && !(is_appended(edit) && now.as_ref().zip(before.as_ref()).is_some_and(has_grown)) {
            return Ok(Written::NoneSinceChanged(edit.path.clone()));
        }
    }
    if let Some(append) = &append {
        append.write().map_err(|error| failure(append.edit, error))?;
    }
    move_all(root, staged)?;
    if let Some(append) = &append {
        append.file.sync_all().map_err(|error| failure(append.edit, error))?;
    }
    Ok(Written::All)
}

fn failure(edit: &FileEdit, error: io::Error) -> Problem {
    Problem::error(format!("cannot be written: {error}"), "free some space or grant write access, and run again")
        .in_file(&edit.path)
}

fn stage_all<'a>(
    root: &Path,
    edits: impl IntoIterator<Item = &'a FileEdit>,
) -> Result<Vec<(&'a FileEdit, Staged)>, Problem> {
    let stage = |edit: &'a FileEdit| {
        // Inside `.git`, what a killed run leaves is out of reach of an agent's `git add -A`.
        let staged = Staged::write(root, edit, &root.join(".git"))
            .or_else(|_| Staged::write(root, edit, &edit.path.folder().under(root)));
        Ok((edit, staged.map_err(|error| failure(edit, error))?))
    };
    edits.into_iter().map(stage).collect()
}

fn move_all(root: &Path, staged: Vec<(&FileEdit, Staged)>) -> Result<(), Problem> {
    staged
        .iter()
        .try_for_each(|(edit, staged)| move_file(&staged.0, &edit.path.under(root)).map_err(|e| failure(edit, e)))
}

/// Replaces `place` in one step, also from another file system.
pub(super) fn move_file(from: &Path, place: &Path) -> io::Result<()> {
    place.parent().map_or(Ok(()), fs::create_dir_all)?;
    match fs::rename(from, place) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices && !from.is_symlink() => {
            let beside = Staged(place.with_file_name(".signal-verdict.tmp"));
            let _ = fs::remove_file(&beside.0);
            fs::copy(from, &beside.0)?;
            owner::match_with(&beside.0, from);
            fs::rename(&beside.0, place)
        }
        moved => moved,
    }
}

/// An edit that only adds to the end of a log.
struct Append<'a> {
    edit: &'a FileEdit,
    file: File,
    added: &'a [u8],
}

impl<'a> Append<'a> {
    fn open(root: &Path, Replacement { edit, before, is_log }: &'a Replacement) -> Option<Self> {
        let added = edit.bytes.strip_prefix(before.as_deref().filter(|_| *is_log)?)?;
        Some(Self { edit, file: File::options().append(true).open(edit.path.under(root)).ok()?, added })
    }

    /// In one call, which nobody's line can come into. A part that was written alone is taken back.
    fn write(&self) -> io::Result<()> {
        let mut file = &self.file;
        let written = file.write(self.added)?;
        if written < self.added.len() {
            let end = file.stream_position()?;
            file.set_len(end.saturating_sub(written as u64))?;
            return Err(io::ErrorKind::StorageFull.into());
        }
        Ok(())
    }
}

/// A temporary file. Its name follows from its place, so the next run clears what a killed one left.
struct Staged(PathBuf);

impl Staged {
    fn write(root: &Path, edit: &FileEdit, within: &Path) -> io::Result<Self> {
        let folder = edit.path.folder().under(root);
        fs::create_dir_all(&folder)?;
        owner::hand_back_file(root, &folder);
        let staged = Self(within.join(format!(".signal-verdict-{:x}.tmp", FxBuildHasher.hash_one(&edit.path))));
        let _ = fs::remove_file(&staged.0);
        let mut file = File::create_new(&staged.0)?;
        file.write_all(&edit.bytes)?;
        if let Ok(old) = fs::metadata(edit.path.under(root)) {
            owner::match_with(&staged.0, &edit.path.under(root));
            file.set_permissions(old.permissions())?;
        }
        owner::hand_back_file(root, &staged.0);
        file.sync_all()?;
        Ok(staged)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
