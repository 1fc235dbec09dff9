//! Telling the operator. A failure here is a warning, since the state has already been saved.

mod script;

use std::path::Path;

use crate::change::FileEdit;
use crate::date::Date;
use crate::problem::{Problem, Problems};
use crate::repo::{RepoPath, Snapshot};

const FOLDER: &str = ".pending-notify-temp";

pub fn send(root: &Path, _settings: &crate::settings::Settings, job: &str, today: Date, text: &str) -> Problems {
    let mut problems = Problems::default();
    let path = RepoPath::fixed(format!("{FOLDER}/{job}-{today}.md"));
    problems.tolerate(write_pending(root, &path, text).and_then(|()| script::run(root, &path, text)));
    problems
}

/// The folder ignores itself, so that an agent's `git add -A` never commits it.
fn write_pending(root: &Path, path: &RepoPath, text: &str) -> Result<(), Problem> {
    let snapshot = Snapshot::on_disk(root);
    let ignore =
        FileEdit { path: snapshot.resolve(&RepoPath::fixed(format!("{FOLDER}/.gitignore")))?, bytes: b"*\n".to_vec() };
    let message = FileEdit { path: snapshot.resolve(path)?, bytes: format!("{text}\n").into_bytes() };
    crate::deliver::disk::write_all(root, [&ignore, &message])
}
