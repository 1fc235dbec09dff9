//! Carrying out a change set: on disk, as a commit, or as pull requests.

mod append;
mod branches;
mod dashboard;
pub mod disk;
mod git;
mod known_pulls;
mod landing;
mod log;
mod marker;
mod merge;
mod message;
mod notify;
mod organisation;
mod own_clone;
mod owner;
mod plan;
mod publish;
mod pulls;
mod push;
mod receipt;
mod remote;
mod replay;
mod reviews;
mod standing;
mod unmerged;
mod upstream;
mod voice;
mod working_tree;

use std::path::Path;

use secrecy::SecretString;

pub use self::append::append;
pub use self::dashboard::dashboard;
pub use self::organisation::Organisation;
pub use self::own_clone::OwnClone;
use self::publish::Allowed;
pub use self::receipt::{Commit, PullOutcome, PullRequest, Receipt};
pub use self::reviews::reviews_on;
pub use self::upstream::{deepen, github_client, web_of};
use crate::change::Check;
pub use crate::change::Mode;
use crate::formats::date::Date;
use crate::problem::Problems;
use crate::repo::Snapshot;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub root: &'a Path,
    /// The working tree at `root`, with what the command has read of it.
    pub files: &'a Snapshot,
    pub today: Date,
    pub mode: Mode,
    /// For GitHub. Without it, the environment is asked, and then the checkout.
    pub token: Option<&'a SecretString>,
    /// What an e-mail's subject starts with in a repository, unless the environment says.
    pub subject_prefix: fn(&Snapshot) -> Option<&'static str>,
}

pub struct Delivered<F> {
    pub findings: F,
    pub receipt: Receipt,
    /// An error among these is a step that failed after the state was saved.
    pub warnings: Problems,
}

pub fn run<C: Check>(check: &C, request: Request<'_>) -> anyhow::Result<Delivered<C::Findings>> {
    within(Allowed::Everything, check, request)
}

/// Rebuilds our open pull requests, of every check, and opens none. `check` tells what its own should now be.
pub fn sync<C: Check>(check: &C, request: Request<'_>) -> anyhow::Result<Delivered<C::Findings>> {
    within(Allowed::OpenPulls, check, request)
}

fn within<C: Check>(allowed: Allowed, check: &C, request: Request<'_>) -> anyhow::Result<Delivered<C::Findings>> {
    let _lock = (request.mode != Mode::DryRun).then(|| disk::lock(request.root));
    let delivered = match request.mode {
        Mode::DryRun => return working_tree::run(check, request),
        Mode::Write => working_tree::run(check, request),
        Mode::Commit | Mode::Pr => publish::run(check, request, allowed),
    };
    request.files.forget();
    delivered
}
