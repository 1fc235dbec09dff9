//! The weekly verdict: which trackers were cited, and what follows for each.

pub mod backtest;
mod check;
pub mod demotion;
pub mod explain;
pub mod init;
pub mod jobs;
pub mod ledger;
pub mod monthly_cost;
pub mod overview;
mod proposals;
mod queue;
pub mod render;
pub mod rules;
pub mod state;
pub mod week;
mod weekly;

pub use check::check;
pub use weekly::{Outcome, SyncProposals, Verdict, Weekly};
