//! Loading a period's archive: the adapter reads the logs, and those tell who wrote the articles.

use super::articles::{CLAIM_DAYS, Listing};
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
        let mut of_listing = Problems::default();
        let (listing, (logs, unread_logs)) = rayon::join(
            || Listing::of(snapshot, settings, &mut of_listing),
            || Log::load_all(snapshot, jobs, period.with_lead(CLAIM_DAYS), problems),
        );
        problems.extend(of_listing);
        Self { unread_logs, ..Self::with_logs(logs, listing, snapshot, settings, jobs, period, problems) }
    }
}
