//! Each tracker's facts, taken from the survey and put to the rules.

use super::counted::citations_of_week;
use super::open::OpenWeek;
use super::{Score, Statuses};
use crate::change::Reviews;
use crate::checks::verdict::ledger::{Status, Tracker};
use crate::checks::verdict::queue::{self, Queue};
use crate::checks::verdict::rules::{Facts, Logged, Ruling, Trial};
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::usage::survey::{Survey, strongest};

pub fn score(week: &OpenWeek<'_>, first_day: Date, tracker: &Tracker, survey: &Survey) -> Score {
    let (name, trial) = (&tracker.name, week.trial(tracker));
    let mut citations = citations_of_week(week, first_day, tracker, survey);
    let facts = Facts {
        before: tracker.standing,
        logged: week.logged(name),
        is_due: week.is_due(tracker),
        is_pinned: week.settings.trackers.get(name).is_some_and(|tracker| tracker.pinned),
        cited_this_week: !citations.is_empty(),
        trial: trial.map(|period| facts_of_trial(week, name, period, survey)),
    };
    let Ruling { standing, cited, spared } = facts.ruling();
    let is_cited_by_trial = cited && !facts.cited_this_week && facts.logged != Logged::Cited;
    if let Some(period) = trial.filter(|_| is_cited_by_trial) {
        citations.extend(strongest(survey.citations(name, period)).cloned());
    }
    Score { name: name.clone(), standing, cited, verdict_bar: tracker.bar, spared, citations }
}

fn facts_of_trial(week: &OpenWeek<'_>, name: &JobName, period: Period, survey: &Survey) -> Trial {
    Trial {
        was_cited: survey.citations(name, period).next().is_some(),
        had_chance: survey.chances(name, period).next().is_some(),
        has_unread_article: survey.has_unread_article(name, period),
        has_unread_line: week.ledger.in_doubt.contains(name) || survey.lost_credits.contains(name),
        successful_runs: survey.runs.kept.then(|| survey.runs.successes(name, period.to)),
    }
}

/// The Demotion Queue after this week. The entry of a tracker that was not scored stays as it is.
pub fn queue(week: &OpenWeek<'_>, scores: &[Score], was: &Statuses<'_>, survey: &Survey, reviews: &Reviews) -> Queue {
    let mut after = Queue { demotions: week.ledger.queue.clone(), ..Queue::default() };
    after.demotions.retain(|name, _| was.contains_key(name));
    for Score { name, standing, .. } in scores {
        let before = after.demotions.remove(name);
        if standing.status == Status::Demote || before.is_some() {
            let since = before.as_ref().map_or(week.today, |demotion| demotion.since);
            let silence = facts_of_trial(week, name, Period::new(since, week.today), survey);
            let facts = queue::Facts {
                had_chance: survey.chances(name, week.window()).next().is_some() && silence.is_all_read(),
                ..queue::Facts::of(name, standing.status, &survey.fleet.jobs, reviews, week.today)
            };
            after.demotions.extend(queue::follow(before.as_ref(), &facts).map(|demotion| (name.clone(), demotion)));
        }
        if was[name] == Status::Demote && standing.status != Status::Demote {
            after.released.insert(name.clone());
        }
    }
    after
}
