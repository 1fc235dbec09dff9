//! What a fetch and a push are told and tell back, whichever way the remote is reached.

use std::collections::BTreeMap;

use git2::{AutotagOption, Error, ErrorCode, FetchOptions, Oid, Repository};

pub fn branch_ref(branch: &str) -> String {
    format!("refs/heads/{branch}")
}

/// `None` when HEAD is detached.
pub fn checked_out_branch(git: &Repository) -> Option<String> {
    let head = git.find_reference("HEAD").ok()?;
    String::from_utf8_lossy(head.symbolic_target_bytes()?).strip_prefix("refs/heads/").map(str::to_owned)
}

/// The remote's references at one moment.
#[derive(Debug, Default)]
pub struct Heads {
    pub tips: BTreeMap<String, Oid>,
    pub default_branch: Option<String>,
}

impl Heads {
    pub fn branch(&self, branch: &str) -> Option<Oid> {
        self.tips.get(&branch_ref(branch)).copied()
    }
}

/// How much history a shallow or empty clone fetches. A full clone always stays full.
#[derive(Debug, Clone, Copy)]
pub enum Depth {
    /// Down to what the clone has.
    New,
    Commits(i32),
    All,
}

pub(super) fn download(
    git: &Repository,
    address: &str,
    references: &[String],
    mut options: FetchOptions<'_>,
) -> Result<Heads, Error> {
    let mut remote = git.remote_anonymous(address)?;
    remote.download(references, Some(options.download_tags(AutotagOption::None)))?;
    let listed = remote.list()?;
    let default = listed.iter().find(|head| head.name() == "HEAD").and_then(|head| head.symref_target());
    Ok(Heads {
        default_branch: default.and_then(|name| name.strip_prefix("refs/heads/")).map(str::to_owned),
        tips: listed.iter().map(|head| (head.name().to_owned(), head.oid())).collect(),
    })
}

pub(super) fn moved_meanwhile() -> Error {
    Error::new(ErrorCode::Modified, git2::ErrorClass::Reference, "the branch has moved")
}
