//! The week that is about to be counted, as far as the tracker file alone tells.

use crate::evidence::Evidence;
use crate::formats::date::{Date, Period, days_before, monday_of};
use crate::formats::name::JobName;
use crate::ledger::demotion::{Demotion, Step};
use crate::ledger::{FIRST_WINDOW_DAYS, Ledger, LoggedWeek, Status, Tracker};
use crate::settings::Settings;
use crate::trackers::rules::{Logged, Record};
use crate::usage::corrections::{Act, Correction};

/// A pass is not taken back sooner than this.
const PASS_STANDS_DAYS: u64 = 14;

pub struct OpenWeek<'a> {
    pub(super) ledger: &'a Ledger,
    pub(super) settings: &'a Settings,
    pub(super) today: Date,
    /// The entries of earlier weeks, and the latest of them.
    pub(super) before: &'a [LoggedWeek],
    pub(super) earlier: Option<&'a LoggedWeek>,
    /// This week's entry, if this is a re-run.
    pub(super) current: Option<&'a LoggedWeek>,
}

impl<'a> OpenWeek<'a> {
    pub fn new(ledger: &'a Ledger, settings: &'a Settings, today: Date) -> Self {
        let (before, current) =
            ledger.entries.split_at(ledger.entries.partition_point(|entry| entry.date < monday_of(today)));
        Self { ledger, settings, today, before, earlier: before.last(), current: current.last() }
    }

    fn started(&self) -> impl Iterator<Item = &'a Tracker> {
        self.ledger.trackers.iter().filter(|tracker| tracker.start() <= self.today)
    }

    pub fn reviewed(&self, evidence: &Evidence) -> impl Iterator<Item = &'a Tracker> {
        self.started().filter(|tracker| self.reviews(tracker, evidence))
    }

    pub fn skipped(&self, evidence: &Evidence) -> impl Iterator<Item = &'a Tracker> {
        self.started().filter(|tracker| !self.reviews(tracker, evidence))
    }

    /// A tracker is reviewed from its First Run on, if a citation of it could be found: by a keyword or by its output.
    pub fn reviews(&self, tracker: &Tracker, evidence: &Evidence) -> bool {
        let name = &tracker.name;
        let can_trace = || {
            let older = [self.trial(tracker).map(|trial| trial.from), self.current.and_then(|it| it.cited_on(name))];
            let from = older.into_iter().flatten().fold(self.window().from, Date::min);
            evidence.can_trace(name, Period::new(from, self.today))
        };
        tracker.start() <= self.today && (!tracker.keywords.is_empty() || can_trace())
    }

    /// The week's own days, each trial, the articles that this week's entry names, and the weeks to be corrected.
    pub fn period_to_read(&self) -> Period {
        let trials = self.started().filter_map(|tracker| self.trial(tracker)).map(|period| period.from);
        let logged =
            self.current.into_iter().flat_map(|entry| entry.cited.iter().filter_map(|name| entry.cited_on(name)));
        Period::new(
            trials.chain(logged).chain(self.first_day_to_correct()).fold(self.window().from, Date::min),
            self.today,
        )
    }

    /// The earliest First Run of the trackers with a correction that the log may not show yet.
    pub(super) fn first_day_to_correct(&self) -> Option<Date> {
        let is_open = |it: &&Correction| match it.act {
            Act::Reject => self.ledger.rejected_week(it).is_some(),
            Act::Credit => it.date().is_none_or(|date| self.ledger.credited_week(it, date, self.today).is_some()),
        };
        let open = self.ledger.corrections.iter().filter(is_open);
        open.filter_map(|correction| self.ledger.tracker(&correction.tracker)).map(Tracker::start).min()
    }

    /// The first week of all has nothing to say until an article exists.
    pub fn is_too_early(&self, evidence: &Evidence) -> bool {
        self.ledger.entries.is_empty() && evidence.published_by.is_none_or(|date| date > self.today)
    }

    /// The days whose articles count for this week.
    pub(super) fn window(&self) -> Period {
        let from = match (self.earlier, self.current) {
            (Some(earlier), _) => earlier.date,
            (None, Some(current)) => current.from.unwrap_or(days_before(current.date, FIRST_WINDOW_DAYS)),
            (None, None) => days_before(self.today, FIRST_WINDOW_DAYS),
        };
        Period::new(from, self.today)
    }

    pub(super) fn is_due(&self, tracker: &Tracker) -> bool {
        tracker.bar.is_some_and(|bar| tracker.start() <= bar && bar <= self.today)
    }

    pub(super) fn logged(&self, name: &JobName) -> Logged {
        match self.current {
            Some(entry) if entry.cited.contains(name) => Logged::Cited,
            Some(entry) if entry.uncited.contains(name) => Logged::Uncited,
            _ => Logged::Nothing,
        }
    }

    /// The period in which `tracker` needs a citation that the log does not show yet.
    pub fn trial(&self, tracker: &Tracker) -> Option<Period> {
        let name = &tracker.name;
        let open_demotion = self.open_demotion(name).filter(|_| tracker.standing.status == Status::Demote);
        let window_start = self.rolling_window_start(open_demotion.unwrap_or(self.today));
        let record = Record {
            standing: tracker.standing,
            first_run: tracker.start(),
            is_due: self.is_due(tracker),
            has_just_passed: self.has_just_passed(name),
            window_start,
            is_cited_in_window: window_start.is_some_and(|from| self.is_cited_since(name, from)),
            is_demotion_open: open_demotion.is_some(),
        };
        record.on_trial_since().map(|from| Period::new(from, self.today))
    }

    fn has_just_passed(&self, name: &JobName) -> bool {
        let recent =
            self.ledger.entries.iter().rev().take_while(|it| it.date > days_before(self.today, PASS_STANDS_DAYS));
        recent.filter_map(|entry| entry.changes.get(name)).any(|(_, to)| *to == Status::Pass)
    }

    fn rolling_window_start(&self, last_day: Date) -> Option<Date> {
        self.settings.verdict.rolling_window_days.map(|days| days_before(last_day, u64::from(days.get()) - 1))
    }

    fn is_cited_since(&self, name: &JobName, from: Date) -> bool {
        let mut recent = self.ledger.entries.iter().rev().take_while(|entry| entry.date >= from);
        recent.any(|entry| entry.cited_on(name) >= Some(from))
    }

    /// The day of the demotion that still awaits a person. One that the queue lacks is today's.
    fn open_demotion(&self, name: &JobName) -> Option<Date> {
        let open = self.ledger.queue.get(name).map_or(Some((Step::Demote, self.today)), Demotion::open_step);
        open.filter(|(step, _)| *step == Step::Demote).map(|(_, since)| since)
    }
}
