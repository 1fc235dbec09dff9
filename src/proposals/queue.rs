//! An entry of the Demotion Queue as proposals, and back. The entry's form is the tracker file's, and never changes.

use super::{Action, Proposal, Reason, Stage};
use crate::fleet::Schedule;
use crate::formats::name::JobName;
use crate::ledger::demotion::{Demotion, Event, NoEdit, Step, ToMonthly};

const STEPS: [(Action, Reason); 3] =
    [(Action::Slow, Reason::Uncited), (Action::Pause, Reason::Uncited), (Action::Restore, Reason::Cited)];

/// `schedule` is the tracker's own, today.
pub fn read(job: &JobName, entry: &Demotion, schedule: Option<&Schedule>) -> Vec<Proposal> {
    let now = schedule.map_or("", |schedule| schedule.text.as_str());
    let (old, monthly) = match &entry.to_monthly {
        ToMonthly::Edit { from, to, .. } => (from.as_str(), to.as_str()),
        ToMonthly::Note(_) => (now, now),
    };
    let proposal = |(action, reason): (Action, Reason)| {
        let (from, to) = match action {
            Action::Slow => (old, Some(monthly)),
            Action::Pause => (now, None),
            _ => (now, Some(old)),
        };
        let open = Proposal::new(job, action, reason, from, to, entry.since);
        match entry.last(action.step()) {
            Some(&Event { stage, date, pull_request, .. }) => {
                let was_closed = stage == Stage::Declined && pull_request.is_some();
                Some(Proposal { status: stage, date, pull_request, was_closed, ..open })
            }
            None => (action == Action::Slow && entry.open_step().is_some_and(|(step, _)| step == Step::Demote))
                .then_some(open),
        }
    };
    STEPS.into_iter().filter_map(proposal).collect()
}

/// The entry that holds `proposals`. Once its tracker is released, it stays only while something of ours is to undo.
pub fn write(
    before: &Demotion,
    proposals: &[Proposal],
    is_demoted: bool,
    schedule: Option<&Schedule>,
) -> Option<Demotion> {
    let mut entry = before.clone();
    for (action, reason) in STEPS {
        let step = action.step();
        let Some(proposal) = proposals.iter().find(|it| (it.action, it.reason) == (action, reason)) else {
            entry.events.retain(|event| event.step != step);
            continue;
        };
        entry.events.pop_if(|it| it.step == step && it.stage == Stage::Declined && proposal.status != Stage::Declined);
        // The entry's own line says that the demotion is proposed.
        let is_implied = step == Step::Demote && proposal.is_open();
        if entry.stage(step) != Some(proposal.status) && !is_implied {
            let pull_request = proposal.pull_request.filter(|_| !proposal.is_open());
            entry.events.push(Event { step, stage: proposal.status, date: proposal.date, pull_request });
        }
    }
    let today = ToMonthly::of(schedule);
    let is_in_force = match (&today, &entry.to_monthly) {
        (ToMonthly::Note(NoEdit::Disabled), _) => entry.stage(Step::Disable) == Some(Stage::Done),
        (_, ToMonthly::Edit { to, .. }) => schedule.is_some_and(|schedule| schedule.text == *to),
        (_, ToMonthly::Note(_)) => false,
    };
    if entry.events.is_empty() {
        entry.to_monthly = today;
    }
    (is_demoted || is_in_force && entry.stage(Step::Restore) != Some(Stage::Done)).then_some(entry)
}
