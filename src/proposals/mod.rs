//! A change that we ask an owner to make to one job. The Demotion Queue and the table of schedule changes are the two
//! places where proposals are kept.

pub mod life;
pub mod queue;
pub mod table;

use serde::Serialize;

use crate::change::ProposalKey;
use crate::formats::date::Date;
use crate::formats::name::JobName;
pub use crate::ledger::demotion::Stage;
use crate::ledger::demotion::Step;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Proposal {
    #[serde(skip)]
    pub job: JobName,
    pub action: Action,
    #[serde(rename = "finding")]
    pub reason: Reason,
    /// The schedule as written.
    pub from: String,
    /// `None` for a pause.
    pub to: Option<String>,
    pub status: Stage,
    /// When it got its status.
    pub date: Date,
    pub pull_request: Option<u64>,
    /// It was declined by closing that pull request, so reopening it takes the refusal back.
    #[serde(skip)]
    pub was_closed: bool,
}

#[derive(Hash, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, serde::Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Action {
    Repair,
    Slow,
    Gate,
    Model,
    Pause,
    /// Put back the schedule that a change of ours replaced.
    Restore,
}

/// Why a job gets advice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Reason {
    Blocked,
    Failing,
    Idle,
    /// Half the runs, or fewer, would catch its findings.
    Sparse,
    /// Most of its runs are on code that it has seen.
    Unchanged,
    Unused,
    /// It has earned its old schedule back.
    Recovered,
    /// A tracker that no article cited by its deadline.
    Uncited,
    /// A demoted tracker that passes again.
    Cited,
}

impl Proposal {
    pub fn new(job: &JobName, action: Action, reason: Reason, from: &str, to: Option<&str>, date: Date) -> Self {
        let (job, from, to) = (job.clone(), from.to_owned(), to.map(str::to_owned));
        Self { job, action, reason, from, to, status: Stage::Proposed, date, pull_request: None, was_closed: false }
    }

    pub fn is_open(&self) -> bool {
        self.status == Stage::Proposed
    }

    pub fn key(&self) -> ProposalKey {
        key(self.action, self.reason, &self.job)
    }
}

impl Action {
    /// Those that a pull request can carry out.
    const PROPOSED: [Self; 4] = [Self::Slow, Self::Gate, Self::Pause, Self::Restore];

    /// What the Demotion Queue calls it.
    fn step(self) -> Step {
        match self {
            Self::Pause => Step::Disable,
            Self::Restore => Step::Restore,
            _ => Step::Demote,
        }
    }
}

impl Reason {
    /// Whether the Demotion Queue keeps its proposals.
    pub fn is_of_trial(self) -> bool {
        matches!(self, Self::Uncited | Self::Cited)
    }

    pub fn is_trouble(self) -> bool {
        matches!(self, Self::Blocked | Self::Failing)
    }
}

/// It names the branch of the pull request.
pub fn key(action: Action, reason: Reason, job: &JobName) -> ProposalKey {
    match action {
        _ if reason.is_of_trial() => action.step().key(job),
        Action::Restore => ProposalKey(format!("restore-schedule/{job}")),
        _ => ProposalKey(format!("{action}/{job}")),
    }
}

/// The job whose proposal has this key, and whether the Demotion Queue keeps it.
pub fn job_of(wanted: &ProposalKey) -> Option<(JobName, bool)> {
    let job = wanted.0.split_once('/')?.1.parse().ok()?;
    let fits = |reason: &Reason| Action::PROPOSED.into_iter().any(|action| key(action, *reason, &job) == *wanted);
    let reason = [Reason::Uncited, Reason::Idle].into_iter().find(fits)?;
    Some((job, reason.is_of_trial()))
}
