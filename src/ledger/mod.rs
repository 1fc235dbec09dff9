//! What the tracker file says, apart from how it is typed.

pub mod demotion;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use indexmap::IndexSet;
use serde::Serialize;

use crate::fleet::Archive;
use crate::formats::date::{Date, Period, days_before, find_numeric, monday_of};
use crate::formats::markdown::escape;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::ledger::demotion::Demotion;
use crate::usage::citations::Subject;
use crate::usage::corrections::{Act, Correction};

/// The first week of all goes back this far.
pub const FIRST_WINDOW_DAYS: u64 = 7;
/// An entry's `articles scanned` counts those of this many days.
const SCANNED_DAYS: u64 = 14;

#[derive(Debug, Clone, Default)]
pub struct Ledger {
    pub deadline: Option<Date>,
    pub trackers: Vec<Tracker>,
    /// The Weekly Log, oldest first.
    pub entries: Vec<LoggedWeek>,
    pub queue: BTreeMap<JobName, Demotion>,
    pub corrections: Vec<Correction>,
    /// The trackers of which the file says something that we do not understand.
    pub in_doubt: BTreeSet<JobName>,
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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Demote,
    #[default]
    Pending,
    Pass,
}

/// One week of the Weekly Log.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct LoggedWeek {
    pub date: Date,
    pub cited: IndexSet<JobName>,
    pub uncited: IndexSet<JobName>,
    pub articles_scanned: usize,
    pub citations: BTreeMap<JobName, LoggedCitation>,
    /// Each status that changed in this week: from what, and to what.
    pub changes: BTreeMap<JobName, (Status, Status)>,
    /// What a later week must not count again: the articles of `date`, and those that cited beside the logged ones.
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
    /// The article's day, where its name gives none or another.
    pub date: Option<Date>,
}

/// An article's path as the log spells it: percent-encoded, so that it fits in a link or a comment.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ArticleRef(pub String);

/// How many outward articles a period had when it was counted.
#[derive(Clone, Copy)]
pub struct Scanned {
    pub period: Period,
    pub count: usize,
}

impl Scanned {
    /// If so, some landed late.
    pub fn has_grown_in(self, archive: &Archive) -> bool {
        let from = archive.articles.partition_point(|article| article.date < self.period.from);
        let articles = archive.articles[from..].iter().take_while(|article| article.date <= self.period.to);
        articles.filter(|article| article.is_outward()).count() > self.count
    }
}

impl ArticleRef {
    pub fn to(path: &RepoPath) -> Self {
        Self(escape::path(path.as_str()))
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    pub fn date_in_name(&self) -> Option<Date> {
        find_numeric(self.file_name()).map(|(date, _)| date)
    }
}

impl LoggedWeek {
    /// The day of the article that cited `name`, as nearly as this entry tells.
    pub fn cited_on(&self, name: &JobName) -> Option<Date> {
        let logged = || self.citations.get(name).and_then(|it| it.date.or_else(|| it.article.date_in_name()));
        self.cited.contains(name).then(|| logged().unwrap_or(self.date))
    }

    /// The last two weeks, and how many articles they had.
    pub fn scanned(&self) -> Scanned {
        Scanned { period: self.last_two_weeks(), count: self.articles_scanned.saturating_sub(self.older_articles()) }
    }

    fn last_two_weeks(&self) -> Period {
        Period::new(days_before(self.date, SCANNED_DAYS - 1), self.date)
    }

    /// How many logged articles are older than that. They count as scanned too.
    pub fn older_articles(&self) -> usize {
        let is_older = |name: &JobName| self.cited_on(name).is_some_and(|date| date < self.last_two_weeks().from);
        let older = self.citations.iter().filter(|(name, _)| is_older(name)).map(|(_, logged)| &logged.article);
        older.collect::<BTreeSet<_>>().len()
    }

    /// Joins two entries of one week, as a merge leaves them. No citation is lost.
    pub fn absorb(&mut self, later: Self) {
        self.from = self.from.or(later.from);
        (self.date, self.articles_scanned) = (later.date, later.articles_scanned);
        self.cited.extend(later.cited);
        self.uncited.extend(later.uncited);
        self.uncited.retain(|name| !self.cited.contains(name));
        self.citations.extend(later.citations);
        self.changes.extend(later.changes);
        self.seen.extend(later.seen);
    }
}

impl Tracker {
    pub fn start(&self) -> Date {
        self.first_run.unwrap_or(Date::MIN)
    }

    pub fn subject(&self) -> Subject {
        Subject { name: self.name.clone(), keywords: self.keywords.clone(), first_run: self.first_run }
    }
}

impl Ledger {
    pub fn names(&self) -> Vec<JobName> {
        self.trackers.iter().map(|tracker| tracker.name.clone()).collect()
    }

    pub fn tracker(&self, name: &JobName) -> Option<&Tracker> {
        self.trackers.iter().find(|tracker| tracker.name == *name)
    }

    /// The days whose articles the entry at `index` counted.
    pub fn window(&self, index: usize) -> Period {
        let entry = &self.entries[index];
        let first = || entry.from.unwrap_or(days_before(entry.date, FIRST_WINDOW_DAYS));
        Period::new(self.entries[..index].last().map_or_else(first, |before| before.date), entry.date)
    }

    /// The index of the first entry whose window holds `date`.
    fn week_of(&self, date: Date) -> Option<usize> {
        let index = self.entries.partition_point(|entry| entry.date < date);
        (index < self.entries.len() && self.window(index).contains(date)).then_some(index)
    }

    /// The entry that rests on the rejected article. One that the prompt wrote names no article, and may.
    pub fn rejected_week(&self, rejection: &Correction) -> Option<usize> {
        let rests_on_it = |(index, entry): &(usize, &LoggedWeek)| match entry.citations.get(&rejection.tracker) {
            Some(logged) => rejection.names(&logged.article.0),
            None => rejection.date().is_some_and(|date| self.week_of(date) == Some(*index)),
        };
        let mut cited = self.entries.iter().enumerate().filter(|(_, entry)| entry.cited.contains(&rejection.tracker));
        cited.find(rests_on_it).map(|(index, _)| index)
    }

    /// The entry of an earlier week that has the tracker as uncited, though the article of `date` is credited to it.
    pub fn credited_week(&self, credit: &Correction, date: Date, today: Date) -> Option<usize> {
        let mut logged = self.entries.iter().filter_map(|entry| entry.citations.get(&credit.tracker));
        let index = self.week_of(date).filter(|_| !logged.any(|logged| credit.names(&logged.article.0)))?;
        let entry = &self.entries[index];
        (entry.date < monday_of(today) && entry.uncited.contains(&credit.tracker)).then_some(index)
    }

    pub fn rejects(&self, name: &JobName, article: &ArticleRef) -> bool {
        self.corrections.iter().any(|it| it.act == Act::Reject && it.tracker == *name && it.names(&article.0))
    }

    /// What the last week before that of `today` counted.
    pub fn last_scanned(&self, today: Date) -> Option<Scanned> {
        self.entries.iter().rfind(|entry| entry.date < monday_of(today)).map(LoggedWeek::scanned)
    }

    /// The same trackers before any run.
    pub fn blank(&self) -> Self {
        let reset = |tracker: &Tracker| Tracker { standing: Standing::default(), ..tracker.clone() };
        Self {
            trackers: self.trackers.iter().map(reset).collect(),
            entries: Vec::new(),
            queue: BTreeMap::new(),
            deadline: self.deadline,
            corrections: self.corrections.clone(),
            in_doubt: self.in_doubt.clone(),
        }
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
