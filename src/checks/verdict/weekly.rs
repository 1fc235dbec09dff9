//! The weekly run: the trackers' week, and then a verdict for every job.

use std::collections::BTreeMap;

use serde::Serialize;

use super::jobs::{JobSummary, News};
use super::ledger::{Entry, Ledger, Status};
use super::monthly_cost::MonthlyCost;
use super::render::{log, news, notification};
use super::state::{PATH, TEMPLATE, TrackerFile};
use super::week::{OpenWeek, Score, Week};
use super::weekly_jobs::{Habits, JobsWeek};
use super::{NAME, proposals};
use crate::change::{ChangeSet, Check, Decision, FileEdit, Given, Web};
use crate::fleet::Prices;
use crate::formats::date::Date;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::problem::Problems;
use crate::usage::citations::Keep;
use crate::usage::survey::Survey;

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
        let file = TrackerFile::load(snapshot, settings, &mut warnings)?;
        file.iter().try_for_each(|file| file.can_count(today))?;
        let ledger = file.as_ref().map(|file| file.ledger.clone()).unwrap_or_default();
        let open = OpenWeek::new(&ledger, settings, today);
        let scope = ledger.scope(open.period_to_read(), Keep::NearMissesToo);
        let survey = Survey::take(snapshot, settings, scope, &mut warnings)?;
        let mut findings = Verdict { has_tracker_file: file.is_some(), ..Verdict::before(&ledger, given) };
        let mut changes = ChangeSet { subject: format!("chore({NAME}): verdict {today}"), ..ChangeSet::default() };
        let habits = Habits::of(given);

        let week = match &file {
            Some(file) => count_week(file, &open, &survey, given, &mut findings, &mut changes)?,
            None => None,
        };
        let jobs = JobsWeek::decide(given, &findings.ledger, &survey, &mut changes, &mut warnings)?;
        if file.is_none() && habits.wants_tracker_file(&jobs.verdict) {
            seed(&mut findings, &mut changes);
        }
        findings.jobs = jobs.summaries(&survey.fleet);
        findings.silent_since = jobs.verdict.silent_since(today);
        findings.proposes = habits.proposes;

        let all = News::of(&jobs.verdict, &findings.unreviewed);
        if habits.keeps_files && !all.is_empty() {
            changes.log = Some(log::with_jobs(changes.log.take(), all.log_lines()));
        }
        let new = if habits.keeps_files {
            all.since_last_week(&jobs.archive, log::TITLE, today)
        } else {
            all.newly_proposed(&jobs.verdict, given)
        };
        let paragraph = news::paragraph(&new, findings.silent_since);
        changes.message = match &week {
            Some(week) => Some(notification::message(&ledger, week, &paragraph)),
            None => news::message(today, &paragraph),
        };
        Ok(Decision { findings, changes, warnings })
    }
}

/// The week, if there was a tracker to count it for.
fn count_week(
    file: &TrackerFile,
    open: &OpenWeek<'_>,
    survey: &Survey,
    given: Given<'_>,
    findings: &mut Verdict,
    changes: &mut ChangeSet,
) -> anyhow::Result<Option<Week>> {
    if open.is_too_early(survey) {
        findings.outcome = Outcome::NoArticles;
        findings.trackers = open.trackers().map(Score::unscored).collect();
        changes.log = Some(log::idle("no articles yet"));
        return Ok(None);
    }
    let week = Week::count(open, survey, given.reviews);
    if week.scores.is_empty() {
        changes.log = Some(log::idle("no trackers to review"));
    } else {
        changes.edits.push((&file.with_week(&week)?).into());
        changes.log = Some(log::section(&file.ledger, &week));
    }
    findings.take_in(&week);
    let prices = Prices::new(&given.settings.report);
    let monthly = |name| MonthlyCost::of(name, &survey.cost(name, &prices), &survey.fleet.jobs);
    findings.monthly_costs = week.scores.iter().map(|score| (score.name.clone(), monthly(&score.name))).collect();
    (changes.proposals, changes.withdrawals) = proposals::Inputs { given, ledger: &findings.ledger, survey }.requests();
    Ok(Some(week).filter(|week| !week.scores.is_empty()))
}

fn seed(findings: &mut Verdict, changes: &mut ChangeSet) {
    findings.outcome = Outcome::Seeded;
    changes.subject = format!("chore({NAME}): add the tracker file");
    changes.edits.push(FileEdit { path: RepoPath::fixed(PATH), bytes: TEMPLATE.into() });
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

    fn take_in(&mut self, week: &Week) {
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
