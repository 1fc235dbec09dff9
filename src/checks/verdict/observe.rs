//! What the verdict asks GitHub: the jobs' runs and items, and the dashboard.

use super::dashboard::Dashboard;
use super::duties::Duties;
use super::jobs;
use super::state::TrackerFile;
use crate::change::Given;
use crate::fleet::{Archive, Fleet, GitHubRecords};
use crate::formats::date::{Date, days_before};
use crate::problem::Problems;
use crate::services::github::Client;

/// Half a year of commits is read, and a little more shows where it begins.
const HISTORY_DAYS: u64 = 190;

/// By default, what is known offline.
#[derive(Debug, Default)]
pub struct Observed {
    pub records: GitHubRecords,
    pub dashboard: Dashboard,
    is_complete: bool,
}

impl Observed {
    pub fn complete(&mut self, github: Option<&Client>, given: Given<'_>) {
        let Some(client) = github.filter(|_| !self.is_complete) else { return };
        // Deciding reads the same files, and reports their faults.
        let (Given { snapshot, settings, today, .. }, problems) = (given, &mut Problems::default());
        let fleet = Fleet::load(snapshot, settings, &[], problems);
        let period = jobs::period(&fleet, today);
        let archive = Archive::load(snapshot, settings, &fleet.jobs, period, problems);
        self.records = GitHubRecords::observe(client, &fleet.jobs, &archive, period);
        if Duties::of(given).has_dashboard && fleet.jobs.iter().any(|job| job.schedule.is_some()) {
            self.dashboard = match client.dashboard() {
                Ok(issue) => issue.map_or(Dashboard::Missing, Dashboard::Found),
                Err(error) => Dashboard::Unreadable(error),
            };
        }
        self.is_complete = true;
    }
}

/// The day back to which the verdict reads commits, if it reads any.
pub fn history_needed(given: Given<'_>) -> Option<Date> {
    let (Given { snapshot, settings, today, .. }, problems) = (given, &mut Problems::default());
    let trackers = TrackerFile::load(snapshot, settings, problems).ok().flatten().map(|file| file.ledger.names());
    let fleet = Fleet::load(snapshot, settings, &trackers.unwrap_or_default(), problems);
    fleet.needs_history(snapshot).then(|| days_before(today, HISTORY_DAYS))
}
