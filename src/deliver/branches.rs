//! The branches behind our pull requests: pushed, rebuilt and deleted, but never over a person's commits.

use git2::Oid;

use super::git::{Rule, branch_ref};
use super::marker::{Marker, inert_line, state_of};
use super::pulls::{Description, PullUpdater};
use super::push::Pushed;
use super::receipt::{PullOutcome, PullRequest};
use super::remote::Api;
use super::standing;
use super::unmerged::{Closed, Unmerged, is_head, persons_commits, stamp_of};
use crate::change::ReviewState;
use crate::problem::Problem;
use crate::services::github::Pull;

const ATTEMPTS: u32 = 3;

impl PullUpdater<'_> {
    /// Whether a person has already answered this round of a proposal.
    pub fn is_settled(&self, branch: &str, marker: &Marker) -> bool {
        self.remote.pull_on(branch).is_some_and(|pull| {
            matches!(state_of(pull), ReviewState::Merged | ReviewState::Declined)
                && !pull.has_lapsed()
                && Marker::of(pull).is_some_and(|old| old.since >= marker.since)
        })
    }

    /// Puts the files of `draft` on the branch, as one commit on the base, and presents it.
    pub fn propose(&mut self, branch: &str, draft: Oid, description: Description) -> anyhow::Result<()> {
        // GitHub fills a pull request that is opened by hand from the message, so it gets the marker too.
        let message = format!("{}\n\n{}", inert_line(&description.title), description.marker.comment());
        let outcome = self.until_pushed(branch, |updater| updater.next_commit(branch, draft, &message))?;
        if outcome == PullOutcome::LeftAlone {
            self.leave_alone(branch);
        }
        if matches!(outcome, PullOutcome::LeftAlone | PullOutcome::ByHand) && self.open_pull(branch).is_none() {
            self.record(branch, description.marker.key, inert_line(&description.title), outcome);
            return Ok(());
        }
        self.present(branch, description, outcome)
    }

    fn next_commit(&mut self, branch: &str, draft: Oid, message: &str) -> anyhow::Result<Next> {
        let tip = self.remote.commit_at(&branch_ref(branch))?;
        let (remote, checkout) = (&*self.remote, &self.remote.checkout);
        if persons_commits(remote, branch, tip)?.is_some() {
            return Ok(Next::Stay(PullOutcome::LeftAlone));
        }
        // The base moves every few minutes. A needless push would dismiss approvals and notify everyone.
        let change = checkout.fingerprint(remote.tip, draft)?;
        let stamp = tip.map(|tip| stamp_of(remote, &branch_ref(branch), tip)).transpose()?.flatten();
        let is_current = stamp.is_some_and(|stamp| stamp.change == change);
        if is_current && !remote.pull_on(branch).is_some_and(Pull::is_merged) {
            return Ok(Next::Stay(PullOutcome::Unchanged));
        }
        Ok(Next::Push(checkout.stamped(remote.tip, draft, message, None)?))
    }

    fn until_pushed(
        &mut self,
        branch: &str,
        next: impl Fn(&mut Self) -> anyhow::Result<Next>,
    ) -> anyhow::Result<PullOutcome> {
        for _ in 0..ATTEMPTS {
            let commit = match next(self)? {
                Next::Stay(outcome) => return Ok(outcome),
                Next::Push(commit) => commit,
            };
            match self.remote.push(branch, commit)? {
                Pushed::Landed => return Ok(PullOutcome::Updated),
                Pushed::Protected(Rule::Lock, problem) if self.remote.listed_tip(branch).is_some() => {
                    let cause = format!("{branch} is locked, so it was not rebuilt ({})", problem.cause);
                    self.problems.push(Problem::warning(cause, "merge its pull request, or unlock it and run `sync`"));
                    return Ok(PullOutcome::Unchanged);
                }
                Pushed::Protected(_, problem) => return Err(problem.into()),
                Pushed::Workflow(_) if self.remote.checkout.changes_workflow(self.remote.tip, commit)? => {
                    return Ok(PullOutcome::ByHand);
                }
                Pushed::Workflow(problem) => return Err(problem.into()),
                Pushed::Raced => self.remote.look_again(&branch_ref(branch))?,
            };
        }
        let remedy = "run again, and check that no branch is named like one of its folders, such as `bot`";
        Err(Problem::error(format!("the branch {branch} cannot be updated"), remedy).into())
    }

    fn leave_alone(&mut self, branch: &str) {
        let cause = format!("{branch} holds a person's commits, so it was not rebuilt");
        self.problems.push(Problem::warning(cause, "merge it, or update it by hand"));
    }

    /// Rebuilds the open pull requests of every check but `check`, from their own commits.
    pub fn rebuild_others(&mut self, check: Option<&str>) {
        let others =
            self.remote.our_pulls().filter(|(marker, pull)| Some(marker.check.as_str()) != check && pull.is_open());
        for (marker, pull) in others.map(|(marker, pull)| (marker, pull.clone())).collect::<Vec<_>>() {
            self.attempt(|updater| {
                let branch = &pull.head.branch;
                let outcome =
                    updater.until_pushed(branch, |updater| updater.rebased(branch, marker.key == standing::key()))?;
                updater.record(branch, marker.key, pull.title.clone(), outcome);
                Ok(())
            });
        }
    }

    fn rebased(&mut self, branch: &str, is_standing: bool) -> anyhow::Result<Next> {
        let unmerged = Unmerged::on(self.remote, branch.to_owned(), Closed::IsDropped)?;
        if !unmerged.is_stale(self.remote) {
            return Ok(Next::Stay(PullOutcome::Unchanged));
        }
        // Only its own check can tell what a proposal should now be.
        if !is_standing && (unmerged.has_persons_commits() || !unmerged.replayed.overruled.is_empty()) {
            return Ok(Next::Stay(PullOutcome::LeftAlone));
        }
        self.problems.extend(unmerged.replayed.overruled.iter().cloned());
        Ok(Next::Push(unmerged.rebuild(self.remote, unmerged.replayed.commit, None)?))
    }

    /// Closes the branch's open pull request. Where there is none, a branch that is ours alone is deleted.
    pub fn withdraw(&mut self, marker: Marker, comment: &str) -> anyhow::Result<()> {
        let branch = self.remote.branch_for(&marker.check, &marker.key);
        if let Some(pull) = self.open_pull(&branch) {
            return self.close(&pull, Marker::of(&pull).unwrap_or(marker), comment);
        }
        let is_bare = self
            .remote
            .pull_on(&branch)
            .zip(self.remote.listed_tip(&branch))
            .is_none_or(|(pull, tip)| !is_head(pull, tip));
        if is_bare && !matches!(self.remote.api, Api::Forbidden(..)) && self.delete(&branch)? {
            self.done.push(PullRequest::new(&branch, marker.key, inert_line(comment), PullOutcome::Withdrawn));
        }
        Ok(())
    }

    /// Deletes the branches of the check's merged and withdrawn pull requests. A declined one's stays, so it can be reopened.
    pub fn tidy(&mut self, check: &str) {
        let is_over = |pull: &Pull| {
            let branch = &pull.head.branch;
            matches!(state_of(pull), ReviewState::Merged | ReviewState::Withdrawn)
                && self.remote.listed_tip(branch).is_some_and(|tip| is_head(pull, tip))
                && !self.done.iter().any(|done| done.branch == *branch && done.outcome == PullOutcome::BranchOnly)
        };
        let over = self.remote.our_pulls().filter(|(marker, pull)| marker.check == check && is_over(pull));
        for branch in over.map(|(_, pull)| pull.head.branch.clone()).collect::<Vec<_>>() {
            if let Err(error) = self.delete(&branch) {
                let cause = Problem::of(error).headline();
                self.problems.push(Problem::warning(cause, format!("delete the branch {branch} by hand")));
            }
        }
    }

    fn delete(&mut self, branch: &str) -> anyhow::Result<bool> {
        let tip = self.remote.commit_at(&branch_ref(branch))?;
        if tip.is_none() || persons_commits(self.remote, branch, tip)?.is_some() {
            return Ok(false);
        }
        self.remote.delete(branch)
    }
}

enum Next {
    Push(Oid),
    Stay(PullOutcome),
}
