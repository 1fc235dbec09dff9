//! What people have made of a check's proposals.

use super::git::branch_ref;
use super::known_pulls::KnownPulls;
use super::marker::{self, Body, Marker, state_of};
use super::remote::{Api, Remote};
use crate::change::{Review, ReviewState, Reviews};
use crate::formats::date::Date;
use crate::problem::Problem;
use crate::services::github::{ApiError, Client, Pull};

impl Remote {
    /// A branch of the check's that has no pull request stands for an open one.
    pub fn reviews(&mut self, check: &str, today: Date) -> Result<Reviews, Problem> {
        if matches!(self.api, Api::Forbidden(..)) {
            return Ok(Reviews::new());
        }
        let folder = self.folder_for(check);
        let branches = self.branches_in(&folder);
        self.look_up_pulls(branches.iter().cloned())?;
        self.restore_markers(check, &folder, today)?;
        let ours =
            self.our_pulls().filter(|(marker, _)| marker.check == check).map(|(_, pull)| pull.head.branch.clone());
        self.look_up_closers(&ours.collect::<Vec<_>>())?;
        let mut reviews = Reviews::new();
        for branch in branches {
            if self.pull_on(&branch).is_none() {
                reviews.extend(self.marker_in(&branch_ref(&branch))?.map(|marker| review(marker, None)));
            }
        }
        let pulls = self.our_pulls().filter(|(marker, _)| marker.check == check);

        reviews.extend(pulls.map(|(marker, pull)| review(marker, Some(pull))));
        Ok(reviews)
    }

    /// A person may write over a description. Its commit, or failing that its branch's name, still tells whose it was.
    fn restore_markers(&mut self, check: &str, folder: &str, today: Date) -> Result<(), Problem> {
        let is_unmarked = |pull: &&Pull| pull.head.branch.starts_with(folder) && Marker::of(pull).is_none();
        for mut pull in self.pulls.by_branch.values().filter(is_unmarked).cloned().collect::<Vec<_>>() {
            let (branch, tip) = (branch_ref(&pull.head.branch), self.listed_tip(&pull.head.branch));
            let committed = self.marker_in(&if tip.is_some() { branch } else { pull.reference() })?;
            // A person's own work on a branch so named must not be adopted, or deleted once it is merged.
            let may_be_ours =
                state_of(&pull) == ReviewState::Declined || tip.is_none_or(|tip| self.checkout.stamp(tip).is_some());
            let key = marker::key_of(&pull.head.branch[folder.len()..]).filter(|_| may_be_ours);
            let named = key.map(|key| Marker::new(check, key, pull.opened_on().unwrap_or(today)));
            if let Some(marker) = committed.or(named) {
                pull.prepend_to_body(&marker.comment());
                self.note_pull(pull);
            }
        }
        Ok(())
    }

    fn marker_in(&mut self, reference: &str) -> Result<Option<Marker>, Problem> {
        let commit = self.commit_at(reference)?.and_then(|commit| self.checkout.git.find_commit(commit).ok());
        Ok(commit.and_then(|commit| Body::parse(commit.message().ok()?).marker))
    }
}

/// For a command that only reads: by the pull requests alone, those against the default branch.
pub fn reviews_on(client: &Client, check: &str, today: Date) -> Result<Reviews, ApiError> {
    let (mut known, folder) = (KnownPulls::read(client, today)?, marker::branch_folder(check, None));
    let ours: Vec<String> = known.by_branch.keys().filter(|branch| branch.starts_with(&folder)).cloned().collect();
    known.ask_who_closed(client, &ours)?;
    let pulls = ours.iter().map(|branch| &known.by_branch[branch]);
    Ok(pulls.filter_map(|pull| Some(review(Marker::of(pull)?, Some(pull)))).collect())
}

fn review(marker: Marker, pull: Option<&Pull>) -> (crate::change::ProposalKey, Review) {
    let (number, state) = pull.map_or((0, ReviewState::Open), |pull| (pull.number, answer_to(pull)));
    (marker.key, Review { number, since: marker.since, state, merged_on: pull.and_then(Pull::merged_on) })
}

/// Nobody has answered one that a bot closed, so it may be proposed again.
fn answer_to(pull: &Pull) -> ReviewState {
    if pull.has_lapsed() { ReviewState::Withdrawn } else { state_of(pull) }
}
