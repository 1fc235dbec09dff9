//! What the weekly count learns from outside the repository.

use rustc_hash::FxHashMap;

use crate::problem::Problems;
use crate::services::news::Replies;

/// For each doubtful headline, whether the model takes it for a development.
pub type Opinions = FxHashMap<String, bool>;

#[derive(Default)]
pub struct Observed {
    pub replies: Replies,
    pub has_model: bool,
    /// By each thread's key. They are empty where the model was asked in vain.
    pub opinions: FxHashMap<String, Opinions>,
    pub hooks: FxHashMap<String, Option<String>>,
    pub warnings: Problems,
}
