//! The branches behind our pull requests: pushed, rebuilt and deleted, but never over a person's commits.

use git2::Oid;

use super::desk::{Desk, Wording};
use super::git::branch_ref;
use super::marker::{Marker, inert_line, state_of};
use super::receipt::PullOutcome;
use super::session::{Api, Pushed};
use super::standing;
use super::waiting::{Closed, Waiting, is_head, persons_commits};
use crate::change::ReviewState;
use crate::problem::Problem;
use crate::services::github::Pull;

const ATTEMPTS: u32 = 3;

impl Desk<'_> {
    /// Whether a person has already answered this round of a proposal.
    pub fn is_settled(&self, branch: &str, marker: &Marker) -> bool {
        self.session.pull_on(branch).is_some_and(|pull| {
            matches!(state_of(pull), ReviewState::Merged | ReviewState::Declined)
                && Marker::of(pull).is_some_and(|old| old.since == marker.since)
        })
    }

    /// Puts the files of `draft` on the branch, as one commit on the base, and presents it.
    pub fn propose(&mut self, branch: &str, draft: Oid, wording: Wording) -> anyhow::Result<()> {
        // GitHub fills a pull request that is opened by hand from the message, so it gets the marker too.
        let message = format!("{}\n\n{}", inert_line(&wording.title), wording.marker.comment());
        let outcome = self.until_pushed(branch, |desk| desk.next_commit(branch, draft, &message))?;
        if outcome == PullOutcome::LeftAlone {
            self.leave_alone(branch);
            if self.open_pull(branch).is_none() {
                self.record(branch, wording.marker.key, inert_line(&wording.title), outcome);
                return Ok(());
            }
        }
        self.present(branch, wording, outcome)
    }

    fn next_commit(&mut self, branch: &str, draft: Oid, message: &str) -> anyhow::Result<Next> {
        let tip = self.session.commit_at(&branch_ref(branch))?;
        let (session, checkout) = (&*self.session, &self.session.checkout);
        if persons_commits(session, branch, tip).is_some() {
            return Ok(Next::Stay(PullOutcome::LeftAlone));
        }
        // The base moves every few minutes. A needless push would dismiss approvals and notify everyone.
        let change = checkout.fingerprint(session.tip, draft)?;
        let is_current = tip.and_then(|tip| checkout.stamp(tip)).is_some_and(|stamp| stamp.change == change);
        if is_current && !session.pull_on(branch).is_some_and(Pull::is_merged) {
            return Ok(Next::Stay(PullOutcome::Unchanged));
        }
        Ok(Next::Push(checkout.stamped(session.tip, draft, message, None)?))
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
            match self.session.push(branch, Some(commit))? {
                Pushed::Landed => return Ok(PullOutcome::Updated),
                Pushed::Protected(problem) => return Err(problem.into()),
                Pushed::Raced => self.session.look_again(&branch_ref(branch))?,
            };
        }
        let remedy = "run again, and check that no branch is named like one of its folders, such as `bot`";
        Err(Problem::error(format!("the branch {branch} cannot be updated"), remedy).into())
    }

    fn leave_alone(&mut self, branch: &str) {
        let cause = format!("{branch} holds a person's commits, so it was not rebuilt");
        self.problems.push(Problem::warning(cause, "merge it, or update it by hand"));
    }

    /// Rebuilds the open pull requests of every job but `job`, from their own commits.
    pub fn rebuild_others(&mut self, job: Option<&str>) {
        let others =
            self.session.our_pulls().filter(|(marker, pull)| Some(marker.job.as_str()) != job && pull.is_open());
        for (marker, pull) in others.map(|(marker, pull)| (marker, pull.clone())).collect::<Vec<_>>() {
            self.attempt(|desk| {
                let branch = &pull.head.branch;
                let outcome = desk.until_pushed(branch, |desk| desk.rebased(branch, marker.key == standing::key()))?;
                desk.record(branch, marker.key, pull.title.clone(), outcome);
                Ok(())
            });
        }
    }

    fn rebased(&mut self, branch: &str, is_standing: bool) -> anyhow::Result<Next> {
        let waiting = Waiting::on(self.session, branch.to_owned(), Closed::IsDropped)?;
        if !waiting.is_stale(self.session) {
            return Ok(Next::Stay(PullOutcome::Unchanged));
        }
        // Only its own job can tell what a proposal should now be.
        if !is_standing && (waiting.has_persons_commits() || !waiting.carried.overruled.is_empty()) {
            return Ok(Next::Stay(PullOutcome::LeftAlone));
        }
        self.problems.extend(waiting.carried.overruled.iter().cloned());
        Ok(Next::Push(waiting.rebuild(self.session, waiting.carried.commit, None)?))
    }

    /// Closes the branch's open pull request. Where there is none, a branch that is ours alone is deleted.
    pub fn withdraw(&mut self, marker: Marker, comment: &str) -> anyhow::Result<()> {
        let branch = self.session.branch_for(&marker.job, &marker.key);
        if let Some(pull) = self.open_pull(&branch) {
            return self.close(&pull, Marker::of(&pull).unwrap_or(marker), comment);
        }
        let is_bare = self
            .session
            .pull_on(&branch)
            .zip(self.session.listed_tip(&branch))
            .is_none_or(|(pull, tip)| !is_head(pull, tip));
        if is_bare && !matches!(self.session.api, Api::Forbidden(_)) && self.delete(&branch)? {
            let (key, title) = (marker.key, inert_line(comment));
            self.done.push(super::PullRequest {
                key,
                title,
                branch,
                outcome: PullOutcome::Withdrawn,
                number: None,
                url: None,
            });
        }
        Ok(())
    }

    /// Deletes the branches of the job's merged and withdrawn pull requests. A declined one's stays, so it can be reopened.
    pub fn tidy(&mut self, job: &str) {
        let is_over = |pull: &Pull| {
            let branch = &pull.head.branch;
            matches!(state_of(pull), ReviewState::Merged | ReviewState::Withdrawn)
                && self.session.listed_tip(branch).is_some_and(|tip| is_head(pull, tip))
                && !self.done.iter().any(|done| done.branch == *branch && done.outcome == PullOutcome::BranchOnly)
        };
        let over = self.session.our_pulls().filter(|(marker, pull)| marker.job == job && is_over(pull));
        for branch in over.map(|(_, pull)| pull.head.branch.clone()).collect::<Vec<_>>() {
            if let Err(error) = self.delete(&branch) {
                let cause = error.downcast_ref::<Problem>().map_or_else(|| error.to_string(), Problem::headline);
                self.problems.push(Problem::warning(cause, format!("delete the branch {branch} by hand")));
            }
        }
    }

    fn delete(&mut self, branch: &str) -> anyhow::Result<bool> {
        let tip = self.session.commit_at(&branch_ref(branch))?;
        if tip.is_none() || persons_commits(self.session, branch, tip).is_some() {
            return Ok(false);
        }
        Ok(matches!(self.session.push(branch, None)?, Pushed::Landed))
    }
}

enum Next {
    Push(Oid),
    Stay(PullOutcome),
}
