//! The optional settings file. Doc comments on these types become the JSON Schema's descriptions.

mod articles;
pub mod beats;
pub mod delivery;
mod globs;
mod jobs;
pub mod judge;
pub mod model;
pub mod notify;
pub mod report;
pub mod testimonials;

use std::collections::BTreeMap;

pub use articles::ArticleSettings;
pub use globs::Globs;
pub use jobs::{JobSettings, VerdictSettings, Work};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use crate::formats::limits::Limits;
use crate::formats::name::JobName;
use crate::formats::path::RepoPath;
use crate::problem::Problem;
use crate::repo::Snapshot;

pub const PATH: &str = crate::formats::limits::SETTINGS_FILE;

/// Settings for signal-verdict. Every key is optional.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// Where articles are, and which of them are outward content.
    #[serde(deserialize_with = "or_default")]
    pub articles: ArticleSettings,
    /// The weekly verdict.
    #[serde(deserialize_with = "or_default")]
    pub verdict: VerdictSettings,
    /// Settings for single jobs that are trackers, by name. They are the same as under `jobs`.
    #[serde(deserialize_with = "or_default")]
    trackers: BTreeMap<JobName, JobSettings>,
    /// Settings for single jobs, by name. A name that no scheduler here knows adds a job.
    #[serde(deserialize_with = "or_default")]
    pub jobs: BTreeMap<JobName, JobSettings>,
    /// The beat tracker.
    #[serde(deserialize_with = "or_default")]
    pub beats: beats::BeatSettings,
    /// The skill-applied judge.
    #[serde(deserialize_with = "or_default")]
    pub judge: judge::JudgeSettings,
    /// The testimonial scan.
    #[serde(deserialize_with = "or_default")]
    pub testimonials: testimonials::TestimonialSettings,
    /// The language model, which is off unless it is set here.
    #[serde(deserialize_with = "or_default")]
    pub model: model::ModelSettings,
    /// Commits and pull requests.
    #[serde(deserialize_with = "or_default")]
    pub delivery: delivery::DeliverySettings,
    /// Notifications.
    #[serde(deserialize_with = "or_default")]
    pub notify: notify::NotifySettings,
    /// The fleet report.
    #[serde(deserialize_with = "or_default")]
    pub report: report::ReportSettings,
    /// Bounds on what is read.
    #[serde(deserialize_with = "or_default")]
    pub limits: Limits,
}

impl Settings {
    pub fn load(snapshot: &Snapshot) -> Result<Self, Problem> {
        let path = RepoPath::fixed(PATH);
        if let Some(file) = snapshot.document(&path)? {
            return crate::formats::yaml::parse(file.text(), &path, 1, &Limits::default())
                .map(|typed: Option<Self>| typed.unwrap_or_default().with_trackers_as_jobs());
        }
        let misnamed = RepoPath::fixed(PATH.replace(".yml", ".yaml"));
        if snapshot.exists(&misnamed) {
            return Err(Problem::error("settings are not read from this name", format!("rename it to {PATH}"))
                .in_file(misnamed));
        }
        Ok(Self::default())
    }

    fn with_trackers_as_jobs(mut self) -> Self {
        for (name, tracker) in std::mem::take(&mut self.trackers) {
            let job = self.jobs.remove(&name).unwrap_or_default();
            self.jobs.insert(name, job.with_tracker(tracker));
        }
        self
    }

    pub fn trackers(&self) -> impl Iterator<Item = (&JobName, &JobSettings)> {
        self.jobs.iter().filter(|(_, job)| job.is_tracker)
    }

    pub fn is_pinned(&self, name: &JobName) -> bool {
        self.jobs.get(name).is_some_and(|job| job.pinned)
    }

    /// Loads the settings and puts the snapshot under their limits.
    pub fn open(snapshot: Snapshot) -> Result<(Snapshot, Self), Problem> {
        let settings = Self::load(&snapshot)?;
        Ok((snapshot.with_limits(settings.limits), settings))
    }
}

/// A section whose keys are all commented out is null in YAML, and means the defaults.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}
