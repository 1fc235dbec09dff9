//! Everything that can be said of a repository without changing it: each job's verdict, and the trackers' backtest.

use super::backtest::{Backtest, Span};
use super::init::{self, Suggestion};
use super::jobs::{self, FleetVerdict, Known, TrackerFacts};
use super::ledger::{Ledger, Status};
use super::observe::Observed;
use super::state::TrackerFile;
use super::weekly_jobs;
use crate::change::Given;
use crate::fleet::Reading;
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::problem::Problems;
use crate::settings::Settings;
use crate::usage::citations::Keep;

pub struct Overview {
    /// Whether the trackers are those that `init` would set up, for want of any in the tracker file.
    pub suggested: bool,
    /// The tracker file, or without one what the backtest would have made of the suggested trackers.
    pub ledger: Ledger,
    pub settings: Settings,
    pub backtest: Backtest,
    pub verdict: FleetVerdict,
}

impl Overview {
    /// Runs are read from `from` on, or from earlier where the rules need more.
    pub fn of(given: Given<'_>, observed: &Observed, from: Date, problems: &mut Problems) -> anyhow::Result<Self> {
        let Given { snapshot, settings, today, .. } = given;
        let file = TrackerFile::load(snapshot, settings, problems)?.filter(|file| !file.ledger.trackers.is_empty());
        let suggested = file.is_none();
        let Suggestion { ledger, settings, .. } = match file {
            Some(file) => Suggestion { ledger: file.ledger, settings: settings.clone() },
            None => init::suggest(snapshot, settings, today, problems)?,
        };
        let span = Span { from: None, to: None, today };
        let mut backtest = Backtest::run(snapshot, &settings, &ledger, span, Keep::NearMissesToo, problems)?;
        backtest.survey.fleet.take_in(&observed.records);
        let (survey, ledger) = (&backtest.survey, if suggested { backtest.ledger.clone() } else { ledger });
        let period = Period::new(from.min(jobs::period(&survey.fleet, today).from), today);
        let longer = survey.longer_archive(period, problems);
        let reading = Reading {
            snapshot,
            settings: &settings,
            jobs: &survey.fleet.jobs,
            archive: longer.as_ref().unwrap_or(&survey.archive),
            history: &survey.fleet.history,
            acts_on_use: true,
            records: &survey.runs,
            period,
        };
        let trackers = TrackerFacts::of_all(&with_due_demotions(&ledger, &backtest), survey, !suggested, today);
        let changes = weekly_jobs::table(given, &observed.dashboard, problems).changes();
        let known =
            Known { trackers: &trackers, changes: &changes, reviews: given.reviews, kept: &observed.dashboard.kept() };
        let verdict = FleetVerdict::review(&survey.fleet, reading, known, problems);
        Ok(Self { suggested, ledger, settings, backtest, verdict })
    }
}

/// The tracker file with the demotions that the next weekly run would make.
fn with_due_demotions(ledger: &Ledger, backtest: &Backtest) -> Ledger {
    let mut ledger = ledger.clone();
    let is_demoted = |name: &JobName| {
        backtest.trackers.iter().any(|score| score.name == *name && score.standing.status == Status::Demote)
    };
    for tracker in ledger.trackers.iter_mut().filter(|tracker| is_demoted(&tracker.name)) {
        if tracker.standing.status == Status::Pending && tracker.standing.citation_weeks == 0 {
            tracker.standing.status = Status::Demote;
        }
    }
    ledger
}
