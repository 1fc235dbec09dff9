//! What a scheduler that lives in the repository tells beyond its jobs.

use std::collections::BTreeSet;

use git2::Oid;

use super::{Jobs, RunRecords};
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::problem::Problems;
use crate::repo::Snapshot;

/// A scheduler whose jobs are skills. It keeps their schedule and its records in files, which may outlive each other.
pub trait Framework: Sync {
    /// At the root. The workflow that runs the skills has this name too.
    fn schedule_file(&self) -> &'static str;

    fn is_present(&self, snapshot: &Snapshot) -> bool {
        snapshot.exists(&RepoPath::fixed(self.schedule_file()))
    }

    /// The file in which it counts runs, which we must never replace.
    fn counts_file(&self) -> &'static str;

    /// The file that holds a skill's instructions.
    fn source_of(&self, skill: &JobName) -> RepoPath;

    /// What its own e-mail starts its subjects with, so that the owner's filters catch ours too.
    fn subject_prefix(&self) -> &'static str;

    /// The workflow that `init` writes beside it.
    fn weekly_workflow(&self) -> &'static str;

    fn records(&self, snapshot: &Snapshot, today: Date, problems: &mut Problems) -> RunRecords;

    /// The skills that its records name, found without reading every figure.
    fn recorded_names(&self, snapshot: &Snapshot) -> BTreeSet<JobName>;

    /// What the trackers handed to chains in `period`.
    fn chain_outputs<'a>(
        &self,
        snapshot: &Snapshot,
        jobs: &'a Jobs,
        period: Period,
        problems: &mut Problems,
    ) -> Vec<OutputVersion<'a>>;

    /// What a skill's last run handed to a chain, whenever that was.
    fn last_chain_output(&self, snapshot: &Snapshot, skill: &JobName, problems: &mut Problems) -> String;

    /// Whether commits tell anything of its skills that the files do not.
    fn needs_history(&self, snapshot: &Snapshot, jobs: &Jobs) -> bool;
}

/// One text of a file that each run overwrites.
pub struct OutputVersion<'a> {
    pub author: &'a JobName,
    pub date: Date,
    pub path: RepoPath,
    /// `None` for the file as it is now.
    pub commit: Option<Oid>,
    pub text: String,
}
