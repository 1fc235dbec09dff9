//! Which GitHub server there is, and which of its repositories a remote is.

use secrecy::SecretString;
use url::Url;

use super::signed_in::gh_token;
use crate::formats::markdown::escape;
use crate::problem::Problem;
use crate::process::environment::variable;

#[derive(Debug, Clone)]
pub struct Server {
    web: Url,
    api: Url,
}

impl Server {
    pub fn from_env() -> Result<Self, Problem> {
        let parse = |name: &str, default: &str| {
            let url = Url::parse(variable(name).as_deref().unwrap_or(default)).ok();
            url.filter(|url| matches!(url.scheme(), "http" | "https") && url.password().is_none()).ok_or_else(|| {
                Problem::error(format!("{name} is not a plain web address"), "set it like https://github.example.org")
            })
        };
        let web = parse("GITHUB_SERVER_URL", "https://github.com")?;
        Ok(Self { api: parse("GITHUB_API_URL", &usual_api(&web))?, web })
    }

    /// The server of a remote's `address`, if the environment names none and `gh` is signed in to that one.
    pub fn known_to_gh(address: &Url) -> Option<Self> {
        let is_named = variable("GITHUB_SERVER_URL").or(variable("GITHUB_API_URL")).is_some();
        let host = address.host_str().filter(|host| !is_named && !host.eq_ignore_ascii_case("github.com"))?;
        let port = address.port().filter(|_| address.scheme() == "https").map(|port| format!(":{port}"));
        let web = Url::parse(&format!("https://{host}{}", port.unwrap_or_default())).ok()?;
        Some(Self { api: Url::parse(&usual_api(&web)).ok()?, web }).filter(|server| server.gh_token().is_some())
    }

    pub fn gh_token(&self) -> Option<SecretString> {
        gh_token(self.web.authority())
    }

    /// Whether `url` may be sent the token.
    pub fn serves(&self, url: &Url) -> bool {
        url.origin() == self.web.origin()
    }

    /// The repository that a remote's address names, if it is on this server.
    pub fn project_at(&self, address: &Url) -> Option<Project> {
        let same_port = address.port() == self.web.port() || !address.scheme().starts_with("http");
        let same_host = address.host_str()?.eq_ignore_ascii_case(self.web.host_str()?);
        let path = address.path().trim_matches('/');
        self.project(path.strip_suffix(".git").unwrap_or(path)).filter(|_| same_host && same_port)
    }

    /// `name` is `OWNER/NAME`.
    pub fn project(&self, name: &str) -> Option<Project> {
        let is_part = |part: &str| {
            !matches!(part, "" | "." | "..") && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let (owner, name) = name.split_once('/').filter(|(owner, name)| is_part(owner) && is_part(name))?;
        Some(Project { server: self.clone(), owner: owner.to_owned(), name: name.to_owned() })
    }
}

fn usual_api(web: &Url) -> String {
    match web.host_str() {
        Some(host) if host == "github.com" || host.ends_with(".ghe.com") => format!("https://api.{host}"),
        _ => format!("{}/api/v3", web.as_str().trim_end_matches('/')),
    }
}

/// A repository on a GitHub server.
#[derive(Debug, Clone)]
pub struct Project {
    server: Server,
    pub(super) owner: String,
    pub(super) name: String,
}

impl Project {
    pub fn full_name(&self) -> String {
        format!("{}/{}", self.owner, self.name)
    }

    pub fn page(&self) -> String {
        format!("{}/{}", self.server.web.as_str().trim_end_matches('/'), self.full_name())
    }

    /// The page on which a person opens a pull request from `branch`.
    pub fn compare_page(&self, base: &str, branch: &str) -> String {
        format!("{}/compare/{}...{}?expand=1", self.page(), escape::path(base), escape::path(branch))
    }

    /// The page on which a person edits a file of `branch`.
    pub fn edit_page(&self, branch: &str, path: &str) -> String {
        format!("{}/edit/{}/{}", self.page(), escape::path(branch), escape::path(path))
    }

    pub(super) fn api(&self) -> &Url {
        &self.server.api
    }

    /// On GitHub Enterprise Server it stands beside the REST API's `/api/v3`, and elsewhere below its address.
    pub(super) fn graphql(&self) -> String {
        let api = self.server.api.as_str().trim_end_matches('/');
        format!("{}/graphql", api.strip_suffix("/v3").unwrap_or(api))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_server_has_its_api() {
        let api = |web| usual_api(&Url::parse(web).unwrap());
        assert_eq!(api("https://github.com"), "https://api.github.com");
        assert_eq!(api("https://acme.ghe.com/"), "https://api.acme.ghe.com");
        assert_eq!(api("https://git.example.org:8443"), "https://git.example.org:8443/api/v3");
    }

    #[test]
    fn only_the_servers_own_addresses_name_a_project() {
        let web = Url::parse("https://github.com").unwrap();
        let server = Server { api: web.clone(), web };
        let name = |address| server.project_at(&Url::parse(address).unwrap()).map(|project| project.full_name());
        for ours in ["https://github.com/a/b.git", "https://x:y@GitHub.com/a/b/", "ssh://git@github.com:22/a/b.git"] {
            assert_eq!(name(ours).as_deref(), Some("a/b"));
        }
        for other in ["https://github.com.example.org/a/b", "https://github.com:444/a/b", "https://github.com/a/b/c"] {
            assert_eq!(name(other), None);
        }
    }
}
