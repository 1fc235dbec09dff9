//! The modes `commit` and `pr`, step by step: land the state, tell the operator, then see to the pull requests.

use super::carry::Change;
use super::desk::{Desk, Wording};
use super::landing::{self, Landed};
use super::marker::{Marker, inert_line, state_of};
use super::plan::Plan;
use super::receipt::{Commit, PullOutcome, Receipt};
use super::session::Session;
use super::{Delivered, Mode, Request, announce, standing};
use crate::change::{Check, Proposal, ReviewState};
use crate::formats::date::Date;
use crate::formats::text::counted;
use crate::problem::Problem;

const ALREADY_MADE: &str = "The base branch has this change already, so there is nothing left to merge.";

/// How much a run may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Everything,
    /// It rebuilds and withdraws, but opens nothing and leaves the checkout alone.
    OpenPulls,
}

pub fn run<C: Check>(check: &C, request: Request<'_>, reach: Reach) -> anyhow::Result<Delivered<C::Findings>> {
    let mut session = Session::open(request.root, request.token)?;
    let mut landed = landing::land(&mut session, check, request.today, request.mode)?;
    let mut warnings = std::mem::take(&mut landed.decision.warnings);
    let mut receipt = receipt(&session, &landed, request.mode);
    warnings.extend(landed.waiting.carried.overruled.iter().cloned());
    warnings.extend(landed.fallback.clone().filter(|_| receipt.fallback.is_some()));
    // At once, since a run that is killed before this loses its message.
    if let Some(message) = landed.decision.changes.message.as_ref().filter(|_| !landed.plan.is_empty()) {
        let text = announce(check.name(), request, message, &landed.snapshot, &landed.settings, &mut warnings);
        receipt.notification = Some(text);
    }
    if landed.route == Mode::Commit && reach == Reach::Everything {
        session.tip = landed.draft;
        warnings.extend(catch_up(&session));
    }

    let mut desk = Desk::new(&mut session, &landed.settings.delivery, reach == Reach::Everything);
    desk.attempt(|desk| settle_standing(desk, check.name(), request.today, &landed));
    // Only the next full run tells whether the state in a closed pull request, and what follows from it, still counts.
    let is_closed =
        desk.session.pull_on(&landed.waiting.branch).is_some_and(|pull| state_of(pull) == ReviewState::Declined);
    let decides = reach == Reach::Everything || !is_closed;
    if decides {
        settle_proposals(&mut desk, check.name(), request.today, &landed);
    }
    if reach == Reach::OpenPulls {
        desk.rebuild_others(decides.then(|| check.name()));
    }
    desk.label_the_rest();
    desk.tidy(check.name());
    warnings.extend(desk.problems);
    receipt.pull_requests = desk.done;
    Ok(Delivered { findings: landed.decision.findings, receipt, warnings })
}

fn receipt<F>(session: &Session, landed: &Landed<F>, mode: Mode) -> Receipt {
    let has_changes = !landed.plan.is_empty();
    let commit = |commit: git2::Oid| Commit {
        sha: commit.to_string(),
        branch: if landed.route == Mode::Pr { landed.waiting.branch.clone() } else { session.base.clone() },
        pushed: session.origin.name.is_some(),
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
fn catch_up(session: &Session) -> Option<Problem> {
    let Session { checkout, origin, base, tip, .. } = session;
    origin.track(&checkout.git, base, *tip);
    let head = checkout.head().filter(|head| head != tip && origin.name.is_some() && checkout.branch().is_some())?;
    let why = checkout.fast_forward(head, *tip).err()?;
    let cause = format!("the run used the remote's {base}, and this checkout was not brought up to date: {why}");
    Some(Problem::warning(cause, "run `git pull --rebase --autostash`"))
}

fn settle_standing<F>(desk: &mut Desk<'_>, check: &str, today: Date, landed: &Landed<F>) -> anyhow::Result<()> {
    let branch = &landed.waiting.branch;
    let pull = desk.session.pull_on(branch).cloned();
    let since = pull.as_ref().filter(|pull| pull.is_open()).and_then(Marker::of).map_or(today, |marker| marker.since);
    let marker = Marker::new(check, standing::key(), since);
    let paths = desk.session.checkout.paths_between(desk.session.tip, landed.draft)?;
    if !paths.is_empty() {
        let wording =
            Wording { marker, title: standing::title(check), text: standing::body(check, &desk.session.base, &paths) };
        let outcome = if landed.pushed.is_some() { PullOutcome::Updated } else { PullOutcome::Unchanged };
        return desk.present(branch, wording, outcome);
    }
    match pull.filter(|pull| state_of(pull) == ReviewState::Declined && landed.pushed.is_some()) {
        Some(closed) => desk.close(&closed, marker, standing::SUPERSEDED),
        None => desk.withdraw(marker, standing::ABSORBED),
    }
}

fn settle_proposals<F>(desk: &mut Desk<'_>, check: &str, today: Date, landed: &Landed<F>) {
    let changes = &landed.decision.changes;
    for withdrawal in &changes.withdrawals {
        desk.attempt(|desk| desk.withdraw(Marker::new(check, withdrawal.key.clone(), today), &withdrawal.comment));
    }
    let mut room = desk.settings.max_new_pull_requests;
    for proposal in &changes.proposals {
        desk.attempt(|desk| settle_proposal(desk, check, proposal, landed, &mut room));
    }
    let deferred = desk.done.iter().filter(|done| done.outcome == PullOutcome::Deferred).count();
    if deferred > 0 {
        let cause = format!("{} left for a later run", counted(deferred, "pull request"));
        desk.problems.push(Problem::warning(cause, "run again, or raise `delivery.max-new-pull-requests`"));
    }
}

/// `room` counts down the pull requests that this run may still open.
fn settle_proposal<F>(
    desk: &mut Desk<'_>,
    check: &str,
    proposal: &Proposal,
    landed: &Landed<F>,
    room: &mut usize,
) -> anyhow::Result<()> {
    let (marker, branch) =
        (Marker::new(check, proposal.key.clone(), proposal.since), desk.session.branch_for(check, &proposal.key));
    let is_new = !desk.is_proposed(&branch);
    if desk.is_settled(&branch, &marker) || (is_new && !desk.may_open) {
        return Ok(());
    }
    // The check wrote its edits over what it saw, which may be more or less than the base branch holds.
    let (checkout, seen) = (&desk.session.checkout, landed.waiting.carried.commit);
    let edits = checkout.store_edits(seen, Plan::of(&landed.snapshot, proposal.edits.iter().cloned())?.edits())?;
    let change = Change::between(checkout, seen, checkout.commit(seen, &edits, "Draft a proposal")?)?;
    let carried = change.carry(checkout, desk.session.tip)?;
    desk.problems.extend(carried.overruled);
    if carried.commit == desk.session.tip {
        return desk.withdraw(marker, ALREADY_MADE);
    }
    if is_new && *room == 0 {
        desk.record(&branch, marker.key, inert_line(&proposal.title), PullOutcome::Deferred);
        return Ok(());
    }
    *room -= usize::from(is_new);
    desk.propose(
        &branch,
        carried.commit,
        Wording { marker, title: proposal.title.clone(), text: proposal.body.clone() },
    )
}
