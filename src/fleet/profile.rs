//! What a job's own files say of a run of it, with no record of any.

use serde::Serialize;

use crate::formats::date::Date;
use crate::formats::name::JobName;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Profile {
    pub uses_model: bool,
    /// The model that its settings name.
    pub model: Option<String>,
    pub input: Input,
    /// One for each runner that a run takes, so a matrix has several.
    pub runners: Vec<String>,
    /// The jobs and workflows that it starts.
    pub starts: Vec<JobName>,
    /// The day after which it no longer does its work.
    pub expires: Option<Date>,
}

/// What a run's result depends on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    /// The repository's code alone, so a run on an unchanged commit repeats the last.
    Code,
    /// Something that changes without a commit: upstream versions, advisories, chance, sites, issues.
    Outside,
    #[default]
    Unknown,
}
