//! Adding lines to a file that other programs append to as well. Replacing the file would lose theirs.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::disk;
use super::receipt::Receipt;
use crate::change::Mode;
use crate::formats::path::RepoPath;
use crate::problem::Problem;
use crate::repo::Snapshot;

/// `lacking` gives the lines. It is asked under the lock, so that two of our runs never both find a line missing.
pub fn append(
    root: &Path,
    path: &RepoPath,
    lacking: impl FnOnce() -> anyhow::Result<String>,
) -> anyhow::Result<Receipt> {
    let _lock = disk::lock(root);
    let (lines, mut receipt) = (lacking()?, Receipt::new(Mode::Write));
    if !lines.is_empty() {
        let path = Snapshot::on_disk(root).resolve(path)?;
        write(&path.under(root), &lines).map_err(|error| {
            Problem::error(format!("cannot be appended to: {error}"), "free some space or grant write access")
                .in_file(&path)
        })?;
        receipt.changed.push(path);
    }
    Ok(receipt)
}

fn write(path: &Path, lines: &str) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    // A line that a killed writer left unfinished must not swallow our first.
    let text = if last == [b'\n'] { lines.to_owned() } else { format!("\n{lines}") };
    let written = file.write(text.as_bytes())?;
    if written < text.len() {
        // The disk is full. Our part is taken back, unless someone has written after it.
        let end = file.stream_position()?;
        if file.metadata()?.len() == end {
            file.set_len(end - written as u64)?;
        }
        return Err(io::ErrorKind::StorageFull.into());
    }
    Ok(())
}
