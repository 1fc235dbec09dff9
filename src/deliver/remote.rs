//! One run's view of the remote: its branches and its pull requests.

use git2::Oid;

use super::Request;
use super::git::{Checkout, Depth, Heads, Origin, branch_ref};
use super::known_pulls::KnownPulls;
use super::marker::{self, Marker};
use crate::change::{ProposalKey, Web};
use crate::formats::date::Date;
use crate::problem::Problem;
use crate::repo::Snapshot;
use crate::services::github::{ApiError, Client, Pull};
use crate::services::wait::Wait;
use crate::settings::Settings;

const LISTING: &str = "list the pull requests";

pub struct Remote {
    pub checkout: Checkout,
    pub origin: Origin,
    pub pause: Wait,
    pub api: Api,
    /// The branch that we deliver to, and its last known commit.
    pub base: String,
    pub tip: Oid,
    heads: Heads,
    pub(super) pulls: KnownPulls,
    pub(super) signing: Signing,
}

pub enum Api {
    /// The remote is not GitHub, or there is no token.
    Absent,
    /// The token may not see pull requests, which matters only once one is needed.
    Forbidden(Box<Client>, ApiError),
    Ready(Box<Client>),
}

/// Whether this run's commits are to be made through the API, which signs them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signing {
    Unknown,
    NotRequired,
    Required,
    Impossible,
}

impl Remote {
    pub fn open(Request { root, files, token, today, .. }: Request<'_>) -> anyhow::Result<Self> {
        let (checkout, pause) = (Checkout::open(root)?, Wait::from_env()?);
        let origin = Origin::find(&checkout.git, root, token, pause)?;
        checkout.remove_stale_locks(&origin);
        // Pull requests come first: one that is merged by now is then sure to be in what we fetch.
        let (api, pulls) = list_pulls(&origin, files, pause, today)?;
        let base = match origin.branch.clone() {
            Some(branch) => branch,
            None => {
                origin.transport.fetch(&checkout.git, &["HEAD".to_owned()], Depth::New)?.default_branch.ok_or_else(
                    || Problem::error("HEAD is detached, and the remote has no default branch", "check out a branch"),
                )?
            }
        };
        let (tip, heads) = (Oid::ZERO_SHA1, Heads::default());
        let mut remote = Self { checkout, origin, pause, api, base, tip, heads, pulls, signing: Signing::Unknown };
        remote.refresh()?;
        Ok(remote)
    }

    pub fn refresh(&mut self) -> Result<(), Problem> {
        self.heads = self.origin.transport.fetch(&self.checkout.git, &[branch_ref(&self.base)], Depth::New)?;
        self.tip = self.heads.branch(&self.base).ok_or_else(|| match &self.origin.name {
            Some(name) => Problem::error(
                format!("{name} has no branch {}", self.base),
                format!("push it first, with `git push -u {name} {}`", self.base),
            ),
            None => Problem::error(format!("{} has no commit yet", self.base), "make a first commit"),
        })?;
        Ok(())
    }

    pub fn branch_for(&self, check: &str, key: &ProposalKey) -> String {
        marker::branch_name(check, self.unusual_base(), key)
    }

    /// How the names of the check's branches begin.
    pub fn folder_for(&self, check: &str) -> String {
        marker::branch_folder(check, self.unusual_base())
    }

    pub fn branches_in(&self, folder: &str) -> Vec<String> {
        let branches = self.heads.tips.keys().filter_map(|reference| reference.strip_prefix("refs/heads/"));
        branches.filter(|branch| branch.starts_with(folder)).map(str::to_owned).collect()
    }

    /// The base, unless it is the default branch.
    fn unusual_base(&self) -> Option<&str> {
        self.heads.default_branch.as_ref().filter(|default| **default != self.base).map(|_| self.base.as_str())
    }

    /// Where a branch was when we last looked. The commit may not be in the clone.
    pub fn listed_tip(&self, branch: &str) -> Option<Oid> {
        self.heads.branch(branch)
    }

    /// A reference's commit, fetched if the clone lacks it.
    pub fn commit_at(&mut self, reference: &str) -> Result<Option<Oid>, Problem> {
        match self.heads.tips.get(reference) {
            Some(&commit) if !self.checkout.has(commit) => self.look_again(reference),
            listed => Ok(listed.copied()),
        }
    }

    pub fn look_again(&mut self, reference: &str) -> Result<Option<Oid>, Problem> {
        let depth = if reference == branch_ref(&self.base) { Depth::New } else { Depth::Commits(1) };
        let commit = self.fetch(reference, depth)?;
        self.note_tip(reference, commit);
        Ok(commit)
    }

    pub fn fetch(&self, reference: &str, depth: Depth) -> Result<Option<Oid>, Problem> {
        Ok(self.origin.transport.fetch(&self.checkout.git, &[reference.to_owned()], depth)?.tips.remove(reference))
    }

    pub(super) fn note_tip(&mut self, reference: &str, commit: Option<Oid>) {
        match commit {
            Some(commit) => self.heads.tips.insert(reference.to_owned(), commit),
            None => self.heads.tips.remove(reference),
        };
    }

    /// Returns whether that brought an unknown pull request to light.
    pub fn look_up_pulls(&mut self, branches: impl IntoIterator<Item = String>) -> Result<bool, Problem> {
        let Api::Ready(client) = &self.api else { return Ok(false) };
        let branches: Vec<_> = branches.into_iter().collect();
        let has_learnt = self.pulls.look_up(client, branches.iter().cloned()).map_err(|error| error.during(LISTING))?;
        self.look_up_closers(&branches)?;
        Ok(has_learnt)
    }

    pub fn look_up_closers(&mut self, branches: &[String]) -> Result<(), Problem> {
        let Api::Ready(client) = &self.api else { return Ok(()) };
        self.pulls.ask_who_closed(client, branches).map_err(|error| error.during("read who closed a pull request"))
    }

    pub fn pull_on(&self, branch: &str) -> Option<&Pull> {
        self.pulls.by_branch.get(branch)
    }

    pub fn note_pull(&mut self, pull: Pull) {
        self.pulls.by_branch.insert(pull.head.branch.clone(), pull);
    }

    /// The pull requests whose marker and branch agree, of every check.
    pub fn our_pulls(&self) -> impl Iterator<Item = (Marker, &Pull)> {
        let marked = self.pulls.by_branch.values().filter_map(|pull| Some((Marker::of(pull)?, pull)));
        marked.filter(|(marker, pull)| pull.head.branch == self.branch_for(&marker.check, &marker.key))
    }

    pub fn web(&self) -> Option<Web> {
        self.origin.project.as_ref().map(|project| Web { repository: project.page(), commit: self.tip.to_string() })
    }
}

fn list_pulls(origin: &Origin, files: &Snapshot, pause: Wait, today: Date) -> anyhow::Result<(Api, KnownPulls)> {
    let Some((project, token)) = origin.project.clone().zip(origin.token.clone()) else {
        return Ok((Api::Absent, KnownPulls::default()));
    };
    // The settings that count are not fetched yet, and a fault in these is no reason to stop.
    let limits = Settings::load(files).unwrap_or_default().limits;
    let client = Client::new(project, token, limits, pause)?;
    match KnownPulls::read(&client, today) {
        Ok(pulls) => Ok((Api::Ready(Box::new(client)), pulls)),
        Err(error) if error.is_forbidden() => Ok((Api::Forbidden(Box::new(client), error), KnownPulls::default())),
        Err(error) => Err(error.during(LISTING).into()),
    }
}
