//! The weekly run, and the run that only keeps pull requests current.

use std::collections::BTreeMap;

use serde::Serialize;

use super::ledger::{Entry, Ledger, Status, Tracker};
use super::monthly_cost::MonthlyCost;
use super::render::{log, notification};
use super::state::{PATH, TEMPLATE, TrackerFile};
use super::week::{OpenWeek, Score, Week};
use super::{proposals, queue};
use crate::change::{ChangeSet, Check, Decision, FileEdit, Given, Web};
use crate::fleet::{Cost, Prices};
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::problem::Problems;
use crate::usage::citations::Keep;
use crate::usage::survey::Survey;

const NAME: &str = "signal-verdict";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    #[default]
    Ok,
    Seeded,
    NoArticles,
}

/// What a weekly run found.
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
    /// The tracker file after the run.
    #[serde(skip)]
    pub ledger: Ledger,
    #[serde(skip)]
    pub web: Option<Web>,
    #[serde(skip)]
    pub monthly_costs: BTreeMap<JobName, MonthlyCost>,
}

pub struct Weekly;

impl Check for Weekly {
    type Observed = ();
    type Findings = Verdict;

    fn name(&self) -> &'static str {
        NAME
    }

    fn decide(&self, given: Given<'_>, _: &()) -> anyhow::Result<Decision<Verdict>> {
        let Given { snapshot, settings, today, .. } = given;
        let mut warnings = Problems::default();
        let Some(file) = TrackerFile::load(snapshot, settings, &mut warnings)? else { return Ok(seed(today)) };
        file.can_count(today)?;
        let open = OpenWeek::new(&file.ledger, settings, today);
        let survey = Survey::take(
            snapshot,
            settings,
            file.ledger.scope(open.period_to_read(), Keep::NearMissesToo),
            &mut warnings,
        )?;
        let mut findings = Verdict::before(&file.ledger, given);
        let mut changes = ChangeSet { subject: format!("chore({NAME}): verdict {today}"), ..ChangeSet::default() };
        if open.is_too_early(&survey) {
            findings.outcome = Outcome::NoArticles;
            findings.trackers = open.trackers().map(Score::unscored).collect();
            changes.log = Some(log::idle("no articles yet"));
            return Ok(Decision { findings, changes, warnings });
        }
        let week = Week::count(&open, &survey, given.reviews);
        if week.scores.is_empty() {
            changes.log = Some(log::idle("no trackers to review"));
        } else {
            changes.edits.push((&file.with_week(&week)?).into());
            changes.log = Some(log::section(&file.ledger, &week));
            changes.message = Some(notification::message(&file.ledger, &week));
        }
        findings.take_in(week);
        let prices = Prices::new(&settings.report);
        let monthly = |name| MonthlyCost::of(name, &Cost::of(name, &survey.runs, &prices), &survey.fleet.jobs);
        findings.monthly_costs =
            findings.trackers.iter().map(|score| (score.name.clone(), monthly(&score.name))).collect();
        (changes.proposals, changes.withdrawals) =
            proposals::Inputs { given, ledger: &findings.ledger, survey: &survey }.requests();
        Ok(Decision { findings, changes, warnings })
    }
}

fn seed(today: Date) -> Decision<Verdict> {
    let template = FileEdit { path: RepoPath::fixed(PATH), bytes: TEMPLATE.into() };
    Decision {
        findings: Verdict { outcome: Outcome::Seeded, date: today, ..Verdict::default() },
        changes: ChangeSet {
            subject: format!("chore({NAME}): add the tracker file"),
            edits: vec![template],
            ..ChangeSet::default()
        },
        warnings: Problems::default(),
    }
}

impl Verdict {
    fn before(ledger: &Ledger, given: Given<'_>) -> Self {
        let skipped =
            ledger.trackers.iter().filter(|tracker| tracker.keywords.is_empty() && tracker.start() <= given.today);
        Self {
            date: given.today,
            skipped: skipped.map(|tracker| tracker.name.clone()).collect(),
            ledger: ledger.clone(),
            web: given.web.cloned(),
            ..Self::default()
        }
    }

    fn take_in(&mut self, week: Week) {
        week.advance(&mut self.ledger);
        let Entry { articles_scanned, changes, .. } = &week.entry;
        self.articles_scanned = *articles_scanned;
        self.cited = week.names(|score| score.cited);
        self.uncited = week.names(|score| !score.cited);
        self.demoted = week.with_status(Status::Demote);
        self.newly_demoted = self.demoted.iter().filter(|name| changes.contains_key(*name)).cloned().collect();
        self.trackers = week.scores;
    }
}

/// Rebuilds the proposals that the Demotion Queue holds. It counts no week and edits no state.
pub struct SyncProposals;

impl Check for SyncProposals {
    type Observed = ();
    type Findings = ();

    fn name(&self) -> &'static str {
        NAME
    }

    fn decide(&self, given: Given<'_>, _: &()) -> anyhow::Result<Decision<()>> {
        let Given { snapshot, settings, today, reviews, .. } = given;
        let (mut warnings, mut changes) = (Problems::default(), ChangeSet::default());
        if let Some(TrackerFile { mut ledger, .. }) = TrackerFile::load(snapshot, settings, &mut warnings)? {
            let survey = Survey::take(
                snapshot,
                settings,
                ledger.scope(OpenWeek::new(&ledger, settings, today).period_to_read(), Keep::NearMissesToo),
                &mut warnings,
            )?;
            let follow = |tracker: &Tracker| {
                let (name, status) = (&tracker.name, tracker.standing.status);
                let facts = queue::Facts::of(name, status, &survey.fleet.jobs, reviews, today);
                Some((name.clone(), queue::follow(Some(ledger.queue.get(name)?), &facts)?))
            };
            ledger.queue = ledger.trackers.iter().filter_map(follow).collect();
            (changes.proposals, changes.withdrawals) =
                proposals::Inputs { given, ledger: &ledger, survey: &survey }.requests();
        }
        Ok(Decision { findings: (), changes, warnings })
    }
}
