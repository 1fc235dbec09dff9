//! Finding an organisation's repositories, and fetching those that are worth a report. It only reads.

use secrecy::SecretString;

use super::git::Credentials;
use super::own_clone::OwnClone;
use crate::formats::limits::Limits;
use crate::formats::text::shorten;
use crate::problem::Problem;
use crate::services::github::{ApiError, Client, OwnedRepository, Project, Server};
use crate::services::wait::Wait;

/// A used-up rate limit fails the repositories that are left, and the rest are still shown.
const LONGEST_WAIT: std::time::Duration = std::time::Duration::from_secs(70);

pub struct Organisation {
    server: Server,
    token: SecretString,
    pub repositories: Vec<OwnedRepository>,
}

impl Organisation {
    pub fn list(name: &str, token: Option<&SecretString>) -> anyhow::Result<Self> {
        let missing =
            || Problem::error("`--org` needs a token", "set GITHUB_TOKEN to one that can read its repositories");
        let token = Credentials::for_github(token)?.ok_or_else(missing)?.secret;
        let mut organisation = Self { server: Server::from_env()?, token, repositories: Vec::new() };
        let misspelt = || {
            let cause = format!("`{}` is not the name of an organisation", shorten(name, 60));
            Problem::error(cause, "give it as it stands in its address, such as `--org octo-org`")
        };
        let any = organisation.server.project(&format!("{name}/.github")).ok_or_else(misspelt)?;
        let listed = organisation.client(any)?.repositories_of_owner();
        organisation.repositories =
            listed.map_err(|error| failure(&error, &format!("list the repositories of {name}")))?;
        Ok(organisation)
    }

    /// `None`, with nothing fetched, if GitHub knows of no scheduled run in it.
    pub fn fetch(&self, repository: &OwnedRepository) -> anyhow::Result<Option<OwnClone>> {
        let odd = || Problem::error("GitHub gave it a name that no repository can have", "check GITHUB_API_URL");
        let project = self.server.project(&repository.full_name).ok_or_else(odd)?;
        let has_run = self.client(project.clone())?.has_scheduled_run();
        if has_run.map_err(|error| failure(&error, "list its runs"))? == Some(false) {
            return Ok(None);
        }
        OwnClone::of(&project, &self.token).map(Some)
    }

    fn client(&self, project: Project) -> anyhow::Result<Client> {
        Ok(Client::new(project, self.token.clone(), Limits::default(), Wait::from_env()?)?
            .waiting_at_most(LONGEST_WAIT))
    }
}

fn failure(error: &ApiError, step: &str) -> Problem {
    let remedy = match error {
        _ if error.is_forbidden() => "check the name, and that the token may read the repositories",
        ApiError::RateLimited(_) => "make the reports in an Actions matrix, and join them with `overview`",
        _ => return error.during(step),
    };
    Problem { remedy: remedy.to_owned(), ..error.during(step) }
}
