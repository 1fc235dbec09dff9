//! The owner's word on one article, which overrules the search.

use super::citations::{Finding, Findings, Kind, Sighting};
use crate::fleet::{Archive, Article};
use crate::formats::date::{Date, Period, find_numeric};
use crate::formats::markdown::{FrontMatter, escape, plain_text};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{shorten, split_lines};
use crate::problem::Problem;
use crate::repo::Snapshot;

const EXCERPT_LENGTH: usize = 200;

#[derive(Debug, Clone)]
pub struct Correction {
    pub tracker: JobName,
    pub act: Act,
    /// A path or its last parts, as typed or as a link spells it.
    pub article: String,
    pub article_line: Option<usize>,
    /// Where the correction stands.
    pub file: &'static str,
    pub line: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Act {
    Credit,
    Reject,
}

impl Correction {
    pub fn names(&self, path: &str) -> bool {
        let ends_in =
            |path: &str, end: &str| path.strip_suffix(end).is_some_and(|it| it.is_empty() || it.ends_with('/'));
        ends_in(path, &self.article)
            || ends_in(&escape::path(path), &self.article)
            || ends_in(path, &escape::path(&self.article))
    }

    /// The article's day, where its path tells.
    pub fn date(&self) -> Option<Date> {
        find_numeric(&self.article).map(|(date, _)| date)
    }

    pub fn article_in<'a>(&self, archive: &'a Archive) -> Result<&'a Article, Problem> {
        let mut named = archive.articles.iter().filter(|article| self.names(article.path.as_str()));
        let (cause, remedy) = match (named.next(), named.next()) {
            (Some(article), None) if article.can_cite(&self.tracker) => return Ok(article),
            (Some(_), None) => {
                ("is not an outward article for it", "list it under `articles.outward`, or delete this line")
            }
            (Some(_), Some(_)) => ("could be several articles", "give the whole path"),
            (None, _) => ("is not a dated article here", "correct the path, or delete this line"),
        };
        let cause =
            format!("the correction for `{}` has no effect: `{}` {cause}", self.tracker, shorten(&self.article, 100));
        Err(Problem::warning(cause, remedy).at(self.file, self.line))
    }

    /// An article that should be in `period` and is not found is a problem.
    pub fn apply(
        &self,
        findings: &mut Findings,
        snapshot: &Snapshot,
        archive: &Archive,
        period: Period,
    ) -> Result<(), Problem> {
        let article = match self.article_in(archive) {
            Ok(article) if period.contains(article.date) => article,
            Err(problem) if self.date().map_or(self.act == Act::Credit, |date| period.contains(date)) => {
                return Err(problem);
            }
            _ => return Ok(()),
        };
        let all = findings.by_tracker.entry(self.tracker.clone()).or_default();
        let at = all.partition_point(|other| (other.date, &other.article) < (article.date, &article.path));
        match (self.act, all.get_mut(at).filter(|evidence| evidence.article == article.path)) {
            (Act::Reject, found) => found.into_iter().for_each(|evidence| *evidence = self.rejected(evidence)),
            (Act::Credit, found) => match found {
                Some(evidence) if evidence.counted => {}
                Some(evidence) => *evidence = self.credit(article, evidence.line, evidence.excerpt.clone()),
                None => {
                    let (line, excerpt) = self.passage(&article.path, snapshot);
                    all.insert(at, self.credit(article, line, excerpt));
                }
            },
        }
        Ok(())
    }

    fn rejected(&self, evidence: &Sighting) -> Sighting {
        if !evidence.counted {
            return evidence.clone();
        }
        let others = evidence.others.iter().map(|other| self.rejected(other)).collect();
        Finding { counted: false, why: self.why("rejected"), others, ..Finding::clone(evidence) }.into()
    }

    fn credit(&self, article: &Article, line: usize, excerpt: String) -> Sighting {
        Sighting::from(Finding {
            article: article.path.clone(),
            date: article.date,
            by: article.owner.clone(),
            line,
            kind: Kind::Hand,
            excerpt,
            highlight: 0..0,
            strength: 1.0,
            counted: true,
            why: self.why("credited"),
            origin: None,
            signals: Default::default(),
            others: Vec::new(),
        })
    }

    fn why(&self, done: &str) -> String {
        format!("It is {done} by hand, in {}:{}.", self.file, self.line)
    }

    /// The line that the owner named, or else the article's first.
    fn passage(&self, article: &RepoPath, snapshot: &Snapshot) -> (usize, String) {
        // An article that cannot be read may be just the one that the owner credits.
        let text = snapshot.content(article).unwrap_or_default();
        let body = FrontMatter::of(&text).map_or(0, |front| front.end);
        let lines =
            (1..).zip(split_lines(&text)).filter(|(line, (at, _))| *at >= body && Some(*line) >= self.article_line);
        let mut words = lines.map(|(line, (_, text))| (line, plain_text(text.trim_start_matches(['#', '>', ' ']))));
        let (line, words) = words.find(|(_, words)| !words.is_empty()).unwrap_or((1, "credited by hand".to_owned()));
        (line, shorten(&words, EXCERPT_LENGTH))
    }
}
