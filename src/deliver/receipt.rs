//! What delivery did, or in a dry run would have done.

use serde::Serialize;

use crate::change::{Mode, ProposalKey};
use crate::formats::path::RepoPath;

#[derive(Debug, Serialize)]
pub struct Receipt {
    pub deliver: Mode,
    pub changed: Vec<RepoPath>,
    pub notification: Option<String>,
    /// Whether every channel refused it, so that its news is still to be told.
    #[serde(skip)]
    pub is_unheard: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// The commit that holds `changed`.
    pub commit: Option<Commit>,
    pub pull_requests: Vec<PullRequest>,
    /// Why `commit` became a pull request, if it did. It is among the warnings too.
    pub fallback: Option<String>,
}

impl Receipt {
    pub fn new(deliver: Mode) -> Self {
        Self {
            deliver,
            changed: Vec::new(),
            notification: None,
            is_unheard: false,
            diff: None,
            commit: None,
            pull_requests: Vec::new(),
            fallback: None,
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Commit {
    pub sha: String,
    pub branch: String,
    /// False in a repository with no remote.
    pub pushed: bool,
    pub url: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct PullRequest {
    /// `state` for the standing pull request.
    pub key: ProposalKey,
    pub title: String,
    pub branch: String,
    pub outcome: PullOutcome,
    /// Absent while there is only a branch, or not even that.
    pub number: Option<u64>,
    /// The pull request's page or, for a bare branch, the page that opens one.
    pub url: Option<String>,
    /// The change, if it is to be made by hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// What makes that change in a clone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The page on which that file is edited in a browser.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit_url: Option<String>,
}

impl PullRequest {
    pub(super) fn new(branch: &str, key: ProposalKey, title: String, outcome: PullOutcome) -> Self {
        let branch = branch.to_owned();
        Self { key, title, branch, outcome, number: None, url: None, diff: None, command: None, edit_url: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PullOutcome {
    Opened,
    Updated,
    Unchanged,
    /// We closed it.
    Withdrawn,
    /// A person added commits to it, so it was not rebuilt.
    LeftAlone,
    /// The branch is pushed, but no pull request could be opened.
    BranchOnly,
    /// Left for a later run by the cap on new pull requests.
    Deferred,
    /// It changes a workflow, which the token may not push.
    ByHand,
}

impl std::fmt::Display for PullOutcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Opened => "Opened",
            Self::Updated => "Updated",
            Self::Unchanged => "Still open",
            Self::Withdrawn => "Withdrew",
            Self::LeftAlone => "Left alone",
            Self::BranchOnly => "Proposed on the branch",
            Self::Deferred => "Deferred",
            Self::ByHand => "To apply by hand",
        })
    }
}
