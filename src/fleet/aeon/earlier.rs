//! The schedules that `aeon.yml` held during a period.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::schedule_file::{SCHEDULE_FILE, ScheduleFile};
use crate::fleet::{Cron, Job, Schedule};
use crate::formats::date::{Date, Period};
use crate::formats::limits::Limit;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::Document;
use crate::repo::{Commits, Snapshot};

/// A skill's own schedule under `None`, and those of the chains that run it under their names.
type Schedules = BTreeMap<Option<JobName>, Schedule>;

/// Each version of the file with its first day, oldest first. There are none without a history.
#[derive(Default)]
pub struct Versions(Vec<(Date, BTreeMap<JobName, Schedules>)>);

impl Versions {
    pub fn read(commits: &Commits, snapshot: &Snapshot, period: Period) -> Self {
        let path = RepoPath::fixed(SCHEDULE_FILE);
        let mut ids = commits.versions_of(&path);
        ids.truncate(ids.partition_point(|(day, _)| *day >= period.from) + 1);
        let Some(reader) = commits.reader() else { return Self::default() };
        let mut texts: Vec<(Date, String)> =
            ids.into_iter().map_while(|(day, id)| Some((day, reader.text(id, usize::MAX)?))).collect();
        texts.reverse();
        // What is not committed by today is taken to have changed today.
        let now = snapshot.text(&path, Limit::State).ok().flatten();
        texts.extend(now.filter(|now| texts.last().is_some_and(|(_, last)| last != now)).map(|now| (period.to, now)));
        let parse = |(day, text)| (day, by_skill(&ScheduleFile::parse(Document::new(path.clone(), text))));
        Self(texts.into_par_iter().map(parse).collect())
    }

    /// The day on which the schedule that leads `job` last changed, and what it was until then.
    pub fn last_change(&self, job: &Job) -> Option<(Date, Schedule)> {
        let (now, key) = (job.edited_schedule()?, job.edited_chain().map(|chain| chain.name.clone()));
        let then = |at: usize| self.0[at].1.get(&job.name)?.get(&key);
        let is_same = |then: &Schedule| then.enabled == now.enabled && (!now.enabled || then.crons == now.crons);
        let last_other = (0..self.0.len()).rfind(|at| !then(*at).is_some_and(is_same))?;
        Some((self.0.get(last_other + 1)?.0, then(last_other)?.clone()))
    }

    /// The schedules of `job` as they stood before `day`, and as each change on that day left them.
    pub fn on<'a>(&'a self, day: Date, job: &'a Job) -> Vec<Vec<&'a Schedule>> {
        let now = || job.schedule.iter().chain(job.chains_that_run_it().map(|chain| &chain.schedule));
        if !self.reaches(day) {
            // The oldest that is known stands in.
            return vec![
                self.0
                    .first()
                    .and_then(|(_, skills)| skills.get(&job.name))
                    .map_or_else(|| now().collect(), |own| with_others(own, now())),
            ];
        }
        let first = self.0.partition_point(|(since, _)| *since < day).saturating_sub(1);
        let in_force = self.0[first..].iter().take_while(|(since, _)| *since <= day);
        in_force.map(|(_, skills)| with_others(skills.get(&job.name).into_iter().flatten(), now())).collect()
    }

    /// Whether the history shows all that was due on `day`. Forks differ on a cron with both a day and a weekday.
    pub fn is_certain(&self, day: Date, job: &Job) -> bool {
        let is_plain = |cron: &Cron| matches!(cron.fields(), [_, _, "*", _, _] | [.., "*"]);
        let is_shown = |it: &&Schedule| it.file.as_str() == SCHEDULE_FILE && it.crons.iter().all(is_plain);
        self.reaches(day) && self.on(day, job).iter().flatten().all(is_shown)
    }

    pub fn reaches(&self, day: Date) -> bool {
        self.0.first().is_some_and(|(since, _)| *since < day)
    }
}

/// A schedule in a workflow is taken to have always been as it is.
fn with_others<'a>(
    in_file: impl IntoIterator<Item = (&'a Option<JobName>, &'a Schedule)>,
    now: impl Iterator<Item = &'a Schedule>,
) -> Vec<&'a Schedule> {
    let others = now.filter(|schedule| schedule.file.as_str() != SCHEDULE_FILE);
    in_file.into_iter().map(|(_, schedule)| schedule).chain(others).collect()
}

fn by_skill(file: &ScheduleFile) -> BTreeMap<JobName, Schedules> {
    let mut skills: BTreeMap<_, _> =
        file.schedules().map(|(name, own)| (name.clone(), Schedules::from([(None, own)]))).collect();
    for (chain, _) in file.chains() {
        for name in chain.members {
            skills.entry(name).or_default().insert(Some(chain.name.clone()), chain.schedule.clone());
        }
    }
    skills
}
