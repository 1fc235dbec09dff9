//! Getting a commit onto a branch within the server's rules: signed by GitHub, or without force, where they say so.

use git2::Oid;

use super::git::{PushError, Rule, branch_ref};
use super::remote::{Api, Remote, Signing};
use crate::problem::Problem;
use crate::services::github::{ApiError, BranchMove, Client};

const ATTEMPTS: u32 = 4;

pub enum Pushed {
    /// The branch's commit may be another than the one given, with the same files.
    Landed,
    Raced,
    Protected(Rule, Problem),
    Workflow(Problem),
}

impl Remote {
    /// Moves a branch from where we last saw it.
    pub fn push(&mut self, branch: &str, commit: Oid) -> anyhow::Result<Pushed> {
        let replaced = self.listed_tip(branch).filter(|tip| !self.checkout.contains(commit, *tip));
        let pushed = self.push_signed_if_required(branch, commit)?;
        // Whatever the rule's words, it may be force that it forbids.
        match (&pushed, replaced) {
            (Pushed::Protected(Rule::Other | Rule::Signatures, _), Some(tip))
                if self.listed_tip(branch) == replaced =>
            {
                self.push_signed_if_required(branch, self.checkout.stamped_on_top(tip, commit)?)
            }
            _ => Ok(pushed),
        }
    }

    pub fn delete(&mut self, branch: &str) -> anyhow::Result<bool> {
        Ok(matches!(self.push_with_git(branch, None)?, Pushed::Landed))
    }

    fn push_signed_if_required(&mut self, branch: &str, commit: Oid) -> anyhow::Result<Pushed> {
        // Our own branch may take an unsigned commit that the base would then refuse to merge.
        if branch != self.base && self.signing == Signing::Unknown {
            let is_required =
                self.client().is_some_and(|client| client.requires_signatures(&self.base).unwrap_or(false));
            self.signing = if is_required { Signing::Required } else { Signing::NotRequired };
        }
        if self.signing == Signing::Required
            && let Some(pushed) = self.push_through_api(branch, commit)?
        {
            return Ok(pushed);
        }
        let pushed = self.push_with_git(branch, Some(commit))?;
        if !matches!(pushed, Pushed::Protected(Rule::Signatures, _)) || self.signing == Signing::Impossible {
            return Ok(pushed);
        }
        self.signing = Signing::Required;
        Ok(self.push_through_api(branch, commit)?.unwrap_or(pushed))
    }

    fn client(&self) -> Option<&Client> {
        match &self.api {
            Api::Ready(client) | Api::Forbidden(client, _) => Some(client),
            Api::Absent => None,
        }
    }

    /// `None` if GitHub signs nothing for this token.
    fn push_through_api(&mut self, branch: &str, commit: Oid) -> anyhow::Result<Option<Pushed>> {
        let (new, step) = (self.checkout.for_api(commit)?, "have GitHub sign the commit");
        let signed = match self.client().map(|client| client.commit(&new)) {
            Some(Ok(made)) if !made.is_unsigned() => made.sha,
            Some(Err(error)) if error.is_forbidden() && self.checkout.changes_workflow(self.tip, commit)? => {
                let remedy = "use a token with the `workflows` permission".to_owned();
                return Ok(Some(Pushed::Workflow(Problem { remedy, ..error.during(step) })));
            }
            Some(Err(error)) if !error.is_forbidden() => return Err(error.during(step).into()),
            _ => {
                self.signing = Signing::Impossible;
                return Ok(None);
            }
        };
        let reference = branch_ref(branch);
        let how = match self.listed_tip(branch) {
            None => BranchMove::Create,
            Some(from) if self.checkout.contains(commit, from) => BranchMove::FastForward,
            // The API forces without asking what it replaces, so we look as late as we can.
            Some(from) if self.look_again(&reference)? == Some(from) => BranchMove::Force,
            Some(_) => return Ok(Some(Pushed::Raced)),
        };
        let Some(moved) = self.client().map(|client| client.move_branch(branch, &signed, how)) else { return Ok(None) };
        // The clone lacks the signed commit until now. After an error, perhaps only the reply was lost.
        let (signed, now) = (signed.parse()?, self.look_again(&reference)?);
        match moved {
            Err(error) if !now.is_some_and(|now| self.checkout.contains(now, signed)) => {
                refusal(branch, &error).map(Some)
            }
            _ => {
                self.note_tip(&reference, Some(signed));
                Ok(Some(Pushed::Landed))
            }
        }
    }

    /// `None` deletes the branch.
    fn push_with_git(&mut self, branch: &str, to: Option<Oid>) -> anyhow::Result<Pushed> {
        let (reference, from) = (branch_ref(branch), self.listed_tip(branch));
        let (mut retries, mut has_failed) = (self.pause.retries(ATTEMPTS), false);
        loop {
            let broken = match self.origin.transport.push(&self.checkout.git, branch, from, to) {
                Ok(()) => break,
                Err(PushError::Raced) if has_failed => None,
                Err(PushError::Broken(problem)) => Some(problem),
                Err(lasting) => return outcome(lasting),
            };
            has_failed = true;
            let may_repeat = retries.wait(None);
            // Perhaps only the reply was lost.
            let now = self.look_again(&reference)?;
            if now == to || now.zip(to).is_some_and(|(now, to)| self.checkout.contains(now, to)) {
                break;
            }
            match broken.filter(|_| now == from) {
                None => return Ok(Pushed::Raced),
                Some(problem) if !may_repeat => return Err(problem.into()),
                Some(_) => {}
            }
        }
        self.note_tip(&reference, to);
        Ok(Pushed::Landed)
    }
}

fn refusal(branch: &str, error: &ApiError) -> anyhow::Result<Pushed> {
    match error {
        ApiError::Refused { status: 403 | 409 | 422, message } => {
            match PushError::of_rejection(branch, message, message) {
                // The API words a protection without the code that git's server gives.
                PushError::Refused(problem) => Ok(Pushed::Protected(Rule::Other, problem)),
                known => outcome(known),
            }
        }
        _ => Err(error.during(&format!("move the branch {branch}")).into()),
    }
}

fn outcome(error: PushError) -> anyhow::Result<Pushed> {
    match error {
        PushError::Raced => Ok(Pushed::Raced),
        PushError::Protected(rule, problem) => Ok(Pushed::Protected(rule, problem)),
        PushError::Workflow(problem) => Ok(Pushed::Workflow(problem)),
        PushError::Broken(problem) | PushError::Refused(problem) => Err(problem.into()),
    }
}
