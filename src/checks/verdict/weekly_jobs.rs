//! The weekly run's part for all jobs: their verdicts, the table of schedule changes and its pull requests.

use super::jobs::table::{self, Table};
use super::jobs::{self, FleetVerdict, JobSummary, Known, TrackerFacts};
use super::ledger::Ledger;
use super::state;
use crate::change::{ChangeSet, Given};
use crate::fleet::{Archive, Fleet, Reading, aeon};
use crate::formats::path::RepoPath;
use crate::problem::Problems;
use crate::usage::survey::Survey;

/// What the weekly run may do in this repository.
#[derive(Debug, Clone, Copy)]
pub struct Habits {
    /// It commits its state and a log. Elsewhere it commits nothing.
    pub keeps_files: bool,
    /// Advice for jobs becomes pull requests.
    pub proposes: bool,
}

pub struct JobsWeek {
    pub verdict: FleetVerdict,
    pub archive: Archive,
}

impl Habits {
    pub fn of(given: Given<'_>) -> Self {
        let has = |path| given.snapshot.exists(&RepoPath::fixed(path));
        let is_set_up = aeon::is_present(given.snapshot) || has(state::PATH);
        Self {
            keeps_files: is_set_up || has(table::PATH),
            proposes: given.settings.verdict.propose.unwrap_or(!is_set_up),
        }
    }

    /// A missing tracker file is started only where the run has no other work that it was set up for.
    pub fn wants_tracker_file(self, verdict: &FleetVerdict) -> bool {
        verdict.jobs.is_empty() || self.keeps_files && !self.proposes
    }
}

impl JobsWeek {
    /// Adds the table's edit and the pull requests to `changes`, where those are wanted.
    pub fn decide(
        given: Given<'_>,
        ledger: &Ledger,
        survey: &Survey,
        changes: &mut ChangeSet,
        problems: &mut Problems,
    ) -> Result<Self, Problems> {
        let Given { snapshot, settings, today, reviews, .. } = given;
        let (fleet, habits, table) = (&survey.fleet, Habits::of(given), Table::load(snapshot, problems));
        problems.stop_on_error()?;
        let period = jobs::period(fleet, today);
        let archive = Archive::load(snapshot, settings, &fleet.jobs, period, problems);
        let reading = Reading {
            snapshot,
            settings,
            jobs: &fleet.jobs,
            history: &fleet.history,
            archive: &archive,
            records: &survey.runs,
            period,
        };
        let (trackers, before) = (TrackerFacts::of_all(ledger, survey, true, today), table.changes());
        let verdict =
            FleetVerdict::review(fleet, reading, Known { trackers: &trackers, changes: &before, reviews }, problems);
        if habits.proposes {
            changes.proposals.extend(verdict.proposals(fleet, given, problems));
            changes.withdrawals.extend(verdict.withdrawals(given));
            if habits.keeps_files && !(before.is_empty() && verdict.changes.is_empty()) {
                changes.edits.push((&table.with_changes(&verdict.changes)).into());
            }
        }
        Ok(Self { verdict, archive })
    }

    pub fn summaries(&self, fleet: &Fleet) -> Vec<JobSummary> {
        let jobs = fleet.jobs.iter().filter_map(|job| Some(JobSummary::of(job, self.verdict.jobs.get(&job.name)?)));
        let mut jobs: Vec<_> = jobs.collect();
        jobs.sort_by(JobSummary::by_importance);
        jobs
    }
}
