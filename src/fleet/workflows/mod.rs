//! GitHub workflows that have a `schedule`.

mod agent;
mod cues;
pub(super) mod gate;
mod input;
mod inputs;
mod matrix;
mod messages;
mod profile;
mod program;
mod reschedule;
mod sources;
mod starts;
mod triggers;
mod words;

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::de::IgnoredAny;

pub(super) use self::agent::Agent;
pub(super) use self::cues::{Doing, waits_for_change, work};
pub(super) use self::input::of_agent as input_of_agent;
use self::program::Program;
pub(super) use self::program::runners_of_lock;
pub(super) use self::reschedule::{cron_test, paused, reschedule};
pub(super) use self::starts::started;
pub(super) use self::triggers::{PAUSED, Triggers, block, resumed, schedule_block};
use super::cron::Dialect;
use super::{Adapter, Cron, FleetKind, Job, Jobs, Profile, Schedule, ScheduleEdit, Signature, framework_of};
use crate::formats::limits::{Limit, Limits};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{Document, shorten, slug};
use crate::formats::yaml;
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;

pub const FOLDER: &str = ".github/workflows";
pub const LOCK_ENDING: &str = ".lock.yml";
/// Between the crons of a workflow that has several.
const CRON_SEPARATOR: &str = "; ";
const DIALECT: Dialect =
    Dialect { steps_from_zero: false, least_minutes_apart: 5, either_day_matches: true, reads_names: true };
const OUR_NAME: &str = "signal-verdict";
/// gh-aw generates it, to close what has expired.
const GENERATED: &str = "agentics-maintenance.yml";

pub(super) struct Workflows;

impl Adapter for Workflows {
    fn kind(&self) -> FleetKind {
        FleetKind::Workflow
    }

    fn jobs(&self, snapshot: &Snapshot, _: &Settings, _: &[Job], problems: &mut Problems) -> Vec<Job> {
        let is_plain = |name: &str| !name.ends_with(LOCK_ENDING) && name != GENERATED;
        let runner = framework_of(snapshot).map(|framework| framework.schedule_file());
        scheduled(snapshot, FleetKind::Workflow, is_plain, problems, |job, file, text, problems| {
            let program = Program::read(snapshot, file, text, problems);
            let runs_skills = runner.is_some_and(|name| file.file_name() == name || program.text.contains(name));
            let signature = cues::signature(&program);
            let uses_model = profile::uses_model(&program);
            // A digest may run this program as one of its steps.
            let is_ours =
                file.file_name().starts_with(OUR_NAME) || program.text.contains(OUR_NAME) && !signature.commits;
            let named = format!("{} {}", job.name, program.title.as_deref().unwrap_or_default());
            (!(is_ours || runs_skills)).then(|| Job {
                work: work(&named, Doing::of(&program, &signature, uses_model)),
                profile: Profile {
                    uses_model,
                    model: uses_model.then(|| profile::model(&program)).flatten(),
                    input: input::of_workflow(&named, &program, &signature, uses_model, snapshot),
                    runners: program.runners.clone(),
                    starts: started(profile::dispatches(&program)),
                    expires: None,
                },
                titles: program.title.iter().cloned().collect(),
                instructions: program.into_instructions(),
                source: Some(file.clone()),
                signature,
                ..job
            })
        })
    }

    fn link(&self, snapshot: &Snapshot, jobs: &mut [Job], _: &mut Problems) {
        starts::add_followers(snapshot, jobs);
    }

    fn edit(&self, snapshot: &Snapshot, job: &Job, edit: &ScheduleEdit) -> Result<Vec<Document>, Problem> {
        let file = file_of(snapshot, job)?;
        Ok(vec![reschedule(&gate::edited(&file, edit)?, edit)?])
    }
}

/// Those of the plain workflows that are no jobs.
pub(super) fn other_signatures(snapshot: &Snapshot, jobs: &Jobs) -> Vec<Signature> {
    // Their faults are not ours to report.
    let mut files = files(snapshot, |name| !name.ends_with(LOCK_ENDING), &mut Problems::default());
    files.retain(|file| jobs.iter().all(|job| job.file.as_ref() != Some(file)));
    let read = |file: &RepoPath| {
        let text = snapshot.text(file, Limit::State).ok()??;
        // What a job calls is a part of that job.
        let is_called = jobs.iter().any(|job| job.instructions.contains(&format!("uses: ./{file}")));
        (!is_called).then(|| cues::signature(&Program::read(snapshot, file, &text, &mut Problems::default())))
    };
    files.par_iter().filter_map(read).collect()
}

/// The workflow files whose names `wanted` accepts. GitHub reads none in folders below.
fn files(snapshot: &Snapshot, wanted: impl Fn(&str) -> bool, problems: &mut Problems) -> Vec<RepoPath> {
    let folder = RepoPath::fixed(FOLDER);
    let is_wanted = |name: &str| (name.ends_with(".yml") || name.ends_with(".yaml")) && wanted(name);
    let mut paths = problems.tolerate(snapshot.files(&folder, is_wanted)).unwrap_or_default();
    paths.retain(|path| path.folder() == folder);
    paths
}

