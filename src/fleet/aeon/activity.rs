//! Each skill's runs, from its log sections, its files and the run records.

use std::collections::BTreeMap;

use crate::fleet::{Activity, Reading};
use crate::formats::name::JobName;
use crate::problem::Problems;

pub fn read(_reading: Reading<'_>, _problems: &mut Problems) -> BTreeMap<JobName, Activity> {
    BTreeMap::new()
}
