//! GitHub Agentic Workflows: `NAME.md` is the source, and GitHub runs `NAME.lock.yml`, which is compiled from it.

mod edit;
pub(super) mod footer;
mod hash;

pub(super) use self::hash::imported;
use super::workflows::{Agent, Doing, LOCK_ENDING, file_of, input_of_agent, runners_of_lock, scheduled, started, work};
use super::{Adapter, FleetKind, Job, Profile, ScheduleEdit, Signature};
use crate::formats::date::{Date, parse_leading};
use crate::formats::text::{Document, one_line};
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;

pub(super) struct Agentic;

impl Adapter for Agentic {
    fn kind(&self) -> FleetKind {
        FleetKind::Agentic
    }

    fn jobs(&self, snapshot: &Snapshot, _: &Settings, _: &[Job], problems: &mut Problems) -> Vec<Job> {
        let is_lock = |name: &str| name.ends_with(LOCK_ENDING);
        scheduled(snapshot, FleetKind::Agentic, is_lock, problems, |job, lock, text, problems| {
            let agent = Agent::read(snapshot, lock, Default::default(), problems);
            let title = text.lines().find_map(|line| line.strip_prefix("name:"));
            let title = title.map(|title| one_line(title.trim().trim_matches('"')));
            let named = format!("{} {}", job.name, title.as_deref().unwrap_or_default());
            let mut signature = Signature::default();
            agent.add_to(&mut signature);
            Some(Job {
                work: work(&named, Doing::Agent),
                profile: Profile {
                    uses_model: true,
                    model: agent.model(),
                    input: input_of_agent(&named, &agent),
                    runners: runners_of_lock(text).collect(),
                    starts: started(agent.dispatches()),
                    expires: stop_day(text),
                },
                titles: title.into_iter().collect(),
                description: agent.description(),
                signature,
                instructions: agent.text,
                source: Some(Agent::source_of(lock)),
                ..job
            })
        })
    }

    fn edit(&self, snapshot: &Snapshot, job: &Job, edit: &ScheduleEdit) -> Result<Vec<Document>, Problem> {
        let lock = file_of(snapshot, job)?;
        let path = Agent::source_of(lock.path());
        let missing = || Problem::error(format!("its source, {path}, is missing"), "restore it").in_file(lock.path());
        edit::both(snapshot, &snapshot.document(&path)?.ok_or_else(missing)?, &lock, edit)
    }
}

/// The compiler turns `stop-after` into a time, which the first step of every run compares with the clock.
fn stop_day(lock: &str) -> Option<Date> {
    let (_, time) = lock.split_once("STOP_TIME: ").or_else(|| lock.split_once("STOP_TIME=\""))?;
    Some(parse_leading(time.lines().next()?.trim_start_matches(['"', '\''])).ok()?.0)
}
