//! The modes `commit` and `pr`, step by step: land the state, tell the operator, then see to the pull requests.

use super::landing::{self, Landed};
use super::marker::{Marker, inert_line, state_of};
use super::message::{announce, awaits_links, is_news, with_links};
use super::plan::Plan;
use super::pulls::{Description, PullUpdater};
use super::receipt::{Commit, PullOutcome, Receipt};
use super::remote::Remote;
use super::replay::Change;
use super::{Delivered, Mode, Request, standing};
use crate::change::{ChangeSet, Check, Decision, LogSection, Message, PullRequestDraft, Repo, ReviewState};
use crate::formats::date::Date;
use crate::formats::text::counted;
use crate::problem::{Problem, Problems};

const ALREADY_MADE: &str = "The base branch has this change already, so there is nothing left to merge.";

/// How much a run may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Allowed {
    Everything,
    /// It rebuilds and withdraws, but opens nothing and leaves the checkout alone.
    OpenPulls,
}

pub fn run<C: Check>(check: &C, request: Request<'_>, allowed: Allowed) -> anyhow::Result<Delivered<C::Findings>> {
    let mut remote = Remote::open(request)?;
    let mut landed = landing::land(&mut remote, check, request.today, request.mode)?;
    let mut warnings = std::mem::take(&mut landed.decision.warnings);
    warnings.extend(landed.locked_out.clone());
    let mut receipt = receipt(&remote, &landed, request.mode);
    warnings.extend(landed.unmerged.replayed.overruled.iter().cloned());
    warnings.extend(landed.fallback.clone().filter(|_| receipt.fallback.is_some()));
    let (changes, has_changes) = (&landed.decision.changes, !landed.plan.is_empty());
    let send = |message: &Message, receipt: &mut Receipt, warnings: &mut Problems| {
        announce(check.name(), request, message, &landed.snapshot, &landed.settings, receipt, warnings);
    };
    // At once if it can be, since a run that is killed before this loses its message.
    let is_early = has_changes && changes.message.as_ref().is_some_and(|it| !awaits_links(it, &changes.proposals));
    if is_early && let Some(message) = check.message(&landed.decision) {
        send(message, &mut receipt, &mut warnings);
    }
    if landed.route == Mode::Commit && allowed == Allowed::Everything {
        remote.tip = landed.pushed.unwrap_or(landed.draft);
        warnings.extend(catch_up(&remote));
    }

    let mut updater = PullUpdater::new(&mut remote, &landed.settings.delivery, allowed == Allowed::Everything);
    updater.attempt(|updater| settle_standing(updater, check, request.today, &landed));
    // Only the next full run tells whether the state in a closed pull request, and what follows from it, still counts.
    let is_closed =
        updater.remote.pull_on(&landed.unmerged.branch).is_some_and(|pull| state_of(pull) == ReviewState::Declined);
    let decides = allowed == Allowed::Everything || !is_closed;
    if decides {
        settle_proposals(&mut updater, check.name(), request.today, &landed);
    }
    if allowed == Allowed::OpenPulls {
        updater.rebuild_others(decides.then(|| check.name()));
    }
    if !is_early
        && let Some(message) =
            check.message(&landed.decision).filter(|message| has_changes || is_news(message, &updater.done))
    {
        send(&with_links(message, &updater.done), &mut receipt, &mut warnings);
    }
    updater.label_the_rest();
    updater.tidy(check.name());
    warnings.extend(updater.problems);
    receipt.pull_requests = updater.done;
    if let Some(section) =
        changes.log_once_sent.as_ref().filter(|_| receipt.notification.is_some() && !receipt.is_unheard)
    {
        let noted = note_as_told(&mut remote, &Told { check: check.name(), section }, request.today, landed.route);
        warnings.tolerate(noted.map_err(Problem::of));
    }
    Ok(Delivered { findings: landed.decision.findings, receipt, warnings })
}

/// The second, small commit of a run whose message had news.
struct Told<'a> {
    check: &'static str,
    section: &'a LogSection,
}

impl Check for Told<'_> {
    type Observed = ();
    type Findings = ();

    fn name(&self) -> &'static str {
        self.check
    }

    fn decide(&self, _: &Repo, (): &()) -> anyhow::Result<Decision<()>> {
        let subject = format!("chore({}): note what was told", self.check);
        let changes = ChangeSet { subject, log: Some(self.section.clone()), ..ChangeSet::default() };
        Ok(Decision { findings: (), changes, warnings: Problems::default() })
    }
}

fn note_as_told(remote: &mut Remote, told: &Told<'_>, today: Date, route: Mode) -> anyhow::Result<()> {
    let landed = landing::land(remote, told, today, route)?;
    if let Some(commit) = landed.pushed.filter(|_| landed.route == Mode::Commit) {
        remote.tip = commit;
        // The run has warned already if the checkout cannot follow.
        catch_up(remote);
    }
    Ok(())
}

fn receipt<F>(remote: &Remote, landed: &Landed<F>, mode: Mode) -> Receipt {
    let has_changes = !landed.plan.is_empty();
    let commit = |commit: git2::Oid| Commit {
        sha: commit.to_string(),
        branch: if landed.route == Mode::Pr { landed.unmerged.branch.clone() } else { remote.base.clone() },
        pushed: remote.origin.name.is_some(),
        url: landed.web.as_ref().map(|web| format!("{}/commit/{commit}", web.repository)),
    };
    Receipt {
        changed: landed.plan.paths(),
        commit: landed.pushed.filter(|_| has_changes).map(commit),
        fallback: landed.fallback.as_ref().filter(|_| has_changes).map(|problem| problem.cause.clone()),
        ..Receipt::new(mode)
    }
}

