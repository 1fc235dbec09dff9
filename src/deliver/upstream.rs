//! What a command may ask of the clone's remote without delivering anything.

use std::collections::BTreeSet;
use std::path::Path;

use chrono::DateTime;
use git2::{Oid, Repository};
use secrecy::SecretString;

use super::disk;
use super::git::{Checkout, Depth, Origin, branch_ref};
use crate::change::Web;
use crate::formats::date::Date;
use crate::formats::limits::Limits;
use crate::problem::Problem;
use crate::repo::open_git;
use crate::services::github::Client;
use crate::services::wait::Wait;

const FIRST_DEPTH: i32 = 256;
const GROWTH: i32 = 4;

/// `None` without a remote on GitHub, or without a token. Nothing is sent yet.
pub fn github_client(root: &Path, token: Option<&SecretString>, limits: Limits) -> anyhow::Result<Option<Client>> {
    let pause = Wait::from_env()?;
    let Ok(Some(git)) = open_git(root) else { return Ok(None) };
    let Ok(Origin { project: Some(project), token: Some(token), .. }) = Origin::find(&git, root, token, pause) else {
        return Ok(None);
    };
    Client::new(project, token, limits, pause).map(Some)
}

/// The pages of the newest commit of HEAD that the remote is known to have, or else of HEAD. Nothing is sent.
pub fn web_of(root: &Path) -> Option<Web> {
    let git = open_git(root).ok()??;
    let (origin, head) =
        (Origin::find(&git, root, None, Wait::from_env().ok()?).ok()?, git.refname_to_id("HEAD").ok()?);
    let pushed = || git.merge_base(head, git.refname_to_id(&origin.tracking_ref(origin.branch.as_ref()?)?).ok()?).ok();
    Some(Web { commit: pushed().unwrap_or(head).to_string(), repository: origin.project?.page() })
}

/// Fetches the history that a shallow clone lacks, back to `since`. If it falls short, the warning says how far it got.
pub fn deepen(root: &Path, token: Option<&SecretString>, since: Date) -> Option<Problem> {
    let lacking = || History::of(root).filter(|history| history.begins >= since);
    let mut history = lacking()?;
    let _lock = disk::lock(root);
    // A depth counts from the remote's tip, and a smaller one than the clone has would cut its history short.
    let mut depth = history.commits.saturating_mul(GROWTH).max(FIRST_DEPTH);
    let why = loop {
        let fetched = fetch(root, token, depth);
        history = lacking()?;
        match fetched {
            Err(error) => break Problem::of(error).cause,
            Ok(()) if depth == i32::MAX => break "the remote has no more of it".to_owned(),
            Ok(()) => depth = depth.saturating_mul(GROWTH),
        }
    };
    let cause =
        format!("this clone's history goes back only to {}, so what came before is unknown: {why}", history.begins);
    Some(Problem::warning(cause, "run `git fetch --unshallow`, or give the checkout step `fetch-depth: 0`"))
}

fn fetch(root: &Path, token: Option<&SecretString>, depth: i32) -> anyhow::Result<()> {
    let checkout = Checkout::open(root)?;
    let origin = Origin::find(&checkout.git, root, token, Wait::from_env()?)?;
    let references: Vec<_> = origin.branch.as_deref().map(branch_ref).into_iter().chain(["HEAD".to_owned()]).collect();
    origin.transport.fetch(&checkout.git, &references, Depth::Commits(depth))?;
    Ok(())
}

/// What a shallow clone has of HEAD's history.
struct History {
    /// The day of the newest commit whose parents are missing.
    begins: Date,
    commits: i32,
}

impl History {
    /// `None` if none of it is missing. The repository is opened anew, since the library remembers where it ended.
    fn of(root: &Path) -> Option<Self> {
        let git = open_git(root).ok()?.filter(Repository::is_shallow)?;
        let listed = std::fs::read_to_string(git.commondir().join("shallow")).ok()?;
        let oldest: BTreeSet<Oid> = listed.lines().filter_map(|line| line.parse().ok()).collect();
        let mut walk = git.revwalk().ok()?;
        walk.push_head().ok()?;
        let commits: Vec<Oid> = walk.map_while(Result::ok).collect();
        let cut = commits.iter().filter(|id| oldest.contains(id)).filter_map(|id| git.find_commit(*id).ok());
        let newest =
            cut.filter(|commit| commit.header_field_bytes("parent").is_ok()).map(|commit| commit.time().seconds());
        let begins = DateTime::from_timestamp(newest.max()?, 0)?.date_naive();
        Some(Self { begins, commits: commits.len().try_into().unwrap_or(i32::MAX) })
    }
}
