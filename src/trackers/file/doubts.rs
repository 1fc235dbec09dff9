//! What looks like a row, a keyword or a correction and is not understood. It is never taken for nothing: it gets a
//! warning, and its tracker is not demoted until that is gone.

use std::collections::BTreeSet;

use crate::formats::name::JobName;
use crate::problem::{Problem, Problems};

pub struct Doubts<'a> {
    pub problems: &'a mut Problems,
    pub trackers: BTreeSet<JobName>,
}

impl<'a> Doubts<'a> {
    pub fn new(problems: &'a mut Problems) -> Self {
        Self { problems, trackers: BTreeSet::new() }
    }

    pub fn add(&mut self, tracker: &JobName, warning: Problem) {
        self.problems.push(warning);
        self.trackers.insert(tracker.clone());
    }
}
