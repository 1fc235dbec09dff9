//! The weekly run: the trackers' week, and then a verdict for every job.

use crate::assess::News;
use crate::change::{ChangeSet, Check, Decision, FileEdit, Repo};
use crate::evidence::Evidence;
use crate::fleet::Prices;
use crate::formats::path::RepoPath;
use crate::init;
use crate::problem::Problems;
use crate::proposals;
use crate::services::github::Client;
use crate::trackers::file::{PATH, TEMPLATE, TrackerFile};
use crate::trackers::week::{OpenWeek, Score, Week};
use crate::usage::citations::Keep;
use crate::weekly::NAME;
use crate::weekly::duties::Duties;
use crate::weekly::findings::{Outcome, Verdict};
use crate::weekly::monthly_cost::MonthlyCost;
use crate::weekly::observe::Observed;
use crate::weekly::render::{log, news, notification};
use crate::weekly::weekly_jobs::JobsWeek;

#[derive(Default)]
pub struct Weekly<'a> {
    /// `None` offline.
    pub github: Option<&'a Client>,
}

impl Check for Weekly<'_> {
    type Observed = Observed;
    type Findings = Verdict;

    fn name(&self) -> &'static str {
        NAME
    }

    fn observe(&self, repo: &Repo, observed: &mut Observed) -> anyhow::Result<()> {
        observed.complete(self.github, repo);
        Ok(())
    }

    fn decide(&self, repo: &Repo, observed: &Observed) -> anyhow::Result<Decision<Verdict>> {
        let &Repo { ref snapshot, ref settings, today, .. } = repo;
        let mut warnings = Problems::default();
        let file = TrackerFile::load(snapshot, settings, &mut warnings)?;
        file.iter().try_for_each(|file| file.can_count(today))?;
        let ledger = file.as_ref().map(|file| file.ledger.clone()).unwrap_or_default();
        let open = OpenWeek::new(&ledger, settings, today);
        let scope = ledger.scope(open.period_to_read(), Keep::NearMissesToo);
        let survey = Evidence::take(repo, &observed.records, scope, &mut warnings)?;
        let mut findings = Verdict { has_tracker_file: file.is_some(), ..Verdict::before(&ledger, repo) };
        let mut changes = ChangeSet { subject: format!("chore({NAME}): verdict {today}"), ..ChangeSet::default() };
        let duties = Duties::of(repo);

        let week = match &file {
            Some(file) => count_week(file, &open, &survey, repo, &mut findings, &mut changes)?,
            None => None,
        };
        let jobs = JobsWeek::decide(repo, &findings.ledger, &survey, &observed.dashboard, &mut changes, &mut warnings)?;
        if let Some(file) = &file {
            findings.skipped = open.skipped(&survey).map(|tracker| tracker.name.clone()).collect();
            warnings.extend(findings.skipped.iter().filter_map(|name| file.warning_of_skipping(name)));
        }
        if file.is_some() && findings.outcome != Outcome::NoArticles {
            let inputs = proposals::Inputs { repo, ledger: &findings.ledger, survey: &survey, jobs: &jobs.verdict };
            inputs.add_to(&mut changes, &mut warnings);
        }
        // A missing tracker file is started only where the run was set up for no other work.
        if file.is_none() && (jobs.verdict.jobs.is_empty() || duties.keeps_files && !duties.proposes) {
            seed(&mut findings, &mut changes);
        }
        findings.jobs = jobs.summaries(&survey.fleet);
        findings.silent_since = jobs.verdict.silent_since(today);
        (findings.dashboard, findings.changes_table) = (observed.dashboard.clone(), jobs.table_for_dashboard.clone());
        findings.proposes = duties.proposes;
        findings.unreviewed.extend(
            file.iter().flat_map(|file| init::unreviewed(snapshot, &survey.fleet.jobs, &survey.fleet.archive, file)),
        );

        let all = News::of(&jobs.verdict, &findings.unreviewed);
        if duties.keeps_files && !all.is_empty() {
            changes.log = Some(log::with_jobs(changes.log.take(), all.log_lines()));
        }
        let new = if duties.keeps_files {
            all.since_last_week(&survey.fleet.archive, log::TITLE, today)
        } else {
            all.newly_proposed(&jobs.verdict, repo)
        };
        let paragraph = news::paragraph(&new, findings.silent_since);
        changes.message = match &week {
            Some(week) => Some(notification::message(&ledger, week, &paragraph, repo.web.is_some())),
            None => news::message(today, &paragraph),
        };
        changes.message = changes.message.map(|message| news::with_links(message, &new, &changes.proposals));
        Ok(Decision { findings, changes, warnings })
    }
}

/// The week, if there was a tracker to count it for.
fn count_week(
    file: &TrackerFile,
    open: &OpenWeek<'_>,
    survey: &Evidence,
    repo: &Repo,
    findings: &mut Verdict,
    changes: &mut ChangeSet,
) -> anyhow::Result<Option<Week>> {
    if open.is_too_early(survey) {
        findings.outcome = Outcome::NoArticles;
        findings.trackers = open.reviewed(survey).map(Score::unscored).collect();
        changes.log = Some(log::idle("no articles yet"));
        return Ok(None);
    }
    let week = Week::count(open, survey, &repo.reviews);
    if week.scores.is_empty() {
        changes.log = Some(log::idle("no trackers to review"));
    } else {
        changes.edits.push((&file.with_week(&week)?).into());
        changes.log = Some(log::section(&file.ledger, &week));
    }
    findings.take_in(&week);
    let prices = Prices::new(&repo.settings.report);
    let monthly = |name| MonthlyCost::of(name, &survey.cost(name, &prices), &survey.fleet.jobs);
    findings.monthly_costs = week.scores.iter().map(|score| (score.name.clone(), monthly(&score.name))).collect();
    Ok(Some(week).filter(|week| !week.scores.is_empty()))
}

fn seed(findings: &mut Verdict, changes: &mut ChangeSet) {
    findings.outcome = Outcome::Seeded;
    changes.subject = format!("chore({NAME}): add the tracker file");
    changes.edits.push(FileEdit { path: RepoPath::fixed(PATH), bytes: TEMPLATE.into() });
}