/// A job for each workflow that has a schedule, paused or not. `describe` adds the rest, or says that it is no job.
pub(super) fn scheduled(
    snapshot: &Snapshot,
    fleet: FleetKind,
    wanted: impl Fn(&str) -> bool,
    problems: &mut Problems,
    describe: impl Fn(Job, &RepoPath, &str, &mut Problems) -> Option<Job> + Sync,
) -> Vec<Job> {
    let read = |file: &RepoPath, problems: &mut Problems| {
        let text = problems.tolerate(snapshot.text(file, Limit::State))??;
        let Some(triggers) = Triggers::read(&text) else {
            // A fault in the file may be what hides its schedule.
            if text.lines().any(|line| line.trim_start().starts_with("- cron:")) {
                problems.tolerate(yaml::parse::<IgnoredAny>(&text, file, 1, &Limits::default()));
            }
            return None;
        };
        let job = Job {
            schedule: Some(triggers.schedule(file, problems)),
            file: Some(file.clone()),
            ..Job::new(name_of(file)?, fleet)
        };
        // Our gate is no part of what the job does.
        describe(job, file, &gate::without(&text).unwrap_or(text), problems)
    };
    let with_problems = |file| {
        let mut problems = Problems::default();
        (read(file, &mut problems), problems)
    };
    let (jobs, found): (Vec<_>, Vec<_>) = files(snapshot, wanted, problems).par_iter().map(with_problems).unzip();
    problems.extend(found.into_iter().flatten());
    jobs.into_iter().flatten().collect()
}

/// The schedule in one version of a workflow.
pub(super) fn schedule_in(file: &RepoPath, text: &str) -> Option<Schedule> {
    Some(Triggers::read(text)?.schedule(file, &mut Problems::default()))
}

fn name_of(file: &RepoPath) -> Option<JobName> {
    let stem = file.file_name().split('.').next()?;
    stem.parse().or_else(|_| slug(stem).parse()).or_else(|_| "workflow".parse()).ok()
}

/// Beside `digest.yml`, `digest.weekly.yml` is called `digest.weekly`. Any other workflow whose name an earlier job has
/// is called `NAME-workflow`, and the next `NAME-workflow-2`.
pub(super) fn rename_namesakes(jobs: &mut [Job]) {
    let mut names = BTreeSet::new();
    let shared: BTreeSet<JobName> =
        jobs.iter().map(|job| job.name.clone()).filter(|name| !names.insert(name.clone())).collect();
    for job in jobs.iter_mut().filter(|job| shared.contains(&job.name)) {
        let stem = job.file.as_ref().and_then(|file| {
            file.file_name().trim_end_matches(".yml").trim_end_matches(".yaml").trim_end_matches(".lock").parse().ok()
        });
        job.name = stem.unwrap_or_else(|| job.name.clone());
    }
    let mut taken: BTreeSet<JobName> = jobs.iter().map(|job| job.name.clone()).collect();
    let mut seen = BTreeSet::new();
    for job in jobs.iter_mut().filter(|job| !seen.insert(job.name.clone())) {
        let endings = std::iter::once(String::new()).chain((2..=taken.len()).map(|number| format!("-{number}")));
        let mut names = endings.filter_map(|ending| format!("{}-workflow{ending}", job.name).parse::<JobName>().ok());
        if let Some(free) = names.find(|name| !taken.contains(name)) {
            taken.insert(free.clone());
            job.name = free;
        }
    }
}

pub(super) fn schedule_of(
    file: &RepoPath,
    line: usize,
    crons: &[String],
    enabled: bool,
    problems: &mut Problems,
) -> Schedule {
    let parsed = |cron: &String| problems.tolerate(parse_cron(cron).map_err(|problem| problem.at(file, line)));
    let (text, crons) = (crons.join(CRON_SEPARATOR), crons.iter().filter_map(parsed).collect());
    Schedule { file: file.clone(), line, enabled, text, crons, catch_ups: Vec::new() }
}

fn parse_cron(text: &str) -> Result<Cron, Problem> {
    Cron::parse(text, DIALECT).ok_or_else(|| {
        let remedy = "give a minute, hour, day, month and weekday, such as `17 8 * * 1`";
        Problem::error(format!("`{}` is not a cron", shorten(text, 60)), remedy)
    })
}

/// The file that GitHub runs, ready to be edited.
pub(super) fn file_of(snapshot: &Snapshot, job: &Job) -> Result<Document, Problem> {
    let file = job.file.as_ref().map(|path| snapshot.document(path)).transpose()?.flatten();
    file.ok_or_else(|| Problem::error(format!("the workflow of `{}` has vanished", job.name), "restore it"))
}
