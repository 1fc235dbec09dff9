//! The subcommands. Each is an [`Action`], and [`Logged`] makes it a check that logs its run, refused or not.

mod audit;
mod decide;
mod feedback;
mod list;
mod scan;
mod score;
mod sources;

use serde::Serialize;

pub use self::audit::{Audit, Audited};
pub use self::decide::{Accept, Decided, Decline};
pub use self::feedback::Feedback;
pub use self::list::{List, Listed};
pub use self::scan::{Scan, Scanned};
pub use self::score::{ScoreQuote, Scored};
pub use self::sources::QuoteSources;
use super::gate::{Reason, Refusal};
use super::logs::{self, RunStamp, Tally};
use super::observe::Observed;
use crate::change::{ChangeSet, Check, Decision, Repo};
use crate::formats::text::{did_you_mean, list, nearest, shorten};
use crate::problem::Problems;

const NAME: &str = "testimonials";

pub trait Action {
    type Findings: Serialize;

    /// As the logs name it.
    fn name(&self) -> &str;

    /// A failure is kept in `observed`, so that the refusal is logged.
    fn observe(&self, _repo: &Repo, _observed: &mut Observed) {}

    fn act(&self, repo: &Repo, observed: &Observed, warnings: &mut Problems) -> Result<Done<Self::Findings>, Refusal>;
}

pub struct Done<F> {
    findings: F,
    tally: Tally,
    changes: ChangeSet,
}

impl<F> Done<F> {
    /// A result that changes nothing but the logs.
    fn read_only(findings: F, tally: Tally) -> Self {
        Self { findings, tally, changes: ChangeSet::default() }
    }
}

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "lowercase")]
pub enum Answer<F> {
    Ok(F),
    Refused { refusal: Reason },
}

pub struct Logged<A> {
    pub action: A,
    pub stamp: RunStamp,
}

impl<A: Action> Check for Logged<A> {
    type Observed = Observed;
    type Findings = Answer<A::Findings>;

    fn name(&self) -> &'static str {
        NAME
    }

    fn observe(&self, repo: &Repo, observed: &mut Observed) -> anyhow::Result<()> {
        self.action.observe(repo, observed);
        Ok(())
    }

    fn decide(&self, repo: &Repo, observed: &Observed) -> anyhow::Result<Decision<Self::Findings>> {
        let mut warnings = Problems::default();
        let (findings, tally, mut changes) = match self.action.act(repo, observed, &mut warnings) {
            Ok(Done { findings, tally, changes }) => (Answer::Ok(findings), tally, changes),
            Err(Refusal { reason, problem }) => {
                warnings.push(problem);
                let tally = Tally {
                    candidates: usize::from(self.action.name() == "score"),
                    refusal: Some(reason),
                    ..Tally::default()
                };
                (Answer::Refused { refusal: reason }, tally, ChangeSet::default())
            }
        };
        changes.edits.extend(logs::record(&repo.snapshot, &self.stamp, self.action.name(), tally)?);
        if changes.subject.is_empty() {
            changes.subject = "Log a run of the testimonial scan".to_owned();
        }
        Ok(Decision { findings, changes, warnings })
    }
}

/// An action that does not exist. It is refused here, and not by the argument parser, so that it is logged.
pub struct Unknown(String);

impl Unknown {
    pub fn new(typed: &str) -> Self {
        Self(shorten(typed, 40))
    }
}

impl Action for Unknown {
    type Findings = ();

    fn name(&self) -> &str {
        &self.0
    }

    fn act(&self, _: &Repo, _: &Observed, _: &mut Problems) -> Result<Done<()>, Refusal> {
        let known = ["list", "score", "scan", "accept", "decline", "audit", "feedback"];
        let cause =
            if self.0.is_empty() { "no action is named".to_owned() } else { format!("`{}` is not an action", self.0) };
        Err(Reason::UnknownAction.refuse(
            cause,
            did_you_mean(nearest(&self.0.to_lowercase(), known), &format!("use one of {}", list(&known))),
        ))
    }
}
