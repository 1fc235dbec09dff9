//! Why a push failed. A server gives its reason only in words, so these are GitHub's and git's own.

use crate::problem::Problem;

#[derive(Debug)]
pub enum PushError {
    /// Someone else pushed first.
    Raced,
    Protected(Rule, Problem),
    /// It changes a workflow, which the token may not do.
    Workflow(Problem),
    /// The connection failed, so the push may or may not have landed.
    Broken(Problem),
    Refused(Problem),
}

/// What protects a branch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Signatures,
    /// It takes no push at all, as while its pull request is in a merge queue.
    Lock,
    /// Such as one that requires pull requests, or blocks force pushes.
    Other,
}

const WORKFLOW: &[&str] = &["create or update workflow", "`workflows` permission", "`workflows` scope"];
const LOCK: &[&str] = &["queued for merging", "locked branch", "branch is locked", "cannot update this protected ref"];
const SIGNATURES: &[&str] = &["verified signature", "valid signature", "must be signed"];
const PROTECTION: &[&str] = &["gh006", "gh013", "protected branch", "rule violation"];
const FORCE: &[&str] = &["force-push", "force push", "denying non-fast-forward"];
const RACE: &[&str] = &[
    "cannot lock ref",
    "failed to update ref",
    "fast-forward",
    "fast forward",
    "incorrect old value",
    "already exists",
];
const OUTAGE: &[&str] = &["internal server error", "unpacker error", "fatal error in commit_refs"];

impl PushError {
    /// `shown` is `words` made fit for a message.
    pub fn of_rejection(branch: &str, words: &str, shown: &str) -> Self {
        let words = words.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
        let problem = |remedy| Problem::error(format!("the push to {branch} was rejected: {shown}"), remedy);
        let relax = "let the token push to this branch in the repository's Settings > Rules";
        if says(WORKFLOW) {
            Self::Workflow(problem("use a token with the `workflows` permission, which GITHUB_TOKEN never has"))
        } else if says(LOCK) {
            Self::Protected(Rule::Lock, problem(relax))
        } else if says(SIGNATURES) {
            let remedy = "use the workflow's own token or an app's, since GitHub signs no commit for a personal one";
            Self::Protected(Rule::Signatures, problem(remedy))
        } else if says(PROTECTION) || says(FORCE) {
            Self::Protected(Rule::Other, problem(relax))
        } else if says(RACE) {
            Self::Raced
        } else if says(OUTAGE) {
            Self::Broken(problem("run again later"))
        } else {
            Self::Refused(problem("meet the server's rule, or use `--deliver pr`"))
        }
    }
}
