//! One job in full: its verdict, and the runs, outputs and uses behind it.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::checks::verdict::jobs::{JobSummary, JobVerdict};
use crate::fleet::{Job, Run};
use crate::formats::date::Period;
use crate::formats::path::RepoPath;
use crate::usage::Use;

#[derive(Debug, Serialize)]
pub struct JobReport {
    #[serde(flatten)]
    pub summary: JobSummary,
    pub runs: Vec<JudgedRun>,
    pub outputs: BTreeSet<RepoPath>,
    pub uses: Vec<Use>,
}

#[derive(Debug, Serialize)]
pub struct JudgedRun {
    #[serde(flatten)]
    pub run: Run,
    /// What the judge recorded of a session of this job on that day.
    pub judge: Option<String>,
}

impl JobReport {
    pub fn of(job: &Job, verdict: &JobVerdict, period: Period) -> Self {
        let outputs = verdict.activity.outputs.iter().filter(|output| period.contains(output.date));
        Self {
            summary: JobSummary::of(job, verdict),
            runs: verdict
                .activity
                .runs
                .iter()
                .filter(|run| period.contains(run.date))
                .map(|run| JudgedRun { run: run.clone(), judge: None })
                .collect(),
            outputs: outputs.map(|output| output.path.clone()).collect(),
            uses: verdict.usage.uses.iter().filter(|found| period.contains(found.date)).cloned().collect(),
        }
    }
}
