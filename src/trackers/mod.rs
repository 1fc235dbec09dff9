//! Trackers: the jobs that gather data for articles. Which were cited in each week, and which have lost their trial.

pub mod backtest;
pub mod explain;
pub mod file;
pub mod rules;
pub mod show;
pub mod week;
