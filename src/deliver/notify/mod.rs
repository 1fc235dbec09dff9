//! Telling the operator. A failure here is a warning, since the state has already been saved.

mod script;

use std::path::Path;

use crate::change::FileEdit;
use crate::formats::date::Date;
use crate::formats::path::RepoPath;
use crate::problem::{Problem, Problems};
use crate::process::console;
use crate::repo::Snapshot;
use crate::services::chat;
use crate::services::http::Client;
use crate::settings::Settings;

const FOLDER: &str = ".pending-notify-temp";

/// `./notify` posts to the same channels as we do, so they are ours only if it was never started.
/// Returns whether there were channels, and all of them failed.
pub fn send(
    root: &Path,
    settings: &Settings,
    job: &str,
    today: Date,
    subject_prefix: Option<&str>,
    text: &str,
    problems: &mut Problems,
) -> bool {
    let path = RepoPath::fixed(format!("{FOLDER}/{job}-{today}.md"));
    let written = problems.tolerate(write_pending(root, &path, text)).is_some();
    if written
        && settings.notify.script
        && let Some(Some(script)) = problems.tolerate(script::start(root, &path, text))
    {
        problems.tolerate(script.wait(settings.notify.timeout()));
        return false;
    }
    let (mut tried, mut failed) = (0, 0);
    for channel in settings.notify.channels() {
        let Some(Some(post)) = problems.tolerate(chat::prepare(channel, subject_prefix, text)) else { continue };
        tried += 1;
        match problems.tolerate(post.send(&Client::new(settings.notify.timeout(), settings.limits))) {
            Some(()) => console::note(&format!("Notified by {channel}.")),
            None => failed += 1,
        }
    }
    tried > 0 && failed == tried
}

/// The folder ignores itself, so that an agent's `git add -A` never commits it.
fn write_pending(root: &Path, path: &RepoPath, text: &str) -> Result<(), Problem> {
    let snapshot = Snapshot::on_disk(root);
    let ignore =
        FileEdit { path: snapshot.resolve(&RepoPath::fixed(format!("{FOLDER}/.gitignore")))?, bytes: b"*\n".to_vec() };
    let message = FileEdit { path: snapshot.resolve(path)?, bytes: format!("{text}\n").into_bytes() };
    crate::deliver::disk::write_all(root, [&ignore, &message])
}
