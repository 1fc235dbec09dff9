//! What a job's own files say of a run of it, with no record of any.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Template;
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::settings::Globs;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Profile {
    pub uses_model: bool,
    /// The model that its settings name.
    pub model: Option<String>,
    pub input: Input,
    /// One for each runner that a run takes, so a matrix has several.
    pub runners: Vec<String>,
    /// The jobs and workflows that it starts.
    pub starts: Vec<JobName>,
    /// The day after which it no longer does its work.
    pub expires: Option<Date>,
}

impl Profile {
    /// Stands for a runner that is chosen as the job runs.
    pub const UNKNOWN_RUNNER: &str = "unknown";

    pub fn named_runners(&self) -> BTreeSet<&String> {
        self.runners.iter().filter(|label| *label != Self::UNKNOWN_RUNNER).collect()
    }
}

/// What a run's result depends on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    /// The repository's code alone, so a run on an unchanged commit repeats the last.
    Code,
    /// Something that changes without a commit: upstream versions, advisories, chance, sites, issues.
    Outside,
    #[default]
    Unknown,
}

/// What stands against a gate for [`Input::Outside`].
pub const OUTSIDE_INPUT: &str = "Its result may change without a commit, and would then show up to a week later.";

/// How a job's work can be recognised, as far as its own files and the settings say.
#[derive(Debug, Clone, Default)]
pub struct Signature {
    /// Of its commits, and of the pull requests that become commits.
    pub subjects: Vec<Template>,
    /// Of the issues, pull requests and discussions that it opens.
    pub item_titles: Vec<Template>,
    /// The names under which it commits, in lower case.
    pub authors: Vec<String>,
    /// What it stages for a commit. Jobs share folders, so this is the weakest sign.
    pub staged: Globs,
    pub commits: bool,
    pub opens_pull_requests: bool,
    /// Or discussions, or comments.
    pub opens_issues: bool,
    /// To chat, mail, a site or a database.
    pub delivers_elsewhere: bool,
    /// Not just to a site, which may only show what was committed.
    pub sends: bool,
    /// It pushes to another branch, or rewrites what it committed before.
    pub leaves_branch: bool,
    /// It uses an action, a secret, a branch or a repository that we do not know, so it may deliver anywhere.
    pub has_unknown_steps: bool,
    /// The agentic workflows that it calls, by the names with which they mark their items.
    pub agents: Vec<String>,
}

impl Signature {
    /// Whether its files show that it delivers in some other way than by a commit on the default branch.
    pub fn delivers_beside_commits(&self) -> bool {
        self.opens_pull_requests || self.opens_issues || self.sends || self.leaves_branch
    }

    /// Whether its files rule that out.
    pub fn only_commits(&self) -> bool {
        !(self.delivers_beside_commits() || self.delivers_elsewhere || self.has_unknown_steps)
    }
}
