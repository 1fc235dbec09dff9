//! Each tracker's facts, taken from the evidence and put to the rules.

use super::Queue;
use super::counted::{Counted, citations_of_week};
use super::open::OpenWeek;
use super::{Score, Statuses};
use crate::fleet::{Condition, State, Work};
use crate::ledger::demotion::{Demotion, Stage, Step, ToMonthly};
use crate::trackers::rules::Spared;

use crate::evidence::{Evidence, strongest};
use crate::fleet::{Activity, Outcome};
use crate::formats::date::{Date, Period, days_before};
use crate::formats::name::JobName;
use crate::ledger::{LoggedWeek, Status, Tracker};
use crate::trackers::rules::{Facts, Logged, Ruling, Runs, Trial, Unread};
use crate::usage::citations::LEAD_DAYS;

pub fn score(week: &OpenWeek<'_>, first_day: Date, tracker: &Tracker, counted: &Counted) -> Score {
    let evidence = counted.evidence;
    let (name, trial) = (&tracker.name, week.trial(tracker));
    let mut citations = citations_of_week(week, first_day, tracker, counted);
    let facts = Facts {
        before: tracker.standing,
        logged: week.logged(name),
        is_due: week.is_due(tracker),
        exempt: exemption(week, name, evidence),
        cited_this_week: !citations.is_empty(),
        trial: trial.map(|period| facts_of_trial(week, tracker, period, evidence)),
    };
    let Ruling { standing, cited, spared } = facts.ruling();
    let is_cited_by_trial = cited && !facts.cited_this_week && facts.logged != Logged::Cited;
    if let Some(period) = trial.filter(|_| is_cited_by_trial) {
        citations.extend(strongest(evidence.citations(name, period)).cloned());
    }
    let has_had_chance = has_had_chance(week, tracker, evidence);
    Score { name: name.clone(), standing, cited, verdict_bar: tracker.bar, spared, citations, has_had_chance }
}

fn exemption(week: &OpenWeek<'_>, name: &JobName, evidence: &Evidence) -> Option<Spared> {
    let is_watchdog = evidence.fleet.jobs.get(name).is_some_and(|job| job.work == Work::Watchdog);
    week.settings.is_pinned(name).then_some(Spared::Pinned).or(is_watchdog.then_some(Spared::Watchdog))
}

/// The log tells of the articles that are too old for the evidence.
fn has_had_chance(week: &OpenWeek<'_>, tracker: &Tracker, evidence: &Evidence) -> bool {
    let had_articles =
        |entry: &LoggedWeek| entry.articles_scanned > 0 && entry.scanned().period.from >= tracker.start();
    evidence.chances(&tracker.name, Period::new(tracker.start(), week.today)).next().is_some()
        || week.before.iter().any(had_articles)
}

fn facts_of_trial(week: &OpenWeek<'_>, tracker: &Tracker, period: Period, evidence: &Evidence) -> Trial {
    let name = &tracker.name;
    let was_cited = evidence.citations(name, period).next().is_some();
    // Only a trial that can demote has to be fair, so no other reads the runs.
    let can_demote = !was_cited && tracker.standing.status != Status::Demote;
    let first_output = can_demote.then(|| evidence.first_output(name, period)).flatten();
    let since_output = Period::new(first_output.map_or(period.from, |day| day.max(period.from)), period.to);
    let activity = can_demote.then(|| evidence.activity(name)).flatten();
    let is_late = |day: &Date| tracker.standing.citation_weeks == 0 && tracker.bar.is_some_and(|bar| bar < *day);
    Trial {
        was_cited,
        had_chance: evidence.chances(name, period).next().is_some(),
        had_chance_since_output: evidence.chances(name, since_output).next().is_some(),
        days_since_late_start: first_output.filter(is_late).map(|day| (period.to - day).num_days().unsigned_abs()),
        unread: unread(week, name, period, evidence),
        has_stopped: activity.zip(evidence.fleet.jobs.get(name)).is_some_and(|(activity, job)| {
            activity.last_seen.is_some() && Condition::of(job, activity, period.to).state == State::Stopped
        }),
        runs: activity.map(|activity| runs_in(period, activity)).unwrap_or_default(),
        successful_runs: evidence.fleet.records.kept.then(|| evidence.fleet.records.successes(name, period.to)),
    }
}

/// The one place where all that may bear on a tracker and was not read comes together. Each has had its warning.
fn unread(week: &OpenWeek<'_>, name: &JobName, period: Period, evidence: &Evidence) -> Option<Unread> {
    if evidence.has_unread_article(name, period) {
        return Some(Unread::Article);
    }
    // A log may show that the tracker was blocked, or hold the output to which an article could be traced.
    let may_be_cited = |day: Date| {
        evidence
            .chances(name, period)
            .any(|article| (days_before(article.date, LEAD_DAYS)..=article.date).contains(&day))
    };
    if evidence.fleet.archive.unread_logs.iter().any(|day| period.contains(*day) || may_be_cited(*day)) {
        return Some(Unread::Log);
    }
    (week.ledger.in_doubt.contains(name) || evidence.lost_credits.contains(name)).then_some(Unread::Line)
}

fn runs_in(period: Period, activity: &Activity) -> Runs {
    let count =
        |outcome| activity.runs.iter().filter(|run| run.outcome == outcome && period.contains(run.date)).count();
    let days_since = |day: Date| (period.to - day.max(period.from)).num_days().max(0).unsigned_abs();
    let streak = activity.failures.as_ref().filter(|failures| failures.in_a_row > 1);
    Runs {
        produced: count(Outcome::Produced),
        quiet: count(Outcome::Quiet),
        broken: count(Outcome::Blocked) + count(Outcome::Failed),
        days: days_since(period.from),
        days_failing: streak.map_or(0, |failures| days_since(failures.since.unwrap_or(period.from))),
    }
}

/// The Demotion Queue after this week. The entry of a tracker that was not scored stays as it is.
pub fn queue(week: &OpenWeek<'_>, scores: &[Score], was: &Statuses<'_>, evidence: &Evidence) -> Queue {
    let mut after = Queue { demotions: week.ledger.queue.clone(), ..Queue::default() };
    after.demotions.retain(|name, _| was.contains_key(name));
    for Score { name, standing, .. } in scores {
        if standing.status == Status::Demote {
            // After a declined restore, a new demotion starts afresh.
            let before = after.demotions.remove(name).filter(|old| old.stage(Step::Restore) != Some(Stage::Declined));
            let to_monthly = ToMonthly::of(evidence.fleet.jobs.schedule(name));
            let mut demotion = before.unwrap_or(Demotion { since: week.today, to_monthly, events: Vec::new() });
            demotion.events.retain(|event| event.step != Step::Restore);
            let is_all_read = unread(week, name, Period::new(demotion.since, week.today), evidence).is_none();
            if is_all_read && evidence.chances(name, week.window()).next().is_some() {
                after.passed_over.insert(name.clone());
            }
            after.demotions.insert(name.clone(), demotion);
        } else if was[name] == Status::Demote {
            after.released.insert(name.clone());
        }
    }
    after
}
