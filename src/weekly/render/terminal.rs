//! The verdict and the backtest as tables for a terminal.

use super::{Mark, latest, remark};
use crate::evidence::strongest;
use crate::formats::name::JobName;
use crate::formats::text::{counted, shorten};
use crate::process::console::{BAD, BOLD, DIM, GOOD, WARY, paint, table};
use crate::trackers::backtest::Backtest;
use crate::trackers::file::PATH;
use crate::trackers::ledger::{Entry, Ledger, Status};
use crate::trackers::week::Score;
use crate::weekly::Outcome;
use crate::weekly::Verdict;

const STRIP_WEEKS: usize = 12;
const GRID_WEEKS: usize = 26;

pub fn verdict(verdict: &Verdict) -> String {
    let parts = [trackers(verdict), super::advice::terminal(verdict)];
    parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn trackers(verdict: &Verdict) -> String {
    match verdict.outcome {
        Outcome::Ok if !verdict.has_tracker_file => String::new(),
        Outcome::Seeded => format!(
            "There was no tracker file, so {PATH} starts as a template.\nFill it in, or run `signal-verdict init` to have it filled in."
        ),
        Outcome::NoArticles => "There are no articles yet, so no week was counted.".to_owned(),
        Outcome::Ok if verdict.trackers.is_empty() => {
            format!("No tracker is under review yet. Add one to {PATH}, or run `signal-verdict init`.")
        }
        Outcome::Ok => {
            let (cited, total) = (verdict.cited.len(), verdict.trackers.len());
            let title = format!(
                "{}: {cited} of {total} cited this week, {} scanned",
                verdict.date,
                counted(verdict.articles_scanned, "article")
            );
            let weeks = latest(&verdict.ledger.entries, STRIP_WEEKS);
            let row = |score: &Score| {
                let strip = weeks.iter().map(|entry| mark(&score.name, entry)).collect();
                vec![
                    score.name.to_string(),
                    strip,
                    tally(score),
                    status(score),
                    remark(score, &verdict.ledger).unwrap_or_default(),
                ]
            };
            let rows: Vec<_> = verdict.trackers.iter().map(row).collect();
            format!(
                "{}\n\n{}\n{}",
                paint(BOLD, title),
                table(&["Tracker", "Weeks", "Cited", "Status", ""], &rows),
                evidence(&verdict.trackers)
            )
        }
    }
}

/// Each cited tracker's best passage.
pub fn evidence(scores: &[Score]) -> String {
    let best = |score: &Score| {
        let best = strongest(&score.citations)?;
        let place = paint(DIM, shorten(&format!("{}:{}", best.article, best.line), 200));
        Some(format!("{}  {place}\n  {}\n", paint(GOOD, &score.name), shorten(&best.excerpt, 96)))
    };
    scores.iter().filter_map(best).collect()
}

pub fn backtest(backtest: &Backtest) -> String {
    let (Some(first), Some(last)) = (backtest.weeks.first(), backtest.weeks.last()) else {
        return "There is no Monday to replay in this period.".to_owned();
    };
    let title = format!("{}, {} to {}", counted(backtest.weeks.len(), "weekly run"), first.date, last.date);
    format!("{}\n\n{}", paint(BOLD, title), grid(&backtest.ledger, &backtest.trackers))
}

/// A row for each tracker and a column for each week, with the verdicts that fell.
pub fn grid(ledger: &Ledger, scores: &[Score]) -> String {
    let weeks = latest(&ledger.entries, GRID_WEEKS);
    let row = |score: &Score| {
        let marks: Vec<String> = weeks.iter().map(|entry| mark(&score.name, entry)).collect();
        let fell = ledger
            .entries
            .iter()
            .rev()
            .find(|entry| entry.changes.contains_key(&score.name))
            .map(|entry| format!("on {}", entry.date));
        let notes: Vec<String> = fell.into_iter().chain(remark(score, ledger)).collect();
        vec![score.name.to_string(), marks.join(" "), tally(score), status(score), notes.join(", ")]
    };
    let shown = if weeks.len() < ledger.entries.len() {
        format!("; the last {GRID_WEEKS} weeks are drawn")
    } else {
        String::new()
    };
    let legend = format!("{} cited  {} uncited{shown}", paint(GOOD, "●"), paint(DIM, "·"));
    format!(
        "{}\n{legend}",
        table(&["Tracker", &months(weeks), "Cited", "Verdict", ""], &scores.iter().map(row).collect::<Vec<_>>())
    )
}

/// Each month's name over its first week, where there is room.
fn months(weeks: &[Entry]) -> String {
    let names: Vec<String> = weeks.iter().map(|entry| entry.date.format("%b").to_string()).collect();
    let mut header = String::new();
    for (index, name) in names.iter().enumerate() {
        let starts_month = index == 0 || names[index - 1] != *name;
        if starts_month && names.get(index + 1).is_none_or(|next| next == name) {
            header = format!("{header:<width$}{name}", width = index * 2);
        }
    }
    header
}

fn mark(name: &JobName, entry: &Entry) -> String {
    match Mark::of(name, entry) {
        Mark::Cited => paint(GOOD, "●"),
        Mark::Uncited => paint(DIM, "·"),
        Mark::NotCounted => " ".to_owned(),
    }
}

fn tally(score: &Score) -> String {
    format!("{}/{}", score.standing.citation_weeks, score.standing.total_weeks)
}

fn status(score: &Score) -> String {
    let style = match score.standing.status {
        Status::Pass => GOOD,
        Status::Pending => WARY,
        Status::Demote => BAD,
    };
    paint(style, score.standing.status)
}
