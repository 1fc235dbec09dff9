//! Telling which search results are new developments of a thread.
//!
//! `topic` keeps the results that are about the story, `filler` drops those that report nothing, and `events` groups
//! the rest. `days` then gives each day at most one beat: the headline of a new event that `score` rates best.

mod days;
mod events;
mod filler;
mod headline;
pub mod pair;
mod query;
mod rejected;
mod results;
pub mod score;
mod spelling;
mod topic;
mod vocabulary;

pub use days::{Candidate, sift};
pub use query::infer_query;
pub use rejected::{Reason, Rejected};
pub use results::{MEMORY_DAYS, Results};
pub use topic::Topic;
pub use vocabulary::Vocabulary;
