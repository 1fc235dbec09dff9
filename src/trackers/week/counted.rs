//! Which citations belong to a week: each article counts once, whenever it lands.

use super::open::OpenWeek;
use crate::evidence::Evidence;
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::ledger::{ArticleRef, Entry, Tracker};
use crate::usage::citations::Sighting;

/// The first day of which an article can count in this week: the window's, or an earlier one if the last entry
/// counted fewer articles than its days have now, so that some landed late.
pub fn first_day(week: &OpenWeek<'_>, survey: &Evidence) -> Date {
    match week.earlier.map(Entry::scanned) {
        Some(scanned) if scanned.has_grown_in(&survey.fleet.archive) => {
            scanned.period.from.max(week.ledger.window(0).from)
        }
        _ => week.window().from,
    }
}

/// The citations from `first_day` on that no earlier week counted, and an older one that this week is credited with.
pub fn citations_of_week(week: &OpenWeek<'_>, first_day: Date, tracker: &Tracker, survey: &Evidence) -> Vec<Sighting> {
    let name = &tracker.name;
    let logged = week.current.and_then(|entry| entry.citations.get(name));
    let from = week.current.and_then(|entry| entry.cited_on(name)).map_or(first_day, |date| date.min(first_day));
    let is_new = |evidence: &Sighting| {
        let mut since = week.before.iter().rev().take_while(|entry| entry.date >= evidence.date);
        evidence.date >= first_day && !since.any(|entry| has_counted(entry, name, evidence, survey))
    };
    let is_logged =
        |evidence: &Sighting| logged.is_some_and(|logged| logged.article == ArticleRef::to(&evidence.article));
    let all = survey.citations(name, Period::new(from.max(tracker.start()), week.today));
    all.filter(|evidence| is_new(evidence) || is_logged(evidence)).cloned().collect()
}

/// Whether this article was there when `entry` was written.
pub fn has_counted(entry: &Entry, name: &JobName, evidence: &Sighting, survey: &Evidence) -> bool {
    if evidence.date > entry.date {
        return false;
    }
    let article = ArticleRef::to(&evidence.article);
    let is_gone = |seen: &ArticleRef| {
        survey.outward_in(Period::new(evidence.date, evidence.date)).all(|other| ArticleRef::to(&other.path) != *seen)
    };
    let is_it = |seen: &ArticleRef| *seen == article || seen.file_name() == article.file_name() && is_gone(seen);
    // The prompt records neither evidence nor what it saw, and may have credited this very article.
    let is_by_prompt = entry.seen.is_empty() && entry.citations.is_empty();
    is_by_prompt && entry.cited.contains(name)
        || entry.seen.iter().chain(entry.citations.get(name).map(|logged| &logged.article)).any(is_it)
}
