//! What the verdict asks GitHub: the jobs' runs and items, and the dashboard.

use super::Duties;
use super::dashboard::Dashboard;
use crate::formats::name::JobName;

use crate::change::Repo;
use crate::fleet::{Archive, GitHubRecords, Jobs};
use crate::formats::date::{Date, days_before};
use crate::problem::Problems;
use crate::services::github::Client;
use crate::trackers::file::TrackerFile;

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
    pub fn complete(&mut self, github: Option<&Client>, repo: &Repo) {
        let Some(client) = github.filter(|_| !self.is_complete) else { return };
        // Deciding reads the same files, and reports their faults.
        let (&Repo { ref snapshot, ref settings, today, .. }, problems) = (repo, &mut Problems::default());
        let jobs = Jobs::load(snapshot, settings, &[], problems);
        let period = jobs.period(today);
        let archive = Archive::load(snapshot, settings, &jobs, period, problems);
        self.records = GitHubRecords::observe(client, &jobs, &archive, period);
        if Duties::of(repo, !trackers(repo).is_empty()).has_dashboard && jobs.iter().any(|job| job.schedule.is_some()) {
            self.dashboard = match client.dashboard() {
                Ok(issue) => issue.map_or(Dashboard::Missing, Dashboard::Found),
                Err(error) => Dashboard::Unreadable(error),
            };
        }
        self.is_complete = true;
    }
}

/// The day back to which the verdict reads commits, if it reads any.
pub fn history_needed(repo: &Repo) -> Option<Date> {
    let jobs = Jobs::load(&repo.snapshot, &repo.settings, &trackers(repo), &mut Problems::default());
    jobs.need_history(&repo.snapshot).then(|| days_before(repo.today, HISTORY_DAYS))
}

fn trackers(repo: &Repo) -> Vec<JobName> {
    let file = TrackerFile::load(&repo.snapshot, &repo.settings, &mut Problems::default());
    file.ok().flatten().map(|file| file.ledger.names()).unwrap_or_default()
}
