//! The pull requests that the Demotion Queue calls for, and those that it no longer does.

mod body;

use super::demotion::{Demotion, Stage, Step, ToMonthly};
use super::ledger::{Ledger, Status, Tracker};
use crate::change::{FileEdit, Given, Proposal, ReviewState, Withdrawal};
use crate::fleet::ScheduleEdit;
use crate::fleet::aeon::SCHEDULE_FILE;
use crate::formats::name::JobName;
use crate::usage::survey::Survey;

/// What the pull requests are made from.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub given: Given<'a>,
    /// As it stands after the run.
    pub ledger: &'a Ledger,
    pub survey: &'a Survey,
}

impl Inputs<'_> {
    pub fn requests(self) -> (Vec<Proposal>, Vec<Withdrawal>) {
        let proposals: Vec<Proposal> =
            self.ledger.trackers.iter().filter_map(|tracker| self.proposal(tracker)).collect();
        let open =
            self.given.reviews.iter().filter(|(_, review)| review.state == ReviewState::Open).map(|(key, _)| key);
        let unwanted = open.filter(|key| proposals.iter().all(|proposal| proposal.key != **key));
        let withdrawals = unwanted.filter_map(|key| {
            let (step, name) = Step::of_key(key)?;
            Some(Withdrawal { key: key.clone(), comment: self.reason_to_close(step, &name)? })
        });
        let withdrawals = withdrawals.collect();
        (proposals, withdrawals)
    }

    fn is_pinned(self, name: &JobName) -> bool {
        self.given.settings.trackers.get(name).is_some_and(|tracker| tracker.pinned)
    }

    fn proposal(self, tracker: &Tracker) -> Option<Proposal> {
        let name = &tracker.name;
        let demotion = self.ledger.queue.get(name).filter(|_| tracker.is_reviewed_on(self.given.today))?;
        let (step, since) = demotion.open_step().filter(|(step, _)| *step == Step::Restore || !self.is_pinned(name))?;
        let title = match step {
            Step::Demote => format!("Run {name} monthly: no article cites it"),
            Step::Restore => format!("Restore the schedule of {name}"),
            Step::Disable => format!("Disable {name}: still no article cites it"),
        };
        let edits = self.survey.fleet.edit(name, &edit_for(demotion, step)?).ok()?.iter().map(FileEdit::from).collect();
        Some(Proposal {
            key: step.key(name),
            since,
            title,
            body: body::render(self, tracker, demotion, step),
            edits,
            command: None,
        })
    }

    /// `None` while the tracker is skipped, since nothing is known of it then.
    fn reason_to_close(self, step: Step, name: &JobName) -> Option<String> {
        let Some(tracker) = self.ledger.trackers.iter().find(|tracker| tracker.name == *name) else {
            return Some(format!("Closing this: `{name}` is no longer in the tracker file."));
        };
        let reason = match (step, tracker.standing.status) {
            _ if tracker.keywords.is_empty() => return None,
            (Step::Demote | Step::Disable, _) if self.is_pinned(name) => "is now pinned in the settings".to_owned(),
            (Step::Demote | Step::Disable, Status::Pass) => {
                format!("now passes{}", body::latest_citation(self, name).unwrap_or_default())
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
