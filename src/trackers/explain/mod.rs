//! The whole judgement of one tracker: every article, and why it counted or not.

mod terminal;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::evidence::Evidence;
use crate::fleet::{Article, Audience};
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::ledger::Tracker;
use crate::usage::citations::Sighting;

#[derive(Debug, Serialize)]
pub struct Explanation {
    #[serde(skip)]
    tracker: JobName,
    from: Option<Date>,
    to: Date,
    articles: Vec<Considered>,
    /// The keywords that stand in none of `articles`.
    unmatched_keywords: Vec<String>,
    left_out: Vec<LeftOut>,
}

#[derive(Debug, Serialize)]
struct Considered {
    path: RepoPath,
    date: Date,
    cited: bool,
    unreadable: bool,
    /// Strongest first.
    evidence: Vec<Sighting>,
}

/// An article of the period that cannot cite the tracker.
#[derive(Debug, Serialize)]
struct LeftOut {
    path: RepoPath,
    reason: Audience,
}

impl Explanation {
    /// `from` defaults to the tracker's First Run. The evidence covers those days.
    pub fn of(tracker: &Tracker, evidence: &Evidence, from: Option<Date>, to: Date) -> Self {
        let (name, findings, from) = (&tracker.name, &evidence.findings, from.or(tracker.first_run));
        let period = Period::new(from.unwrap_or(Date::MIN), to);
        let articles = evidence.fleet.archive.articles.iter().filter(|article| period.contains(article.date));
        let (articles, others): (Vec<_>, Vec<_>) = articles.partition(|article| article.can_cite(name));
        let found: FxHashMap<_, _> = evidence.evidence(name, period).iter().map(|it| (&it.article, it)).collect();
        let unreadable: FxHashSet<_> = findings.unreadable.iter().map(|(_, path)| path).collect();
        let considered = |Article { path, date, .. }: &Article| Considered {
            path: path.clone(),
            date: *date,
            cited: found.get(path).is_some_and(|best| best.counted),
            unreadable: unreadable.contains(path),
            evidence: found.get(path).into_iter().flat_map(|best| best.passages()).cloned().collect(),
        };
        let left_out = |article: &Article| LeftOut {
            path: article.path.clone(),
            reason: if article.is_outward() { Audience::TrackerReport } else { article.audience },
        };
        let matched = findings.matched.get(name).into_iter().flatten().filter(|(_, date)| period.contains(*date));
        let matched: FxHashSet<usize> = matched.map(|(index, _)| *index).collect();
        let unmatched = tracker.keywords.iter().zip(0..).filter(|(_, index)| !matched.contains(index));
        Self {
            tracker: name.clone(),
            from,
            to,
            articles: articles.into_iter().map(considered).collect(),
            unmatched_keywords: unmatched.map(|(keyword, _)| keyword.clone()).collect(),
            left_out: others.into_iter().map(left_out).collect(),
        }
    }
}
