//! Reading the files that are named on the command line. They may lie outside the repository.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::checks::testimonials::{LEDGER_PATHS, Source};
use crate::formats::limits::{Limit, Limits};
use crate::formats::text::{decode_exact, decode_lossy};
use crate::problem::Problem;
use crate::repo::Snapshot;
use crate::settings::Settings;

/// What is read from a folder.
const EXTENSIONS: [&str; 11] = ["vtt", "srt", "txt", "md", "csv", "tsv", "jsonl", "ndjson", "json", "yml", "yaml"];

pub struct Reader<'a> {
    root: &'a Path,
    limits: Limits,
}

impl<'a> Reader<'a> {
    pub fn new(root: &'a Path, files: &Snapshot) -> Self {
        // Faulty settings are reported when the run opens the repository.
        Self { root, limits: Settings::load(files).unwrap_or_default().limits }
    }

    pub fn one(&self, typed: &Path) -> Result<Source, Problem> {
        self.read(&self.locate(typed)?, false)
    }

    pub fn all(&self, typed: &[PathBuf]) -> Result<Vec<Source>, Problem> {
        let (mut named, mut found) = (BTreeSet::new(), BTreeSet::new());
        for typed in typed {
            let path = self.locate(typed)?;
            if path.is_dir() {
                collect(&path, &mut found).map_err(|error| unreadable(typed, &error))?;
            } else {
                named.insert(path);
            }
        }
        // What earlier scans filed is no source.
        found.retain(|path: &PathBuf| !LEDGER_PATHS.iter().any(|own| path.starts_with(self.root.join(own))));
        named.union(&found).map(|path| self.read(path, !named.contains(path))).collect()
    }

    /// A relative path starts from the current folder or, failing that, from the repository's root.
    fn locate(&self, typed: &Path) -> Result<PathBuf, Problem> {
        let path = if typed.exists() { typed.to_owned() } else { self.root.join(typed) };
        let absolute = std::path::absolute(&path).map_err(|error| unreadable(typed, &error))?;
        // A pipe, as in `<(command)`, has no real path.
        let real = path
            .canonicalize()
            .or_else(|error| if path.exists() { Ok(absolute.clone()) } else { Err(unreadable(typed, &error)) })?;
        if absolute.starts_with(self.root)
            && !real.starts_with(self.root)
            && !typed.components().any(|part| part.as_os_str() == "..")
        {
            return Err(Problem::error("a symbolic link leads outside the repository", "name the file itself")
                .in_file(typed.display()));
        }
        Ok(real)
    }

    fn read(&self, path: &Path, is_from_folder: bool) -> Result<Source, Problem> {
        // The name is stored with each quote, so it holds nothing of this machine's layout.
        let short = path.strip_prefix(self.root).ok().or(path.file_name().map(Path::new)).unwrap_or(path);
        let name = short.to_string_lossy().replace('\\', "/");
        let (limit, mut bytes) = (self.limits.bytes(Limit::State), Vec::new());
        fs::File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .map_err(|error| unreadable(short, &error))?;
        if bytes.len() as u64 > limit {
            return Err(self.limits.exceeded(Limit::State).in_file(name));
        }
        let refused = |problem| match decode_lossy(&bytes) {
            Some(_) => problem,
            None => {
                Problem::error("this is not a text file", "export it as WebVTT, SRT, plain text or CSV").in_file(&name)
            }
        };
        Ok(Source { text: decode_exact(&name, &bytes).map_err(refused)?.into(), name, is_from_folder })
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    Problem::error(format!("cannot be read: {error}"), "name a transcript or a list that exists")
        .in_file(path.display())
}

/// Hidden entries and links are passed over.
fn collect(folder: &Path, paths: &mut BTreeSet<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, kind) = (entry.path(), entry.file_type()?);
        let is_wanted =
            path.extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)));
        match entry.file_name().to_string_lossy().starts_with('.') {
            false if kind.is_dir() => collect(&path, paths)?,
            false if kind.is_file() && is_wanted => drop(paths.insert(path)),
            _ => {}
        }
    }
    Ok(())
}
