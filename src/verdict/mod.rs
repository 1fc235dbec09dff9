//! The weekly verdict: which trackers were cited, and what follows for each.

pub mod backtest;
mod check;
pub mod evidence;
pub mod explain;
pub mod init;
mod job;
pub mod ledger;
pub mod outlay;
mod proposals;
pub mod queue;
pub mod render;
pub mod state;
pub mod survey;
pub mod week;

pub use check::check;
pub use job::{Outcome, Sync, Verdict, Weekly};
pub use proposals::Dependents;
