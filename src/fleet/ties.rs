//! What in a job depends on its schedule.

use super::job::{Job, ScheduleEdit};

/// Why an edit cannot simply be made. Each holds a sentence for the owner.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    /// The job would lose work, so the change is neither advised nor made.
    Breaks(String),
    /// The change is sound, but only a person or a generator may write it. This says what to edit, and where.
    ByHand(String),
}

impl Job {
    /// Pure, and quick enough to ask of every option of every job.
    pub fn obstacle(&self, _edit: &ScheduleEdit) -> Option<Obstacle> {
        (!self.can_be_edited()).then(|| Obstacle::ByHand("Change it where it is started.".to_owned()))
    }

    /// Whether it already skips a scheduled run on unchanged code, by our gate or its own.
    pub fn is_gated(&self) -> bool {
        false
    }
}
