//! Setting up with no questions: which skills are trackers, which articles are essays, and the files that say so.

mod cues;
mod english;
mod essays;
mod job;
mod keywords;
mod look;
mod material;
mod outlook;
mod plan;
pub mod render;
mod roles;
mod settings_file;
mod terms;
mod workflow;
mod yaml_key;

pub use self::job::Init;
use self::plan::Plan;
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
    snapshot: &Snapshot,
    settings: &Settings,
    today: Date,
    problems: &mut Problems,
) -> anyhow::Result<Suggestion> {
    Ok(Plan::make(snapshot, settings, today, problems)?.suggestion)
}
