//! One run's view of the remote: its branches and its pull requests.

use std::collections::BTreeMap;
use std::path::Path;

use git2::Oid;
use secrecy::SecretString;

use super::git::{Checkout, Depth, Heads, Origin, PushError, branch_ref};
use super::marker::{self, Body, Marker};
use crate::change::{ProposalKey, Review, ReviewState, Reviews, Web};
use crate::problem::Problem;
use crate::repo::Snapshot;
use crate::services::github::{ApiError, Client, Pull};
use crate::services::wait::Wait;
use crate::settings::Settings;

const PUSH_ATTEMPTS: u32 = 4;

pub struct Remote {
    pub checkout: Checkout,
    pub origin: Origin,
    pub pause: Wait,
    pub api: Api,
    /// The branch that we deliver to, and its last known commit.
    pub base: String,
    pub tip: Oid,
    heads: Heads,
    /// The newest pull request from each branch, or the open one.
    pulls: BTreeMap<String, Pull>,
}

pub enum Api {
    /// The remote is not GitHub, or there is no token.
    Absent,
    /// The token may not see pull requests, which matters only once one is needed.
    Forbidden(ApiError),
    Ready(Box<Client>),
}

pub enum Pushed {
    Landed,
    Raced,
    Protected(Problem),
    Workflow(Problem),
}

