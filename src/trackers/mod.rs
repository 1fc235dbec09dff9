//! Trackers: the jobs that gather data for articles. Which were cited in each week, and which have lost their trial.

pub mod backtest;
pub mod demotion;
pub mod explain;
pub mod file;
pub mod ledger;
pub mod queue;
pub mod rules;
pub mod week;
