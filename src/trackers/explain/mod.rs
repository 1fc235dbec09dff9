//! The whole judgement of one tracker: every article, and why it counted or not.

mod terminal;

use serde::Serialize;

use crate::fleet::{Archive, Article, Audience, Jobs};
use crate::formats::date::{Date, Period};
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::formats::text::{did_you_mean, list_with_more, nearest, shorten};
use crate::ledger::{Ledger, Tracker};
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;
use crate::settings::Settings;
use crate::trackers::file;
use crate::usage::citations::{Findings, Keep, LEAD_DAYS, Search, Sighting};

/// The most passages shown from one article.
const DEPTH: usize = 3;

pub struct Question<'a> {
    pub tracker: &'a str,
    pub from: Option<Date>,
    pub to: Date,
}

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
    pub fn of(
        question: Question,
        snapshot: &Snapshot,
        settings: &Settings,
        ledger: &Ledger,
        problems: &mut Problems,
    ) -> anyhow::Result<Self> {
        let tracker = tracker_named(question.tracker, ledger)?;
        if let Some(from) = question.from.filter(|from| *from > question.to) {
            let cause = format!("`--from {from}` is after {}", question.to);
            return Err(Problem::error(cause, "give an earlier day").into());
        }
        let from = question.from.or(tracker.first_run);
        let period = Period::new(from.unwrap_or(Date::MIN), question.to);
        let jobs = Jobs::load(snapshot, settings, &ledger.names(), problems);
        let archive = Archive::load(snapshot, settings, &jobs, period.with_lead(LEAD_DAYS), problems);
        problems.stop_on_error()?;
        let subjects = [tracker.subject()];
        let search =
            Search { snapshot, jobs: &jobs, archive: &archive, subjects: &subjects, period, keep: Keep::NearMissesToo };
        let mut findings = search.run_to_depth(DEPTH, problems);
        for correction in ledger.corrections.iter().filter(|correction| correction.tracker == tracker.name) {
            problems.keep(correction.apply(&mut findings, snapshot, &archive, period));
        }
        let articles = archive.articles.iter().filter(|article| period.contains(article.date));
        Ok(Self { from, ..Self::from_findings(tracker, period, articles, findings) })
    }

    fn from_findings<'a>(
        tracker: &Tracker,
        period: Period,
        articles: impl Iterator<Item = &'a Article>,
        mut findings: Findings,
    ) -> Self {
        let name = &tracker.name;
        let (articles, others): (Vec<_>, Vec<_>) = articles.partition(|article| article.can_cite(name));
        let mut all_evidence = findings.by_tracker.remove(name).unwrap_or_default().into_iter().peekable();
        let considered = |article: &Article| {
            let (path, date) = (article.path.clone(), article.date);
            let evidence: Vec<_> = std::iter::from_fn(|| all_evidence.next_if(|next| next.article == path)).collect();
            let unreadable = findings.unreadable.iter().any(|(_, unreadable)| *unreadable == path);
            Considered { cited: evidence.iter().any(|piece| piece.counted), path, date, unreadable, evidence }
        };
        let left_out = |article: &Article| LeftOut {
            path: article.path.clone(),
            reason: if article.is_outward() { Audience::TrackerReport } else { article.audience },
        };
        let matched = findings.matched.remove(name).unwrap_or_default();
        let unmatched = tracker.keywords.iter().zip(0..).filter(|(_, index)| !matched.contains(index));
        Self {
            tracker: name.clone(),
            from: None,
            to: period.to,
            articles: articles.into_iter().map(considered).collect(),
            unmatched_keywords: unmatched.map(|(keyword, _)| keyword.clone()).collect(),
            left_out: others.into_iter().map(left_out).collect(),
        }
    }
}

fn tracker_named<'a>(typed: &str, ledger: &'a Ledger) -> Result<&'a Tracker, Problem> {
    let name = typed.parse::<JobName>().ok();
    ledger.trackers.iter().find(|tracker| Some(&tracker.name) == name.as_ref()).ok_or_else(|| {
        let names: Vec<&str> = ledger.trackers.iter().map(|tracker| tracker.name.as_str()).collect();
        let remedy = match names[..] {
            [] => "add its row to the table".to_owned(),
            _ => format!("add its row to the table, or name one of {}", list_with_more(&names, 10)),
        };
        let suggestion = nearest(name.as_ref().map_or(typed, JobName::as_str), names);
        let cause = format!("`{}` is not a tracker under review", shorten(typed, 60));
        Problem::error(cause, did_you_mean(suggestion, &remedy)).in_file(file::PATH)
    })
}
