//! `slow` and `pause`: one job's schedule, changed on request.

use serde::Serialize;

use crate::assess::Action;
use crate::change::{ChangeSet, Check, Decision, FileEdit, Repo};
use crate::fleet::StaleComment;
use crate::fleet::{Chain, Cron, Job, Jobs, Schedule, ScheduleEdit};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{one_line, shorten};
use crate::problem::{Problem, Problems};

pub struct Reschedule {
    /// As typed.
    pub job: String,
    pub target: Target,
}

pub enum Target {
    OneStepSlower,
    Cron(String),
    Paused,
}

#[derive(Debug, Serialize)]
pub struct Rescheduled {
    pub job: JobName,
    pub action: Action,
    pub file: RepoPath,
    pub from: String,
    /// `None` for a pause.
    pub to: Option<String>,
    #[serde(skip)]
    pub was_off: bool,
    /// The chain, where that was typed in place of a job.
    #[serde(skip)]
    pub named_chain: Option<JobName>,
    /// The edit in words.
    pub change: String,
    /// The chain whose schedule was changed, and its other members.
    pub chain: Option<JobName>,
    pub also_touches: Vec<JobName>,
    /// The chains that go on running the job.
    pub still_run_by: Vec<JobName>,
}

impl Check for Reschedule {
    type Observed = ();
    type Findings = Rescheduled;

    fn name(&self) -> &'static str {
        "schedule"
    }

    fn decide(&self, repo: &Repo, _: &()) -> anyhow::Result<Decision<Rescheduled>> {
        let mut warnings = Problems::default();
        let jobs = Jobs::load(&repo.snapshot, &repo.settings, &[], &mut warnings);
        warnings.stop_on_error()?;
        let (member, named_chain) = self.named_chain(&jobs).unzip();
        let job = member.map_or_else(|| jobs.find(&self.job), Ok)?;
        let name = named_chain.map_or(&job.name, |chain| &chain.name);
        let chain = named_chain.or(job.edited_chain());
        let schedule = chain.map(|chain| &chain.schedule).or(job.schedule.as_ref()).ok_or_else(|| {
            Problem::error(
                format!("`{}` has no schedule in this repository", job.name),
                "change it where it is started",
            )
        })?;
        let to = self.target.cron(name, schedule).map_err(|problem| problem.at(&schedule.file, schedule.line))?;
        let (action, edit) = match &to {
            Some(cron) => (Action::Slow, ScheduleEdit::to(&cron.to_string())),
            None => (Action::Pause, ScheduleEdit::switch(false)),
        };
        let is_off_already = action == Action::Pause && !schedule.starts_runs();
        let edit = ScheduleEdit { chain: chain.map(|chain| chain.name.clone()), ..edit };
        let edited = if is_off_already { Vec::new() } else { job.edit(&repo.snapshot, &edit)? };
        let stale = to.as_ref().and_then(|to| StaleComment::beside(&to.to_string(), schedule.line, edited.first()?));
        warnings.extend(stale.map(|StaleComment { file, line, text }| {
            Problem::warning(format!("the comment “{text}” may describe the old schedule"), "reword it").at(&file, line)
        }));
        let chains = job.chains_that_run_it().filter(|chain| chain.schedule.runs_a_month() > 0.0);
        let findings = Rescheduled {
            job: job.name.clone(),
            action,
            file: schedule.file.clone(),
            from: one_line(&schedule.text),
            was_off: is_off_already,
            named_chain: named_chain.map(|chain| chain.name.clone()),
            change: format!(
                "{}, to {}",
                schedule.in_words(),
                to.as_ref().map_or_else(|| "paused".to_owned(), Cron::in_words)
            ),
            to: to.map(|cron| cron.to_string()),
            chain: chain.map(|chain| chain.name.clone()),
            also_touches: chain
                .iter()
                .flat_map(|chain| &chain.members)
                .filter(|name| **name != job.name)
                .cloned()
                .collect(),
            still_run_by: chains
                .map(|other| other.name.clone())
                .filter(|other| Some(other) != chain.map(|chain| &chain.name))
                .collect(),
        };
        let subject = format!("chore(signal-verdict): {action} {name}");
        let changes = ChangeSet { subject, edits: edited.iter().map(FileEdit::from).collect(), ..ChangeSet::default() };
        Ok(Decision { findings, changes, warnings })
    }
}

impl Reschedule {
    /// With a member, through which it is moved. A job with a schedule and the same name comes first.
    fn named_chain<'a>(&self, jobs: &'a Jobs) -> Option<(&'a Job, &'a Chain)> {
        let name: JobName = self.job.parse().ok()?;
        let is_taken = jobs.get(&name).is_some_and(|job| job.schedule.is_some());
        let mut members = jobs.iter().flat_map(|job| job.chains_that_run_it().map(move |chain| (job, chain)));
        members.find(|(_, chain)| !is_taken && chain.name == name)
    }
}

impl Target {
    /// `None` for a pause.
    fn cron(&self, name: &JobName, schedule: &Schedule) -> Result<Option<Cron>, Problem> {
        let current = || {
            let cause = format!("`{name}` has no cron schedule: it is started by hand or by an event");
            schedule
                .crons
                .first()
                .ok_or_else(|| Problem::error(cause, "there is nothing to slow; give it a schedule first"))
        };
        match self {
            Self::Paused => Ok(None),
            Self::OneStepSlower if !schedule.enabled => {
                Err(Problem::error(format!("`{name}` is switched off, so it does not run"), "switch it on first"))
            }
            Self::OneStepSlower => {
                current()?;
                let remedy = format!("the next step is `signal-verdict pause {name}`");
                let slowest = || Problem::error(format!("`{name}` already runs monthly or less often"), remedy);
                schedule.one_step_slower().ok_or_else(slowest).map(Some)
            }
            Self::Cron(typed) => {
                let cause = format!("`{}` is not a cron schedule that this job's scheduler runs", shorten(typed, 60));
                let invalid = || {
                    Problem::error(cause, "give minute, hour, day, month and weekday as numbers, such as '0 6 * * 1'")
                };
                current()?.sibling(typed).filter(Cron::is_runnable).ok_or_else(invalid).map(Some)
            }
        }
    }
}
