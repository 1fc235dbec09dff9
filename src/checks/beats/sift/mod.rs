//! Telling which search results are new developments of a thread. Nothing here touches the network.

mod coverage;
mod days;
mod headline;
mod story;
mod topic;

pub use days::sift;
pub use story::Rejected;
pub use topic::{Topic, infer_query};
