//! Bringing pull requests in line with what a run wants. Each step looks first, so any run finishes a killed one's work.

use std::collections::BTreeSet;

use super::marker::{Body, Marker, inert_line};
use super::receipt::{PullOutcome, PullRequest};
use super::remote::{Api, Remote};
use crate::change::ProposalKey;
use crate::formats::secret::redact;
use crate::problem::{Problem, Problems};
use crate::services::github::{Client, NewPull, Pull};
use crate::settings::delivery::DeliverySettings;

/// Aeon's auto-merge skill merges a bot's pull request that lacks it.
const LABEL: &str = "needs-review";
const CLOSING_TAG: &str = "<!-- signal-verdict: withdrawn -->";

pub struct PullUpdater<'a> {
    pub remote: &'a mut Remote,
    pub settings: &'a DeliverySettings,
    /// False for `sync`.
    pub may_open: bool,
    pub done: Vec<PullRequest>,
    pub problems: Problems,
    presented: BTreeSet<u64>,
}

/// What a pull request should say.
pub struct Description {
    pub marker: Marker,
    pub title: String,
    pub text: String,
}

impl<'s> PullUpdater<'s> {
    pub fn new(remote: &'s mut Remote, settings: &'s DeliverySettings, may_open: bool) -> Self {
        Self { remote, settings, may_open, done: Vec::new(), problems: Problems::default(), presented: BTreeSet::new() }
    }

    /// One pull request's failure does not stop the others, but it fails the run.
    pub fn attempt(&mut self, step: impl FnOnce(&mut Self) -> anyhow::Result<()>) {
        if let Err(error) = step(self) {
            self.problems.push(Problem::of(error));
        }
    }

    pub fn open_pull(&self, branch: &str) -> Option<Pull> {
        self.remote.pull_on(branch).filter(|pull| pull.is_open()).cloned()
    }

    /// Where pull requests cannot be seen, a branch stands for one.
    pub fn is_proposed(&self, branch: &str) -> bool {
        match self.remote.api {
            Api::Ready(_) => self.open_pull(branch).is_some(),
            _ => self.remote.listed_tip(branch).is_some(),
        }
    }

    /// Opens or updates the pull request of a branch that is pushed. `outcome` is what happened to the branch.
    pub fn present(&mut self, branch: &str, description: Description, outcome: PullOutcome) -> anyhow::Result<()> {
        let (key, title) = (description.marker.key.clone(), inert_line(&description.title));
        let known = self.open_pull(branch);
        let (client, pull) = match (&self.remote.api, known.clone()) {
            (Api::Ready(client), Some(pull)) => (client, pull),
            (Api::Ready(client), None) if self.may_open => {
                match client.open(&self.new_pull(branch, &title, &self.first_body(&description))) {
                    Ok(pull) => (client, pull),
                    Err(error) => {
                        return self.leave_branch(branch, key, title, Some(error.during("open a pull request")));
                    }
                }
            }
            (Api::Forbidden(_, error), _) => {
                return self.leave_branch(branch, key, title, Some(error.during("open a pull request")));
            }
            _ => return self.leave_branch(branch, key, title, None),
        };
        let finished = finish(client, self.settings, &pull, &title, description, &mut self.problems);
        let outcome = match (known, &finished) {
            (None, _) => PullOutcome::Opened,
            (_, Ok(true)) if outcome == PullOutcome::Unchanged => PullOutcome::Updated,
            _ => outcome,
        };
        self.presented.insert(pull.number);
        self.remote.note_pull(pull);
        self.record(branch, key, title, outcome);
        Ok(finished.map(drop)?)
    }

    fn first_body(&self, description: &Description) -> String {
        let marker = Marker { reviewers_due: !self.settings.reviewers.is_empty(), ..description.marker.clone() };
        Body::default().with_ours(&description.text, marker).render()
    }

    fn new_pull<'a>(&'a self, head: &'a str, title: &'a str, body: &'a str) -> NewPull<'a> {
        NewPull { title, body, head, base: &self.remote.base, draft: self.settings.draft }
    }

    fn leave_branch(
        &mut self,
        branch: &str,
        key: ProposalKey,
        title: String,
        refusal: Option<Problem>,
    ) -> anyhow::Result<()> {
        let url = self.remote.origin.project.as_ref().map(|project| project.compare_page(&self.remote.base, branch));
        let by_hand = url.as_ref().map_or_else(
            || format!("review and merge the branch {branch}"),
            |url| format!("open it yourself at {url}"),
        );
        self.done.push(PullRequest { url, ..PullRequest::new(branch, key, title, PullOutcome::BranchOnly) });
        match refusal {
            Some(problem) => {
                return Err(Problem { remedy: format!("{}, or {by_hand}", problem.remedy), ..problem }.into());
            }
            None if self.may_open => {
                let cause = format!("{branch} has no pull request, since that takes a GitHub remote and a token");
                self.problems.push(Problem::warning(cause, by_hand));
            }
            None => {}
        }
        Ok(())
    }

