//! Where a clone's commits go: which remote, which branch, and whether that is GitHub.

use std::path::Path;

use git2::Repository;
use secrecy::SecretString;
use url::Url;

use super::credentials::Credentials;
use super::exchange::checked_out_branch;
use super::http::Http;
use super::transport::Transport;
use crate::formats::text::list;
use crate::problem::Problem;
use crate::process::environment::variable;
use crate::services::github::{Project, Server};
use crate::services::wait::Wait;

pub struct Origin {
    /// The remote's name, if the clone has one.
    pub name: Option<String>,
    /// The branch to deliver to. `None` means the remote's default.
    pub branch: Option<String>,
    pub transport: Transport,
    pub project: Option<Project>,
    /// For the project's API.
    pub token: Option<SecretString>,
}

impl Origin {
    pub fn find(git: &Repository, root: &Path, token: Option<&SecretString>, pause: Wait) -> anyhow::Result<Self> {
        let (config, local) = (git.config()?, checked_out_branch(git));
        let setting = |key| config.get_string(&format!("branch.{}.{key}", local.as_ref()?)).ok();
        let Some(name) = remote_name(git, setting("remote"))? else {
            let detached = || Problem::error("there is no remote, and HEAD is detached", "check out a branch");
            let branch = Some(local.ok_or_else(detached)?);
            return Ok(Self { name: None, branch, transport: Transport::Nowhere, project: None, token: None });
        };
        let remote = git.find_remote(&name)?;
        let typed = String::from_utf8_lossy(remote.pushurl_bytes().unwrap_or(remote.url_bytes())).into_owned();
        let address = network_address(&typed);
        let known_to_gh = address.as_ref().and_then(Server::known_to_gh);
        let server = known_to_gh.clone().map_or_else(Server::from_env, Ok)?;
        let hosted = address.as_ref().and_then(|address| server.project_at(address));
        let project = hosted.clone().or_else(|| workflows_own(&server, root));
        // The environment's token is for the environment's server.
        let for_github =
            if project.is_some() && known_to_gh.is_none() { Credentials::for_github(token)? } else { None };
        let mut token = for_github.as_ref().map(|credentials| credentials.secret.clone());
        let transport = match address {
            None => Transport::folder(git, root, &typed)?,
            Some(address) => {
                let address = over_http(address, hosted.as_ref(), &server)?;
                let credentials = for_github.filter(|_| server.serves(&address));
                let credentials = credentials.or_else(|| Credentials::of_clone(git, &address));
                let signed_in =
                    || Credentials::for_github(Some(&hosted.as_ref().and_then(|_| server.gh_token())?)).ok()?;
                let credentials = credentials.or_else(signed_in);
                if server.serves(&address) {
                    token = credentials.as_ref().map(|credentials| credentials.secret.clone());
                }
                Transport::Http(Box::new(Http::new(git, address, credentials, pause)))
            }
        };
        let branch =
            local.or_else(|| triggering_reference(project.as_ref()?)?.strip_prefix("refs/heads/").map(str::to_owned));
        Ok(Self { name: Some(name), branch, transport, project, token })
    }

    /// Records where the remote's branch is now, as a fetch would. Nothing depends on it.
    pub fn track(&self, git: &Repository, branch: &str, tip: git2::Oid) {
        if let Some(tracking) = self.tracking_ref(branch) {
            let _ = git.reference(&tracking, tip, true, "signal-verdict");
        }
    }

    pub fn tracking_ref(&self, branch: &str) -> Option<String> {
        Some(format!("refs/remotes/{}/{branch}", self.name.as_ref()?))
    }
}

fn remote_name(git: &Repository, upstream: Option<String>) -> anyhow::Result<Option<String>> {
    let names: Vec<_> = git.remotes()?.iter_bytes().map(|name| String::from_utf8_lossy(name).into_owned()).collect();
    let preferred = upstream.into_iter().chain(["origin".to_owned()]).find(|name| names.contains(name));
    if preferred.is_none() && names.len() > 1 {
        let cause = format!("cannot tell which remote to push to: {}", list(&names));
        return Err(Problem::error(cause, "choose one with `git push -u REMOTE`").into());
    }
    Ok(preferred.or_else(|| names.into_iter().next()))
}

/// `None` for a folder. `git@host:path` is a form of `ssh://`.
fn network_address(typed: &str) -> Option<Url> {
    if typed.contains("://") {
        return Url::parse(typed).ok().filter(|url| url.scheme() != "file");
    }
    let (host, path) = typed.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/'))?;
    Url::parse(&format!("ssh://{host}/{}", path.trim_start_matches('/'))).ok()
}

/// A repository on GitHub is reached at its web address, however it was cloned.
fn over_http(address: Url, hosted: Option<&Project>, server: &Server) -> anyhow::Result<Url> {
    match hosted {
        Some(project) if !server.serves(&address) => Ok(Url::parse(&project.page())?),
        _ if matches!(address.scheme(), "http" | "https") => Ok(address),
        _ => {
            let cause = format!("the remote uses {}, and only HTTP(S) and folders can be reached", address.scheme());
            let remedy = "give it an HTTPS address, set GITHUB_SERVER_URL if it is GitHub Enterprise, or use \
                          `--deliver write` and push with git";
            Err(Problem::error(cause, remedy).into())
        }
    }
}

/// A runner may clone its workspace through a mirror, whose address does not name the repository.
pub fn workflows_own(server: &Server, root: &Path) -> Option<Project> {
    let is_workspace =
        |workspace: String| Path::new(&workspace).canonicalize().is_ok_and(|workspace| workspace == root);
    server.project(&variable("GITHUB_REPOSITORY")?).filter(|_| variable("GITHUB_WORKSPACE").is_none_or(is_workspace))
}

/// `GITHUB_REF` says nothing about the other repositories that a workflow checks out.
pub fn triggering_reference(project: &Project) -> Option<String> {
    variable("GITHUB_REPOSITORY").filter(|name| name.eq_ignore_ascii_case(&project.full_name()))?;
    variable("GITHUB_REF")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_addresses_from_folders() {
        let address = |typed| network_address(typed).map(String::from);
        assert_eq!(address("git@github.com:a/b.git").as_deref(), Some("ssh://git@github.com/a/b.git"));
        assert_eq!(address("https://example.org/a").as_deref(), Some("https://example.org/a"));
        for folder in ["../a.git", "/srv/a:b", "file:///srv/a", "C:/a"] {
            assert_eq!(address(folder), None);
        }
    }
}
