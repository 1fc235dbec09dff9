//! `init` as a job for delivery.

use super::choices::{FileChoice, FileState, Setup, outlook};
use super::plan::Plan;
use super::{Suggestion, render, workflow};
use crate::change::{
    ChangeSet, Check, Decision, FileEdit, Mode, ProposalKey, PullRequestDraft, Repo, ReviewState, Withdrawal,
};
use crate::problem::{Problem, Problems};
use crate::settings;
use crate::trackers::backtest::{Backtest, Span};
use crate::trackers::file::{PATH, with_replayed};
use crate::usage::citations::Keep;

const TITLE: &str = "Set up signal-verdict";

pub struct Init {
    /// False under a workflow's token, which cannot push a workflow.
    pub may_write_workflow: bool,
}

impl Check for Init {
    type Observed = ();
    type Findings = Setup;

    fn name(&self) -> &'static str {
        "init"
    }

    fn decide(&self, repo: &Repo, _: &()) -> anyhow::Result<Decision<Setup>> {
        let (Repo { snapshot, mode, .. }, mut warnings) = (repo, Problems::default());
        let mut setup = Setup::choose(repo, &mut warnings)?;
        if setup.choices.trackers.is_empty() && setup.choices.jobs.is_empty() {
            let remedy = format!("if one is started from elsewhere, name it under `jobs` in {}", settings::PATH);
            warnings.push(Problem::warning("no scheduled job was found, so nothing is set up", remedy));
            return Ok(Decision { findings: setup, changes: ChangeSet::default(), warnings });
        }
        let for_review = matches!(mode, Mode::Commit | Mode::Pr);
        let mut workflow = workflow::choose(snapshot, &mut warnings)?;
        if workflow.state != FileState::Kept && (for_review || !self.may_write_workflow) {
            workflow.state = FileState::Withheld;
            "a workflow's token cannot push it: run `signal-verdict init` in a clone".clone_into(&mut workflow.reason);
        }
        setup.choices.files.push(workflow);
        let written =
            setup.choices.files.iter().filter(|file| matches!(file.state, FileState::Created | FileState::Extended));
        let edits = written.map(|file| FileEdit::from(&file.document)).collect();
        let changes =
            if for_review { proposed(edits, &setup, repo) } else { ChangeSet { edits, ..ChangeSet::default() } };
        Ok(Decision { findings: setup, changes: ChangeSet { subject: TITLE.to_owned(), ..changes }, warnings })
    }
}

impl Setup {
    /// The backtest is carried into the tracker file if that is written anyway.
    fn choose(repo: &Repo, warnings: &mut Problems) -> anyhow::Result<Self> {
        let &Repo { ref snapshot, ref settings, today, .. } = repo;
        let ((mut plan, fleet), mut evidence) = (Plan::make(repo, warnings)?, None);
        if !plan.choices.trackers.is_empty() {
            // Its warnings may be of rows that are not written in the end.
            let Suggestion { ledger, settings } = plan.complete(snapshot, settings, &mut Problems::default())?;
            let repo = Repo { settings, ..repo.clone() };
            let set_up = |days, problems: &mut _| fleet.set_up(&repo, &ledger.names(), days, problems);
            plan.offer_the_uncited(evidence.insert(Span::ALL.read(
                &repo,
                &ledger,
                Keep::Citations,
                set_up,
                warnings,
            )?));
        }
        let ledger = plan.complete(snapshot, settings, warnings)?.ledger;
        let mut choices = plan.choices;
        let Some(evidence) = evidence.filter(|_| !choices.trackers.is_empty()) else {
            return Ok(Self { choices, backtest: None, outlook: Vec::new() });
        };
        let backtest = Backtest::of(&evidence, &ledger, Span::ALL, Span::ALL.period(&evidence.fleet.repo, &ledger));
        let is_written = |file: &&mut FileChoice| file.path.as_str() == PATH && file.state != FileState::Kept;
        if let Some(file) = choices.files.iter_mut().find(is_written) {
            file.document = with_replayed(file.document.clone(), &backtest.ledger, settings.limits)?;
        }
        Ok(Self { choices, outlook: outlook(&backtest, &evidence, today), backtest: Some(backtest) })
    }
}

/// The choices are guesses, so they reach the remote only as a pull request.
fn proposed(edits: Vec<FileEdit>, setup: &Setup, repo: &Repo) -> ChangeSet {
    let key = ProposalKey("setup".to_owned());
    if edits.is_empty() {
        let comment = "The base branch is set up already.".to_owned();
        return ChangeSet { withdrawals: vec![Withdrawal { key, comment }], ..ChangeSet::default() };
    }
    let open = repo.reviews.get(&key).filter(|review| review.state == ReviewState::Open);
    let since = open.map_or(repo.today, |review| review.since);
    let proposal =
        PullRequestDraft { key, since, title: TITLE.to_owned(), body: render::markdown(setup), edits, command: None };
    ChangeSet { proposals: vec![proposal], ..ChangeSet::default() }
}
