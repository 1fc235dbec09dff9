//! What the tracker file says, apart from how it is typed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use super::demotion::Demotion;
use crate::formats::date::{Date, Period, find_numeric};
use crate::formats::markdown::escape;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::usage::citations::{Keep, Subject};
use crate::usage::survey::Scope;

#[derive(Debug, Clone, Default)]
pub struct Ledger {
    pub deadline: Option<Date>,
    pub trackers: Vec<Tracker>,
    /// The Weekly Log, oldest first.
    pub entries: Vec<Entry>,
    pub queue: BTreeMap<JobName, Demotion>,
}

#[derive(Debug, Clone)]
pub struct Tracker {
    pub name: JobName,
    /// Without one, the tracker has always run.
    pub first_run: Option<Date>,
    /// Its row's Verdict Bar, else the Deadline.
    pub bar: Option<Date>,
    pub keywords: Vec<String>,
    pub standing: Standing,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Standing {
    pub status: Status,
    pub citation_weeks: u32,
    pub total_weeks: u32,
}

/// Ordered so that the greater of two doubled rows never demotes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Demote,
    #[default]
    Pending,
    Pass,
}

/// One week of the Weekly Log.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Entry {
    pub date: Date,
    pub cited: Vec<JobName>,
    pub uncited: Vec<JobName>,
    pub articles_scanned: usize,
    pub citations: BTreeMap<JobName, LoggedCitation>,
    /// Each status that changed in this week: from what, and to what.
    pub changes: BTreeMap<JobName, (Status, Status)>,
    /// The articles of `date` that the run saw, which the next week must not count again.
    pub seen: BTreeSet<ArticleRef>,
    /// Where the first week of all began, if a re-run has since moved its date.
    pub from: Option<Date>,
}

/// A tracker's best citation of one week.
#[derive(Debug, Clone, PartialEq)]
pub struct LoggedCitation {
    pub article: ArticleRef,
    pub line: usize,
    pub excerpt: String,
}

/// An article's path as the log spells it: percent-encoded, so that it fits in a link or a comment.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ArticleRef(pub String);

impl ArticleRef {
    pub fn to(path: &RepoPath) -> Self {
        Self(escape::path(path.as_str()))
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }
}

impl Entry {
    /// The day of the article that cited `name`, as nearly as this entry tells.
    pub fn cited_on(&self, name: &JobName) -> Option<Date> {
        let named = || self.citations.get(name).and_then(|citation| find_numeric(citation.article.file_name()));
        self.cited.contains(name).then(|| named().map_or(self.date, |(date, _)| date))
    }

    /// Joins two entries of one week, as a merge leaves them. No citation is lost.
    pub fn absorb(&mut self, later: Self) {
        if later.date > self.date {
            self.seen.clear();
        }
        self.from = self.from.or(later.from);
        (self.date, self.articles_scanned) = (later.date, later.articles_scanned);
        for (ours, theirs) in [(&mut self.cited, later.cited), (&mut self.uncited, later.uncited)] {
            let added: Vec<_> = theirs.into_iter().filter(|name| !ours.contains(name)).collect();
            ours.extend(added);
        }
        self.uncited.retain(|name| !self.cited.contains(name));
        self.citations.extend(later.citations);
        self.changes.extend(later.changes);
        self.seen.extend(later.seen);
    }
}

impl Tracker {
    pub fn is_reviewed_on(&self, day: Date) -> bool {
        !self.keywords.is_empty() && self.start() <= day
    }

    pub fn start(&self) -> Date {
        self.first_run.unwrap_or(Date::MIN)
    }
}

impl Ledger {
    pub fn names(&self) -> Vec<JobName> {
        self.trackers.iter().map(|tracker| tracker.name.clone()).collect()
    }

    /// What a survey of these trackers must look for.
    pub fn scope(&self, period: Period, keep: Keep) -> Scope {
        let subject = |tracker: &Tracker| Subject { name: tracker.name.clone(), keywords: tracker.keywords.clone() };
        Scope {
            subjects: self.trackers.iter().map(subject).collect(),
            period,
            keep,
            has_run_before: !self.entries.is_empty(),
        }
    }

    /// The same trackers before any run.
    pub fn blank(&self) -> Self {
        let reset = |tracker: &Tracker| Tracker { standing: Standing::default(), ..tracker.clone() };
        Self { deadline: self.deadline, trackers: self.trackers.iter().map(reset).collect(), ..Self::default() }
    }
}

impl Status {
    /// Reads our three words, and the ones that a prompt or a person uses for them.
    pub fn from_word(word: &str) -> Option<Self> {
        match word.to_lowercase().as_str() {
            "pending" => Some(Self::Pending),
            "pass" | "passed" | "passing" => Some(Self::Pass),
            "demote" | "demoted" | "fail" | "failed" => Some(Self::Demote),
            _ => None,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pending => "pending",
            Self::Pass => "pass",
            Self::Demote => "demote",
        })
    }
}
