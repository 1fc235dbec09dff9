//! The rules of a tracker's verdict. Each is a function of plain facts about its runs, uses and chances.

mod trial;

pub use self::trial::{Runs, Spared, Trial, Unread};
use crate::formats::date::Date;
use crate::ledger::{Standing, Status};

/// What is known of one tracker in one week.
#[derive(Debug, Clone, Copy, Default)]
pub struct Facts {
    /// As the table has it.
    pub before: Standing,
    pub logged: Logged,
    /// Whether its verdict bar has come.
    pub is_due: bool,
    /// Why it is never demoted, if it is not.
    pub exempt: Option<Spared>,
    pub cited_this_week: bool,
    /// `None` if it needs no citation now.
    pub trial: Option<Trial>,
}

/// What this week's entry says of the tracker already, if this is a re-run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Logged {
    #[default]
    Nothing,
    Uncited,
    Cited,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ruling {
    pub standing: Standing,
    /// Whether this week counts as cited.
    pub cited: bool,
    pub spared: Option<Spared>,
}

impl Facts {
    pub fn ruling(&self) -> Ruling {
        let (status, citation_weeks) = (self.status(), self.citation_weeks());
        let standing = Standing { status, citation_weeks, total_weeks: self.total_weeks() };
        // A tracker that passes now needs no excuse.
        let has_passed = self.before.status == Status::Pending && status == Status::Pass;
        Ruling { standing, cited: self.is_cited(), spared: self.spared().filter(|_| !has_passed) }
    }

    /// A citation that only the trial finds counts for this week, if it is the first or undoes a demotion.
    fn is_cited(&self) -> bool {
        let is_news = self.before.citation_weeks == 0 && self.before.status != Status::Pass;
        let found_in_trial = self.trial.is_some_and(|trial| trial.was_cited);
        self.cited_this_week
            || self.logged == Logged::Cited
            || found_in_trial && (is_news || self.before.status == Status::Demote)
    }

    /// A week counts once, however often it is run.
    fn citation_weeks(&self) -> u32 {
        match self.logged {
            Logged::Cited => self.before.citation_weeks.max(1),
            _ if self.is_cited() => self.before.citation_weeks.saturating_add(1),
            _ => self.before.citation_weeks,
        }
    }

    fn total_weeks(&self) -> u32 {
        let new_weeks = u32::from(self.logged == Logged::Nothing);
        self.before.total_weeks.saturating_add(new_weeks).max(self.citation_weeks())
    }

    fn uncited_trial(&self) -> Option<Trial> {
        self.trial.filter(|trial| !trial.was_cited && !self.is_cited())
    }

    /// An exemption always spares a tracker. An unfair trial spares one that is not demoted yet.
    fn spared(&self) -> Option<Spared> {
        let trial = self.uncited_trial()?;
        match self.before.status {
            _ if self.exempt.is_some() => self.exempt,
            Status::Demote => None,
            Status::Pending | Status::Pass => trial.unfairness(),
        }
    }

    fn status(&self) -> Status {
        let was_ever_cited = self.citation_weeks() > 0;
        match self.before.status {
            Status::Demote if self.is_cited() || self.exempt.is_some() && was_ever_cited => Status::Pass,
            Status::Demote if self.exempt.is_some() => Status::Pending,
            _ if self.uncited_trial().is_some() && self.spared().is_none() => Status::Demote,
            Status::Pending if was_ever_cited && self.is_due => Status::Pass,
            unchanged => unchanged,
        }
    }
}

/// A week that was counted as uncited is credited by hand. That ends a demotion.
pub fn with_week_credited(before: Standing) -> Standing {
    let status = if before.status == Status::Demote { Status::Pass } else { before.status };
    Standing { status, citation_weeks: before.citation_weeks.saturating_add(1), ..before }
}

/// A cited week loses its only citation. A tracker that passed on that week alone is on trial again.
pub fn with_week_rejected(before: Standing) -> Standing {
    let citation_weeks = before.citation_weeks.saturating_sub(1);
    let status = if before.status == Status::Pass && citation_weeks == 0 { Status::Pending } else { before.status };
    Standing { status, citation_weeks, ..before }
}

/// What decides whether a tracker is on trial.
#[derive(Debug, Clone, Copy, Default)]
pub struct Record {
    pub standing: Standing,
    pub first_run: Date,
    pub is_due: bool,
    /// Whether it passed in the last two weeks.
    pub has_just_passed: bool,
    /// The first day of the rolling window, if the settings have one. That of an open demotion is the one that led to it.
    pub window_start: Option<Date>,
    /// Whether the log shows a citation in that window.
    pub is_cited_in_window: bool,
    pub is_demotion_open: bool,
}

impl Record {
    /// The day from which the tracker needs a citation that the log does not show yet.
    pub fn on_trial_since(&self) -> Option<Date> {
        let never_cited = self.standing.citation_weeks == 0;
        let window_or_first_run = self.window_start.map_or(self.first_run, |start| start.max(self.first_run));
        let lapsed_since = self.window_start.filter(|start| self.first_run <= *start && !self.is_cited_in_window);
        match self.standing.status {
            Status::Pending | Status::Pass if !self.is_due => None,
            Status::Pending if never_cited => Some(window_or_first_run),
            Status::Pass if self.has_just_passed => None,
            Status::Pending | Status::Pass => lapsed_since,
            // Better keywords can still find an old citation, and so undo the demotion.
            Status::Demote if never_cited => Some(window_or_first_run),
            Status::Demote => self.window_start.filter(|_| self.is_demotion_open).map(|_| window_or_first_run),
        }
    }
}

#[cfg(test)]
mod tests;
