//! Whether an article uses a tracker's signal.
//!
//! The judgement of an article depends only on files dated from [`LEAD_DAYS`] before it to its own day,
//! never on the period asked for. So a backtest agrees with the weekly runs that it replays.
//!
//! 1. `writings` lists what the fleet wrote, and `scan` reads each once into an `extract`.
//! 2. An outward article is searched for `keywords`, and for `traces`: `facts` and marks that a tracker had before.
//!    `provenance` knows where those stood, and `holders` shares out the credit.
//! 3. `weigh` gathers each match's signals from its `context`, its `flaws` and the tracker's `vocabulary`, and asks
//!    whether it is `chance` or one of the rare `names`.
//! 4. `score` decides from the signals, and `wording` puts the result into words.

mod chance;
mod context;
mod extract;
mod facts;
mod filter;
mod flaws;
mod holders;
mod keywords;
mod measures;
mod names;
mod parsed;
mod prose;
mod provenance;
mod scan;
pub mod score;
mod targets;
mod terms;
mod titles;
mod traces;
mod vocabulary;
mod weigh;
mod wording;
pub mod writings;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, Range};
use std::sync::Arc;

use serde::Serialize;

use self::context::Names;
use self::keywords::Keywords;
use self::prose::Prose;
use self::scan::Scan;
use self::score::Signals;
use self::writings::writings;
use crate::fleet::{Archive, Audience, Jobs};
use crate::formats::date::{Date, Period};
use crate::formats::language;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::problem::Problems;
use crate::repo::Snapshot;

/// A mark counts for this long, so the archive must reach this far back before the period that is searched.
pub const LEAD_DAYS: u64 = 90;
/// With fewer outputs than this, it says nothing that no article could be traced to them.
pub const FEWEST_OUTPUTS: usize = 8;
/// An article's words and figures are compared with the writings of this many days before it.
const RECENT_DAYS: u64 = 14;

/// A tracker to look for.
#[derive(Debug, Clone)]
pub struct Subject {
    pub name: JobName,
    pub keywords: Vec<String>,
    pub first_run: Option<Date>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Keyword,
    Trace,
    /// Credited in the tracker file.
    Hand,
}

/// Shared, since a backtest lists each citation in several places.
#[derive(Debug, Clone)]
pub struct Sighting(Arc<Finding>);

impl Deref for Sighting {
    type Target = Finding;

    fn deref(&self) -> &Finding {
        &self.0
    }
}

impl Sighting {
    /// This one and the others of its article, strongest first.
    pub fn passages(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.others)
    }
}

impl From<Finding> for Sighting {
    fn from(finding: Finding) -> Self {
        Self(Arc::new(finding))
    }
}

impl Serialize for Sighting {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

/// One passage of an article that bears on a tracker.
#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    pub article: RepoPath,
    pub date: Date,
    /// The job that wrote the article.
    #[serde(skip)]
    pub by: Option<JobName>,
    pub line: usize,
    pub kind: Kind,
    /// One line of plain text around the match.
    pub excerpt: String,
    /// The bytes of the excerpt that are the match.
    #[serde(skip)]
    pub highlight: Range<usize>,
    /// From 0 to 1. It counts from one half.
    #[serde(serialize_with = "in_two_decimals")]
    pub strength: f32,
    pub counted: bool,
    pub why: String,
    /// Where a traced fact stands in the tracker's own output.
    pub origin: Option<Origin>,
    #[serde(skip)]
    pub signals: Signals,
    /// The next strongest passages of the same article.
    #[serde(skip)]
    pub others: Vec<Sighting>,
}

/// Widened as it is, 0.51 would be written as 0.5099999904632568.
fn in_two_decimals<S: serde::Serializer>(value: &f32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64((f64::from(*value) * 100.0).round() / 100.0)
}

#[derive(Debug, Clone, Serialize)]
pub struct Origin {
    pub path: RepoPath,
    pub line: usize,
    /// Where the text came from the history, the version that `line` and `excerpt` are of.
    pub commit: Option<String>,
    pub excerpt: String,
}

#[derive(Debug, Default)]
pub struct Findings {
    /// For each tracker, the strongest evidence of each article that has any, counted or not, oldest first.
    pub by_tracker: BTreeMap<JobName, Vec<Sighting>>,
    /// For each tracker, the indexes of its keywords that stand in an article, however weakly, each with that day.
    pub matched: BTreeMap<JobName, BTreeSet<(usize, Date)>>,
    /// The outward articles that could not be read, each also reported as a warning.
    pub unreadable: Vec<(Date, RepoPath)>,
    /// The trackers that could not be judged in full: a keyword stands in an outward article that has no date, or a
    /// file of their output has no date or cannot be read.
    pub in_undated: BTreeSet<JobName>,
}

/// Near misses outnumber citations, so they are put into words only for those who show them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// Which weeks have a citation, with no passage in words. A week ends on Monday, and the search for a tracker goes
    /// back through it only until a day cites it. So it finds the latest citation, and perhaps not the strongest.
    Weeks,
    Citations,
    /// Up to three passages of each article.
    NearMissesToo,
    /// Whatever the weights make of it, so that they can be fitted.
    EveryPassage,
}

impl Keep {
    fn has_near_misses(self) -> bool {
        matches!(self, Self::NearMissesToo | Self::EveryPassage)
    }
}

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub snapshot: &'a Snapshot,
    pub jobs: &'a Jobs,
    pub archive: &'a Archive,
    pub subjects: &'a [Subject],
    pub period: Period,
    pub keep: Keep,
}

impl Search<'_> {
    pub fn run(self, problems: &mut Problems) -> Findings {
        let keywords = problems.keep(Keywords::new(self.subjects));
        let Some(keywords) = keywords.filter(|_| !self.subjects.is_empty()) else {
            return Findings::default();
        };
        let writings = writings(self.snapshot, self.jobs, self.archive, self.period.with_lead(LEAD_DAYS), problems);
        let in_undated = self.named_in_undated(&keywords);
        let scan = Scan { search: self, keywords, names: Names::new(self.jobs, self.subjects) };
        let mut findings = scan.run(&writings, problems);
        findings.in_undated.extend(in_undated);
        findings
    }

    fn named_in_undated(self, keywords: &Keywords) -> BTreeSet<JobName> {
        let outputs = self.archive.undated.iter().filter(|file| file.audience == Audience::TrackerReport);
        let mut named: BTreeSet<JobName> = outputs.filter_map(|file| file.owner.clone()).collect();
        for article in self.archive.undated.iter().filter(|article| article.is_outward()) {
            let Ok(text) = self.snapshot.content(&article.path) else { continue };
            let mentions = keywords.find(&language::fold(&Prose::of(&text).text));
            let names = mentions.iter().map(|mention| &self.subjects[mention.subject].name);
            named.extend(names.filter(|name| article.can_cite(name)).cloned());
        }
        named
    }
}
