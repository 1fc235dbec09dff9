//! One week of the verdict: the facts of each tracker are gathered, put to the rules, and written down as an entry.

mod amend;
mod counted;
mod entry;
mod open;
mod scoring;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

pub use self::open::OpenWeek;
use crate::ledger::demotion::Demotion;

use crate::evidence::Evidence;
use crate::formats::date::{Date, monday_of};
use crate::formats::name::JobName;
use crate::ledger::{Ledger, LoggedWeek, Standing, Status, Tracker};
use crate::trackers::rules::Spared;
use crate::usage::citations::Sighting;

/// Each tracker's status in the table, before any correction.
type Statuses<'a> = BTreeMap<&'a JobName, Status>;

/// The Demotion Queue. A week opens its entries, and the life of their proposals does the rest.
#[derive(Debug, Clone, Default)]
pub struct Queue {
    pub demotions: BTreeMap<JobName, Demotion>,
    /// The trackers that stopped being demoted in this week.
    pub released: BTreeSet<JobName>,
    /// The demoted trackers that an article of this week could have cited, with all of their time read.
    pub passed_over: BTreeSet<JobName>,
}

#[derive(Debug, Clone)]
pub struct Week {
    pub scores: Vec<Score>,
    pub entry: LoggedWeek,
    pub queue: Queue,
    /// The entries of earlier weeks that a correction has changed.
    pub amended: Vec<LoggedWeek>,
    /// Of every tracker, scored or not.
    pub standings: BTreeMap<JobName, Standing>,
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
    pub citations: Vec<Sighting>,
    /// Whether an article that could cite it has appeared since its First Run.
    #[serde(skip)]
    pub has_had_chance: bool,
}

impl Score {
    /// The tracker as it stands, in a run that counts no week.
    pub fn unscored(tracker: &Tracker) -> Self {
        let Tracker { name, standing, bar, .. } = tracker.clone();
        let has_had_chance = standing.total_weeks > 0;
        Self { name, standing, cited: false, verdict_bar: bar, spared: None, citations: Vec::new(), has_had_chance }
    }

    /// It is pending, and no article that could have cited it did.
    pub fn is_at_risk(&self) -> bool {
        self.standing.status == Status::Pending && self.standing.citation_weeks == 0 && self.has_had_chance
    }
}

impl Week {
    pub fn count(typed: &OpenWeek<'_>, evidence: &Evidence) -> Self {
        let amended = amend::amend(typed, evidence);
        let ledger = amended.as_ref().map_or(typed.ledger, |amended| &amended.ledger);
        let (open, mut standings) = (OpenWeek::new(ledger, typed.settings, typed.today), BTreeMap::new());
        let (first_day, counted) = (counted::first_day(&open, evidence), counted::Counted::new(evidence));
        let (mut scores, mut status_before) = (Vec::new(), BTreeMap::new());
        for (tracker, as_typed) in ledger.trackers.iter().zip(&typed.ledger.trackers) {
            let score = open.reviews(tracker, evidence).then(|| scoring::score(&open, first_day, tracker, &counted));
            standings.insert(tracker.name.clone(), score.as_ref().map_or(tracker.standing, |score| score.standing));
            status_before.insert(&tracker.name, as_typed.standing.status);
            scores.extend(score);
        }
        let amended = amended.iter().flat_map(|amended| &amended.entries).filter_map(|index| open.before.get(*index));
        Self {
            entry: entry::of(&open, &scores, &status_before, evidence),
            queue: scoring::queue(&open, &scores, &status_before, evidence),
            amended: amended.cloned().collect(),
            standings,
            scores,
        }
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
        for tracker in &mut ledger.trackers {
            tracker.standing = self.standings.get(&tracker.name).copied().unwrap_or(tracker.standing);
        }
        if !self.scores.is_empty() {
            for entry in &mut ledger.entries {
                if let Some(amended) = self.amended.iter().find(|amended| amended.date == entry.date) {
                    entry.clone_from(amended);
                }
            }
            ledger.entries.pop_if(|entry| monday_of(entry.date) == monday_of(self.entry.date));
            ledger.entries.push(self.entry.clone());
        }
        ledger.queue.clone_from(&self.queue.demotions);
    }
}