    /// Comments on a pull request and closes it, marked so that it is not taken for declined.
    pub fn close(&mut self, pull: &Pull, marker: Marker, comment: &str) -> anyhow::Result<()> {
        let Api::Ready(client) = &self.remote.api else { return Ok(()) };
        let key = marker.key.clone();
        let body = Body { marker: Some(Marker { withdrawn: true, ..marker }), ..Body::parse(pull.body()) };
        let closed =
            client.comment_once(pull, &redact(comment), CLOSING_TAG).and_then(|()| client.close(pull, &body.render()));
        self.remote.note_pull(closed.map_err(|error| error.during(&format!("close #{}", pull.number)))?);
        self.record(&pull.head.branch, key, pull.title.clone(), PullOutcome::Withdrawn);
        Ok(())
    }

    /// Labels the open pull requests that this run had no other business with, which a killed run may have left bare.
    pub fn label_the_rest(&mut self) {
        let Api::Ready(client) = &self.remote.api else { return };
        let rest = self.remote.our_pulls().filter(|(_, pull)| pull.is_open() && !self.presented.contains(&pull.number));
        self.problems.extend(rest.filter_map(|(_, pull)| label(client, self.settings, pull).err()));
    }

    pub fn record(&mut self, branch: &str, key: ProposalKey, title: String, outcome: PullOutcome) {
        let pull = self.remote.pull_on(branch).filter(|pull| pull.is_open() || outcome == PullOutcome::Withdrawn);
        let (number, url) = pull.map(|pull| (pull.number, pull.html_url.clone())).unzip();
        self.done.push(PullRequest { number, url, ..PullRequest::new(branch, key, title, outcome) });
    }
}

/// Gives an open pull request its labels, reviewers and words. Returns whether its words changed.
fn finish(
    client: &Client,
    settings: &DeliverySettings,
    pull: &Pull,
    title: &str,
    description: Description,
    warnings: &mut Problems,
) -> Result<bool, Problem> {
    let number = pull.number;
    label(client, settings, pull)?;
    let body = Body::parse(pull.body());
    if body.marker.as_ref().is_some_and(|marker| marker.reviewers_due) {
        // GitHub refuses to ask the author, as the owner of a personal token is.
        let names = settings.reviewers.iter().map(|name| name.trim().trim_start_matches('@'));
        ask_for_reviews(client, pull, &names.filter(|name| !pull.is_by(name)).collect::<Vec<_>>(), warnings)?;
    }
    let body = body.with_ours(&description.text, description.marker);
    if pull.title == title && Body::parse(pull.body()).reads_like(&body) {
        return Ok(false);
    }
    client.reword(pull, title, &body.render()).map_err(|error| error.during(&format!("update #{number}")))?;
    Ok(true)
}

/// One reviewer who cannot be asked makes GitHub refuse them all, so then each is asked alone.
fn ask_for_reviews(client: &Client, pull: &Pull, reviewers: &[&str], warnings: &mut Problems) -> Result<(), Problem> {
    if reviewers.is_empty() {
        return Ok(());
    }
    let Err(error) = client.request_reviews(pull, reviewers) else { return Ok(()) };
    match reviewers {
        _ if !error.is_invalid() && !error.is_forbidden() => {
            Err(error.during(&format!("ask for reviews of #{}", pull.number)))
        }
        [reviewer] => {
            warnings.push(Problem::warning(
                format!("cannot ask {reviewer} to review #{}: {error}", pull.number),
                "list collaborators in `delivery.reviewers`; asking a team takes a token that can read the organization",
            ));
            Ok(())
        }
        _ => reviewers.chunks(1).try_for_each(|one| ask_for_reviews(client, pull, one, warnings)),
    }
}

fn label(client: &Client, settings: &DeliverySettings, pull: &Pull) -> Result<(), Problem> {
    let wanted = [LABEL].into_iter().chain(settings.labels.iter().map(|label| label.trim()));
    let missing: Vec<_> = wanted.filter(|label| !label.is_empty() && !pull.has_label(label)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    client.label(pull, &missing).map_err(|error| {
        let problem = error.during(&format!("label #{}", pull.number));
        Problem { remedy: format!("add `{LABEL}` by hand before a bot merges it, and {}", problem.remedy), ..problem }
    })
}
