//! A week's result in words: for chat, the daily log, the terminal and a job summary.

pub mod advice;
pub mod dashboard;
pub mod log;
pub mod news;
pub mod notification;
pub mod summary;
pub mod terminal;

use crate::change::Web;
use crate::formats::markdown::escape;
use crate::formats::name::JobName;
use crate::trackers::demotion::{Stage, Step, ToMonthly};
use crate::trackers::ledger::{Entry, Ledger, Standing, Status};
use crate::trackers::week::Score;
use crate::usage::citations::Sighting;

/// An article's name and line, linked where its address is known.
pub fn article_link(web: Option<&Web>, evidence: &Sighting) -> String {
    match web {
        Some(web) => {
            let label = escape::code(&format!("{}:{}", evidence.article.file_name(), evidence.line));
            format!("[{label}]({})", web.file(&evidence.article, Some(evidence.line)))
        }
        None => escape::code(&format!("{}:{}", evidence.article, evidence.line)),
    }
}

/// A tracker's place in one week of a strip.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mark {
    Cited,
    Uncited,
    NotCounted,
}

impl Mark {
    fn of(name: &JobName, entry: &Entry) -> Self {
        match (entry.cited.contains(name), entry.uncited.contains(name)) {
            (true, _) => Self::Cited,
            (_, true) => Self::Uncited,
            _ => Self::NotCounted,
        }
    }
}

fn latest<T>(items: &[T], most: usize) -> &[T] {
    &items[items.len().saturating_sub(most)..]
}

fn running_label(Standing { citation_weeks, total_weeks, .. }: Standing) -> &'static str {
    match citation_weeks {
        0 => "at risk",
        1 | 2 if citation_weeks < total_weeks => "borderline",
        _ => "tracking well",
    }
}

/// What a tracker's status leaves unsaid: why it was spared, or where its demotion stands.
pub fn remark(score: &Score, ledger: &Ledger) -> Option<String> {
    let Some(demotion) = ledger.queue.get(&score.name) else {
        let label = (score.standing.status == Status::Pending).then(|| match score.standing.citation_weeks {
            0 if !score.is_at_risk() => "no outward article yet".to_owned(),
            _ => running_label(score.standing).to_owned(),
        });
        return score.spared.map(|reason| reason.to_string()).or(label);
    };
    Some(match (demotion.events.last().map(|event| (event.step, event.stage)), &demotion.to_monthly) {
        (None, ToMonthly::Edit { from, to }) => format!("{from} → {to}"),
        (None, ToMonthly::Note(reason)) => format!("no edit: {reason}"),
        (Some((Step::Demote, Stage::Declined)), _) => "demotion declined".to_owned(),
        (Some((Step::Demote, _)), _) => "schedule changed".to_owned(),
        (Some((Step::Disable, Stage::Done)), _) => "disabled".to_owned(),
        (Some((step, Stage::Declined)), _) => format!("{step} declined"),
        (Some((step, _)), _) => format!("{step} proposed"),
    })
}
