//! The weekly run's part for all jobs: their verdicts, the table of schedule changes and its pull requests.

use crate::assess::table::Table;
use crate::assess::{Change, Finding, FleetVerdict, JobSummary, Known, TrackerFacts};
use crate::change::{ChangeSet, Repo};
use crate::evidence::Evidence;
use crate::fleet::Fleet;
use crate::problem::Problems;
use crate::trackers::ledger::{Ledger, Status};
use crate::weekly::dashboard::Dashboard;
use crate::weekly::duties::Duties;

pub struct JobsWeek {
    pub verdict: FleetVerdict,
    /// The table of schedule changes, where the dashboard keeps it.
    pub table_for_dashboard: Option<String>,
}

/// The table is a file where the run keeps files, and else part of the dashboard.
pub fn table(repo: &Repo, dashboard: &Dashboard, problems: &mut Problems) -> Table {
    if Duties::of(repo).keeps_files {
        Table::load(&repo.snapshot, problems)
    } else {
        Table::parse(dashboard.changes(), problems)
    }
}

/// A file that has only just been created takes over the dashboard's rows.
fn changes_so_far(table: &Table, dashboard: &Dashboard) -> Vec<Change> {
    let earlier = || Table::parse(dashboard.changes(), &mut Problems::default()).changes();
    Some(table.changes()).filter(|changes| !changes.is_empty()).unwrap_or_else(earlier)
}

impl JobsWeek {
    /// Adds the table's edit and the pull requests to `changes`, where those are wanted.
    pub fn decide(
        repo: &Repo,
        ledger: &Ledger,
        survey: &Evidence,
        dashboard: &Dashboard,
        changes: &mut ChangeSet,
        problems: &mut Problems,
    ) -> Result<Self, Problems> {
        let &Repo { today, ref reviews, .. } = repo;
        let (fleet, duties, table) = (&survey.fleet, Duties::of(repo), table(repo, dashboard, problems));
        problems.extend(dashboard.problem());
        problems.extend(table.stray_names(&fleet.jobs));
        problems.stop_on_error()?;

        let (trackers, before) = (TrackerFacts::of_all(ledger, survey, true, today), changes_so_far(&table, dashboard));
        let has_demotion = ledger.trackers.iter().any(|tracker| tracker.standing.status == Status::Demote);
        let was_unused = before.iter().any(|change| change.finding == Finding::Unused);
        let acts_on_use = duties.has_dashboard || has_demotion || was_unused;
        let known = Known { trackers: &trackers, changes: &before, reviews, kept: &dashboard.kept() };
        let verdict = FleetVerdict::review(fleet, acts_on_use, known, problems);
        let proposes = duties.proposes && !dashboard.may_hide_a_decision();
        if proposes {
            changes.proposals.extend(verdict.proposals(fleet, repo, problems));
            changes.withdrawals.extend(verdict.withdrawals(repo));
        }
        let after = if proposes { &verdict.changes } else { &before };
        let edited = (!(table.is_blank() && after.is_empty())).then(|| table.with_changes(after));
        changes.edits.extend(edited.as_ref().filter(|_| duties.keeps_files && proposes).map(Into::into));
        let table_for_dashboard = edited.filter(|_| !duties.keeps_files).map(|table| table.text().to_owned());
        Ok(Self { verdict, table_for_dashboard })
    }

    pub fn summaries(&self, fleet: &Fleet) -> Vec<JobSummary> {
        let jobs = fleet.jobs.iter().filter_map(|job| Some(JobSummary::of(job, self.verdict.jobs.get(&job.name)?)));
        let mut jobs: Vec<_> = jobs.collect();
        jobs.sort_by(JobSummary::by_importance);
        jobs
    }
}
