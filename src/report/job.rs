//! One job in full: its verdict, and the runs, outputs and uses behind it.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::checks::judge::{Answer, Recorded};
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
    pub judge: Option<Judged>,
}

#[derive(Debug, Serialize)]
pub struct Judged {
    applied: Answer,
    completed: Answer,
}

impl std::fmt::Display for Judged {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "applied {}, completed {}", self.applied, self.completed)
    }
}

impl JobReport {
    pub fn of(job: &Job, verdict: &JobVerdict, judged: &[Recorded], period: Period) -> Self {
        let judge_on = |day| {
            let found = judged.iter().find(|found| found.job == job.name && found.date == Some(day))?;
            Some(Judged { applied: found.applied, completed: found.completed })
        };
        let outputs = verdict.activity.outputs.iter().filter(|output| period.contains(output.date));
        Self {
            summary: JobSummary::of(job, verdict),
            runs: verdict
                .activity
                .runs
                .iter()
                .filter(|run| period.contains(run.date))
                .map(|run| JudgedRun { run: run.clone(), judge: judge_on(run.date) })
                .collect(),
            outputs: outputs.map(|output| output.path.clone()).collect(),
            uses: verdict.usage.uses.iter().filter(|found| period.contains(found.date)).cloned().collect(),
        }
    }
}
