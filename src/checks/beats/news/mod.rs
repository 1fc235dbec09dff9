//! Telling which search results are new developments of a thread. Nothing here touches the network.

mod coverage;
mod headline;
mod item;
mod sift;
mod topic;

pub use item::{NewsItem, host_of};
pub use sift::{Rejected, sift};
use topic::Relevance;
pub use topic::{Topic, infer_query};
