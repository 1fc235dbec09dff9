//! The report's words on trackers: how often each was cited, and where its trial stands.

use super::Report;
use super::figures::NONE;
use super::phrase::{Phrase, code};
use super::row::Row;
use super::tracking::{Signal, Tracking};
use crate::formats::date::Date;
use crate::formats::text::counted;
use crate::trackers::ledger::Status;

pub const TITLE: &str = "Trackers";
pub const COLUMNS: [&str; 4] = ["Tracker", "Weeks cited", "Last cited", "Standing"];
pub const FIGURES: [usize; 2] = [1, 2];

pub fn all(report: &Report) -> Vec<(&Row, &Tracking)> {
    // To suggest trackers says nothing where there is no article to cite them.
    let is_shown = !report.suggested || report.articles_scanned > 0;
    report.skills.iter().filter(|_| is_shown).filter_map(|row| Some((row, row.tracker.as_ref()?))).collect()
}

pub fn lead(report: &Report) -> Phrase {
    let searched = format!(
        "A tracker is a job that gathers data for your articles. {} searched for citations.",
        match report.articles_scanned {
            1 => "1 article was".to_owned(),
            count => format!("{count} articles were"),
        }
    );
    let suggested =
        format!("These jobs look like trackers. To have them reviewed each week, run {}.", code("signal-verdict init"));
    let is_cited_after = |day: &&Date| all(report).iter().any(|(_, tracker)| tracker.last_citation > Some(**day));
    let uncounted = report.weeks.last().filter(is_cited_after).map(|day| format!("Weeks are counted up to {day}."));
    Phrase::of_sentences([Some(searched), uncounted, report.suggested.then_some(suggested)])
}

/// The cells between the name and the standing.
pub fn figures(tracker: &Tracking) -> [String; 2] {
    let weeks = (tracker.total_weeks > 0).then(|| format!("{}/{}", tracker.citation_weeks, tracker.total_weeks));
    [weeks, tracker.last_citation.map(|day| day.to_string())].map(|figure| figure.unwrap_or_else(|| NONE.to_owned()))
}

/// What was found, and what follows. It holds nobody else's words.
pub fn standing(report: &Report, tracker: &Tracking) -> String {
    let chances = counted(tracker.chances, "article");
    let found = match tracker.signal {
        Signal::Cited => format!("Cited in {} of {chances}.", tracker.citations.len()),
        Signal::Uncited => format!("Not cited in {chances}."),
        Signal::Lapsed => format!("Cited in {} of {chances}, but not lately.", tracker.citations.len()),
        Signal::OnRecord => "The tracker file counts citations that today's articles do not show.".to_owned(),
        Signal::NoKeywords => "Not judged: it has no keywords, and no output to look for.".to_owned(),
        Signal::NoArticles => "No article has appeared since it started.".to_owned(),
    };
    let follows = what_follows(tracker, report.date).filter(|_| !report.suggested);
    follows.map_or_else(|| found.clone(), |follows| format!("{found} {follows}"))
}

fn what_follows(tracker: &Tracking, today: Date) -> Option<String> {
    let is_uncited = matches!(tracker.signal, Signal::Uncited | Signal::Lapsed);
    let waits = tracker.verdict_bar.filter(|bar| *bar > today && is_uncited);
    Some(match (tracker.status, tracker.spared, waits) {
        _ if tracker.pinned => "It is pinned, so it is never demoted.".to_owned(),
        _ if tracker.demotion_declined => "Its demotion was declined.".to_owned(),
        (Status::Demote, ..) if is_uncited => "It is demoted.".to_owned(),
        (Status::Demote, ..) => "The tracker file still has it as demoted.".to_owned(),
        (_, _, Some(bar)) => format!("Its deadline is {bar}."),
        (_, Some(reason), _) => format!("It is not demoted: {reason}."),
        _ if is_uncited && tracker.backtest_status == Status::Demote => {
            "Its deadline has come, so the weekly run would demote it.".to_owned()
        }
        _ => return None,
    })
}
