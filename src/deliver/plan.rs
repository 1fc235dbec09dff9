//! The files that a change set really changes, at their real paths.

use similar::TextDiff;

use super::log;
use crate::change::{ChangeSet, FileEdit};
use crate::formats::limits::Limit;
use crate::formats::path::RepoPath;
use crate::formats::text::decode_lossy;
use crate::problem::Problem;
use crate::repo::Snapshot;

pub struct Plan {
    /// Each edit, and the bytes that it replaces.
    changes: Vec<(FileEdit, Option<Vec<u8>>)>,
}

impl Plan {
    pub fn new(snapshot: &Snapshot, changes: &ChangeSet, log_name: &str) -> Result<Self, Problem> {
        let log = changes.log.as_ref().map(|section| log::edit(snapshot, log_name, section)).transpose()?;
        Self::of(snapshot, changes.edits.iter().cloned().chain(log))
    }

    pub fn of(snapshot: &Snapshot, edits: impl Iterator<Item = FileEdit>) -> Result<Self, Problem> {
        let mut planned = Vec::new();
        for edit in edits {
            let before = snapshot.bytes(&edit.path, Limit::State)?;
            if before.as_ref() != Some(&edit.bytes) {
                planned.push((FileEdit { path: snapshot.resolve(&edit.path)?, bytes: edit.bytes }, before));
            }
        }
        Ok(Self { changes: planned })
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub fn edits(&self) -> impl Iterator<Item = &FileEdit> {
        self.changes.iter().map(|(edit, _)| edit)
    }

    pub fn paths(&self) -> Vec<RepoPath> {
        self.edits().map(|edit| edit.path.clone()).collect()
    }

    pub fn diff(&self) -> String {
        let text = |bytes: &[u8]| decode_lossy(bytes.to_vec()).unwrap_or_default();
        let diff_of = |(edit, before): &(FileEdit, Option<Vec<u8>>)| {
            let from = before.as_ref().map_or_else(|| "/dev/null".to_owned(), |_| format!("a/{}", edit.path));
            let (old, new) = (text(before.as_deref().unwrap_or_default()), text(&edit.bytes));
            TextDiff::from_lines(&old, &new).unified_diff().header(&from, &format!("b/{}", edit.path)).to_string()
        };
        self.changes.iter().map(diff_of).collect()
    }
}
