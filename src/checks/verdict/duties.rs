//! What the weekly run is to do in this repository. One that was set up for trackers goes on as it did.

use super::jobs::table;
use super::state;
use crate::change::Given;
use crate::fleet::aeon;
use crate::formats::path::RepoPath;

#[derive(Debug, Clone, Copy)]
pub struct Duties {
    /// It commits its state and a log. Elsewhere it commits nothing.
    pub keeps_files: bool,
    /// Advice for jobs becomes pull requests.
    pub proposes: bool,
    pub has_dashboard: bool,
}

impl Duties {
    pub fn of(given: Given<'_>) -> Self {
        let has = |path| given.snapshot.exists(&RepoPath::fixed(path));
        let (is_set_up, settings) = (aeon::is_present(given.snapshot) || has(state::PATH), &given.settings.verdict);
        Self {
            keeps_files: is_set_up || has(table::PATH),
            proposes: settings.propose.unwrap_or(!is_set_up),
            has_dashboard: settings.dashboard.unwrap_or(!is_set_up),
        }
    }
}
