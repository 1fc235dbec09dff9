//! The trackers' weeks, for a person.

use super::backtest::Backtest;
use super::week::Score;
use crate::change::Web;
use crate::document::{Block, Document, Phrase, Tone, code, phrase, quote, text};
use crate::formats::name::JobName;
use crate::formats::text::counted;
use crate::ledger::demotion::{Stage, Step, ToMonthly};
use crate::ledger::{Ledger, LoggedWeek, Standing, Status};
use crate::usage::citations::Sighting;

const WEEKS_DRAWN: usize = 26;

pub fn backtest(backtest: &Backtest) -> Document {
    let mut document = Document::default();
    match backtest.weeks.first().zip(backtest.weeks.last()) {
        Some((first, last)) => {
            let title = format!("{}, {} to {}", counted(backtest.weeks.len(), "weekly run"), first.date, last.date);
            document.section(title, grid(&backtest.ledger, &backtest.trackers));
        }
        None => document.say("There is no Monday to replay in this period."),
    }
    document
}

/// A row for each tracker and a column for each week, with the verdicts that fell.
pub fn grid(ledger: &Ledger, scores: &[Score]) -> [Block; 2] {
    let weeks = &ledger.entries[ledger.entries.len().saturating_sub(WEEKS_DRAWN)..];
    let row = |score: &Score| {
        let fell = ledger.entries.iter().rfind(|entry| entry.changes.contains_key(&score.name));
        let tone = match score.standing.status {
            Status::Pass => Tone::Good,
            Status::Pending => Tone::Wary,
            Status::Demote => Tone::Bad,
        };
        vec![
            code(&score.name),
            Phrase::joined(weeks.iter().map(|entry| mark(&score.name, entry)), " "),
            text(format!("{}/{}", score.standing.citation_weeks, score.standing.total_weeks)),
            text(score.standing.status).toned(tone),
            Phrase::joined([fell.map(|entry| format!("on {}", entry.date)), remark(score, ledger)], ", "),
        ]
    };
    let cut = (weeks.len() < ledger.entries.len()).then(|| format!("; the last {WEEKS_DRAWN} weeks are drawn"));
    let legend =
        phrase![text("●").toned(Tone::Good), " cited, ", text("·").toned(Tone::Soft), " uncited, – not counted", cut];
    let table = Block::table(&["Tracker", &months(weeks), "Cited", "Verdict", ""], &[], scores.iter().map(row));
    [table, Block::Paragraph(if scores.is_empty() { Phrase::default() } else { legend })]
}

/// Each cited tracker's best passage.
pub fn best_passages(scores: &[Score], web: Option<&Web>) -> Block {
    let best = |score: &Score| {
        let best = crate::evidence::strongest(&score.citations)?;
        Some(vec![phrase![code(&score.name), " in ", article(web, best), ":"], quote(&best.excerpt, 160)])
    };
    Block::List(scores.iter().filter_map(best).collect())
}

/// An article's name and line, linked where its address is known.
pub fn article(web: Option<&Web>, found: &Sighting) -> Phrase {
    code(format!("{}:{}", found.article, found.line)).linked(web.map(|web| web.file(&found.article, Some(found.line))))
}

fn mark(name: &JobName, entry: &LoggedWeek) -> Phrase {
    match (entry.cited.contains(name), entry.uncited.contains(name)) {
        (true, _) => text("●").toned(Tone::Good),
        (_, true) => text("·").toned(Tone::Soft),
        _ => text("–").toned(Tone::Soft),
    }
}

/// Each month's name over its first week, where there is room.
fn months(weeks: &[LoggedWeek]) -> String {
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

pub fn running_label(Standing { citation_weeks, .. }: Standing) -> &'static str {
    match citation_weeks {
        0 => "at risk",
        1 | 2 => "borderline",
        _ => "tracking well",
    }
}

/// What a tracker's status leaves unsaid: why it was spared, or where its demotion stands.
fn remark(score: &Score, ledger: &Ledger) -> Option<String> {
    let Some(demotion) = ledger.queue.get(&score.name) else {
        let label = (score.standing.status == Status::Pending).then(|| match score.standing.citation_weeks {
            0 if !score.is_at_risk() => "no outward article yet".to_owned(),
            _ => running_label(score.standing).to_owned(),
        });
        return score.spared.map(|reason| reason.to_string()).or(label);
    };
    Some(match (demotion.events.last().map(|event| (event.step, event.stage)), &demotion.to_monthly) {
        (None, ToMonthly::Edit { from, to, .. }) => format!("`{from}` → `{to}`"),
        (None, ToMonthly::Note(reason)) => format!("no edit: {reason}"),
        (Some((Step::Demote, Stage::Declined)), _) => "demotion declined".to_owned(),
        (Some((Step::Demote, _)), _) => "schedule changed".to_owned(),
        (Some((Step::Disable, Stage::Done)), _) => "disabled".to_owned(),
        (Some((step, Stage::Declined)), _) => format!("{step} declined"),
        (Some((step, _)), _) => format!("{step} proposed"),
    })
}
