//! What the commands that judge jobs ask of GitHub before they start.

use super::Context;
use crate::change::Repo;
use crate::deliver;
use crate::problem::Problems;
use crate::services::github::Client;
use crate::settings::Settings;
use crate::verdict::{Observed, history_needed};

/// What cannot be seen is only unknown, so a long rate limit is not worth waiting for.
const LONGEST_WAIT: std::time::Duration = std::time::Duration::from_secs(70);

impl Context {
    /// `None` without a remote on GitHub or a token. With both, a shallow clone is deepened as far as the jobs need.
    pub(super) fn connect(&self, problems: &mut Problems) -> anyhow::Result<Option<Client>> {
        // The settings that count may be the remote's, and a fault in these is reported where they are used.
        let snapshot = self.files.clone();
        let settings = Settings::load(&snapshot).unwrap_or_default();
        let Some(client) = deliver::github_client(&self.root, self.token.as_ref(), settings.limits)? else {
            return Ok(None);
        };
        let since = history_needed(&Repo::new(snapshot.clone(), settings.clone(), self.today));
        problems.extend(since.and_then(|since| deliver::deepen(&self.root, self.token.as_ref(), since)));
        Ok(Some(client.waiting_at_most(LONGEST_WAIT)))
    }

    /// For commands that change nothing.
    pub(super) fn observe(&self, problems: &mut Problems) -> anyhow::Result<(Repo, Observed)> {
        let repo = Repo { web: deliver::web_of(&self.root), ..Repo::open(self.files.whole()?, self.today)? };
        let (mut observed, client) = (Observed::default(), self.connect(problems)?);
        observed.complete(client.as_ref(), &repo);
        // Without them, the proposals stand as the last weekly run recorded them.
        let reviews = client.and_then(|client| deliver::reviews_on(&client, crate::weekly::NAME, self.today).ok());
        Ok((Repo { reviews: reviews.unwrap_or_default(), ..repo }, observed))
    }
}
