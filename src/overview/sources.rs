//! What the command line names: clones, saved reports, and folders of either.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::problem::Problem;

#[derive(Debug)]
pub enum Source {
    Clone(PathBuf),
    Saved(PathBuf),
    Faulty(PathBuf, Problem),
}

/// Each once, in the order given. `markers` are the files that make a plain folder a repository.
/// `out` is where the overview goes, which an earlier one may have left among the reports.
pub fn find(typed: &[PathBuf], markers: &[&str], out: Option<&Path>) -> Vec<Source> {
    let mut seen: BTreeSet<PathBuf> = out.and_then(|out| out.canonicalize().ok()).into_iter().collect();
    let all = typed.iter().flat_map(|path| expand(path, markers));
    all.filter(|source| seen.insert(source.path().canonicalize().unwrap_or_else(|_| source.path().to_owned())))
        .collect()
}

fn expand(path: &Path, markers: &[&str]) -> Vec<Source> {
    let is_repository =
        |folder: &Path| [".git", ".github"].iter().chain(markers).any(|name| folder.join(name).exists());
    let faulty = |cause: String| {
        let problem = Problem::error(cause, "give a clone, a report saved as .json, or a folder of those");
        vec![Source::Faulty(path.to_owned(), problem.in_file(path.display()))]
    };
    if path.is_file() {
        return vec![Source::Saved(path.to_owned())];
    }
    let mut inside: Vec<PathBuf> = match path.read_dir() {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
        Err(error) => return faulty(format!("cannot be read: {error}")),
    };
    // A folder of an organisation's clones may hold its repository `.github`.
    if is_repository(path) && !path.join(".github/.git").exists() {
        return vec![Source::Clone(path.to_owned())];
    }
    inside.sort();
    let source = |path: PathBuf| match path.extension() {
        _ if is_repository(&path) => Some(Source::Clone(path)),
        Some(extension) if extension.eq_ignore_ascii_case("json") && path.is_file() => Some(Source::Saved(path)),
        _ => None,
    };
    let found: Vec<Source> = inside.into_iter().filter_map(source).collect();
    if found.is_empty() {
        faulty("this folder is no repository, and holds no clone or report".to_owned())
    } else {
        found
    }
}

impl Source {
    /// For want of a better one in its report.
    pub fn name(&self) -> String {
        let path = self.path().canonicalize().unwrap_or_else(|_| self.path().to_owned());
        let name = if matches!(self, Self::Saved(_)) { path.file_stem() } else { path.file_name() };
        name.unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    }

    pub fn path(&self) -> &Path {
        let (Self::Clone(path) | Self::Saved(path) | Self::Faulty(path, _)) = self;
        path
    }
}
