//! The beat tracker: counts the developments of news storylines until one is ready to write about.

mod conversion;
mod file;
mod log;
mod manual;
mod message;
mod news;
mod notes;
mod run;
mod search;
mod suggest;
mod thread;
mod words;

pub use file::PATH;
pub use manual::{Edit, Edited};
pub use notes::MEMORY;
pub use run::{Findings, Outcome, Run, ThreadReport};
pub use suggest::{Suggestion, suggest};
pub use thread::{Beat, Status, Thread};

use crate::problem::Problems;
use crate::repo::Snapshot;
use crate::settings::Settings;
use crate::settings::beats::Provider;

/// Names the job's notification file and branches.
const JOB: &str = "beat-tracker";

/// Reports every fault of the beat file and of the feeds that are files. It searches nothing.
pub fn check(snapshot: &Snapshot, settings: &Settings, problems: &mut Problems) {
    file::BeatFile::load(snapshot, settings, problems);
    for provider in &settings.beats.providers {
        if let Provider::File(path) = provider {
            problems.tolerate(search::read_feed_file(snapshot, path));
        }
    }
}
