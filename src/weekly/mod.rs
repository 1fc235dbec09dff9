//! The weekly verdict: which jobs earn their schedule, which trackers were cited, and what follows for each.

mod check;
pub mod dashboard;
mod duties;
mod findings;
pub mod monthly_cost;
pub mod observe;
pub mod overview;
pub mod render;
mod run;
mod sync;
mod weekly_jobs;

pub use check::check;
pub use findings::{Outcome, Verdict};
pub use run::Weekly;
pub use sync::SyncProposals;

/// Names the weekly run's branches, commits and files.
const NAME: &str = "signal-verdict";
