//! Finding the secret for a remote.

use base64::prelude::*;
use git2::Repository;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::problem::Problem;
use crate::process::environment::variable;

#[derive(Clone)]
pub struct Credentials {
    user: String,
    pub secret: SecretString,
}

impl Credentials {
    /// The token that the caller gave or the environment holds. It is for GitHub only.
    pub fn for_github(given: Option<&SecretString>) -> Result<Option<Self>, Problem> {
        let given = given.map(|token| token.expose_secret().trim().to_owned());
        let token = given
            .filter(|token| !token.is_empty())
            .or_else(|| variable("GITHUB_TOKEN"))
            .or_else(|| variable("GH_TOKEN"));
        let invalid =
            || Problem::error("the GitHub token holds a space or an unusual character", "pass it exactly as issued");
        token.map(|token| Self::new("x-access-token", &token).ok_or_else(invalid)).transpose()
    }

    /// What the clone itself keeps for `address`: in the address, or in a header as `actions/checkout` writes it.
    pub fn of_clone(git: &Repository, address: &Url) -> Option<Self> {
        let decode = |text: &str| -> String {
            let query = text.replace('+', "%2B").replace('&', "%26").replace('=', "%3D");
            url::form_urlencoded::parse(query.as_bytes()).map(|(text, _)| text).collect()
        };
        let embedded = match (address.username(), address.password()) {
            (user, Some(password)) => Self::new(&decode(user), &decode(password)),
            (token, None) => Self::new("x-access-token", &decode(token)),
        };
        Self::of_header(git, address).or(embedded)
    }

    /// The value of an `Authorization` header.
    pub fn header(&self) -> SecretString {
        format!("Basic {}", self.encoded()).into()
    }

    /// `words` without the secret, in either of the forms that a server may echo.
    pub fn hide_in(&self, words: &str) -> String {
        words.replace(&self.encoded(), "***").replace(self.secret.expose_secret(), "***")
    }

    fn encoded(&self) -> String {
        BASE64_STANDARD.encode(format!("{}:{}", self.user, self.secret.expose_secret()))
    }

    fn of_header(git: &Repository, address: &Url) -> Option<Self> {
        let mut found = None;
        let config = git.config().ok()?;
        let read = |entry: &git2::ConfigEntry<'_>| {
            let scope = Url::parse(entry.name().ok()?.strip_prefix("http.")?.strip_suffix(".extraheader")?).ok()?;
            let applies = scope.origin() == address.origin() && address.path().starts_with(scope.path());
            let value = (applies && entry.has_value()).then(|| entry.value().ok())??;
            let (name, encoded) = value.rsplit_once(' ')?;
            name.eq_ignore_ascii_case("authorization: basic").then_some(())?;
            let decoded = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
            decoded.split_once(':').and_then(|(user, secret)| Self::new(user, secret))
        };
        config.entries(Some("extraheader$")).ok()?.for_each(|entry| found = read(entry).or(found.take())).ok()?;
        found
    }

    fn new(user: &str, secret: &str) -> Option<Self> {
        let fits_a_header = !secret.is_empty() && secret.bytes().all(|byte| byte.is_ascii_graphic());
        fits_a_header.then(|| Self { user: user.to_owned(), secret: secret.into() })
    }
}
