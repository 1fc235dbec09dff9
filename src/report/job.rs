//! One job in full: its verdict, and the runs, outputs and uses behind it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::tracking::Tracking;
use crate::assess::Assessment;
use crate::checks::judge::{Answer, Recorded};
use crate::fleet::{Run, State};
use crate::formats::date::{Date, Period};
use crate::formats::path::RepoPath;
use crate::formats::text::shorten;
use crate::usage::{Place, Use};
use crate::verdict::Verdict;

#[derive(Serialize)]
pub struct JobReport {
    #[serde(flatten)]
    pub summary: Assessment,
    pub runs: Vec<JudgedRun>,
    /// Each with the last commit that wrote it, if it may be gone since.
    #[serde(serialize_with = "paths_alone")]
    pub outputs: BTreeMap<RepoPath, Option<String>>,
    pub items: Vec<OpenedItem>,
    pub uses: Vec<Use>,
    /// The outward articles that it wrote.
    pub articles_written: usize,

    pub tracker: Option<Tracking>,
}

fn paths_alone<S: serde::Serializer>(outputs: &BTreeMap<RepoPath, Option<String>>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(outputs.keys())
}

/// An issue, pull request or discussion that the job opened.
#[derive(Debug, Serialize)]
pub struct OpenedItem {
    pub date: Date,
    pub kind: &'static str,
    pub number: u64,
    pub title: String,
    pub url: String,
    pub used: bool,
}

#[derive(Debug, Serialize)]
pub struct JudgedRun {
    #[serde(flatten)]
    pub run: Run,
    /// What the judge recorded of a session of this job on that day.
    pub judge: Option<Judged>,
    /// The start of its section of the log. Only the page shows it.
    #[serde(skip)]
    pub excerpt: Vec<String>,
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
    pub fn of(job: &Assessment, verdict: &Verdict, judged: &[Recorded], period: Period) -> Self {
        let judge_on = |day| {
            let found = judged.iter().find(|found| found.job == job.name && found.date == Some(day))?;
            Some(Judged { applied: found.applied, completed: found.completed })
        };
        let outputs = job.activity.outputs.iter().filter(|output| period.contains(output.date));
        let used: BTreeSet<&String> = job
            .usage
            .uses
            .iter()
            .filter_map(|it| if let Place::Url(url) = &it.place { Some(url) } else { None })
            .collect();
        let items = job.activity.items.iter().filter(|item| period.contains(item.date())).map(|item| OpenedItem {
            date: item.date(),
            kind: item.kind.noun(),
            number: item.number,
            title: shorten(&item.title, 160),
            url: item.url.clone(),
            used: used.contains(&item.url),
        });
        Self {
            items: items.collect(),
            summary: job.clone(),
            articles_written: verdict
                .evidence
                .outward_in(period)
                .filter(|it| it.owner.as_ref() == Some(&job.name))
                .count(),

            tracker: Tracking::of(job, verdict),
            runs: job
                .activity
                .runs
                .iter()
                .filter(|run| period.contains(run.date))
                .map(|run| JudgedRun { run: run.clone(), judge: judge_on(run.date), excerpt: Vec::new() })
                .collect(),
            outputs: outputs.map(|output| (output.path.clone(), output.commit.map(|id| id.to_string()))).collect(),
            uses: job.usage.uses.iter().filter(|found| period.contains(found.date)).cloned().collect(),
        }
    }

    /// The day on which it broke or stopped, if it has.
    pub fn trouble_since(&self) -> Option<Date> {
        let is_in_trouble = matches!(self.summary.output, State::Blocked | State::Failing | State::Stopped);
        self.summary.output_since.filter(|_| is_in_trouble)
    }
}
