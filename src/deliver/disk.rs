//! Writing to the working tree, whole files only.

use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxBuildHasher;

use super::owner;
use crate::change::FileEdit;
use crate::problem::Problem;

/// Makes two runs in one checkout take turns. The lock is on the folder itself, so it leaves no file
/// behind and ends with the process. Where folders cannot be locked, runs are not kept apart.
pub fn lock(root: &Path) -> Option<File> {
    File::open(root).ok().filter(|folder| folder.lock().is_ok())
}

/// Writes every file in full before moving any into place, so that a full disk changes nothing.
/// The paths must have been resolved through a snapshot.
pub fn write_all<'a>(root: &Path, edits: impl IntoIterator<Item = &'a FileEdit>) -> Result<(), Problem> {
    let failure = |edit: &FileEdit, error: io::Error| {
        Problem::error(format!("cannot be written: {error}"), "free some space or grant write access, and run again")
            .in_file(&edit.path)
    };
    let beside = |edit: &FileEdit| Staged::write(root, edit, &edit.path.folder().under(root));
    // Inside `.git`, what a killed run leaves is out of reach of an agent's `git add -A`.
    let stage = |edit| match Staged::write(root, edit, &root.join(".git")).or_else(|_| beside(edit)) {
        Ok(staged) => Ok((edit, staged)),
        Err(error) => Err(failure(edit, error)),
    };
    for (edit, staged) in edits.into_iter().map(stage).collect::<Result<Vec<_>, _>>()? {
        let place = edit.path.under(root);
        let moved = fs::rename(&staged.0, &place).or_else(|error| match error.kind() {
            io::ErrorKind::CrossesDevices => fs::rename(&beside(edit)?.0, &place),
            _ => Err(error),
        });
        moved.map_err(|error| failure(edit, error))?;
    }
    Ok(())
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
