//! Deciding on the remote's tip and pushing the result, again and again until no one else pushed first.

use git2::Oid;

use super::marker::inert_line;
use super::plan::Plan;
use super::session::{Pushed, Session};
use super::waiting::{Closed, Waiting};
use super::{Mode, log, standing};
use crate::change::{Check, Decision, Given, Web};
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
    pub waiting: Waiting,
    pub web: Option<Web>,
    /// `Commit` if the edits went to the base branch, and `Pr` if to the standing branch.
    pub route: Mode,
    /// Why a commit took the route of a pull request.
    pub fallback: Option<Problem>,
    /// The files after the edits.
    pub draft: Oid,
    pub pushed: Option<Oid>,
}

pub fn land<C: Check>(
    session: &mut Session,
    check: &C,
    today: Date,
    mode: Mode,
) -> anyhow::Result<Landed<C::Findings>> {
    let (mut protection, mut observed) = (None, C::Observed::default());
    for attempt in 1..=ATTEMPTS {
        let mut landed = decide(session, check, &mut observed, today, mode, protection.clone())?;
        match push(session, &mut landed)? {
            Pushed::Landed => return Ok(landed),
            Pushed::Protected(problem) if landed.route == Mode::Pr => return Err(problem.into()),
            Pushed::Protected(problem) => {
                let cause =
                    format!("{} is protected, so the changes go into a pull request ({})", session.base, problem.cause);
                protection = Some(Problem::warning(cause, "use `deliver: pr`, or let the token push to the branch"));
            }
            Pushed::Raced => {
                crate::process::console::note("Someone else pushed first; deciding again on the new commit.");
                std::thread::sleep(session.pause.backoff(attempt));
                session.refresh()?;
            }
        }
    }
    let cause = format!("someone else pushed first {ATTEMPTS} times in a row, so nothing was delivered");
    Err(Problem::error(cause, "run again, or schedule the run for a quieter minute").into())
}

fn decide<C: Check>(
    session: &mut Session,
    check: &C,
    observed: &mut C::Observed,
    today: Date,
    mode: Mode,
    protection: Option<Problem>,
) -> anyhow::Result<Landed<C::Findings>> {
    let wants_review = mode == Mode::Pr || protection.is_some();
    let branch = session.branch_for(check.name(), &standing::key());
    let waiting = Waiting::on(session, branch, if wants_review { Closed::Waits } else { Closed::IsDropped })?;
    // Committing past state that waits for review would count its weeks twice, and committing it would skip the review.
    let is_queued = !wants_review && !waiting.is_empty(session);
    let route = if wants_review || is_queued { Mode::Pr } else { Mode::Commit };
    let fallback = protection.or_else(|| is_queued.then(|| queued(&waiting.branch)));

    // Settings never come from a branch that is still to be reviewed.
    let root = &session.checkout.root;
    let settings = Settings::load(&Snapshot::at_commit(root, session.tip)?)?;
    let snapshot = Snapshot::at_commit(root, waiting.carried.commit)?.with_limits(settings.limits);
    let (mut reviews, web) = (session.reviews(check.name())?, session.web());
    reviews.remove(&standing::key());
    let given =
        Given { snapshot: &snapshot, settings: &settings, today, reviews: &reviews, mode: route, web: web.as_ref() };
    check.observe(given, observed)?;
    let decision = check.decide(given, observed)?;

    let log_name = if route == Mode::Pr { log::own_name(today, check.name()) } else { log::daily_name(today) };
    let plan = Plan::new(&snapshot, &decision.changes, &log_name)?;
    let (checkout, seen) = (&session.checkout, waiting.carried.commit);
    let draft =
        checkout.commit(seen, &checkout.store_edits(seen, plan.edits())?, &inert_line(&decision.changes.subject))?;
    checkout.refuse_if_dirty(seen, draft)?;
    Ok(Landed { decision, plan, settings, snapshot, waiting, web, route, fallback, draft, pushed: None })
}

fn queued(branch: &str) -> Problem {
    Problem::warning(
        format!("earlier changes still wait for review on {branch}, so this run's join them"),
        "merge that branch, and runs will commit again",
    )
}

fn push<F>(session: &mut Session, landed: &mut Landed<F>) -> anyhow::Result<Pushed> {
    let Landed { plan, waiting, decision, draft, .. } = &*landed;
    if plan.is_empty() && !waiting.is_stale(session) {
        return Ok(Pushed::Landed);
    }
    if landed.route == Mode::Pr {
        // A branch that equals its base would close its pull request, with no word of why.
        if session.checkout.paths_between(session.tip, *draft)?.is_empty() {
            return Ok(Pushed::Landed);
        }
        let subject = (!plan.is_empty()).then(|| inert_line(&decision.changes.subject));
        landed.pushed = Some(waiting.rebuild(session, *draft, subject.as_deref())?);
        return session.push(&landed.waiting.branch, landed.pushed);
    }
    landed.pushed = Some(*draft);
    if session.origin.name.is_some() {
        return session.push(&session.base.clone(), landed.pushed);
    }
    if session.checkout.head() != Some(session.tip) {
        return Ok(Pushed::Raced);
    }
    let refusal = |why| Problem::error(format!("cannot commit in this checkout: {why}"), "use `--deliver write`");
    session.checkout.fast_forward(session.tip, landed.draft).map_err(refusal)?;
    Ok(Pushed::Landed)
}
