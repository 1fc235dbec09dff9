//! The files that a change set really changes, at their real paths.

use similar::TextDiff;

use super::disk::Replacement;
use super::log;
use crate::change::{ChangeSet, FileEdit};
use crate::formats::limits::Limit;
use crate::formats::path::RepoPath;
use crate::formats::secret::redact;
use crate::formats::text::decode_lossy;
use crate::problem::Problem;
use crate::repo::Snapshot;

pub struct Plan {
    changes: Vec<Replacement>,
}

impl Plan {
    pub fn new(snapshot: &Snapshot, changes: &ChangeSet, log_name: &str) -> Result<Self, Problem> {
        let mut plan = Self::of(snapshot, changes.edits.iter().cloned())?;
        if let Some(section) = &changes.log {
            let log = replacement(snapshot, log::edit(snapshot, log_name, section)?)?;
            plan.changes.extend(log.map(|log| Replacement { is_log: true, ..log }));
        }
        Ok(plan)
    }

    pub fn of(snapshot: &Snapshot, edits: impl Iterator<Item = FileEdit>) -> Result<Self, Problem> {
        let changes = edits.filter_map(|edit| replacement(snapshot, edit).transpose());
        Ok(Self { changes: changes.collect::<Result<_, _>>()? })
    }

    pub fn replacements(&self) -> &[Replacement] {
        &self.changes
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub fn edits(&self) -> impl Iterator<Item = &FileEdit> {
        self.changes.iter().map(|change| &change.edit)
    }

    pub fn paths(&self) -> Vec<RepoPath> {
        self.edits().map(|edit| edit.path.clone()).collect()
    }

    /// For showing: a secret in a line beside the change is left out.
    pub fn diff(&self) -> String {
        let text = |bytes: &[u8]| decode_lossy(bytes).unwrap_or_default();
        let diff_of = |Replacement { edit, before, .. }: &Replacement| {
            let from = before.as_ref().map_or_else(|| "/dev/null".to_owned(), |_| format!("a/{}", edit.path));
            let (old, new) = (text(before.as_deref().unwrap_or_default()), text(&edit.bytes));
            TextDiff::from_lines(&old, &new).unified_diff().header(&from, &format!("b/{}", edit.path)).to_string()
        };
        redact(&self.changes.iter().map(diff_of).collect::<String>()).into_owned()
    }
}

/// `None` for an edit that changes nothing.
fn replacement(snapshot: &Snapshot, edit: FileEdit) -> Result<Option<Replacement>, Problem> {
    let before = snapshot.bytes(&edit.path, Limit::State)?;
    if before.as_ref() == Some(&edit.bytes) {
        return Ok(None);
    }
    let edit = FileEdit { path: snapshot.resolve(&edit.path)?, bytes: edit.bytes };
    Ok(Some(Replacement { edit, before, is_log: false }))
}
