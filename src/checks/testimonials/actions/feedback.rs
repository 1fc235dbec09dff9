use serde::Serialize;

use crate::change::{ChangeSet, Check, Decision, Repo};
use crate::checks::testimonials::gate;
use crate::checks::testimonials::logs::{self, Remedied, RunStamp};
use crate::problem::Problems;

/// A line for the loader's feedback log. It is a remark on a run and not a run, so it has no eval.
#[derive(Clone, Serialize)]
pub struct Feedback {
    pub line: String,
}

impl Feedback {
    pub fn new(stamp: &RunStamp, note: &str, remedied: Option<Remedied>) -> anyhow::Result<Self> {
        let note =
            gate::required(Some(note), "NOTE", "say what was missing or fixed").map_err(|refusal| refusal.problem)?;
        Ok(Self { line: logs::feedback_line(stamp, note, remedied) })
    }
}

impl Check for Feedback {
    type Observed = ();
    type Findings = Self;

    fn name(&self) -> &'static str {
        super::NAME
    }

    fn decide(&self, repo: &Repo, _: &()) -> anyhow::Result<Decision<Self>> {
        let edits = vec![logs::feedback(&repo.snapshot, &self.line)?];
        let changes =
            ChangeSet { subject: "Log feedback on the testimonial scan".to_owned(), edits, ..ChangeSet::default() };
        Ok(Decision { findings: self.clone(), changes, warnings: Problems::default() })
    }
}
