//! What an owner should do about a job. Pure: facts go in, and an action comes out.

use std::fmt;

use serde::Serialize;

use super::use_state::UseState;
use crate::fleet::{State, Work};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Repair,
    Slow,
    Pause,
    /// Put back the schedule that a change of ours replaced.
    Restore,
}

/// Why a job gets advice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Finding {
    Blocked,
    Failing,
    Idle,
    Unused,
    /// A tracker that no article cited by its deadline.
    Uncited,
    /// It has earned its old schedule back.
    Recovered,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    SeveralADay,
    DailyToWeekly,
    Monthly,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trial {
    /// It is no tracker.
    None,
    Open,
    Lost,
}

#[derive(Debug, Clone, Copy)]
pub struct Facts {
    pub work: Work,
    pub state: State,
    pub use_state: UseState,
    pub trial: Trial,
    /// `None` where no schedule that we can see starts it.
    pub pace: Option<Pace>,
    pub is_pinned: bool,
    /// It has been blocked or failing for two weeks since that could first be told.
    pub trouble_has_lasted: bool,
    /// Its schedule changed in the last 28 days.
    pub has_just_moved: bool,
    /// It runs in a chain with a job that works, is pinned or is a watchdog.
    pub shares_a_needed_chain: bool,
}

pub fn advise(job: &Facts) -> Option<(Action, Finding)> {
    match job.state {
        _ if job.is_pinned => None,
        State::Blocked => Some((repair_or_pause(job), Finding::Blocked)),
        State::Failing => Some((repair_or_pause(job), Finding::Failing)),
        State::Stopped => None,
        _ if job.work == Work::Automation => None,
        _ if job.trial == Trial::Lost => Some((Action::Slow, Finding::Uncited)),
        State::Idle => step_down(job).map(|action| (action, Finding::Idle)),
        State::Working if job.use_state == UseState::Unused && job.trial == Trial::None => {
            step_down(job).map(|action| (action, Finding::Unused))
        }
        State::Working | State::Unknown => None,
    }
}

/// Tests that fail are doing their job, so ordinary automation is never switched off for that.
fn repair_or_pause(job: &Facts) -> Action {
    let can_be_paused = job.pace.is_some() && job.work != Work::Automation && !job.shares_a_needed_chain;
    if job.trouble_has_lasted && can_be_paused { Action::Pause } else { Action::Repair }
}

fn step_down(job: &Facts) -> Option<Action> {
    match job.pace? {
        _ if job.has_just_moved => None,
        Pace::SeveralADay => Some(Action::Slow),
        _ if job.work == Work::Watchdog => None,
        Pace::DailyToWeekly => Some(Action::Slow),
        Pace::Monthly => (!job.shares_a_needed_chain).then_some(Action::Pause),
    }
}

impl Action {
    pub const ALL: [Self; 4] = [Self::Repair, Self::Slow, Self::Pause, Self::Restore];
}

impl Finding {
    pub const ALL: [Self; 6] = [Self::Blocked, Self::Failing, Self::Idle, Self::Unused, Self::Uncited, Self::Recovered];

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Blocked => "it cannot do its job",
            Self::Failing => "it keeps failing",
            Self::Idle => "it nearly always has nothing to report",
            Self::Unused => "nobody uses its output",
            Self::Uncited => "no article cites it",
            Self::Recovered => "it has recovered",
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Repair => "repair",
            Self::Slow => "slow",
            Self::Pause => "pause",
            Self::Restore => "restore",
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Blocked => "blocked",
            Self::Failing => "failing",
            Self::Idle => "idle",
            Self::Unused => "unused",
            Self::Uncited => "uncited",
            Self::Recovered => "recovered",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Action::*;
    use super::*;

    #[test]
    fn each_finding_has_its_advice() {
        let working = Facts {
            work: Work::Content,
            state: State::Working,
            use_state: UseState::Unknown,
            trial: Trial::None,
            pace: Some(Pace::DailyToWeekly),
            is_pinned: false,
            trouble_has_lasted: false,
            has_just_moved: false,
            shares_a_needed_chain: false,
        };
        let (idle, blocked) = (Facts { state: State::Idle, ..working }, Facts { state: State::Blocked, ..working });
        let (unused, lasting) =
            (Facts { use_state: UseState::Unused, ..working }, Facts { trouble_has_lasted: true, ..blocked });
        let watchdog = Facts { work: Work::Watchdog, ..idle };
        let cases = [
            ("use that cannot be seen", working, None),
            ("unused", unused, Some(Slow)),
            ("unused, with too few runs", Facts { state: State::Unknown, ..unused }, None),
            ("a tracker waits for its deadline", Facts { trial: Trial::Open, ..unused }, None),
            ("a tracker past it", Facts { trial: Trial::Lost, ..working }, Some(Slow)),
            ("a blocked tracker", Facts { trial: Trial::Lost, ..blocked }, Some(Repair)),
            ("idle", idle, Some(Slow)),
            ("idle, though read", Facts { use_state: UseState::Used, ..idle }, Some(Slow)),
            ("idle and monthly", Facts { pace: Some(Pace::Monthly), ..idle }, Some(Pause)),
            ("idle and just slowed", Facts { has_just_moved: true, ..idle }, None),
            ("idle and started by hand", Facts { pace: None, ..idle }, None),
            ("a daily watchdog", watchdog, None),
            ("a monthly watchdog", Facts { pace: Some(Pace::Monthly), ..watchdog }, None),
            ("an hourly watchdog", Facts { pace: Some(Pace::SeveralADay), ..watchdog }, Some(Slow)),
            ("blocked", blocked, Some(Repair)),
            ("blocked for long", lasting, Some(Pause)),
            (
                "a watchdog failing for long",
                Facts { state: State::Failing, work: Work::Watchdog, ..lasting },
                Some(Pause),
            ),
            ("blocked for long in a working chain", Facts { shares_a_needed_chain: true, ..lasting }, Some(Repair)),
            ("tests that fail", Facts { state: State::Failing, work: Work::Automation, ..lasting }, Some(Repair)),
            ("idle clean-up", Facts { work: Work::Automation, ..idle }, None),
            ("stopped", Facts { state: State::Stopped, trial: Trial::Lost, ..unused }, None),
            ("pinned", Facts { is_pinned: true, ..lasting }, None),
        ];
        for (name, facts, expected) in cases {
            assert_eq!(advise(&facts).map(|(action, _)| action), expected, "{name}");
        }
    }
}
