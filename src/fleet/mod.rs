//! Who runs, when, making what and at what cost. Only an [`Adapter`] knows a fleet's files, cron dialect and edits.

mod activity;
mod aeon;
mod agentic;
mod articles;
mod comment;
mod cron;
mod dollars;
mod external;
mod family;
mod framework;
mod github;
mod history;
mod job;
mod jobs;
mod log;
pub mod outcome;
mod prices;
mod profile;
mod records;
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
pub use articles::{Archive, Article, Audience, first_article_date, legible};
pub use comment::StaleComment;
pub use cron::Cron;
pub use dollars::Dollars;
pub use framework::{Framework, OutputVersion};
pub use github::GitHubRecords;
pub use history::{Author, History, series_of};
pub use job::{Chain, FleetKind, Job, Schedule, ScheduleEdit, Work};
pub use jobs::Jobs;
pub use log::{LOG_FOLDER, Log, daily_logs, latest_logs};
pub use prices::{Price, PriceSource, Prices};
pub use profile::{Input, OUTSIDE_INPUT, Profile, Signature};
pub use records::RunRecords;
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

    /// Adds what starts what, once every adapter's jobs are known.
    fn link(&self, _snapshot: &Snapshot, _jobs: &mut [Job], _problems: &mut Problems) {}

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

    fn framework(&self) -> Option<&dyn Framework> {
        None
    }
}

const ADAPTERS: [&dyn Adapter; 4] = [&aeon::Aeon, &agentic::Agentic, &workflows::Workflows, &external::External];

/// Every framework that we know, whether or not a repository has it.
pub fn frameworks() -> impl Iterator<Item = &'static dyn Framework> {
    ADAPTERS.into_iter().filter_map(Adapter::framework)
}

/// The one whose schedule file the repository has.
pub fn framework_of(snapshot: &Snapshot) -> Option<&'static dyn Framework> {
    frameworks().find(|framework| framework.is_present(snapshot))
}

/// The files that make a plain folder the root of a repository.
pub fn root_markers() -> Vec<&'static str> {
    frameworks().map(Framework::schedule_file).collect()
}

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
        for adapter in ADAPTERS {
            adapter.link(snapshot, &mut jobs, problems);
        }
        for job in &mut jobs {
            job.work = settings.jobs.get(&job.name).and_then(|given| given.work).unwrap_or(job.work);
            job.surroundings = surroundings::Surroundings::new(&shared);
        }
        let recorded = ADAPTERS.into_iter().flat_map(|adapter| {
            let names = adapter.framework().into_iter().flat_map(|framework| framework.recorded_names(snapshot));
            names.map(|name| (name, adapter.kind()))
        });
        Self::new(jobs, recorded.collect()).reviewing(trackers)
    }

    /// Whether commits tell anything that the files do not, such as when a workflow got its schedule.
    pub fn need_history(&self, snapshot: &Snapshot) -> bool {
        self.iter().any(|job| job.file.is_some() || job.signature.commits)
            || frameworks().any(|framework| framework.needs_history(snapshot, self))
    }
}

impl Fleet {
    /// Reads `days`, and earlier ones where the rules need more runs. `trackers` are the jobs under review.
    pub fn load(repo: &Repo, trackers: &[JobName], days: Period, problems: &mut Problems) -> Self {
        Self::of_jobs(repo, Jobs::load(&repo.snapshot, &repo.settings, trackers, problems), days, problems)
    }

    pub fn of_jobs(repo: &Repo, jobs: Jobs, days: Period, problems: &mut Problems) -> Self {
        let Repo { snapshot, settings, .. } = repo;
        let period = jobs.period_with(days);
        let archive = Archive::load(snapshot, settings, &jobs, period, problems);
        let mut records = frameworks().map(|framework| framework.records(snapshot, period.to, problems));
        let records = records.find(|records| records.kept).unwrap_or(RunRecords { today: period.to, ..<_>::default() });
        Self::of(repo, jobs, archive, records, period)
    }

    /// What [`Self::load`] would give once `init` has set up `repo` and `trackers`. `self` covers all of `days`.
    pub fn set_up(self, repo: &Repo, trackers: &[JobName], days: Period, problems: &mut Problems) -> Self {
        let Repo { snapshot, settings, .. } = repo;
        let meanings = self.jobs.meanings();
        let jobs = self.jobs.reviewing(trackers);
        let period = jobs.period_with(days);
        let archive = if jobs.meanings() == meanings {
            self.archive.sorted_again(snapshot, settings, &jobs, period, problems)
        } else {
            Archive::load(snapshot, settings, &jobs, period, problems)
        };
        Self::of(repo, jobs, archive, self.records, period)
    }

    fn of(repo: &Repo, jobs: Jobs, archive: Archive, records: RunRecords, period: Period) -> Self {
        let (github, commits, history) = Default::default();
        Self { repo: repo.clone(), jobs, archive, records, period, github, commits, history }
    }

    pub fn with_github(mut self, github: &GitHubRecords) -> Self {
        self.jobs.switch_off(|job| github.is_switched_off(job));
        Self { github: github.clone(), ..self }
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

    /// A skill's runs come from logs and records. Commits and GitHub tell those of any other job.
    pub fn is_skill(&self) -> bool {
        self.adapter().framework().is_some()
    }

    fn adapter(&self) -> &'static dyn Adapter {
        ADAPTERS.into_iter().find(|adapter| adapter.kind() == self.fleet).unwrap_or(&external::External)
    }
}
