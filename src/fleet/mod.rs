//! Who runs, when, making what and at what cost. Only an [`Adapter`] knows a fleet's files, cron dialect and edits.

mod activity;
pub mod aeon;
mod agentic;
mod archive;
mod articles;
mod cost;
mod cron;
mod dollars;
mod external;
mod family;
mod github;
mod history;
mod job;
mod jobs;
mod log;
pub mod outcome;
mod prices;
mod signature;
mod spending;
mod state;
mod steps;
mod template;
mod timetable;
mod tokens;
mod watchdog;
mod workflows;

use std::collections::BTreeMap;

pub use activity::{Activity, Charge, Failures, Outcome, Output, Run};
pub use aeon::{RunCount, RunRecords};
pub use articles::{Archive, Article, Audience, first_article_date};
pub use cost::Cost;
pub use cron::Cron;
pub use dollars::Dollars;
pub use github::GitHubRecords;
pub use history::{Author, History, LazyHistory, series_of};
pub use job::{Chain, FleetKind, Job, Schedule, ScheduleEdit, Work};
pub use jobs::Jobs;
pub use log::Log;
pub use prices::{Price, PriceSource, Prices};
pub use signature::Signature;
pub use spending::{Spending, Spent, WeekSpent};
pub use state::{Condition, State};
pub use template::Template;
pub use tokens::{TokenRow, Tokens};

use crate::formats::date::Period;
use crate::formats::name::JobName;
use crate::formats::text::Document;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;

/// One kind of scheduler.
trait Adapter: Send + Sync {
    fn kind(&self) -> FleetKind;

    fn jobs(&self, snapshot: &Snapshot, problems: &mut Problems) -> Vec<Job>;

    /// What each of its jobs did. Where a scheduler keeps no logs, the commits tell.
    fn activity(&self, reading: Reading<'_>, _problems: &mut Problems) -> BTreeMap<JobName, Activity> {
        history::activities(reading, self.kind())
    }

    /// The files that hold the job's schedule, with only the bytes changed that must be.
    fn edit(&self, job: &Job, edit: &ScheduleEdit) -> Result<Vec<Document>, Problem>;
}

/// What adapters and sources of use read from.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub snapshot: &'a Snapshot,
    pub settings: &'a Settings,
    pub jobs: &'a Jobs,
    /// It covers at least the period.
    pub archive: &'a Archive,
    pub records: &'a RunRecords,
    pub history: &'a LazyHistory,
    /// Whether each job's use is asked for or acted on, and so is worth a walk through the history.
    pub acts_on_use: bool,
    /// It ends today.
    pub period: Period,
}

/// The jobs of every scheduler in the repository.
pub struct Fleet {
    pub jobs: Jobs,
    pub history: LazyHistory,
    adapters: Vec<Box<dyn Adapter>>,
    github: GitHubRecords,
}

impl Fleet {
    /// `trackers` are the jobs under review, which no scheduler need know.
    pub fn load(snapshot: &Snapshot, settings: &Settings, trackers: &[JobName], problems: &mut Problems) -> Self {
        let mut adapters: Vec<Box<dyn Adapter>> = vec![
            Box::new(aeon::Aeon::load(snapshot, problems)),
            Box::new(agentic::Agentic { snapshot: snapshot.clone() }),
            Box::new(workflows::Workflows { snapshot: snapshot.clone() }),
        ];
        let mut jobs: Vec<Job> = adapters.iter().flat_map(|adapter| adapter.jobs(snapshot, problems)).collect();
        workflows::rename_namesakes(&mut jobs);
        let external = external::External::load(settings, &jobs, problems);
        jobs.extend(external.jobs(snapshot, problems));
        adapters.push(Box::new(external));
        for job in &mut jobs {
            job.work = settings.jobs.get(&job.name).and_then(|given| given.work).unwrap_or(job.work);
        }
        let jobs = Jobs::new(jobs, trackers).with_removed(RunRecords::names_in(snapshot));
        Self { jobs, history: LazyHistory::default(), adapters, github: GitHubRecords::default() }
    }

    pub fn activity(&self, reading: Reading<'_>, problems: &mut Problems) -> BTreeMap<JobName, Activity> {
        let mut activities = self.adapters.iter().flat_map(|adapter| adapter.activity(reading, problems)).collect();
        self.github.add_to(&mut activities, reading);
        activities
    }

    /// Adds what GitHub knows, such as that a workflow is switched off there.
    pub fn take_in(&mut self, github: &GitHubRecords) {
        self.jobs.switch_off(|job| github.is_switched_off(job));
        self.github = github.clone();
    }

    /// Whether commits tell anything that the files do not.
    pub fn needs_history(&self, snapshot: &Snapshot) -> bool {
        self.jobs.iter().any(|job| job.signature.commits || job.under_review && aeon::has_chain_outputs(snapshot))
    }

    /// Edits the job's [leading schedule](Job::leading_schedule), which may be a chain's.
    pub fn edit_leading(&self, job: &Job, edit: &ScheduleEdit) -> Result<Vec<Document>, Problem> {
        self.edit(
            &job.name,
            &ScheduleEdit { chain: job.edited_chain().map(|chain| chain.name.clone()), ..edit.clone() },
        )
    }

    pub fn edit(&self, name: &JobName, edit: &ScheduleEdit) -> Result<Vec<Document>, Problem> {
        let unscheduled = || Problem::error(format!("`{name}` has no schedule here"), "change it where it is started");
        let job = self.jobs.get(name).ok_or_else(unscheduled)?;
        self.adapters.iter().find(|adapter| adapter.kind() == job.fleet).ok_or_else(unscheduled)?.edit(job, edit)
    }
}
