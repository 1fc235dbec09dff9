use super::*;
use crate::proposals::key;

const DAILY: &str = "0 6 * * *";
const WEEKLY: &str = "0 6 * * 1";
const MONTHLY: &str = "0 6 1 * *";

#[derive(Clone, Default)]
struct Week {
    day: u64,
    schedule: &'static str,
    is_paused: bool,
    is_gated: bool,
    advised: Option<(Action, Option<&'static str>)>,
    is_uncited: bool,
    review: Option<(Action, Review)>,
    is_better: bool,
    is_pinned: bool,
    is_in_doubt: bool,
}

fn day(number: u64) -> Date {
    days_after("2026-05-04".parse().unwrap(), number)
}

impl Week {
    fn follow(&self, before: &[Proposal]) -> Vec<Proposal> {
        let (job, reason) = ("watch".parse().unwrap(), if self.is_uncited { Reason::Uncited } else { Reason::Idle });
        let schedule = Schedule { enabled: !self.is_paused, ..Schedule::example(self.schedule) };
        let outlook = |_: &Proposal| match (self.is_in_doubt, self.is_better || self.is_pinned) {
            (true, _) => Outlook::InDoubt,
            (_, true) => Outlook::Gone,
            _ => Outlook::Holds,
        };
        let outlook = |it: &Proposal| if it.action == Action::Restore { Outlook::Holds } else { outlook(it) };
        let today = Today {
            date: day(self.day),
            schedule: Some(&schedule),
            own_schedule: Some(&schedule),
            is_gated: self.is_gated,
            changed_on: None,
            reviews: &self.review.iter().map(|(action, review)| (key(*action, reason, &job), review.clone())).collect(),
            advised: self
                .advised
                .map(|(action, to)| Proposal::new(&job, action, reason, self.schedule, to, day(self.day))),
            outlook: &outlook,
        };
        follow(before, &today)
    }
}

#[test]
fn a_change_lives_through_its_weeks() {
    let calm = |day, schedule| Week { day, schedule, ..Week::default() };
    let idle = |day| Week { advised: Some((Action::Slow, Some(WEEKLY))), ..calm(day, DAILY) };
    let still_idle = |day| Week { advised: Some((Action::Slow, Some(MONTHLY))), ..calm(day, WEEKLY) };
    let blocked = |day| Week { advised: Some((Action::Pause, None)), ..calm(day, DAILY) };
    let reviewed = |state, week: Week| Week {
        review: Some((Action::Slow, Review { number: 7, since: day(0), state, merged_on: None })),
        ..week
    };
    let uncited = |day| Week { advised: Some((Action::Slow, Some(MONTHLY))), is_uncited: true, ..calm(day, DAILY) };
    let repeats = |day| Week { advised: Some((Action::Gate, Some(DAILY))), ..calm(day, DAILY) };
    let better = |week: Week| Week { is_better: true, ..week };
    let paused = |day| Week { is_paused: true, ..calm(day, DAILY) };
    let cases = [
        ("proposed once", vec![idle(0), idle(7)], "slow Proposed 0"),
        ("near the line", vec![idle(0), calm(7, DAILY)], "slow Proposed 0"),
        ("recovered", vec![idle(0), better(calm(7, DAILY))], ""),
        ("pinned", vec![idle(0), Week { is_pinned: true, ..calm(7, DAILY) }], ""),
        ("edited by hand", vec![idle(0), calm(7, "0 9 * * 2")], ""),
        ("declined stays", vec![idle(0), reviewed(ReviewState::Declined, idle(7)), idle(700)], "slow Declined 7"),
        ("declined, with no table", vec![reviewed(ReviewState::Declined, idle(7))], "slow Declined 7"),
        (
            "reopened",
            vec![idle(0), reviewed(ReviewState::Declined, idle(7)), reviewed(ReviewState::Open, idle(14))],
            "slow Proposed 0",
        ),
        ("one step in 28 days", vec![idle(0), calm(7, WEEKLY), still_idle(28)], "slow Done 7"),
        ("the next step", vec![idle(0), calm(7, WEEKLY), still_idle(35)], "slow Done 7, slow Proposed 35"),
        ("undone by hand", vec![idle(0), calm(7, WEEKLY), idle(14), idle(70)], "slow Declined 14"),
        ("a request failed", vec![idle(0), Week { is_in_doubt: true, ..better(calm(7, DAILY)) }], "slow Proposed 0"),
        (
            "its switch is not known",
            vec![blocked(0), paused(7), Week { is_in_doubt: true, ..calm(14, DAILY) }],
            "pause Done 7",
        ),
        (
            "two steps undone",
            vec![idle(0), calm(7, WEEKLY), still_idle(35), calm(42, MONTHLY), idle(99)],
            "slow Declined 99",
        ),
        ("earned back", vec![idle(0), calm(7, WEEKLY), better(calm(35, WEEKLY))], "slow Done 7, restore Proposed 35"),
        ("restored", vec![idle(0), calm(7, WEEKLY), better(calm(35, WEEKLY)), idle(42)], "restore Done 42"),
        (
            "and forgotten",
            vec![idle(0), calm(7, WEEKLY), better(calm(35, WEEKLY)), calm(42, DAILY), calm(70, DAILY)],
            "",
        ),
        ("a demotion replaces slowing", vec![idle(0), uncited(7), uncited(14)], "slow Proposed 7"),
        ("any monthly schedule meets a demotion", vec![uncited(0), calm(7, "0 9 15 * *")], "slow Done 7"),
        ("a demotion is not proposed twice", vec![uncited(0), calm(7, MONTHLY), uncited(70)], "slow Done 7"),
        (
            "a demotion is undone",
            vec![uncited(0), calm(7, MONTHLY), better(calm(14, MONTHLY))],
            "slow Done 7, restore Proposed 14",
        ),
        (
            "a resumed job keeps its earlier stride",
            vec![
                idle(0),
                calm(7, WEEKLY),
                Week { advised: Some((Action::Pause, None)), ..calm(35, WEEKLY) },
                Week { is_paused: true, ..calm(42, WEEKLY) },
                calm(49, WEEKLY),
            ],
            "slow Done 7, pause Declined 49",
        ),
        ("a gate is added", vec![repeats(0), Week { is_gated: true, ..calm(7, DAILY) }], "gate Done 7"),
        (
            "a gate is taken out",
            vec![repeats(0), Week { is_gated: true, ..calm(7, DAILY) }, repeats(14)],
            "gate Declined 14",
        ),
        ("a pause replaces slowing", vec![idle(0), blocked(7)], "pause Proposed 7"),
        ("paused and repaired", vec![blocked(0), paused(7), better(paused(14))], "pause Done 7, restore Proposed 14"),
    ];
    for (name, weeks, expected) in cases {
        let changes = weeks.iter().fold(Vec::new(), |before, week| week.follow(&before));
        let shown = |it: &Proposal| format!("{} {:?} {}", it.action, it.status, (it.date - day(0)).num_days());
        assert_eq!(changes.iter().map(shown).collect::<Vec<_>>().join(", "), expected, "{name}");
        assert_eq!(weeks.last().unwrap().follow(&changes), changes, "{name}: a second run");
    }
}
