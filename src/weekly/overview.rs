//! Everything that can be said of a repository without changing it: each job's verdict, and the trackers' backtest.

use crate::assess::{FleetVerdict, Known, TrackerFacts};
use crate::change::Repo;
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::init::{self, Suggestion};
use crate::problem::Problems;
use crate::settings::Settings;
use crate::trackers::backtest::{Backtest, Span};
use crate::trackers::file::TrackerFile;
use crate::trackers::ledger::{Ledger, Status};
use crate::usage::citations::Keep;
use crate::weekly::observe::Observed;
use crate::weekly::weekly_jobs;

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
    pub fn of(repo: &Repo, observed: &Observed, from: Date, problems: &mut Problems) -> anyhow::Result<Self> {
        let &Repo { ref snapshot, ref settings, today, .. } = repo;
        let file = TrackerFile::load(snapshot, settings, problems)?.filter(|file| !file.ledger.trackers.is_empty());
        let suggested = file.is_none();
        let Suggestion { ledger, settings, .. } = match file {
            Some(file) => Suggestion { ledger: file.ledger, settings: settings.clone() },
            None => init::suggest(snapshot, settings, today, problems)?,
        };
        let span = Span { from: None, to: None, today, runs_from: from };
        let repo = &Repo { settings: settings.clone(), ..repo.clone() };
        let backtest = Backtest::run(repo, &observed.records, &ledger, span, Keep::NearMissesToo, problems)?;
        let (survey, ledger) = (&backtest.survey, if suggested { backtest.ledger.clone() } else { ledger });

        let trackers = TrackerFacts::of_all(&with_due_demotions(&ledger, &backtest), survey, !suggested, today);
        let changes = weekly_jobs::table(repo, &observed.dashboard, problems).changes();
        let known =
            Known { trackers: &trackers, changes: &changes, reviews: &repo.reviews, kept: &observed.dashboard.kept() };
        let verdict = FleetVerdict::review(&survey.fleet, true, known, problems);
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
