//! What the repository says about its skills: their names, schedules, logs, articles and runs.

mod articles;
mod cost;
mod cron;
mod logs;
mod name;
mod ownership;
mod prices;
mod runs;
mod schedule;
mod skills;

pub use articles::{Article, Audience, Shelf, first_article_date};
pub use cost::{Cost, Dollars, ModelUse};
pub use cron::Cron;
pub use logs::{LOG_FOLDER, Log, log_files};
pub use name::SkillName;
pub use prices::{Price, PriceSource, Prices};
pub use runs::{Basis, COUNTS_FILE, RunRecords, Runs, Tokens, USAGE_FILE, Usage};
pub use schedule::{SCHEDULE_FILE, Schedules};
pub use skills::{Skill, Skills};

use crate::problem::Problems;
use crate::repo::Snapshot;

/// The part that does not depend on a period.
pub struct Fleet {
    pub skills: Skills,
    pub schedules: Schedules,
}

impl Fleet {
    /// `trackers` are the skills under review, which need not have a folder or a schedule.
    pub fn load(snapshot: &Snapshot, trackers: &[SkillName], problems: &mut Problems) -> Self {
        let schedules = problems.keep(Schedules::load(snapshot)).unwrap_or_default();
        Self { skills: Skills::load(snapshot, &schedules, trackers, problems), schedules }
    }
}
