//! Setting up with no questions: which skills are trackers, which articles are essays, and the files that say so.

use super::ledger::Ledger;
use crate::date::Date;
use crate::problem::Problems;
use crate::repo::Snapshot;
use crate::settings::Settings;

/// The tracker file and the settings as `init` would leave them.
pub struct Suggestion {
    pub ledger: Ledger,
    pub settings: Settings,
}

/// What `init` would set up. Nothing is written.
pub fn suggest(
    _snapshot: &Snapshot,
    settings: &Settings,
    _today: Date,
    _problems: &mut Problems,
) -> anyhow::Result<Suggestion> {
    Ok(Suggestion { ledger: Ledger::default(), settings: settings.clone() })
}
