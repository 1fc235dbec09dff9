//! What one of our branches holds that the base branch does not have yet.

use git2::Oid;

use super::git::{Depth, Stamp, branch_ref};
use super::marker::state_of;
use super::remote::Remote;
use super::replay::{Change, Replayed};
use crate::change::ReviewState;
use crate::problem::Problem;
use crate::services::github::Pull;

pub struct Unmerged {
    pub branch: String,
    /// The base branch with the unmerged changes in it.
    pub replayed: Replayed,
    /// The commit that they come from.
    source: Option<Oid>,
    /// The branch's tip, if a person's commits are in it and nowhere else.
    keeps: Option<Oid>,
}

/// Whether the changes of a closed pull request still count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closed {
    StillCounts,
    CountsIfLapsed,
    IsDropped,
}

impl Unmerged {
    pub fn on(remote: &mut Remote, branch: String, closed: Closed) -> anyhow::Result<Self> {
        remote.look_up_pulls([branch.clone()])?;
        let tip = remote.commit_at(&branch_ref(&branch))?;
        let pull = remote.pull_on(&branch).cloned();
        // A branch that has moved on since its pull request ended starts afresh.
        let state = pull.as_ref().filter(|pull| tip.is_none_or(|tip| is_head(pull, tip))).map(state_of);
        let reference = match (state, &pull) {
            (Some(ReviewState::Merged | ReviewState::Withdrawn), _) => None,
            (Some(ReviewState::Declined), _) if closed == Closed::IsDropped => None,
            (Some(ReviewState::Declined), Some(pull)) if closed == Closed::CountsIfLapsed && !pull.has_lapsed() => None,
            (_, Some(pull)) if tip.is_none() => Some(pull.reference()),
            _ => Some(branch_ref(&branch)),
        };
        let mut unmerged = Self {
            keeps: persons_commits(remote, &branch, tip)?,
            replayed: Replayed::nothing(remote.tip),
            source: None,
            branch,
        };
        if let Some(reference) = reference
            && let Some(source) = remote.commit_at(&reference)?
        {
            let change = unmerged_change(remote, &reference, source, pull.as_ref())?;
            (unmerged.replayed, unmerged.source) = (change.replay(&remote.checkout, remote.tip)?, Some(source));
        }
        Ok(unmerged)
    }

    pub fn is_empty(&self, remote: &Remote) -> bool {
        self.replayed.commit == remote.tip
    }

    /// Whether the branch must be pushed even if this run adds nothing to it.
    pub fn is_stale(&self, remote: &Remote) -> bool {
        !self.is_empty(remote) && (self.replayed.base_changed || remote.listed_tip(&self.branch).is_none())
    }

    pub fn has_persons_commits(&self) -> bool {
        self.keeps.is_some()
    }

    /// The branch's next commit, which has the files of `draft`. Without a subject, the last one is kept.
    pub fn rebuild(&self, remote: &Remote, draft: Oid, subject: Option<&str>) -> Result<Oid, git2::Error> {
        let (checkout, base) = (&remote.checkout, &remote.base);
        if let Some(tip) = self.keeps {
            return checkout.stacked(tip, remote.tip, draft, subject.unwrap_or(&format!("Merge {base}")));
        }
        let subject =
            subject.map_or_else(|| checkout.subject_of(self.source.unwrap_or(draft)), |new| Ok(new.to_owned()))?;
        checkout.stamped(remote.tip, draft, &subject, self.source)
    }
}

/// `tip`, if replacing it would lose a person's commits.
pub fn persons_commits(remote: &Remote, branch: &str, tip: Option<Oid>) -> Result<Option<Oid>, Problem> {
    let is_merged = |tip| {
        remote.checkout.contains(remote.tip, tip)
            || remote.pull_on(branch).is_some_and(|pull| pull.is_merged() && is_head(pull, tip))
    };
    let Some(tip) = tip.filter(|&tip| !is_merged(tip)) else { return Ok(None) };
    Ok(stamp_of(remote, &branch_ref(branch), tip)?.is_none().then_some(tip))
}

/// `None` if the commit at `reference` holds a change of a person's.
pub fn stamp_of(remote: &Remote, reference: &str, commit: Oid) -> Result<Option<Stamp>, Problem> {
    let checkout = &remote.checkout;
    if checkout.stamp(commit).is_none() && checkout.may_be_update(commit) && checkout.git.is_shallow() {
        remote.fetch(reference, Depth::All)?;
    }
    Ok(checkout.stamp_after_updates(commit, remote.tip))
}

pub fn is_head(pull: &Pull, commit: Oid) -> bool {
    pull.head.sha == commit.to_string()
}

fn unmerged_change(remote: &mut Remote, reference: &str, source: Oid, pull: Option<&Pull>) -> anyhow::Result<Change> {
    let Some(stamp) = stamp_of(remote, reference, source)?.filter(|_| !remote.checkout.contains(remote.tip, source))
    else {
        // Only the whole history tells what a person's commits and merges changed.
        remote.fetch(reference, Depth::All)?;
        let fork = remote.checkout.git.merge_base(remote.tip, source)?;
        let mut change = Change::between(&remote.checkout, fork, source)?;
        // A squash leaves no trace in the history of the part that it took.
        let merged = pull.filter(|pull| pull.is_merged()).and_then(|pull| Oid::from_str(&pull.head.sha).ok());
        let is_squashed =
            |head: &Oid| remote.checkout.contains(source, *head) && !remote.checkout.contains(fork, *head);
        change.from = merged.filter(is_squashed).unwrap_or(fork);
        return Ok(change);
    };
    for depth in [Depth::Commits(2), Depth::All] {
        if !remote.checkout.has(stamp.base) {
            remote.fetch(reference, depth)?;
        }
    }
    let mut change = Change::between(&remote.checkout, stamp.base, source)?;
    // It was merged while a run was adding to it, so only that run's part is left.
    if let Some(pull) = pull.filter(|pull| pull.is_merged() && stamp.follows.is_some_and(|old| is_head(pull, old))) {
        change.from = remote.commit_at(&pull.reference())?.unwrap_or(change.from);
    }
    Ok(change)
}
