//! The files around a job, and what was learned from them about changing it. Nothing is read until it is asked for.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::timing::Timing;
use crate::formats::name::JobName;
use crate::problem::Problem;
use crate::repo::Snapshot;

#[derive(Clone, Default)]
pub struct Surroundings {
    /// `None` for a job that no scheduler here knows.
    pub snapshot: Option<Arc<Snapshot>>,
    /// For its own schedule, and for each chain's.
    pub ties: Memo<Option<JobName>, Arc<Ties>>,
    pub rehearsals: Memo<EditKind, Option<Problem>>,
}

/// Edits of one kind can all be written, or none can.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct EditKind {
    pub crons: usize,
    pub enabled: Option<bool>,
    pub gate: Option<bool>,
    pub model: Option<String>,
    pub chain: Option<JobName>,
}

/// What depends on one schedule.
#[derive(Debug, Default)]
pub struct Ties {
    /// The job's own, and then those of the jobs that run when it does.
    pub timings: Vec<(Option<JobName>, Timing)>,
    /// Whether a run asks which cron started it.
    pub knows_its_cron: bool,
    /// It does so in a way that an edit cannot carry along.
    pub needs_its_cron: bool,
    /// The jobs that it starts, and that have no schedule of their own.
    pub followers: Vec<JobName>,
    /// What the file says of the program that writes it.
    pub generator: Option<String>,
    pub is_gated: bool,
    pub can_be_called: bool,
}

#[derive(Clone)]
pub struct Memo<K, V>(Arc<Mutex<BTreeMap<K, V>>>);

impl Surroundings {
    pub fn new(snapshot: &Arc<Snapshot>) -> Self {
        Self { snapshot: Some(Arc::clone(snapshot)), ..Self::default() }
    }
}

impl std::fmt::Debug for Surroundings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Surroundings").finish_non_exhaustive()
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K: Ord, V: Clone> Memo<K, V> {
    pub fn get(&self, key: K, find: impl FnOnce() -> V) -> V {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(find).clone()
    }
}
