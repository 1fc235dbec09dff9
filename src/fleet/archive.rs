//! Loading a period's archive: the adapter reads the logs, and those tell who wrote the articles.

use super::articles::CLAIM_DAYS;
use super::{Archive, Jobs, Log};
use crate::formats::date::Period;
use crate::problem::Problems;
use crate::repo::Snapshot;
use crate::settings::Settings;

impl Archive {
    pub fn load(
        snapshot: &Snapshot,
        settings: &Settings,
        jobs: &Jobs,
        period: Period,
        problems: &mut Problems,
    ) -> Self {
        let (logs, unread_logs) = Log::load_all(snapshot, jobs, period.with_lead(CLAIM_DAYS), problems);
        Self { unread_logs, ..Self::with_logs(logs, snapshot, settings, jobs, period, problems) }
    }
}
