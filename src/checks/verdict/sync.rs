//! The run that only keeps pull requests current.

use super::ledger::Tracker;
use super::observe::Observed;
use super::state::TrackerFile;
use super::week::OpenWeek;
use super::weekly_jobs::JobsWeek;
use super::{NAME, proposals, queue};
use crate::change::{ChangeSet, Check, Decision, Given};
use crate::problem::Problems;
use crate::services::github::Client;
use crate::usage::citations::Keep;
use crate::usage::survey::Survey;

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

    fn observe(&self, given: Given<'_>, observed: &mut Observed) -> anyhow::Result<()> {
        observed.complete(self.github, given);
        Ok(())
    }

    fn decide(&self, given: Given<'_>, observed: &Observed) -> anyhow::Result<Decision<()>> {
        let Given { snapshot, settings, today, reviews, .. } = given;
        let (mut warnings, mut changes) = (Problems::default(), ChangeSet::default());
        let file = TrackerFile::load(snapshot, settings, &mut warnings)?;
        let (has_file, mut ledger) = (file.is_some(), file.map(|file| file.ledger).unwrap_or_default());
        let scope = ledger.scope(OpenWeek::new(&ledger, settings, today).period_to_read(), Keep::NearMissesToo);
        let mut survey = Survey::take(snapshot, settings, scope, &mut warnings)?;
        survey.fleet.take_in(&observed.records);
        let follow = |tracker: &Tracker| {
            let (name, before) = (&tracker.name, ledger.queue.get(&tracker.name)?);
            let facts = queue::Facts::of(name, tracker.standing.status, &survey.fleet.jobs, reviews, today);
            Some((name.clone(), queue::follow(Some(before), &facts)?))
        };
        ledger.queue = ledger.trackers.iter().filter_map(follow).collect();
        let jobs = JobsWeek::decide(given, &ledger, &survey, &observed.dashboard, &mut changes, &mut warnings)?;
        if has_file {
            let inputs = proposals::Inputs { given, ledger: &ledger, survey: &survey, jobs: &jobs.verdict };
            inputs.add_to(&mut changes, &mut warnings);
        }
        changes.edits.clear();
        Ok(Decision { findings: (), changes, warnings })
    }
}
