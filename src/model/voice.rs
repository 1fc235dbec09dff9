//! Rewording in the operator's voice.

use crate::change::Message;
use crate::problem::Problems;
use crate::repo::Snapshot;
use crate::settings::Settings;

/// The message in the operator's voice, or as it was.
pub fn reword(message: &Message, _: &Snapshot, _: &Settings, _: &mut Problems) -> Message {
    message.clone()
}
