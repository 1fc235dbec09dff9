//! The pull requests that the Demotion Queue calls for, and those that it no longer does.

mod body;

use std::collections::BTreeSet;

use crate::assess::{FleetVerdict, StaleComment};
use crate::change::{ChangeSet, FileEdit, Mode, Proposal, Repo, ReviewState, Withdrawal};
use crate::evidence::Evidence;
use crate::fleet::ScheduleEdit;
use crate::fleet::aeon::SCHEDULE_FILE;
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::problem::{Problem, Problems};
use crate::trackers::demotion::{Demotion, Stage, Step, ToMonthly};
use crate::trackers::ledger::{Ledger, Status, Tracker};
use crate::trackers::week::OpenWeek;
use crate::usage::citations::Kind;

/// A proposal holds the whole schedule file, so only this many are made beyond those that one run may open.
const MOST_WAITING: usize = 100;

/// What the pull requests are made from.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub repo: &'a Repo,
    /// As it stands after the run.
    pub ledger: &'a Ledger,
    pub survey: &'a Evidence,
    pub jobs: &'a FleetVerdict,
}

impl<'a> Inputs<'a> {
    /// Puts the trackers' proposals before those that `changes` has.
    pub fn add_to(self, changes: &mut ChangeSet, warnings: &mut Problems) {
        let open_steps = self.ledger.trackers.iter().filter_map(|tracker| Some((tracker, self.open_step(tracker)?)));
        let (known, new): (Vec<_>, Vec<_>) =
            open_steps.partition(|(tracker, (step, _))| self.repo.reviews.contains_key(&step.key(&tracker.name)));
        let most_new = self.repo.settings.delivery.max_new_pull_requests.saturating_add(MOST_WAITING);
        if new.len() > most_new && matches!(self.repo.mode, Mode::Commit | Mode::Pr) {
            let cause = format!("{} more of the Demotion Queue wait for a later run", new.len() - most_new);
            warnings.push(Problem::warning(cause, "run again, or raise `delivery.max-new-pull-requests`"));
        }
        let wanted = known.into_iter().chain(new.into_iter().take(most_new));
        let proposals: Vec<_> =
            wanted.filter_map(|(tracker, (step, since))| self.proposal(tracker, step, since)).collect();
        let keys: BTreeSet<_> = proposals.iter().map(|proposal| &proposal.key).collect();
        let open = self.repo.reviews.iter().filter(|(_, review)| review.state == ReviewState::Open);
        changes.withdrawals.extend(open.filter(|(key, _)| !keys.contains(key)).filter_map(|(key, _)| {
            let (step, name) = Step::of_key(key)?;
            Some(Withdrawal { key: key.clone(), comment: self.reason_to_close(step, &name)? })
        }));
        changes.proposals.splice(..0, proposals);
    }

    fn week(self) -> OpenWeek<'a> {
        OpenWeek::new(self.ledger, &self.repo.settings, self.repo.today)
    }

    fn is_pinned(self, name: &JobName) -> bool {
        self.jobs.jobs.get(name).is_some_and(|job| job.is_pinned)
    }

    /// The owner's word holds at once, though only the next weekly run writes it into the table.
    fn is_credited(self, tracker: &Tracker) -> bool {
        let silence = self.week().trial(tracker).or_else(|| {
            self.ledger.queue.get(&tracker.name).map(|demotion| Period::new(demotion.since, self.repo.today))
        });
        silence.is_some_and(|period| self.survey.citations(&tracker.name, period).any(|it| it.kind == Kind::Hand))
    }

    fn open_step(self, tracker: &Tracker) -> Option<(Step, Date)> {
        let (step, since) = self.ledger.queue.get(&tracker.name)?.open_step()?;
        let is_wanted = step == Step::Restore || !self.is_pinned(&tracker.name) && !self.is_credited(tracker);
        (is_wanted && self.week().reviews(tracker, self.survey)).then_some((step, since))
    }

    fn proposal(self, tracker: &Tracker, step: Step, since: Date) -> Option<Proposal> {
        let name = &tracker.name;
        let demotion = self.ledger.queue.get(name)?;
        let title = match step {
            Step::Demote => format!("Run {name} monthly: no article cites it"),
            Step::Restore => format!("Restore the schedule of {name}"),
            Step::Disable => format!("Disable {name}: still no article cites it"),
        };
        let edited = self.survey.fleet.jobs.get(name)?.edit(&self.repo.snapshot, &edit_for(demotion, step)?).ok()?;
        let stale = || match (step, &demotion.to_monthly) {
            (Step::Demote, ToMonthly::Edit { to, .. }) => {
                StaleComment::beside(to, self.survey.fleet.jobs.schedule(name)?.line, edited.first()?)
            }
            _ => None,
        };
        Some(Proposal {
            key: step.key(name),
            since,
            title,
            body: body::render(self, tracker, demotion, step, stale()),
            edits: edited.iter().map(FileEdit::from).collect(),
            command: None,
        })
    }

    /// `None` while the tracker is skipped, since nothing is known of it then.
    fn reason_to_close(self, step: Step, name: &JobName) -> Option<String> {
        let Some(tracker) = self.ledger.tracker(name) else {
            return Some(format!("Closing this: `{name}` is no longer in the tracker file."));
        };
        let reason = match (step, tracker.standing.status) {
            _ if tracker.keywords.is_empty() && !self.week().reviews(tracker, self.survey) => return None,
            (Step::Demote | Step::Disable, _) if self.is_pinned(name) => "is now pinned".to_owned(),
            (Step::Demote | Step::Disable, Status::Pass) => {
                format!("now passes{}", body::latest_citation(self, name).unwrap_or_default())
            }
            (Step::Demote | Step::Disable, _) if self.is_credited(tracker) => {
                "has a citation credited by hand".to_owned()
            }
            (Step::Demote | Step::Disable, Status::Pending) => "is pending again".to_owned(),
            (Step::Restore, Status::Demote) => "is demoted again".to_owned(),
            _ => format!("no longer needs this change, going by `{SCHEDULE_FILE}` and the Demotion Queue"),
        };
        Some(format!("Closing this: `{name}` {reason}."))
    }
}

fn edit_for(demotion: &Demotion, step: Step) -> Option<ScheduleEdit> {
    let was_disabled = demotion.stage(Step::Disable) == Some(Stage::Done);
    match (step, &demotion.to_monthly) {
        (Step::Demote, ToMonthly::Edit { to, .. }) => Some(ScheduleEdit::to(to)),
        (Step::Demote, ToMonthly::Note(_)) => None,
        (Step::Disable, _) => Some(ScheduleEdit::switch(false)),
        (Step::Restore, ToMonthly::Note(_)) => Some(ScheduleEdit::switch(true)),
        (Step::Restore, ToMonthly::Edit { from, .. }) => {
            Some(ScheduleEdit { enabled: was_disabled.then_some(true), ..ScheduleEdit::to(from) })
        }
    }
}
