//! The weekly verdict: which trackers were cited, and what follows for each.

pub mod evidence;
pub mod explain;
