//! The repositories of an organisation or a person.

use serde::Deserialize;

use super::client::Client;
use super::error::ApiError;

#[derive(Debug, Deserialize)]
pub struct OwnedRepository {
    pub full_name: String,
    #[serde(default)]
    pub archived: bool,
}

#[derive(Deserialize)]
struct Counted {
    total_count: u64,
}

impl Client {
    /// Of the owner of this client's repository. A person's private ones are not listed.
    pub fn repositories_of_owner(&self) -> Result<Vec<OwnedRepository>, ApiError> {
        let list = |kind: &str| self.list(&format!("/{kind}/{}/repos?sort=full_name&per_page=100", self.project.owner));
        match list("orgs") {
            Err(ApiError::Refused { status: 404, .. }) => list("users"),
            listed => listed,
        }
    }

    /// `None` if the token may not see runs.
    pub fn has_scheduled_run(&self) -> Result<Option<bool>, ApiError> {
        match self.get::<Counted>("actions/runs?event=schedule&exclude_pull_requests=true&per_page=1") {
            Err(error) if error.is_forbidden() => Ok(None),
            counted => Ok(Some(counted?.total_count > 0)),
        }
    }
}
