//! The report's words on trackers: how often each was cited, and where its trial stands.

use super::figures::NONE;
use super::tracking::{Signal, Tracking};
use super::{JobReport, Report};
use crate::document::{Block, Phrase, code, text};
use crate::formats::date::Date;
use crate::formats::text::counted;
use crate::ledger::Status;

pub const TITLE: &str = "Trackers";

pub fn blocks(report: &Report) -> Vec<Block> {
    // To suggest trackers says nothing where there is no article to cite them.
    let jobs = report.jobs.iter().filter(|_| !report.suggested || report.articles_scanned > 0);
    let mut all: Vec<(&JobReport, &Tracking)> = jobs.filter_map(|job| Some((job, job.tracker.as_ref()?))).collect();
    if all.is_empty() {
        return Vec::new();
    }
    all.sort_by_key(|(_, tracker)| !matches!(tracker.signal, Signal::Uncited | Signal::Lapsed));
    let row = |(job, tracker): &(&JobReport, &Tracking)| {
        let weeks = (tracker.total_weeks > 0).then(|| format!("{}/{}", tracker.citation_weeks, tracker.total_weeks));
        let [weeks, last] =
            [weeks, tracker.last_citation.map(|day| day.to_string())].map(|it| text(it.as_deref().unwrap_or(NONE)));
        vec![code(&job.summary.name), weeks, last, text(standing(report, job, tracker))]
    };
    let were = if report.articles_scanned == 1 { "was" } else { "were" };
    let is_cited_after = |day: &&Date| all.iter().any(|(_, tracker)| tracker.last_citation > Some(**day));
    let lead = [
        Some("A tracker is a job that gathers data for your articles.".to_owned()),
        Some(format!("{} {were} searched for citations.", counted(report.articles_scanned, "article"))),
        report.weeks.last().filter(is_cited_after).map(|day| format!("Weeks are counted up to {day}.")),
        report.suggested.then(|| {
            "These jobs look like trackers. To have them reviewed each week, run `signal-verdict init`.".to_owned()
        }),
    ];
    let table = Block::table(&["Tracker", "Weeks cited", "Last cited", "Standing"], &[1, 2], all.iter().map(row));
    vec![Block::Paragraph(Phrase::joined(lead, " ")), table]
}

/// What was found, and what follows.
pub fn standing(report: &Report, job: &JobReport, tracker: &Tracking) -> String {
    let chances = counted(tracker.chances, "article");
    let found = match tracker.signal {
        Signal::Cited => format!("Cited in {} of {chances}.", tracker.citations.len()),
        Signal::Uncited => format!("Not cited in {chances}."),
        Signal::Lapsed => format!("Cited in {} of {chances}, but not lately.", tracker.citations.len()),
        Signal::OnRecord => "The tracker file counts citations that today's articles do not show.".to_owned(),
        Signal::NoKeywords => "Not judged: it has no keywords, and too little output to look for.".to_owned(),
        Signal::NoArticles => "No article has appeared since it started.".to_owned(),
    };
    let follows = what_follows(tracker, job.summary.pinned, report.date).filter(|_| !report.suggested);
    follows.map_or_else(|| found.clone(), |follows| format!("{found} {follows}"))
}

fn what_follows(tracker: &Tracking, is_pinned: bool, today: Date) -> Option<String> {
    let is_uncited = matches!(tracker.signal, Signal::Uncited | Signal::Lapsed);
    let waits = tracker.verdict_bar.filter(|bar| *bar > today && is_uncited);
    Some(match (tracker.status, tracker.spared, waits) {
        _ if is_pinned => "It is pinned, so it is never demoted.".to_owned(),
        _ if tracker.demotion_declined => "Its demotion was declined.".to_owned(),
        (Status::Demote, ..) if is_uncited => "It is demoted.".to_owned(),
        (Status::Demote, ..) => "The tracker file still has it as demoted.".to_owned(),
        (_, _, Some(bar)) => format!("Its deadline is {bar}."),
        (_, Some(reason), _) => format!("It is not demoted: {reason}."),

        _ => return None,
    })
}
