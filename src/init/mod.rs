//! Setting up with no questions: which skills are trackers, which articles are essays, and the files that say so.

mod choices;
mod essays;
mod inventory;
mod keywords;
mod plan;
pub mod render;
mod roles;
mod rows;
mod run;
mod settings_file;
mod style;
mod terms;
mod words;
mod workflow;
mod yaml_key;

use self::plan::Plan;
pub use self::roles::unreviewed;
pub use self::run::Init;
use crate::change::Repo;
use crate::fleet::Fleet;
use crate::ledger::Ledger;
use crate::problem::Problems;
use crate::settings::Settings;

/// The tracker file and the settings as `init` would leave them.
pub struct Suggestion {
    pub ledger: Ledger,
    pub settings: Settings,
}

/// What `init` would set up, with the trackers that it would only offer, and the fleet as it is without them.
pub fn suggest(repo: &Repo, problems: &mut Problems) -> anyhow::Result<(Suggestion, Fleet)> {
    let (mut plan, fleet) = Plan::make(repo, problems)?;
    Ok((plan.complete(&repo.snapshot, &repo.settings, problems)?, fleet))
}
