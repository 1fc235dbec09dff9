//! Whether an article uses a tracker's signal.
//!
//! The judgement of an article depends only on files dated from [`LEAD_DAYS`] before it to its own day,
//! never on the period asked for. So a backtest agrees with the weekly runs that it replays.

mod keywords;
pub mod language;
mod prose;
mod reading;
mod setting;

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
        let Some(keywords) = problems.keep(keywords::Keywords::new(self.subjects)) else { return findings };
        for article in self.shelf.outward().filter(|article| self.period.contains(article.date)) {
            let Some(text) = problems.tolerate(self.snapshot.content(&article.path)) else {
                findings.unreadable.push((article.date, article.path.clone()));
                continue;
            };
            let (reading, lines) = (reading::Reading::of(&text), crate::text::Lines::of(&text));
            let mut best: BTreeMap<usize, Evidence> = BTreeMap::new();
            for mention in keywords.find(&reading.folded) {
                let name = &self.subjects[mention.subject].name;
                let Some(sentence) = reading.sentence_at(mention.span.start) else { continue };
                if !article.can_cite(name) || best.get(&mention.subject).is_some_and(|known| known.counted) {
                    continue;
                }
                let sentence = &reading.sentences[sentence];
                let flaw = setting::Setting::new(&reading, sentence, mention.span.clone()).flaw(name, self.skills);
                let keyword = reading.text(mention.span.clone());
                let evidence = Evidence {
                    article: article.path.clone(),
                    date: article.date,
                    line: lines.number_at(reading.prose.source_offset(mention.span.start)),
                    kind: Kind::Keyword,
                    excerpt: crate::text::shorten(reading.text(sentence.span.clone()), 200),
                    strength: if flaw.is_none() { 1.0 } else { 0.0 },
                    counted: flaw.is_none(),
                    why: format!("“{keyword}” {}", flaw.map_or("is in a statement", setting::Flaw::describe)),
                    origin: None,
                };
                best.insert(mention.subject, evidence);
            }
            for (subject, evidence) in best {
                findings.by_tracker.entry(self.subjects[subject].name.clone()).or_default().push(evidence);
            }
        }
        findings
    }
}
