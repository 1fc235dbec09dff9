//! Each tracker's facts, taken from the survey and put to the rules.

use super::Score;
use super::open::OpenWeek;
use crate::change::Reviews;
use crate::checks::verdict::ledger::{ArticleRef, Entry, Status, Tracker};
use crate::checks::verdict::queue::{self, Queue};
use crate::checks::verdict::rules::{Facts, Logged, Ruling, Trial};
use crate::formats::date::Period;
use crate::formats::name::JobName;
use crate::usage::citations::Evidence;
use crate::usage::survey::{Survey, strongest};

pub fn score(week: &OpenWeek<'_>, tracker: &Tracker, survey: &Survey) -> Score {
    let (name, trial) = (&tracker.name, week.trial(tracker));
    let mut citations = citations_of_week(week, tracker, survey);
    let facts = Facts {
        before: tracker.standing,
        logged: week.logged(name),
        is_due: week.is_due(tracker),
        is_pinned: week.settings.trackers.get(name).is_some_and(|tracker| tracker.pinned),
        cited_this_week: !citations.is_empty(),
        trial: trial.map(|period| facts_of_trial(name, period, survey)),
    };
    let Ruling { standing, cited, spared } = facts.ruling();
    let is_cited_by_trial = cited && !facts.cited_this_week && facts.logged != Logged::Cited;
    if let Some(period) = trial.filter(|_| is_cited_by_trial) {
        citations.extend(strongest(survey.citations(name, period)).cloned());
    }
    Score { name: name.clone(), standing, cited, verdict_bar: tracker.bar, spared, citations }
}

fn facts_of_trial(name: &JobName, period: Period, survey: &Survey) -> Trial {
    Trial {
        was_cited: survey.citations(name, period).next().is_some(),
        had_chance: survey.chances(name, period).next().is_some(),
        has_unread_text: survey.has_unread_text(name, period),
        successful_runs: survey.runs.kept.then(|| survey.runs.successes(name, period.to)),
    }
}

/// The window's citations, less those that the last week saw, and the older one that this week is credited with.
fn citations_of_week(week: &OpenWeek<'_>, tracker: &Tracker, survey: &Survey) -> Vec<Evidence> {
    let (name, window) = (&tracker.name, week.window());
    let logged = week.current.and_then(|entry| entry.citations.get(name));
    let from = week.current.and_then(|entry| entry.cited_on(name)).map_or(window.from, |date| date.min(window.from));
    let is_new = |evidence: &Evidence| {
        window.contains(evidence.date) && !week.earlier.is_some_and(|entry| has_seen(entry, name, evidence, survey))
    };
    let is_logged =
        |evidence: &Evidence| logged.is_some_and(|logged| logged.article == ArticleRef::to(&evidence.article));
    let all = survey.citations(name, Period::new(from.max(tracker.start()), week.today));
    all.filter(|evidence| is_new(evidence) || is_logged(evidence)).cloned().collect()
}

/// Whether this article was there when `entry` was written.
fn has_seen(entry: &Entry, name: &JobName, evidence: &Evidence, survey: &Survey) -> bool {
    if evidence.date != entry.date {
        return false;
    }
    let article = ArticleRef::to(&evidence.article);
    let is_gone = |seen: &ArticleRef| {
        survey.outward_in(Period::new(entry.date, entry.date)).all(|other| ArticleRef::to(&other.path) != *seen)
    };
    // The prompt records neither evidence nor what it saw, and may have credited this very article.
    let is_by_prompt = entry.seen.is_empty() && entry.citations.is_empty();
    is_by_prompt && entry.cited.contains(name)
        || entry.seen.iter().any(|seen| *seen == article || seen.file_name() == article.file_name() && is_gone(seen))
}

/// The Demotion Queue after this week. The entry of a tracker that was not reviewed stays as it is.
pub fn queue(week: &OpenWeek<'_>, scores: &[Score], survey: &Survey, reviews: &Reviews) -> Queue {
    let before = &week.ledger.queue;
    let kept = week.unreviewed().filter_map(|tracker| Some((tracker.name.clone(), before.get(&tracker.name)?.clone())));
    let mut after = Queue { demotions: kept.collect(), ..Queue::default() };
    for (tracker, Score { name, standing, .. }) in week.trackers().zip(scores) {
        if standing.status == Status::Demote || before.contains_key(name) {
            let facts = queue::Facts {
                had_chance: survey.chances(name, week.window()).next().is_some(),
                ..queue::Facts::of(name, standing.status, &survey.fleet.jobs, reviews, week.today)
            };
            after.demotions.extend(queue::follow(before.get(name), &facts).map(|demotion| (name.clone(), demotion)));
        }
        if tracker.standing.status == Status::Demote && standing.status != Status::Demote {
            after.released.insert(name.clone());
        }
    }
    after
}
