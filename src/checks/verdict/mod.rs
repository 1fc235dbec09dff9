//! The weekly verdict: which jobs earn their schedule, which trackers were cited, and what follows for each.

pub mod backtest;
mod check;
pub mod dashboard;
pub mod demotion;
mod duties;
pub mod explain;
mod findings;
pub mod init;
pub mod jobs;
pub mod ledger;
pub mod monthly_cost;
pub mod observe;
pub mod overview;
mod proposals;
mod queue;
pub mod render;
pub mod rules;
pub mod state;
mod sync;
pub mod week;
mod weekly;
mod weekly_jobs;

pub use check::check;
pub use findings::{Outcome, Verdict};
pub use sync::SyncProposals;
pub use weekly::Weekly;

/// Names the weekly run's branches, commits and files.
const NAME: &str = "signal-verdict";