/// Brings the checked-out branch up to the remote's. A detached HEAD stays where it was put.
fn catch_up(remote: &Remote) -> Option<Problem> {
    let Remote { checkout, origin, base, tip, .. } = remote;
    origin.track(&checkout.git, base, *tip);
    let head = checkout.head().filter(|head| head != tip && origin.name.is_some() && checkout.branch().is_some())?;
    let why = checkout.fast_forward(head, *tip).err()?;
    let cause = format!("the run used the remote's {base}, and this checkout was not brought up to date: {why}");
    Some(Problem::warning(cause, "run `git pull --rebase --autostash`"))
}

fn settle_standing<C: Check>(
    updater: &mut PullUpdater<'_>,
    check: &C,
    today: Date,
    landed: &Landed<C::Findings>,
) -> anyhow::Result<()> {
    let branch = &landed.unmerged.branch;
    let pull = updater.remote.pull_on(branch).cloned();
    let since = pull.as_ref().filter(|pull| pull.is_open()).and_then(Marker::of).map_or(today, |marker| marker.since);
    let marker = Marker::new(check.name(), standing::key_of(check), since);
    let paths = updater.remote.checkout.paths_between(updater.remote.tip, landed.draft)?;
    if !paths.is_empty() {
        let (title, text) = match check.request() {
            Some(_) => (landed.decision.changes.subject.clone(), standing::request_body(&paths)),
            None => (standing::title(check.name()), standing::body(check.name(), &updater.remote.base, &paths)),
        };
        let description = Description { marker, title, text };
        let outcome = if landed.pushed.is_some() { PullOutcome::Updated } else { PullOutcome::Unchanged };
        return updater.present(branch, description, outcome);
    }
    match pull.filter(|pull| state_of(pull) == ReviewState::Declined && landed.pushed.is_some()) {
        Some(closed) => updater.close(&closed, marker, standing::SUPERSEDED),
        None => updater.withdraw(marker, standing::ABSORBED),
    }
}

fn settle_proposals<F>(updater: &mut PullUpdater<'_>, check: &str, today: Date, landed: &Landed<F>) {
    let changes = &landed.decision.changes;
    for withdrawal in &changes.withdrawals {
        updater.attempt(|updater| {
            updater.withdraw(Marker::new(check, withdrawal.key.clone(), today), &withdrawal.comment)
        });
    }
    let mut room = updater.settings.max_new_pull_requests;
    for proposal in &changes.proposals {
        updater.attempt(|updater| settle_proposal(updater, check, proposal, landed, &mut room));
    }
    let deferred = updater.done.iter().filter(|done| done.outcome == PullOutcome::Deferred).count();
    if deferred > 0 {
        let cause = format!("{} left for a later run", counted(deferred, "pull request"));
        updater.problems.push(Problem::warning(cause, "run again, or raise `delivery.max-new-pull-requests`"));
    }
}

/// `room` counts down the pull requests that this run may still open.
fn settle_proposal<F>(
    updater: &mut PullUpdater<'_>,
    check: &str,
    proposal: &PullRequestDraft,
    landed: &Landed<F>,
    room: &mut usize,
) -> anyhow::Result<()> {
    let (marker, branch) =
        (Marker::new(check, proposal.key.clone(), proposal.since), updater.remote.branch_for(check, &proposal.key));
    let is_new = !updater.is_proposed(&branch);
    if updater.is_settled(&branch, &marker) || (is_new && !updater.may_open) {
        return Ok(());
    }
    // The check wrote its edits over what it saw, which may be more or less than the base branch holds.
    let (checkout, seen) = (&updater.remote.checkout, landed.unmerged.replayed.commit);
    let plan = Plan::of(&landed.snapshot, proposal.edits.iter().cloned())?;
    let edits = checkout.store_edits(seen, plan.edits())?;
    let change = Change::between(checkout, seen, checkout.commit(seen, &edits, "PullRequestDraft a proposal")?)?;
    let replayed = change.replay(checkout, updater.remote.tip)?;
    updater.problems.extend(replayed.overruled);
    if replayed.commit == updater.remote.tip {
        return updater.withdraw(marker, ALREADY_MADE);
    }
    if is_new && *room == 0 {
        updater.record(&branch, marker.key, inert_line(&proposal.title), PullOutcome::Deferred);
        return Ok(());
    }
    *room -= usize::from(is_new);
    let description = Description { marker, title: proposal.title.clone(), text: proposal.body.clone() };
    let proposed = updater.propose(&branch, replayed.commit, description);
    let Remote { origin, base, .. } = &*updater.remote;
    if let Some(done) =
        updater.done.last_mut().filter(|done| done.branch == branch && done.outcome == PullOutcome::ByHand)
    {
        (done.diff, done.command) = (Some(plan.diff()), proposal.command.clone());
        // An edit of two files, such as a source and what is compiled from it, would be half made there.
        if let (Some(project), [path]) = (&origin.project, &plan.paths()[..]) {
            done.edit_url = Some(project.edit_page(base, path.as_str()));
        }
        *room += usize::from(is_new);
    }
    proposed
}
