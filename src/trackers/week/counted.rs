//! Which citations belong to a week: each article counts once, whenever it lands.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::open::OpenWeek;
use crate::evidence::Evidence;
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::ledger::{ArticleRef, LoggedWeek, Tracker};
use crate::usage::citations::Sighting;

/// The first day of which an article can count in this week: the window's, or an earlier one if the last entry
/// counted fewer articles than its days have now, so that some landed late.
pub fn first_day(week: &OpenWeek<'_>, evidence: &Evidence) -> Date {
    match week.earlier.map(LoggedWeek::scanned) {
        Some(scanned) if scanned.has_grown_in(&evidence.fleet.archive) => {
            scanned.period.from.max(week.ledger.window(0).from)
        }
        _ => week.window().from,
    }
}

/// The citations from `first_day` on that no earlier week counted, and an older one that this week is credited with.
pub fn citations_of_week(week: &OpenWeek<'_>, first_day: Date, tracker: &Tracker, counted: &Counted) -> Vec<Sighting> {
    let name = &tracker.name;
    let logged = week.current.and_then(|entry| entry.citations.get(name));
    let from = week.current.and_then(|entry| entry.cited_on(name)).map_or(first_day, |date| date.min(first_day));
    let is_new = |evidence: &Sighting| {
        let mut since = week.before.iter().rev().take_while(|entry| entry.date >= evidence.date);
        evidence.date >= first_day && !since.any(|entry| counted.has(entry, name, evidence))
    };
    let is_logged =
        |evidence: &Sighting| logged.is_some_and(|logged| logged.article == ArticleRef::to(&evidence.article));
    let all = counted.evidence.citations(name, Period::new(from.max(tracker.start()), week.today));
    all.filter(|evidence| is_new(evidence) || is_logged(evidence)).cloned().collect()
}

/// Which articles the earlier weeks have counted.
pub struct Counted<'a> {
    pub evidence: &'a Evidence,
    /// By the day of each entry that was asked about.
    gone: RefCell<BTreeMap<Date, Gone>>,
}

/// The articles that an entry names and that are no longer at that path. One of the same name is taken to have moved.
struct Gone {
    names_seen: FxHashSet<String>,
    logged: FxHashSet<ArticleRef>,
}

impl<'a> Counted<'a> {
    pub fn new(evidence: &'a Evidence) -> Self {
        Self { evidence, gone: RefCell::default() }
    }

    /// Whether this article was there when `entry` was written.
    pub fn has(&self, entry: &LoggedWeek, name: &JobName, evidence: &Sighting) -> bool {
        if evidence.date > entry.date {
            return false;
        }
        let article = ArticleRef::to(&evidence.article);
        let logged = entry.citations.get(name).map(|logged| &logged.article);
        let has_moved = || {
            let mut gone = self.gone.borrow_mut();
            let gone = gone.entry(entry.date).or_insert_with(|| self.gone_from(entry));
            gone.names_seen.contains(article.file_name())
                || logged.is_some_and(|it| it.file_name() == article.file_name() && gone.logged.contains(it))
        };
        // The prompt records neither evidence nor what it saw, and may have credited this very article.
        let is_by_prompt = entry.seen.is_empty() && entry.citations.is_empty();
        is_by_prompt && entry.cited.contains(name)
            || entry.seen.contains(&article)
            || logged == Some(&article)
            || has_moved()
    }

    fn gone_from(&self, entry: &LoggedWeek) -> Gone {
        let articles = self.evidence.outward_in(entry.scanned().period);
        let present: FxHashSet<ArticleRef> = articles.map(|article| ArticleRef::to(&article.path)).collect();
        let is_gone = |article: &&ArticleRef| !present.contains(*article);
        Gone {
            names_seen: entry.seen.iter().filter(is_gone).map(|article| article.file_name().to_owned()).collect(),
            logged: entry.citations.values().map(|logged| &logged.article).filter(is_gone).cloned().collect(),
        }
    }
}
