use super::Stage::{Declined, Done, Proposed};
use super::Step::{Demote, Disable, Restore};
use super::*;

const DAILY: &str = "15 7 * * *";
const MONTHLY: &str = "15 7 1 * *";
const DEMOTED: &[(Step, Stage)] = &[(Demote, Done)];

fn first_of(month: u32) -> Date {
    Date::from_ymd_opt(2026, month, 1).unwrap()
}

fn edit() -> ToMonthly {
    ToMonthly::Edit { from: DAILY.to_owned(), to: MONTHLY.to_owned() }
}

/// Demoted in January, when all its events fell too.
fn demotion(events: &[(Step, Stage)]) -> Demotion {
    let event = |&(step, stage)| Event { step, stage, date: first_of(1), pull_request: Some(7) };
    Demotion { since: first_of(1), to_monthly: edit(), events: events.iter().map(event).collect() }
}

fn facts(status: Status, schedule: &str, month: u32) -> Facts<'_> {
    let to_monthly = if schedule == DAILY { edit() } else { ToMonthly::Note(NoEdit::AlreadyRare) };
    Facts { status, today: first_of(month), schedule, to_monthly, reviews: BTreeMap::new(), had_chance: true }
}

fn events_after(before: &[(Step, Stage)], now: &Facts<'_>) -> Option<Vec<(Step, Stage)>> {
    let after = follow(Some(&demotion(before)), now)?;
    Some(after.events.iter().map(|event| (event.step, event.stage)).collect())
}

#[test]
fn only_a_demoted_tracker_enters_the_queue() {
    assert_eq!(follow(None, &facts(Status::Demote, DAILY, 1)), Some(demotion(&[])));
    assert_eq!(follow(None, &facts(Status::Pending, DAILY, 1)), None);
}

#[test]
fn an_entry_follows_the_status_and_the_schedule() {
    let with = |state, facts| Facts { to_monthly: ToMonthly::Note(state), ..facts };
    let table = [
        (&[][..], facts(Status::Demote, DAILY, 2), Some(&[][..])),
        (&[], facts(Status::Demote, MONTHLY, 2), Some(DEMOTED)),
        (&[], with(NoEdit::Absent, facts(Status::Demote, "", 2)), Some(&[])),
        (&[], facts(Status::Pass, DAILY, 2), None),
        (DEMOTED, facts(Status::Demote, MONTHLY, 3), Some(DEMOTED)),
        (DEMOTED, facts(Status::Demote, MONTHLY, 4), Some(&[(Demote, Done), (Disable, Proposed)])),
        (DEMOTED, Facts { had_chance: false, ..facts(Status::Demote, MONTHLY, 4) }, Some(DEMOTED)),
        (DEMOTED, facts(Status::Demote, DAILY, 4), Some(DEMOTED)),
        (DEMOTED, facts(Status::Pass, MONTHLY, 2), Some(&[(Demote, Done), (Restore, Proposed)])),
        (DEMOTED, facts(Status::Pass, "0 9 2 * *", 2), None),
        (&[(Demote, Done), (Restore, Proposed)], facts(Status::Pass, DAILY, 2), None),
        (&[(Demote, Done), (Restore, Proposed)], facts(Status::Demote, MONTHLY, 2), Some(DEMOTED)),
        (
            &[(Demote, Done), (Disable, Proposed)],
            with(NoEdit::Disabled, facts(Status::Demote, MONTHLY, 5)),
            Some(&[(Demote, Done), (Disable, Proposed), (Disable, Done)]),
        ),
    ];
    for (before, now, after) in table {
        assert_eq!(events_after(before, &now).as_deref(), after, "{before:?} {now:?}");
    }
}

#[test]
fn an_entry_follows_its_pull_request() {
    // The events before, the pull request's state, the month of the demotion that it was for, and the events after.
    let table = [
        (&[][..], ReviewState::Open, 1, &[][..]),
        (&[], ReviewState::Merged, 1, DEMOTED),
        (&[], ReviewState::Merged, 2, &[]),
        (&[], ReviewState::Declined, 1, &[(Demote, Declined)]),
        (&[], ReviewState::Withdrawn, 1, &[]),
        (&[(Demote, Declined)], ReviewState::Open, 1, &[]),
    ];
    for (before, state, month, after) in table {
        let review = Review { number: 7, since: first_of(month), state };
        let now = Facts { reviews: [(Demote, &review)].into(), ..facts(Status::Demote, DAILY, 2) };
        assert_eq!(events_after(before, &now).as_deref(), Some(after), "{before:?} {review:?}");
    }
}
