//! Bringing the weeks that are counted already into line with the owner's corrections.

use std::collections::BTreeSet;

use super::counted::Counted;
use super::entry::quoting;
use super::open::OpenWeek;
use crate::evidence::{Evidence, strongest};
use crate::formats::date::Period;
use crate::ledger::{Ledger, Tracker};
use crate::trackers::rules;
use crate::usage::citations::Sighting;
use crate::usage::corrections::Act;

pub struct Amended {
    pub ledger: Ledger,
    /// The indexes of the entries that changed.
    pub entries: BTreeSet<usize>,
}

/// `None` if no correction changes a week.
pub fn amend(week: &OpenWeek<'_>, evidence: &Evidence) -> Option<Amended> {
    week.first_day_to_correct()?;
    let mut amended = Amended { ledger: week.ledger.clone(), entries: BTreeSet::new() };
    for correction in &week.ledger.corrections {
        let Some(tracker) = week.ledger.tracker(&correction.tracker) else { continue };
        let citations = || evidence.citations(&tracker.name, Period::new(tracker.start(), week.today));
        let counted = citations().find(|evidence| correction.names(evidence.article.as_str()));
        match (correction.act, counted) {
            (Act::Credit, Some(evidence)) => {
                if let Some(index) = amended.ledger.credited_week(correction, evidence.date, week.today) {
                    amended.set(index, tracker, Some(evidence));
                }
            }
            (Act::Reject, None) => {
                if let Some(index) = amended.ledger.rejected_week(correction) {
                    let (window, before) = (amended.ledger.window(index), amended.ledger.entries[..index].last());
                    let earlier = Counted::new(evidence);
                    let others = citations().filter(|evidence| {
                        window.contains(evidence.date)
                            && !before.is_some_and(|entry| earlier.has(entry, &tracker.name, evidence))
                    });
                    amended.set(index, tracker, strongest(others));
                }
            }
            _ => {}
        }
    }
    (!amended.entries.is_empty()).then_some(amended)
}

impl Amended {
    /// Makes `citation` what the entry rests on. Without one, the week was uncited.
    fn set(&mut self, index: usize, tracker: &Tracker, citation: Option<&Sighting>) {
        let (name, entry) = (&tracker.name, &mut self.ledger.entries[index]);
        entry.citations.remove(name);
        entry.citations.extend(citation.map(|evidence| (name.clone(), quoting(evidence))));
        self.entries.insert(index);
        let (from, to) = if citation.is_some() {
            (&mut entry.uncited, &mut entry.cited)
        } else {
            (&mut entry.cited, &mut entry.uncited)
        };
        if !from.shift_remove(name) {
            return;
        }
        to.insert(name.clone());
        for row in self.ledger.trackers.iter_mut().filter(|row| row.name == *name) {
            row.standing = if citation.is_some() {
                rules::with_week_credited(row.standing)
            } else {
                rules::with_week_rejected(row.standing)
            };
        }
    }
}
