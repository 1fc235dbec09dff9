//! The beat tracker: counts the developments of news storylines until one is ready to write about.

mod conversion;
mod correct;
mod count;
mod file;
mod findings;
mod log;
mod main_event;
mod manual;
mod message;
mod notes;
mod observe;
mod sift;
mod start;
mod suggest;
mod thread;
mod weekly;
mod words;

pub use correct::{Change, Corrected, Correction};
pub use file::PATH;
pub use findings::{Findings, Outcome, ThreadReport};
pub use manual::{Edit, Edited};
pub use notes::MEMORY;
pub use sift::Rejected;
pub use suggest::{Suggestion, suggest};
pub use thread::{Beat, Status, Thread};
pub use weekly::CountBeats;

/// What `fit` needs to fit the two scorers and to replay storylines.
pub mod scoring {
    pub use super::sift::pair::{BIAS as PAIR_BIAS, Likeness, WEIGHTS as PAIR_WEIGHTS, is_reversal};
    pub use super::sift::score::{BIAS, Rating, WEIGHTS};
    pub use super::sift::{Candidate, Reason, Results, Vocabulary, sift};
    pub use super::words::{Terms, role_of};
}

use crate::problem::Problems;
use crate::repo::Snapshot;
use crate::services::news;
use crate::settings::Settings;
use crate::settings::beats::Provider;

/// Names the check's notification file and branches.
const NAME: &str = "beat-tracker";

/// Reports every fault of the beat file and of the feeds that are files. It searches nothing.
pub fn check(snapshot: &Snapshot, settings: &Settings, problems: &mut Problems) {
    file::BeatFile::load(snapshot, settings, problems);
    for provider in &settings.beats.providers {
        if let Provider::File(path) = provider {
            news::read_feed_file(snapshot, path, problems);
        }
    }
}
