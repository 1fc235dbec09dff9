//! Anything that runs on a schedule.

use serde::Serialize;

use super::profile::Profile;
use super::surroundings::Surroundings;
use super::{Cron, Signature};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
pub use crate::settings::Work;

#[derive(Debug, Clone)]
pub struct Job {
    pub name: JobName,
    pub fleet: FleetKind,
    pub work: Work,
    /// The workflow file that GitHub runs.
    pub file: Option<RepoPath>,
    pub signature: Signature,
    pub profile: Profile,
    /// Other names that logs and files may give it.
    pub titles: Vec<String>,
    pub description: String,
    pub tags: Vec<String>,
    /// The whole text that tells it what to do, or nothing.
    pub instructions: String,
    /// The file where its instructions start.
    pub source: Option<RepoPath>,
    /// Its own, apart from those of its chains.
    pub schedule: Option<Schedule>,
    /// The chains that run it or hand its output on.
    pub chains: Vec<Chain>,
    pub under_review: bool,
    pub(super) surroundings: Surroundings,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FleetKind {
    Aeon,
    Workflow,
    Agentic,
    /// Named by the user, and started by a scheduler that we cannot see.
    External,
}

#[derive(Debug, Clone)]
pub struct Schedule {
    pub file: RepoPath,
    pub line: usize,
    pub enabled: bool,
    /// As written, without quotes. Empty if there is none.
    pub text: String,
    /// Empty for a job that is started by hand or by an event.
    pub crons: Vec<Cron>,
    /// Further crons that only try again where a run was dropped or failed, so that no more work is due at them.
    pub catch_ups: Vec<Cron>,
}

/// Jobs that run one after another, on a schedule of their own.
#[derive(Debug, Clone)]
pub struct Chain {
    pub name: JobName,
    pub schedule: Schedule,
    pub members: Vec<JobName>,
    /// The jobs whose output a step is handed.
    pub consumed: Vec<JobName>,
    /// The members that run only when their step's condition holds.
    pub conditional: Vec<JobName>,
}

/// What is `None` stays as it is.
#[derive(Debug, Clone, Default)]
pub struct ScheduleEdit {
    pub schedule: Option<String>,
    pub enabled: Option<bool>,
    /// Whether a scheduled run is skipped when the code has not changed.
    pub gate: Option<bool>,
    pub model: Option<String>,
    /// The edit is to this chain of the job, not to its own schedule.
    pub chain: Option<JobName>,
}

impl Job {
    pub fn new(name: JobName, fleet: FleetKind) -> Self {
        Self {
            name,
            fleet,
            work: Work::Content,
            file: None,
            signature: Signature::default(),
            profile: Profile::default(),
            titles: Vec::new(),
            description: String::new(),
            tags: Vec::new(),
            instructions: String::new(),
            source: None,
            schedule: None,
            chains: Vec::new(),
            under_review: false,
            surroundings: Surroundings::default(),
        }
    }

    /// Its name, with the capitals that its workflow's file has.
    pub fn spelled(&self) -> &str {
        let stem = self.file.as_ref().and_then(|file| file.file_name().split('.').next());
        stem.filter(|stem| stem.to_lowercase() == self.name.as_str()).unwrap_or(self.name.as_str())
    }

    pub fn is_ops(&self) -> bool {
        self.tags.iter().any(|tag| tag == "meta" || tag == "ops")
    }

    pub fn is_enabled(&self) -> bool {
        self.schedule.as_ref().is_some_and(|schedule| schedule.enabled)
    }

    /// The runs in an average month that its own schedule starts.
    pub fn own_runs(&self) -> f64 {
        self.schedule.as_ref().map_or(0.0, Schedule::runs_a_month)
    }

    /// Those that chains start, whatever its own schedule says.
    pub fn chained_runs(&self) -> f64 {
        self.chains_that_run_it().fold(0.0, |runs, chain| runs + chain.schedule.runs_a_month())
    }

    /// The schedule that an edit changes: its own if that starts any runs, and else its busiest chain's.
    pub fn leading_schedule(&self) -> Option<&Schedule> {
        self.leading_chain()
            .map(|chain| &chain.schedule)
            .or(self.schedule.as_ref())
            .filter(|schedule| schedule.starts_runs())
    }

    /// The leading schedule or, for a job that no longer runs, the one that was switched off.
    pub fn edited_schedule(&self) -> Option<&Schedule> {
        self.edited_chain().map(|chain| &chain.schedule).or(self.schedule.as_ref())
    }

    /// The schedule that `edit` is to.
    pub fn schedule_in(&self, edit: &ScheduleEdit) -> Option<&Schedule> {
        match &edit.chain {
            Some(name) => self.chains.iter().find(|chain| chain.name == *name).map(|chain| &chain.schedule),
            None => self.schedule.as_ref(),
        }
    }

    pub fn edited_chain(&self) -> Option<&Chain> {
        let paused = || self.chains_that_run_it().next().filter(|_| self.leading_schedule().is_none());
        self.leading_chain().or_else(paused)
    }

    /// A job that only the settings name is scheduled where we cannot edit.
    pub fn can_be_edited(&self) -> bool {
        self.fleet != FleetKind::External
    }

    pub fn leading_chain(&self) -> Option<&Chain> {
        let chains = self.chains_that_run_it().filter(|chain| chain.schedule.starts_runs());
        let busiest = chains.max_by(|a, b| a.schedule.runs_a_month().total_cmp(&b.schedule.runs_a_month()));
        busiest.filter(|_| !self.schedule.as_ref().is_some_and(Schedule::starts_runs))
    }

    /// Those that start runs of it: its own, and its chains'.
    pub fn schedules(&self) -> impl Iterator<Item = &Schedule> {
        self.schedule.iter().chain(self.chains_that_run_it().map(|chain| &chain.schedule)).filter(|it| it.starts_runs())
    }

    pub fn chains_that_run_it(&self) -> impl Iterator<Item = &Chain> {
        self.chains.iter().filter(|chain| chain.members.contains(&self.name))
    }
}

impl Schedule {
    pub fn starts_runs(&self) -> bool {
        self.enabled && !self.crons.is_empty()
    }

    #[cfg(test)]
    pub fn example(text: &str) -> Self {
        let dialect = super::cron::Dialect {
            steps_from_zero: false,
            least_minutes_apart: 5,
            either_day_matches: true,
            reads_names: true,
        };
        let crons = Cron::parse(text, dialect).into_iter().collect();
        Self {
            file: RepoPath::fixed("schedule.yml"),
            line: 1,
            enabled: true,
            text: text.to_owned(),
            crons,
            catch_ups: Vec::new(),
        }
    }

    pub fn runs_a_month(&self) -> f64 {
        self.crons.iter().filter(|_| self.enabled).fold(0.0, |runs, cron| runs + cron.runs_a_month())
    }
}

impl ScheduleEdit {
    pub fn to(schedule: &str) -> Self {
        Self { schedule: Some(schedule.to_owned()), ..Self::default() }
    }

    pub fn switch(enabled: bool) -> Self {
        Self { enabled: Some(enabled), ..Self::default() }
    }
}
