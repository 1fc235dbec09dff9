//! Our section of the daily log. Other skills look for its markers.

use super::told::Told;
use crate::change::LogSection;
use crate::fleet::LOG_FOLDER;
use crate::formats::text::{list, list_or_none};
use crate::ledger::{Ledger, Status};
use crate::trackers::week::Week;

pub const TITLE: &str = "Signal Verdict";

pub fn idle(reason: &str) -> LogSection {
    LogSection { folder: LOG_FOLDER, title: TITLE, bullets: vec![format!("SIGNAL_VERDICT_OK: {reason}")] }
}

/// `section` with lines about jobs in front of its markers.
pub fn with_jobs(section: Option<LogSection>, lines: Vec<String>) -> LogSection {
    let mut section = section.unwrap_or_else(|| idle("no trackers to review"));
    let markers = section.bullets.iter().take_while(|bullet| bullet.starts_with("**")).count();
    section.bullets.splice(markers..markers, lines);
    section
}

pub fn with_told(mut section: LogSection, told: &Told) -> LogSection {
    section.bullets.push(told.marker());
    section
}

pub fn section(ledger: &Ledger, week: &Week) -> LogSection {
    let (cited, uncited) = (week.names(|score| score.cited), week.names(|score| !score.cited));
    let [passed, demoted, pending] =
        [Status::Pass, Status::Demote, Status::Pending].map(|status| week.with_status(status));
    let bar = week.bar(ledger).map_or_else(
        || "no deadline is set".to_owned(),
        |bar| format!("{} days ({bar})", (bar - week.entry.date).num_days().max(0)),
    );
    let mut bullets = vec![
        format!("**Cited this week:** {}/{} — {}", cited.len(), week.scores.len(), list_or_none(&cited)),
        format!("**Uncited this week:** {}", list_or_none(&uncited)),
        format!("**Articles scanned:** {}", week.entry.articles_scanned),
        format!("**Weeks to verdict bar:** {bar}"),
        format!("**Verdict status:** {} pass, {} fail, {} pending", passed.len(), demoted.len(), pending.len()),
        "SIGNAL_VERDICT_OK".to_owned(),
    ];
    bullets.extend((!demoted.is_empty()).then(|| format!("SIGNAL_VERDICT_DEMOTE: {}", list(&demoted))));
    LogSection { folder: LOG_FOLDER, title: TITLE, bullets }
}
