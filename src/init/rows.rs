//! A new tracker's dates and keywords.

use super::choices::{AS_TYPED, TrackerChoice};
use super::inventory::{Inventory, Source};
use super::keywords::{Keyword, KeywordFinder};
use super::roles::RoleChoice;
use super::settings_file::ROLLING_WINDOW_DAYS;
use crate::formats::date::{Date, days_after, monday_of};
use crate::formats::name::JobName;
use crate::ledger::Ledger;
use crate::trackers::file::Enrolment;

/// The time to correct a keyword before the first demotion can be proposed.
const GRACE_DAYS: u64 = 14;

pub struct RowChooser<'a> {
    pub inventory: &'a Inventory<'a>,
    pub finder: KeywordFinder<'a>,
    pub enrolment: &'a Enrolment,
    pub deadline: Date,
    pub today: Date,
}

impl RowChooser<'_> {
    /// Whatever the tracker file says stands.
    pub fn tracker(&self, name: &JobName, choice: &RoleChoice) -> TrackerChoice {
        let row = self.enrolment.row(name);
        let (first_run, first_run_reason) = match row.filter(|_| !self.enrolment.awaits_first_run(name)) {
            Some(row) => (row.first_run, AS_TYPED),
            None => self.first_run(name),
        };
        let fair = monday_after(first_run.unwrap_or(self.today), ROLLING_WINDOW_DAYS);
        let bar = self.deadline.max(monday_after(self.today, GRACE_DAYS)).max(fair);
        let typed =
            self.enrolment.keywords(name).into_iter().map(|keyword| Keyword { keyword, reason: AS_TYPED.to_owned() });
        let typed = Some(typed.collect::<Vec<_>>()).filter(|typed| !typed.is_empty());
        TrackerChoice {
            name: name.clone(),
            added: row.is_none(),
            reason: choice.reason.clone(),
            first_run,
            first_run_reason,
            verdict_bar: row.map_or(Some(bar), |row| row.bar.or(Some(self.deadline))),
            keywords: typed.unwrap_or_else(|| self.finder.keywords(name)),
        }
    }

    fn first_run(&self, name: &JobName) -> (Option<Date>, &'static str) {
        let first = self.inventory.outputs.get(name).and_then(|output| output.first);
        let reason = match first.map(|(_, source)| source) {
            Some(Source::Log) => "its first log section",
            Some(Source::Article) => "its first report",
            Some(Source::Usage) => "its first recorded run",
            None => "today, since no run is on record",
        };
        (Some(first.map_or(self.today, |(date, _)| date)), reason)
    }
}

pub fn deadline(ledger: &Ledger, today: Date) -> (Date, String) {
    let ours = || {
        (
            monday_after(today, GRACE_DAYS),
            format!("the first Monday that leaves {GRACE_DAYS} days to correct a keyword"),
        )
    };
    ledger.deadline.map_or_else(ours, |deadline| (deadline, AS_TYPED.to_owned()))
}

/// The first Monday that lies at least `days` after `date`.
fn monday_after(date: Date, days: u64) -> Date {
    monday_of(days_after(date, days + 6))
}
