//! One week of the verdict: the facts of each tracker are gathered, put to the rules, and written down as an entry.

mod entry;
mod open;
mod scoring;

use std::collections::BTreeMap;

use serde::Serialize;

pub use self::open::OpenWeek;
use super::ledger::{Entry, Ledger, Standing, Status, Tracker};
use super::queue::Queue;
use super::rules::Spared;
use crate::change::Reviews;
use crate::formats::date::{Date, monday_of};
use crate::formats::name::JobName;
use crate::usage::citations::Evidence;
use crate::usage::survey::Survey;

#[derive(Debug, Clone)]
pub struct Week {
    pub scores: Vec<Score>,
    pub entry: Entry,
    pub queue: Queue,
}

#[derive(Debug, Clone, Serialize)]
pub struct Score {
    pub name: JobName,
    #[serde(flatten)]
    pub standing: Standing,
    pub cited: bool,
    pub verdict_bar: Option<Date>,
    /// Why an uncited tracker past its bar is not demoted.
    pub spared: Option<Spared>,
    pub citations: Vec<Evidence>,
}

impl Score {
    /// The tracker as it stands, in a run that counts no week.
    pub fn unscored(tracker: &Tracker) -> Self {
        let Tracker { name, standing, bar, .. } = tracker.clone();
        Self { name, standing, cited: false, verdict_bar: bar, spared: None, citations: Vec::new() }
    }
}

impl Week {
    pub fn count(open: &OpenWeek<'_>, survey: &Survey, reviews: &Reviews) -> Self {
        let scores: Vec<Score> = open.trackers().map(|tracker| scoring::score(open, tracker, survey)).collect();
        Self { entry: entry::of(open, &scores, survey), queue: scoring::queue(open, &scores, survey, reviews), scores }
    }

    pub fn names(&self, wanted: impl Fn(&Score) -> bool) -> Vec<JobName> {
        self.scores.iter().filter(|score| wanted(score)).map(|score| score.name.clone()).collect()
    }

    pub fn with_status(&self, status: Status) -> Vec<JobName> {
        self.names(|score| score.standing.status == status)
    }

    /// The next day on which a pending tracker is judged, else the last day on which any was.
    pub fn bar(&self, ledger: &Ledger) -> Option<Date> {
        let pending = self.scores.iter().filter(|score| score.standing.status == Status::Pending);
        let next = pending.filter_map(|score| score.verdict_bar).filter(|bar| *bar > self.entry.date).min();
        next.or_else(|| self.scores.iter().filter_map(|score| score.verdict_bar).max()).or(ledger.deadline)
    }

    /// The ledger as the tracker file will hold it.
    pub fn advance(&self, ledger: &mut Ledger) {
        let standings: BTreeMap<_, _> = self.scores.iter().map(|score| (&score.name, score.standing)).collect();
        for tracker in &mut ledger.trackers {
            tracker.standing = standings.get(&tracker.name).copied().unwrap_or(tracker.standing);
        }
        if !self.scores.is_empty() {
            ledger.entries.pop_if(|entry| monday_of(entry.date) == monday_of(self.entry.date));
            ledger.entries.push(self.entry.clone());
        }
        ledger.queue.clone_from(&self.queue.demotions);
    }
}
