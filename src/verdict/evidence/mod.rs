//! Whether an article uses a tracker's signal.
//!
//! The judgement of an article depends only on files dated from [`LEAD_DAYS`] before it to its own day,
//! never on the period asked for. So a backtest agrees with the weekly runs that it replays.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::date::{Date, Period};
use crate::fleet::{Shelf, SkillName, Skills};
use crate::problem::Problems;
use crate::repo::{RepoPath, Snapshot};
use crate::settings::Settings;

/// The shelf must reach this far back before the period that is searched.
pub const LEAD_DAYS: u64 = 14;

/// A tracker to look for.
#[derive(Debug, Clone)]
pub struct Subject {
    pub name: SkillName,
    pub keywords: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Keyword,
    Trace,
}

/// One passage of an article that bears on a tracker.
#[derive(Debug, Clone, Serialize)]
pub struct Evidence {
    pub article: RepoPath,
    pub date: Date,
    pub line: usize,
    pub kind: Kind,
    /// One line of plain text around the match.
    pub excerpt: String,
    /// From 0 to 1.
    pub strength: f32,
    pub counted: bool,
    pub why: String,
    /// Where a traced fact stands in the tracker's own output.
    pub origin: Option<Origin>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Origin {
    pub path: RepoPath,
    pub line: usize,
    pub excerpt: String,
}

#[derive(Debug, Default)]
pub struct Findings {
    /// For each tracker, the strongest evidence of each article that has any, counted or not, oldest first.
    pub by_tracker: BTreeMap<SkillName, Vec<Evidence>>,
    /// The outward articles that could not be read, each also reported as a warning.
    pub unreadable: Vec<(Date, RepoPath)>,
}

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub snapshot: &'a Snapshot,
    pub settings: &'a Settings,
    pub skills: &'a Skills,
    pub shelf: &'a Shelf,
    pub subjects: &'a [Subject],
    pub period: Period,
}

impl Search<'_> {
    pub fn run(self, problems: &mut Problems) -> Findings {
        let mut findings = Findings::default();
        for article in self.shelf.outward().filter(|article| self.period.contains(article.date)) {
            let Some(text) = problems.tolerate(self.snapshot.content(&article.path)) else {
                findings.unreadable.push((article.date, article.path.clone()));
                continue;
            };
            for subject in self.subjects.iter().filter(|subject| article.can_cite(&subject.name)) {
                let names =
                    |line: &str| subject.keywords.iter().any(|word| line.to_lowercase().contains(&word.to_lowercase()));
                let Some((index, line)) = text.lines().enumerate().find(|(_, line)| names(line)) else { continue };
                findings.by_tracker.entry(subject.name.clone()).or_default().push(Evidence {
                    article: article.path.clone(),
                    date: article.date,
                    line: index + 1,
                    kind: Kind::Keyword,
                    excerpt: crate::text::shorten(line, 200),
                    strength: 1.0,
                    counted: true,
                    why: "holds a keyword".to_owned(),
                    origin: None,
                });
            }
        }
        findings
    }
}
