//! The pull requests that the Demotion Queue calls for, and those that it no longer does.

mod body;
mod dependents;

pub use self::dependents::Dependents;

use super::ledger::{Ledger, Status, Tracker};
use super::queue::{Advice, Demotion, Stage, Step};
use super::survey::Survey;
use crate::change::{Given, Proposal, ReviewState, Withdrawal};
use crate::fleet::SkillName;
use crate::text::Document;

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub given: Given<'a>,
    /// As it stands after the run.
    pub ledger: &'a Ledger,
    pub survey: &'a Survey,
}

impl Case<'_> {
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

    fn is_pinned(self, name: &SkillName) -> bool {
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
        let edits = vec![(&self.schedule_file(name, demotion, step)?).into()];
        Some(Proposal { key: step.key(name), since, title, body: body::render(self, tracker, demotion, step), edits })
    }

    fn schedule_file(self, name: &SkillName, demotion: &Demotion, step: Step) -> Option<Document> {
        let schedules = &self.survey.fleet.schedules;
        match (step, &demotion.advice) {
            (Step::Demote, Advice::Edit { to, .. }) => schedules.with_schedule(name, to),
            (Step::Demote, Advice::Note(_)) => None,
            (Step::Disable, _) => schedules.with_enabled(name, false),
            (Step::Restore, Advice::Note(_)) => schedules.with_enabled(name, true),
            (Step::Restore, Advice::Edit { from, .. }) if demotion.stage(Step::Disable) == Some(Stage::Done) => {
                crate::fleet::Schedules::parse(schedules.with_enabled(name, true)?).with_schedule(name, from)
            }
            (Step::Restore, Advice::Edit { from, .. }) => schedules.with_schedule(name, from),
        }
    }

    /// `None` while the tracker is skipped, since nothing is known of it then.
    fn reason_to_close(self, step: Step, name: &SkillName) -> Option<String> {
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
            _ => "no longer needs this change, going by `aeon.yml` and the Demotion Queue".to_owned(),
        };
        Some(format!("Closing this: `{name}` {reason}."))
    }
}