impl Remote {
    pub fn open(root: &Path, token: Option<&SecretString>) -> anyhow::Result<Self> {
        let (checkout, pause) = (Checkout::open(root)?, Wait::from_env()?);
        let origin = Origin::find(&checkout.git, root, token, pause)?;
        checkout.remove_stale_locks(&origin);
        // Pull requests come first: one that is merged by now is then sure to be in what we fetch.
        let (api, mut pulls) = list_pulls(&origin, root, pause)?;
        pulls.sort_by_key(|pull| (pull.is_open(), pull.number));
        let pulls = pulls.into_iter().map(|pull| (pull.head.branch.clone(), pull)).collect();
        let base = match origin.branch.clone() {
            Some(branch) => branch,
            None => {
                origin.transport.fetch(&checkout.git, &["HEAD".to_owned()], Depth::New)?.default_branch.ok_or_else(
                    || Problem::error("HEAD is detached, and the remote has no default branch", "check out a branch"),
                )?
            }
        };
        let (tip, heads) = (Oid::ZERO_SHA1, Heads::default());
        let mut remote = Self { checkout, origin, pause, api, base, tip, heads, pulls };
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

    fn note_tip(&mut self, reference: &str, commit: Option<Oid>) {
        match commit {
            Some(commit) => self.heads.tips.insert(reference.to_owned(), commit),
            None => self.heads.tips.remove(reference),
        };
    }

    /// Moves a branch from where we last saw it. `None` deletes it.
    pub fn push(&mut self, branch: &str, to: Option<Oid>) -> anyhow::Result<Pushed> {
        let (reference, from) = (branch_ref(branch), self.listed_tip(branch));
        let mut failures = 0;
        loop {
            let broken = match self.origin.transport.push(&self.checkout.git, branch, from, to) {
                Ok(()) => break,
                Err(PushError::Raced) if failures == 0 => return Ok(Pushed::Raced),
                Err(PushError::Raced) => None,
                Err(PushError::Broken(problem)) => Some(problem),
                Err(PushError::Protected(problem)) => return Ok(Pushed::Protected(problem)),
                Err(PushError::Workflow(problem)) => return Ok(Pushed::Workflow(problem)),
                Err(PushError::Refused(problem)) => return Err(problem.into()),
            };
            failures += 1;
            std::thread::sleep(self.pause.backoff(failures));
            // Perhaps only the reply was lost.
            let now = self.look_again(&reference)?;
            if now == to || now.zip(to).is_some_and(|(now, to)| self.checkout.contains(now, to)) {
                break;
            }
            match broken.filter(|_| now == from) {
                None => return Ok(Pushed::Raced),
                Some(problem) if failures == PUSH_ATTEMPTS => return Err(problem.into()),
                Some(_) => {}
            }
        }
        self.note_tip(&reference, to);
        Ok(Pushed::Landed)
    }

    pub fn pull_on(&self, branch: &str) -> Option<&Pull> {
        self.pulls.get(branch)
    }

    pub fn note_pull(&mut self, pull: Pull) {
        self.pulls.insert(pull.head.branch.clone(), pull);
    }

    /// The pull requests whose marker and branch agree, of every check.
    pub fn our_pulls(&self) -> impl Iterator<Item = (Marker, &Pull)> {
        let marked = self.pulls.values().filter_map(|pull| Some((Marker::of(pull)?, pull)));
        marked.filter(|(marker, pull)| pull.head.branch == self.branch_for(&marker.check, &marker.key))
    }

    /// A branch of the check's that has no pull request stands for an open one.
    pub fn reviews(&mut self, check: &str) -> Result<Reviews, Problem> {
        let review = |marker: Marker, number, state| (marker.key, Review { number, since: marker.since, state });
        let mut reviews = Reviews::new();
        for (branch, marker) in self.unmarked_branches(check)? {
            match self.pulls.get_mut(&branch) {
                // Whoever closed it wrote over its body, and the commit still tells whose it was.
                Some(pull) => pull.append_to_body(&marker.comment()),
                None => reviews.extend([review(marker, 0, ReviewState::Open)]),
            }
        }
        let pulls = self.our_pulls().filter(|(marker, _)| marker.check == check);
        reviews.extend(pulls.map(|(marker, pull)| review(marker, pull.number, marker::state_of(pull))));
        Ok(reviews)
    }

    /// The check's branches with no pull request, or a closed one without a marker, each with its commit's marker.
    fn unmarked_branches(&mut self, check: &str) -> Result<Vec<(String, Marker)>, Problem> {
        if matches!(self.api, Api::Forbidden(_)) {
            return Ok(Vec::new());
        }
        let (heads, folder) = (branch_ref(""), marker::branch_folder(check, self.unusual_base()));
        let is_unmarked =
            |branch: &&str| self.pull_on(branch).is_none_or(|pull| !pull.is_open() && Marker::of(pull).is_none());
        let branches = self.heads.tips.keys().filter_map(|reference| reference.strip_prefix(&heads));
        let branches: Vec<_> =
            branches.filter(|branch| branch.starts_with(&folder)).filter(is_unmarked).map(str::to_owned).collect();
        let mut found = Vec::new();
        for branch in branches {
            let commit = self.commit_at(&branch_ref(&branch))?;
            let commit = commit.and_then(|commit| self.checkout.git.find_commit(commit).ok());
            found.extend(commit.and_then(|commit| Some((branch, Body::parse(commit.message().ok()?).marker?))));
        }
        Ok(found)
    }

    pub fn web(&self) -> Option<Web> {
        self.origin.project.as_ref().map(|project| Web { repository: project.page(), commit: self.tip.to_string() })
    }
}

fn list_pulls(origin: &Origin, root: &Path, pause: Wait) -> anyhow::Result<(Api, Vec<Pull>)> {
    let Some((project, token)) = origin.project.clone().zip(origin.token.clone()) else {
        return Ok((Api::Absent, Vec::new()));
    };
    // The settings that count are not fetched yet, and a fault in these is no reason to stop.
    let limits = Settings::load(&Snapshot::on_disk(root)).unwrap_or_default().limits;
    let client = Client::new(project, token, limits, pause)?;
    match client.pulls() {
        Ok(pulls) => Ok((Api::Ready(Box::new(client)), pulls)),
        Err(error) if error.is_forbidden() => Ok((Api::Forbidden(error), Vec::new())),
        Err(error) => Err(error.during("list the pull requests").into()),
    }
}
