//! Whether a run produced anything, from its own words. When in doubt it has: calling a working job idle is the worse
//! mistake.

mod clause;
mod line;
mod no_news;
mod rules;
mod signs;
mod status;
mod words;

use std::collections::BTreeMap;

use self::rules::Text;
use super::Outcome;
use crate::formats::date::{Date, days_after};

/// A fallback that has found nothing for so many days, and in so many runs, may have gone blind.
const TRUSTED: (u64, usize) = (14, 8);

/// What is known of one run.
#[derive(Debug, Clone, Copy, Default)]
pub struct Account<'a> {
    /// Its log section without the heading, or its closing words.
    pub text: &'a str,
    /// The text of the job's run before it.
    pub previous: Option<&'a str>,
    pub wrote_files: bool,
    /// The job's name, which tells its own end markers from those that it quotes.
    pub job: &'a str,
    /// The faults that a watchdog names are its findings, and not what stopped it.
    pub is_watchdog: bool,
}

/// Never [`Outcome::Failed`], which only a record of the process can show.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub outcome: Outcome,
    /// The line that shows why. Empty if there is no text.
    pub reason: String,
    /// A key that it lacked, and yet went on without.
    pub did_without: Option<String>,
}

pub fn read(account: Account<'_>) -> Finding {
    let lines = line::lines(account);
    let text = Text { account, lines: &lines };
    let shown = text.outcome();
    // A text that is all table or list has no line to show.
    let unshown = || if no_news::counts_only_zeros(account.text) { Outcome::Quiet } else { Outcome::Produced };
    let (outcome, reason) = shown.map_or_else(|| (unshown(), String::new()), |(outcome, line)| (outcome, line.quote()));
    Finding { outcome, reason, did_without: shown.and_then(|shown| text.did_without(shown)).map(str::to_owned) }
}

/// A run that lacks a key and finds nothing may be blind, so it is blocked. But once the job has delivered without
/// that key, its fallback works, and such a run is quiet for a while. `findings` are oldest first.
pub fn trust_proven_fallbacks<'a>(findings: impl Iterator<Item = (Date, &'a mut Finding)>) {
    let mut proven = BTreeMap::new();
    for (day, Finding { outcome, did_without, .. }) in findings {
        match (*outcome, did_without.as_deref()) {
            (Outcome::Produced, Some(key)) => _ = proven.insert(key, (day, 0)),
            (Outcome::Blocked, Some(key)) => {
                let Some((delivered, empty_runs)) = proven.get_mut(key) else { continue };
                *empty_runs += 1;
                if day <= days_after(*delivered, TRUSTED.0) || *empty_runs <= TRUSTED.1 {
                    *outcome = Outcome::Quiet;
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests;
