//! Aeon: skills in `skills/`, scheduled by `aeon.yml`, with their logs and run records under `memory/`.

mod activity;
mod chain_outputs;
mod earlier;
mod pairing;
mod records;
mod runner;
mod schedule_file;
mod skills;
mod starters;

use std::collections::{BTreeMap, BTreeSet};

use self::records::COUNTS_FILE;
use self::schedule_file::{SCHEDULE_FILE, ScheduleFile};
use super::cron::Dialect;
use super::watchdog::is_watchdog;
use super::{Activity, Adapter, Chain, Fleet, FleetKind, Input, Job, Schedule, ScheduleEdit, Work};
use super::{Framework, Jobs, OutputVersion, RunRecords, workflows};
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::Document;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;

/// Forks disagree on whether a day and a weekday must both match. This takes the rarer reading, so that an edit
/// based on it never adds runs.
const DIALECT: Dialect =
    Dialect { steps_from_zero: true, least_minutes_apart: 1, either_day_matches: false, reads_names: false };

pub(super) struct Aeon;

impl Adapter for Aeon {
    fn kind(&self) -> FleetKind {
        FleetKind::Aeon
    }

    fn jobs(&self, snapshot: &Snapshot, _: &Settings, _: &[Job], problems: &mut Problems) -> Vec<Job> {
        let mut jobs: BTreeMap<JobName, Job> = skills::load(snapshot, self.is_present(snapshot), problems)
            .into_iter()
            .map(|job| (job.name.clone(), job))
            .collect();
        let document = problems.keep(snapshot.document(&RepoPath::fixed(SCHEDULE_FILE))).flatten();
        let runner = runner::RunnerSettings::of(document.as_ref().map_or("", Document::text));
        let file = document.clone().map(ScheduleFile::parse);
        let unlisted = |name: &JobName| Job::new(name.clone(), FleetKind::Aeon);
        for (name, schedule) in file.iter().flat_map(ScheduleFile::schedules) {
            problems.extend(never_fires(name, &schedule));
            jobs.entry(name.clone()).or_insert_with(|| unlisted(name)).schedule = Some(schedule);
        }
        for (chain, involved) in file.iter().flat_map(ScheduleFile::chains) {
            let chain = Chain { conditional: runner.conditional_in(&chain), ..chain };
            for name in involved {
                jobs.entry(name.clone()).or_insert_with(|| unlisted(name)).chains.push(chain.clone());
            }
        }
        for job in jobs.values_mut() {
            (job.profile.uses_model, job.profile.input) = (true, Input::Outside);
            job.profile.model = runner.model_of(job.schedule.as_ref());
            if is_watchdog(job.name.as_str(), &job.description) {
                job.work = Work::Watchdog;
            }
        }
        jobs.into_values().collect()
    }

    fn link(&self, snapshot: &Snapshot, jobs: &mut [Job], problems: &mut Problems) {
        if self.is_present(snapshot) {
            let with_text = |job, _: &_, text: &str, _: &mut _| Some(Job { instructions: text.to_owned(), ..job });
            let timed =
                workflows::scheduled(snapshot, FleetKind::Workflow, |_| true, &mut Problems::default(), with_text);
            starters::add_starters(jobs, &timed, problems);
        }
    }

    fn activity(&self, fleet: &Fleet, _: &mut Problems) -> BTreeMap<JobName, Activity> {
        activity::read(fleet)
    }

    fn edit(&self, snapshot: &Snapshot, job: &Job, edit: &ScheduleEdit) -> Result<Vec<Document>, Problem> {
        starters::refusal(job, edit)?;
        schedule_file::refusal(snapshot, job, edit)?;
        let file = snapshot.document(&RepoPath::fixed(SCHEDULE_FILE))?.map(ScheduleFile::parse);
        let edited = file.as_ref().and_then(|file| match &edit.chain {
            Some(chain) => file.edited_chain(chain, edit),
            None => file.edited(&job.name, edit),
        });
        edited.map(|file| vec![file]).ok_or_else(|| schedule_file::no_schedule(&job.name))
    }

    /// One file holds every skill, so parsing it for each would grow with the square of their number.
    fn rehearse(&self, snapshot: &Snapshot, job: &Job, edit: &ScheduleEdit) -> Result<(), Problem> {
        starters::refusal(job, edit)?;
        let is_resuming = edit.enabled == Some(true);
        if is_resuming { self.edit(snapshot, job, edit).map(drop) } else { schedule_file::refusal(snapshot, job, edit) }
    }

    fn framework(&self) -> Option<&dyn Framework> {
        Some(self)
    }
}

impl Framework for Aeon {
    fn schedule_file(&self) -> &'static str {
        SCHEDULE_FILE
    }

    fn counts_file(&self) -> &'static str {
        COUNTS_FILE
    }

    fn source_of(&self, skill: &JobName) -> RepoPath {
        RepoPath::fixed(format!("skills/{skill}/SKILL.md"))
    }

    fn subject_prefix(&self) -> &'static str {
        "[Aeon]"
    }

    fn weekly_workflow(&self) -> &'static str {
        include_str!("../../../examples/workflows/weekly.yml")
    }

    fn records(&self, snapshot: &Snapshot, today: Date, problems: &mut Problems) -> RunRecords {
        records::load(snapshot, today, problems)
    }

    fn recorded_names(&self, snapshot: &Snapshot) -> BTreeSet<JobName> {
        records::names_in(snapshot)
    }

    fn chain_outputs<'a>(
        &self,
        snapshot: &Snapshot,
        jobs: &'a Jobs,
        period: Period,
        problems: &mut Problems,
    ) -> Vec<OutputVersion<'a>> {
        chain_outputs::chain_outputs(snapshot, jobs, period, problems)
    }

    fn last_chain_output(&self, snapshot: &Snapshot, skill: &JobName, problems: &mut Problems) -> String {
        chain_outputs::last_chain_output(snapshot, skill, problems)
    }

    /// Its commits tell how runs ended wherever it counts them in a file, and hold the earlier chain outputs.
    fn needs_history(&self, snapshot: &Snapshot, jobs: &Jobs) -> bool {
        self.is_present(snapshot) && snapshot.exists(&RepoPath::fixed(COUNTS_FILE))
            || jobs.iter().any(|job| job.under_review) && chain_outputs::has_chain_outputs(snapshot)
    }
}

/// A schedule that is meant as cron, and that Aeon does not read as one.
fn never_fires(name: &JobName, schedule: &Schedule) -> Option<Problem> {
    let is_meant_as_cron = schedule.text.starts_with(|c: char| c.is_ascii_digit() || c == '*' || c == '@');
    (schedule.enabled && is_meant_as_cron && !schedule.crons.iter().any(|cron| cron.is_runnable())).then(|| {
        let text = crate::formats::text::shorten(&schedule.text, 60);
        let cause = if schedule.runs_a_month() > 0.0 {
            format!("only newer versions of Aeon read the schedule `{text}` of `{name}`")
        } else {
            format!("Aeon may never start `{name}` on the schedule `{text}`")
        };
        Problem::warning(cause, "write five fields of numbers, with 0 for Sunday: `1-5`, not `MON-FRI`")
            .at(&schedule.file, schedule.line)
    })
}
