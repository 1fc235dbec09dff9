//! The run that only keeps pull requests current.

use crate::change::{ChangeSet, Check, Decision, Repo};
use crate::evidence::Evidence;
use crate::problem::Problems;
use crate::proposals;
use crate::services::github::Client;
use crate::trackers::file::TrackerFile;
use crate::trackers::ledger::Tracker;
use crate::trackers::queue;
use crate::trackers::week::OpenWeek;
use crate::usage::citations::Keep;
use crate::weekly::NAME;
use crate::weekly::observe::Observed;
use crate::weekly::weekly_jobs::JobsWeek;

/// Rebuilds the proposals that the weekly runs have made. It counts no week and edits no state.
#[derive(Default)]
pub struct SyncProposals<'a> {
    /// `None` offline.
    pub github: Option<&'a Client>,
}

impl Check for SyncProposals<'_> {
    type Observed = Observed;
    type Findings = ();

    fn name(&self) -> &'static str {
        NAME
    }

    fn observe(&self, repo: &Repo, observed: &mut Observed) -> anyhow::Result<()> {
        observed.complete(self.github, repo);
        Ok(())
    }

    fn decide(&self, repo: &Repo, observed: &Observed) -> anyhow::Result<Decision<()>> {
        let &Repo { ref snapshot, ref settings, today, ref reviews, .. } = repo;
        let (mut warnings, mut changes) = (Problems::default(), ChangeSet::default());
        let file = TrackerFile::load(snapshot, settings, &mut warnings)?;
        let (has_file, mut ledger) = (file.is_some(), file.map(|file| file.ledger).unwrap_or_default());
        let scope = ledger.scope(OpenWeek::new(&ledger, settings, today).period_to_read(), Keep::NearMissesToo);
        let survey = Evidence::take(repo, &observed.records, scope, &mut warnings)?;
        let follow = |tracker: &Tracker| {
            let (name, before) = (&tracker.name, ledger.queue.get(&tracker.name)?);
            let facts = queue::Facts::of(name, tracker.standing.status, &survey.fleet.jobs, reviews, today);
            Some((name.clone(), queue::follow(Some(before), &facts)?))
        };
        ledger.queue = ledger.trackers.iter().filter_map(follow).collect();
        let jobs = JobsWeek::decide(repo, &ledger, &survey, &observed.dashboard, &mut changes, &mut warnings)?;
        if has_file {
            let inputs = proposals::Inputs { repo, ledger: &ledger, survey: &survey, jobs: &jobs.verdict };
            inputs.add_to(&mut changes, &mut warnings);
        }
        changes.edits.clear();
        Ok(Decision { findings: (), changes, warnings })
    }
}
