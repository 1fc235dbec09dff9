//! What the weekly run is to do in this repository. One that was set up for trackers goes on as it did.

use crate::assess::table;
use crate::change::Repo;
use crate::fleet::aeon;
use crate::formats::path::RepoPath;
use crate::trackers::file;

#[derive(Debug, Clone, Copy)]
pub struct Duties {
    /// It commits its state and a log. Elsewhere it commits nothing.
    pub keeps_files: bool,
    /// Advice for jobs becomes pull requests.
    pub proposes: bool,
    pub has_dashboard: bool,
}

impl Duties {
    pub fn of(repo: &Repo) -> Self {
        let has = |path| repo.snapshot.exists(&RepoPath::fixed(path));
        let (is_set_up, settings) = (aeon::is_present(&repo.snapshot) || has(file::PATH), &repo.settings.verdict);
        Self {
            keeps_files: is_set_up || has(table::PATH),
            proposes: settings.propose.unwrap_or(!is_set_up),
            has_dashboard: settings.dashboard.unwrap_or(!is_set_up),
        }
    }
}
