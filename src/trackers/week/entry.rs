//! A week's scores as an entry of the Weekly Log.

use super::open::OpenWeek;
use super::{Score, Statuses};
use crate::evidence::{Evidence, strongest};
use crate::formats::date::{Period, days_before};
use crate::formats::text::shorten;
use crate::ledger::{ArticleRef, FIRST_WINDOW_DAYS, LoggedCitation, LoggedWeek, Status};
use crate::trackers::rules::Logged;
use crate::usage::citations::Sighting;

const EXCERPT_LENGTH: usize = 140;

pub fn of(week: &OpenWeek<'_>, scores: &[Score], was: &Statuses<'_>, evidence: &Evidence) -> LoggedWeek {
    let has_moved = week.earlier.is_none() && week.window().from != days_before(week.today, FIRST_WINDOW_DAYS);
    let mut entry =
        LoggedWeek { date: week.today, from: has_moved.then(|| week.window().from), ..LoggedWeek::default() };
    for score in scores {
        let name = &score.name;
        let list = if score.cited { &mut entry.cited } else { &mut entry.uncited };
        list.insert(name.clone());
        entry.citations.extend(best_citation(week, score).map(|citation| (name.clone(), citation)));
        entry.changes.extend(change_of_status(week, was[name], score).map(|change| (name.clone(), change)));
    }
    // A tracker that stopped being reviewed in midweek was still counted in this week, and must not be again.
    for name in week.ledger.trackers.iter().map(|tracker| &tracker.name) {
        match week.logged(name) {
            _ if entry.cited.contains(name) || entry.uncited.contains(name) => continue,
            Logged::Cited => entry.cited.insert(name.clone()),
            Logged::Uncited => entry.uncited.insert(name.clone()),
            Logged::Nothing => continue,
        };
        let logged = week.current.and_then(|current| current.citations.get(name));
        entry.citations.extend(logged.map(|citation| (name.clone(), citation.clone())));
    }
    entry.articles_scanned = evidence.outward_in(entry.scanned().period).count() + entry.older_articles();
    note_what_was_seen(&mut entry, week, scores, evidence);
    entry
}

/// So that a later week can tell an article that landed late from one that was counted.
fn note_what_was_seen(entry: &mut LoggedWeek, week: &OpenWeek<'_>, scores: &[Score], evidence: &Evidence) {
    let of_today = evidence.outward_in(Period::new(week.today, week.today));
    entry.seen.extend(of_today.map(|article| ArticleRef::to(&article.path)));
    // With no new article there is nothing new to note, and an entry that notes less stays as it is.
    if let Some(current) =
        week.current.filter(|it| (it.date, it.articles_scanned) == (entry.date, entry.articles_scanned))
    {
        return entry.seen.extend(current.seen.iter().cloned());
    }
    for score in scores {
        let logged = entry.citations.get(&score.name).map(|logged| &logged.article);
        let citing = score.citations.iter().map(|evidence| ArticleRef::to(&evidence.article));
        entry.seen.extend(citing.filter(|article| Some(article) != logged));
    }
}

pub fn quoting(evidence: &Sighting) -> LoggedCitation {
    let article = ArticleRef::to(&evidence.article);
    LoggedCitation {
        date: (article.date_in_name() != Some(evidence.date)).then_some(evidence.date),
        article,
        line: evidence.line,
        excerpt: shorten(&evidence.excerpt, EXCERPT_LENGTH),
    }
}

/// What is logged stays while its article is the best, however that was reformatted, and if a person remarked on it.
fn best_citation(week: &OpenWeek<'_>, score: &Score) -> Option<LoggedCitation> {
    let best = strongest(&score.citations).map(quoting);
    let Some(typed) = week.current.and_then(|entry| entry.citations.get(&score.name)) else { return best };
    let mut ours = score.citations.iter().map(quoting).filter(|ours| ours.article == typed.article);
    let has_remark = ours.any(|ours| typed.excerpt.strip_prefix(&ours.excerpt).is_some_and(|rest| !rest.is_empty()));
    best.filter(|best| best.article != typed.article && !has_remark).or_else(|| Some(typed.clone()))
}

/// From the status with which the week began to the one that it has now.
fn change_of_status(week: &OpenWeek<'_>, in_table: Status, score: &Score) -> Option<(Status, Status)> {
    let from = match week.current.and_then(|entry| entry.changes.get(&score.name)) {
        Some((from, to)) if *to == in_table => *from,
        _ => in_table,
    };
    (from != score.standing.status).then_some((from, score.standing.status))
}
