//! What a weekly run found.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::assess::JobSummary;
use crate::change::{Repo, Web};
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::trackers::ledger::{Entry, Ledger, Status};
use crate::trackers::week::{Score, Week};
use crate::weekly::dashboard::Dashboard;
use crate::weekly::monthly_cost::MonthlyCost;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    #[default]
    Ok,
    Seeded,
    NoArticles,
}

#[derive(Debug, Default, Serialize)]
pub struct Verdict {
    pub outcome: Outcome,
    pub date: Date,
    pub articles_scanned: usize,
    pub cited: Vec<JobName>,
    pub uncited: Vec<JobName>,
    /// Every tracker whose status is `demote`.
    pub demoted: Vec<JobName>,
    /// Those whose status became `demote` in this week.
    pub newly_demoted: Vec<JobName>,
    pub skipped: Vec<JobName>,
    pub trackers: Vec<Score>,
    pub jobs: Vec<JobSummary>,
    /// The day of the last run of any job, if the whole fleet has stopped.
    pub silent_since: Option<Date>,
    /// Jobs that gather data, and have no row in the tracker file.
    pub unreviewed: Vec<JobName>,
    /// Whether advice for jobs becomes pull requests.
    pub proposes: bool,
    /// The tracker file after the run.
    #[serde(skip)]
    pub ledger: Ledger,
    #[serde(skip)]
    pub has_tracker_file: bool,
    /// As it was before the run.
    #[serde(skip)]
    pub dashboard: Dashboard,
    /// The table of schedule changes, where the dashboard keeps it.
    #[serde(skip)]
    pub changes_table: Option<String>,
    #[serde(skip)]
    pub web: Option<Web>,
    #[serde(skip)]
    pub monthly_costs: BTreeMap<JobName, MonthlyCost>,
}

impl Verdict {
    pub(super) fn before(ledger: &Ledger, repo: &Repo) -> Self {
        Self { date: repo.today, ledger: ledger.clone(), web: repo.web.clone(), ..Self::default() }
    }

    pub(super) fn take_in(&mut self, week: &Week) {
        week.advance(&mut self.ledger);
        let Entry { articles_scanned, changes, .. } = &week.entry;
        self.articles_scanned = *articles_scanned;
        self.cited = week.names(|score| score.cited);
        self.uncited = week.names(|score| !score.cited);
        self.demoted = week.with_status(Status::Demote);
        self.newly_demoted = self.demoted.iter().filter(|name| changes.contains_key(*name)).cloned().collect();
        self.trackers.clone_from(&week.scores);
    }
}
