//! A week's scores as an entry of the Weekly Log.

use super::Score;
use super::open::{FIRST_WINDOW_DAYS, OpenWeek};
use crate::checks::verdict::ledger::{ArticleRef, Entry, LoggedCitation, Status, Tracker};
use crate::checks::verdict::rules::Logged;
use crate::formats::date::{Period, days_before};
use crate::formats::text::shorten;
use crate::usage::citations::Evidence;
use crate::usage::survey::{Survey, strongest};

const SCANNED_DAYS: u64 = 14;
const EXCERPT_LENGTH: usize = 140;

pub fn of(week: &OpenWeek<'_>, scores: &[Score], survey: &Survey) -> Entry {
    let today = week.today;
    let has_moved = week.earlier.is_none() && week.window().from != days_before(today, FIRST_WINDOW_DAYS);
    let mut entry = Entry {
        date: today,
        articles_scanned: survey.outward_in(Period::new(days_before(today, SCANNED_DAYS - 1), today)).count(),
        seen: survey.outward_in(Period::new(today, today)).map(|article| ArticleRef::to(&article.path)).collect(),
        from: has_moved.then(|| week.window().from),
        ..Entry::default()
    };
    for (tracker, score) in week.trackers().zip(scores) {
        let name = &score.name;
        let list = if score.cited { &mut entry.cited } else { &mut entry.uncited };
        list.push(name.clone());
        entry.citations.extend(best_citation(week, score).map(|citation| (name.clone(), citation)));
        entry.changes.extend(change_of_status(week, tracker, score).map(|change| (name.clone(), change)));
    }
    // A tracker that stopped being reviewed in midweek was still counted in this week, and must not be again.
    for Tracker { name, .. } in week.unreviewed() {
        match week.logged(name) {
            Logged::Cited => entry.cited.push(name.clone()),
            Logged::Uncited => entry.uncited.push(name.clone()),
            Logged::Nothing => continue,
        }
        let logged = week.current.and_then(|current| current.citations.get(name));
        entry.citations.extend(logged.map(|citation| (name.clone(), citation.clone())));
    }
    entry
}

fn best_citation(week: &OpenWeek<'_>, score: &Score) -> Option<LoggedCitation> {
    let quoting = |evidence: &Evidence| LoggedCitation {
        article: ArticleRef::to(&evidence.article),
        line: evidence.line,
        excerpt: shorten(&evidence.excerpt, EXCERPT_LENGTH),
    };
    let typed = week.current.and_then(|entry| entry.citations.get(&score.name));
    // A person's remark after the excerpt is read as part of it, and stays.
    let has_remark = |typed: &&LoggedCitation| {
        let mut ours = score.citations.iter().map(quoting).filter(|ours| ours.article == typed.article);
        ours.any(|ours| typed.excerpt.strip_prefix(&ours.excerpt).is_some_and(|rest| !rest.is_empty()))
    };
    typed.filter(has_remark).cloned().or_else(|| strongest(&score.citations).map(quoting)).or_else(|| typed.cloned())
}

/// From the status with which the week began to the one that it has now.
fn change_of_status(week: &OpenWeek<'_>, tracker: &Tracker, score: &Score) -> Option<(Status, Status)> {
    let from = match week.current.and_then(|entry| entry.changes.get(&tracker.name)) {
        Some((from, to)) if *to == tracker.standing.status => *from,
        _ => tracker.standing.status,
    };
    (from != score.standing.status).then_some((from, score.standing.status))
}
