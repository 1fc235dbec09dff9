//! Who runs, when, making what and at what cost. Only an [`Adapter`] knows a fleet's files, cron dialect and edits.

mod activity;
pub mod aeon;
mod agentic;
mod archive;
mod articles;
mod comment;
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
mod profile;
mod signature;
mod state;
mod steps;
mod surroundings;
mod template;
mod ties;
mod timetable;
mod timing;
mod tokens;
mod watchdog;
mod workflows;

use std::collections::BTreeMap;

pub use activity::{Activity, Cost, Coverage, Failures, Outcome, Output, Run, Start};
pub use aeon::RunRecords;
pub use articles::{Archive, Article, Audience, first_article_date, legible};
pub use comment::StaleComment;
pub use cron::Cron;
pub use dollars::Dollars;
pub use github::GitHubRecords;
pub use history::{Author, History, series_of};
pub use job::{Chain, FleetKind, Job, Schedule, ScheduleEdit, Work};
pub use jobs::Jobs;
pub use log::Log;
pub use prices::{Price, PriceSource, Prices};
pub use profile::{Input, Profile};
pub use signature::Signature;
pub use state::{Condition, State};
pub use template::Template;
pub use ties::Obstacle;
pub use tokens::{TokenRow, Tokens};

use crate::change::Repo;
use crate::formats::date::Period;
use crate::formats::name::JobName;
use crate::formats::text::Document;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;
use std::sync::OnceLock;

/// One kind of scheduler.
trait Adapter: Send + Sync {
    fn kind(&self) -> FleetKind;

    /// `known` are the jobs of the adapters before it.
    fn jobs(&self, snapshot: &Snapshot, settings: &Settings, known: &[Job], problems: &mut Problems) -> Vec<Job>;

    /// What each of its jobs did. Where a scheduler keeps no logs, the commits tell.
    fn activity(&self, fleet: &Fleet, _problems: &mut Problems) -> BTreeMap<JobName, Activity> {
        history::activities(fleet, self.kind())
    }

    /// The files that hold the job's schedule, with only the bytes changed that must be.
    fn edit(&self, snapshot: &Snapshot, job: &Job, edit: &ScheduleEdit) -> Result<Vec<Document>, Problem>;

    /// Why [`Self::edit`] would fail.
    fn rehearse(&self, snapshot: &Snapshot, job: &Job, edit: &ScheduleEdit) -> Result<(), Problem> {
        self.edit(snapshot, job, edit).map(drop)
    }

    /// The file that holds the instructions of one of its jobs, where it is not a workflow.
    fn source_of(&self, _name: &JobName) -> Option<crate::formats::path::RepoPath> {
        None
    }
}

const ADAPTERS: [&dyn Adapter; 4] = [&aeon::Aeon, &agentic::Agentic, &workflows::Workflows, &external::External];

/// The repository's jobs, and all that tells what they did in a period.
pub struct Fleet {
    pub repo: Repo,
    pub jobs: Jobs,
    /// It covers at least the period.
    pub archive: Archive,
    pub records: RunRecords,
    /// It ends today.
    pub period: Period,
    github: GitHubRecords,
    commits: OnceLock<Option<std::sync::Arc<crate::repo::Commits>>>,
    history: OnceLock<Option<History>>,
}

impl Jobs {
    /// Those of every scheduler. `trackers` are the jobs under review, which no scheduler need know.
    pub fn load(snapshot: &Snapshot, settings: &Settings, trackers: &[JobName], problems: &mut Problems) -> Self {
        let mut jobs = Vec::new();
        for adapter in ADAPTERS {
            let found = adapter.jobs(snapshot, settings, &jobs, problems);
            jobs.extend(found);
            workflows::rename_namesakes(&mut jobs);
        }
        let shared = std::sync::Arc::new(snapshot.clone());
        if aeon::is_present(snapshot) {
            let with_text = |job, _: &_, text: &str, _: &mut _| Some(Job { instructions: text.to_owned(), ..job });
            let timed =
                workflows::scheduled(snapshot, FleetKind::Workflow, |_| true, &mut Problems::default(), with_text);
            aeon::add_starters(&mut jobs, &timed, problems);
        }
        workflows::add_followers(snapshot, &mut jobs);
        for job in &mut jobs {
            job.work = settings.jobs.get(&job.name).and_then(|given| given.work).unwrap_or(job.work);
            job.surroundings = surroundings::Surroundings::new(&shared);
        }
        Self::new(jobs, trackers).with_removed(RunRecords::names_in(snapshot))
    }

    /// Whether commits tell anything that the files do not, such as when a workflow got its schedule.
    pub fn need_history(&self, snapshot: &Snapshot) -> bool {
        aeon::commits_its_runs(snapshot)
            || self.iter().any(|job| {
                job.file.is_some() || job.signature.commits || job.under_review && aeon::has_chain_outputs(snapshot)
            })
    }
}

impl Fleet {
    pub fn new(
        repo: &Repo,
        mut jobs: Jobs,
        archive: Archive,
        github: &GitHubRecords,
        period: Period,
        problems: &mut Problems,
    ) -> Self {
        jobs.switch_off(|job| github.is_switched_off(job));
        let records = RunRecords::load(&repo.snapshot, period.to, problems);
        Self {
            repo: repo.clone(),
            jobs,
            archive,
            records,
            period,
            github: github.clone(),
            commits: OnceLock::new(),
            history: OnceLock::new(),
        }
    }

    pub fn activity(&self, problems: &mut Problems) -> BTreeMap<JobName, Activity> {
        let mut activities = ADAPTERS.iter().flat_map(|adapter| adapter.activity(self, problems)).collect();
        self.github.add_to(&mut activities, self);
        problems.extend(self.github.warning());
        for job in self.jobs.iter() {
            activities.entry(job.name.clone()).and_modify(|activity| activity.mark_catch_ups(job, self.period));
        }
        activities
    }
}

impl Job {
    /// The files that change. An edit is to the job's own schedule unless it names a chain.
    pub fn edit(&self, snapshot: &Snapshot, edit: &ScheduleEdit) -> Result<Vec<Document>, Problem> {
        self.adapter().edit(snapshot, self, edit)
    }

    fn adapter(&self) -> &'static dyn Adapter {
        ADAPTERS.into_iter().find(|adapter| adapter.kind() == self.fleet).unwrap_or(&external::External)
    }
}
