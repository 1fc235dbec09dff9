//! Deciding on the remote's tip and pushing the result, again and again until no one else pushed first.

use git2::Oid;

use super::git::Rule;
use super::marker::inert_line;
use super::plan::Plan;
use super::push::Pushed;
use super::remote::Remote;
use super::unmerged::{Closed, Unmerged};
use super::{log, standing};
use crate::change::{Check, Decision, Mode, Repo, Web};
use crate::formats::date::Date;
use crate::problem::Problem;
use crate::repo::Snapshot;
use crate::settings::Settings;

const ATTEMPTS: u32 = 12;

/// A decision whose edits are on the remote.
pub struct Landed<F> {
    pub decision: Decision<F>,
    pub plan: Plan,
    pub settings: Settings,
    /// What the decision saw: the base branch and the state that waits for review.
    pub snapshot: Snapshot,
    pub unmerged: Unmerged,
    pub web: Option<Web>,
    /// `Commit` if the edits went to the base branch, and `Pr` if to the standing branch.
    pub route: Mode,
    /// Why a commit took the route of a pull request.
    pub fallback: Option<Problem>,
    /// The files after the edits.
    pub draft: Oid,
    pub pushed: Option<Oid>,
    /// Why a branch that needed only rebuilding was not.
    pub locked_out: Option<Problem>,
}

pub fn land<C: Check>(remote: &mut Remote, check: &C, today: Date, mode: Mode) -> anyhow::Result<Landed<C::Findings>> {
    let (mut protection, mut observed) = (None, C::Observed::default());
    let mut retries = remote.pause.retries(ATTEMPTS);
    for _ in 0..ATTEMPTS {
        let mut landed = decide(remote, check, &mut observed, today, mode, protection.clone())?;
        match push(remote, &mut landed)? {
            Pushed::Landed => return Ok(landed),
            Pushed::Workflow(problem) => return Err(problem.into()),
            Pushed::Protected(Rule::Lock, problem)
                if landed.route == Mode::Pr && remote.listed_tip(&landed.unmerged.branch).is_some() =>
            {
                let locked = locked(&landed.unmerged.branch, &problem);
                return match landed.plan.is_empty() {
                    true => Ok(Landed { locked_out: Some(locked.into_warning()), ..landed }),
                    false => Err(locked.into()),
                };
            }
            Pushed::Protected(_, problem) if landed.route == Mode::Pr => return Err(problem.into()),
            Pushed::Protected(_, problem) => {
                let cause =
                    format!("{} is protected, so the changes go into a pull request ({})", remote.base, problem.cause);
                protection = Some(Problem::warning(cause, "use `deliver: pr`, or let the token push to the branch"));
            }
            Pushed::Raced => {
                crate::process::console::note("Someone else pushed first; starting again from their commit.");
                retries.wait(None);
                remote.refresh()?;
            }
        }
    }
    let cause = format!("someone else pushed first {ATTEMPTS} times in a row, so nothing was delivered");
    Err(Problem::error(cause, "run again, or schedule the run for a quieter minute").into())
}

