//! What the review of trackers adds to a job's verdict.

use std::collections::BTreeMap;

use super::rules::Trial;
use crate::evidence::Evidence;
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::trackers::demotion::{Stage, Step};
use crate::trackers::ledger::{Ledger, Status, Tracker};
use crate::usage::citations::Sighting;
use crate::usage::{Place, Use, UseKind};

#[derive(Debug, Clone)]
pub struct TrackerFacts {
    pub trial: Trial,
    pub citations: Vec<Use>,
    /// The owner closed its demotion, or has made it already.
    pub is_demotion_settled: bool,
}

impl TrackerFacts {
    /// Trackers that are only suggested, and not `on_trial`, can gain uses and lose nothing.
    pub fn of_all(ledger: &Ledger, survey: &Evidence, on_trial: bool, today: Date) -> BTreeMap<JobName, Self> {
        let facts = |tracker: &Tracker| {
            let trial = match tracker.standing.status {
                _ if !on_trial => Trial::None,
                Status::Demote => Trial::Lost,
                Status::Pending | Status::Pass => Trial::Open,
            };
            let stage = ledger.queue.get(&tracker.name).and_then(|demotion| demotion.stage(Step::Demote));
            let citations =
                survey.citations(&tracker.name, Period::new(tracker.start(), today)).map(citation).collect();
            Self { trial, citations, is_demotion_settled: matches!(stage, Some(Stage::Declined | Stage::Done)) }
        };
        ledger.trackers.iter().map(|tracker| (tracker.name.clone(), facts(tracker))).collect()
    }
}

fn citation(evidence: &Sighting) -> Use {
    Use {
        date: evidence.date,
        kind: UseKind::Citation,
        place: Place::File { path: evidence.article.clone(), line: Some(evidence.line), commit: None },
        why: format!("An article cites it: “{}”", evidence.excerpt),
        by: evidence.by.clone(),
        person: None,
    }
}
