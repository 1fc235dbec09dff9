//! The state of a job whose runs are not listed. A commit is not a run, so what it delivered is set against the runs
//! that were due.

use super::{Condition, DAYS, Facts, State, produces_most_days};
use crate::fleet::{Outcome, Run, Work};
use crate::formats::date::{Date, days_before};
use crate::formats::text::{counted, grouped};

impl Facts<'_> {
    /// From `whole_since` on, a due run that delivered nothing was quiet.
    pub(super) fn by_due_runs(&self, whole_since: Date) -> Condition {
        let earliest = whole_since.max(days_before(self.today, self.needs.days));
        // Today's runs may be still to come.
        let (mut due, mut days) = (0, Vec::new());
        for day in (1..).map(|ago| days_before(self.today, ago)).take_while(|day| *day >= earliest) {
            if day < days_before(self.today, DAYS) && due >= self.needs.to_be_silent {
                break;
            }
            due += self.due_on(day);
            days.extend((self.due_on(day) > 0).then_some(day));
        }
        let Some(&since) = days.last().filter(|_| due >= self.needs.to_be_silent) else { return self.by_deliveries() };
        let runs: Vec<&Run> = self.listed_since(since).iter().collect();
        let count = |outcome| runs.iter().filter(|run| run.outcome == outcome).count();
        let (produced, unread) = (count(Outcome::Produced), count(Outcome::Unknown));
        let due = due + self.listed_since(self.today).len().min(self.due_on(self.today));
        let summary = match produced {
            0 => format!("committed nothing new in {} due runs since {since}", grouped(due)),
            // Pushes and people start it too.
            _ if produced > due => format!("committed something new {} times since {since}", grouped(produced)),
            _ => format!("committed something new in {} of {} due runs since {since}", grouped(produced), grouped(due)),
        };
        if 10 * produced > due || produces_most_days(&runs, days.len()) {
            Condition::shown_by(State::Working, &runs, self.needs.to_be_working, summary, Outcome::Produced)
        } else if 10 * (produced + unread) > due || unread > produced {
            self.by_deliveries()
        } else {
            let confirmed = self.timetable.day_when_due(self.needs.to_be_silent, days_before(since, 1), self.today);
            let quote = runs.iter().rfind(|run| run.outcome == Outcome::Quiet).map(|run| run.reason.clone());
            Condition {
                state: State::Idle,
                since: Some(since),
                confirmed: confirmed.or(Some(self.today)),
                summary,
                quote,
            }
        }
    }

    /// Nothing is known of the runs that delivered nothing here, so they never make it idle.
    pub(super) fn by_deliveries(&self) -> Condition {
        let is_automation = self.job.work == Work::Automation;
        let listed = self.listed_since(days_before(self.today, self.needs.days));
        let runs: Vec<&Run> = listed.iter().filter(|run| is_automation || run.outcome == Outcome::Produced).collect();
        let (Some(first), Some(last)) = (runs.first(), runs.last()) else {
            return Condition::unknown(match listed {
                [] => "has too little on record".to_owned(),
                _ => format!("ran without showing what {} found", counted(listed.len(), "recent run")),
            });
        };
        let verb = if runs.iter().all(|run| run.commit.is_some()) { "committed" } else { "delivered" };
        let what = if is_automation { "" } else { " something new" };
        let summary = match runs.len() {
            1 => format!("{verb}{what} once, on {}", first.date),
            times => format!("{verb}{what} {} times from {} to {}", grouped(times), first.date, last.date),
        };
        if runs.len() >= self.needs.to_be_working && self.is_recent(last.date) {
            Condition::shown_by(State::Working, &runs, self.needs.to_be_working, summary, Outcome::Produced)
        } else {
            Condition::unknown(summary)
        }
    }

    fn due_on(&self, day: Date) -> usize {
        match &self.activity.earlier_schedule {
            Some((changed, earlier)) if day <= *changed => {
                earlier.crons.iter().filter(|_| earlier.enabled).map(|cron| cron.runs_on(day) as usize).sum()
            }
            _ => self.timetable.due_on(day),
        }
    }
}