fn decide<C: Check>(
    remote: &mut Remote,
    check: &C,
    observed: &mut C::Observed,
    today: Date,
    mode: Mode,
    protection: Option<Problem>,
) -> anyhow::Result<Landed<C::Findings>> {
    let wants_review = mode == Mode::Pr || protection.is_some();
    let branch = remote.branch_for(check.name(), &standing::key_of(check));
    let closed = match check.request() {
        Some(_) => Closed::IsDropped,
        None if wants_review => Closed::StillCounts,
        None => Closed::CountsIfLapsed,
    };
    let unmerged = Unmerged::on(remote, branch, closed)?;
    // Committing past state that waits for review would count its weeks twice, and committing it would skip the review.
    let is_queued = !wants_review && !unmerged.is_empty(remote);
    let route = if wants_review || is_queued { Mode::Pr } else { Mode::Commit };
    let fallback = protection.or_else(|| is_queued.then(|| queued(&unmerged.branch)));

    // Settings never come from a branch that is still to be reviewed.
    let root = &remote.checkout.root;
    let (base, settings) = Settings::open(Snapshot::at_commit(root, remote.tip)?)?;
    let snapshot = match unmerged.is_empty(remote) {
        true => base,
        false => Snapshot::at_commit(root, unmerged.replayed.commit)?.with_limits(settings.limits),
    };
    let web = remote.web();
    let decision = loop {
        let mut reviews = remote.reviews(check.name(), today)?;
        reviews.remove(&standing::key_of(check));
        let repo =
            &Repo { reviews, mode: route, web: web.clone(), ..Repo::new(snapshot.clone(), settings.clone(), today) };
        check.observe(repo, observed)?;
        let decision = check.decide(repo, observed)?;
        // A proposal may have been answered long ago, in a pull request that was not listed.
        let proposed = decision.changes.proposals.iter().map(|proposal| remote.branch_for(check.name(), &proposal.key));
        if !remote.look_up_pulls(proposed.collect::<Vec<_>>())? {
            break decision;
        }
    };

    let log_name = if route == Mode::Pr { log::own_name(today, check.name()) } else { log::daily_name(today) };
    let plan = Plan::new(&snapshot, &decision.changes, &log_name)?;
    let (checkout, seen) = (&remote.checkout, unmerged.replayed.commit);
    let draft =
        checkout.commit(seen, &checkout.store_edits(seen, plan.edits())?, &inert_line(&decision.changes.subject))?;
    checkout.refuse_if_dirty(seen, draft)?;
    Ok(Landed {
        decision,
        plan,
        settings,
        snapshot,
        unmerged,
        web,
        route,
        fallback,
        draft,
        pushed: None,
        locked_out: None,
    })
}

/// A merge queue locks a branch for minutes.
fn locked(branch: &str, rejection: &Problem) -> Problem {
    Problem::error(
        format!("{branch} is locked, so this run recorded nothing ({})", rejection.cause),
        "run again once its pull request is merged or it is unlocked",
    )
}

fn queued(branch: &str) -> Problem {
    Problem::warning(
        format!("earlier changes still wait for review on {branch}, so this run's join them"),
        "merge that branch, and runs will commit again",
    )
}

fn push<F>(remote: &mut Remote, landed: &mut Landed<F>) -> anyhow::Result<Pushed> {
    let Landed { plan, unmerged, decision, draft, .. } = &*landed;
    if plan.is_empty() && !unmerged.is_stale(remote) {
        return Ok(Pushed::Landed);
    }
    if landed.route == Mode::Pr {
        // A branch that equals its base would close its pull request, with no word of why.
        if remote.checkout.paths_between(remote.tip, *draft)?.is_empty() {
            return Ok(Pushed::Landed);
        }
        let subject = (!plan.is_empty()).then(|| inert_line(&decision.changes.subject));
        let pushed = remote.push(&unmerged.branch, unmerged.rebuild(remote, *draft, subject.as_deref())?)?;
        landed.pushed = remote.listed_tip(&unmerged.branch).filter(|_| matches!(pushed, Pushed::Landed));
        return Ok(pushed);
    }
    if remote.origin.name.is_some() {
        let pushed = remote.push(&remote.base.clone(), *draft)?;
        landed.pushed = remote.listed_tip(&remote.base);
        return Ok(pushed);
    }
    landed.pushed = Some(*draft);
    if remote.checkout.head() != Some(remote.tip) {
        return Ok(Pushed::Raced);
    }
    let refusal = |why| Problem::error(format!("cannot commit in this checkout: {why}"), "use `--deliver write`");
    remote.checkout.fast_forward(remote.tip, landed.draft).map_err(refusal)?;
    Ok(Pushed::Landed)
}
