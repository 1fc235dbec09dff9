//! Carrying a backtest into the tracker file, so that the first weekly run goes on where `init` left off.

use std::collections::{BTreeMap, BTreeSet};

use super::TrackerFile;
use crate::formats::limits::Limits;
use crate::formats::markdown::Splices;
use crate::formats::name::JobName;
use crate::formats::text::Document;
use crate::ledger::{Ledger, LoggedWeek, Standing, Status, Tracker};
use crate::problem::Problems;

/// Older weeks count in the table, and get an entry only if they hold a tracker's last citation.
const WEEKS_LOGGED: usize = 8;

/// `document` with the counts of `replayed` in each row that has none yet. Its log gains the weeks only if no
/// run has left a trace in the file, and the backtest reached no verdict: those are for real runs to give.
pub fn with_replayed(document: Document, replayed: &Ledger, limits: Limits) -> Result<Document, Problems> {
    let mut file = reread(document, limits)?;
    let logged: BTreeSet<&JobName> =
        file.ledger.entries.iter().flat_map(|entry| entry.cited.iter().chain(&entry.uncited)).collect();
    let is_untried = |tracker: &&Tracker| tracker.standing == Standing::default() && !logged.contains(&tracker.name);
    let untried: BTreeSet<JobName> =
        file.ledger.trackers.iter().filter(is_untried).map(|row| row.name.clone()).collect();
    let is_blank = file.ledger.entries.is_empty()
        && untried.len() == file.ledger.trackers.len()
        && replayed.entries.iter().all(|entry| entry.changes.is_empty());
    // The next run counts the days after the last entry, or without one the last week.
    let counted = match file.ledger.entries.last() {
        Some(last) => replayed.entries.partition_point(|entry| entry.date <= last.date),
        None => replayed.entries.len().saturating_sub(usize::from(!is_blank)),
    };
    let is_open = |tracker: &&Tracker| tracker.standing.status == Status::Pending && untried.contains(&tracker.name);
    let mut standings: BTreeMap<JobName, Standing> =
        replayed.trackers.iter().filter(is_open).map(|tracker| (tracker.name.clone(), Standing::default())).collect();
    for entry in &replayed.entries[..counted] {
        let weeks = entry.cited.iter().map(|name| (name, 1)).chain(entry.uncited.iter().map(|name| (name, 0)));
        for (name, cited) in weeks {
            if let Some(standing) = standings.get_mut(name) {
                standing.citation_weeks += cited;
                standing.total_weeks += 1;
            }
        }
    }
    let mut splices = Splices::new(&file.source.document);
    file.table.write(&file.source, &standings, &mut splices);
    file = reread(splices.apply(), limits)?;
    for entry in worth_logging(&replayed.entries).into_iter().filter(|_| is_blank) {
        let mut splices = Splices::new(&file.source.document);
        file.log.write(&file.source, &file.ledger, entry, &mut splices);
        file = reread(splices.apply(), limits)?;
    }
    Ok(file.source.document)
}

fn worth_logging(entries: &[LoggedWeek]) -> Vec<&LoggedWeek> {
    let mut cited_later = BTreeSet::new();
    let is_wanted = |(age, entry): &(usize, &LoggedWeek)| {
        let before = cited_later.len();
        cited_later.extend(entry.cited.iter().cloned());
        *age < WEEKS_LOGGED || cited_later.len() > before
    };
    let mut wanted: Vec<&LoggedWeek> =
        entries.iter().rev().enumerate().filter(is_wanted).map(|(_, entry)| entry).collect();
    wanted.reverse();
    wanted
}

fn reread(document: Document, limits: Limits) -> Result<TrackerFile, Problems> {
    let mut problems = Problems::default();
    TrackerFile::parse(document, limits, &mut problems).ok_or(problems)
}
