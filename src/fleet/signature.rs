//! How a job's work can be recognised, as far as its own files and the settings say.

use super::Template;
use crate::settings::Globs;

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
    /// It uses an action or a secret that we do not know, or works on another branch, so it may deliver anywhere.
    pub has_unknown_steps: bool,
}
