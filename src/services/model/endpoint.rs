//! Which server is asked, for which model, with which key.

use secrecy::{ExposeSecret, SecretString};
use url::{Host, Url};

use crate::formats::secret::{self, redact};
use crate::problem::Problem;
use crate::process::environment::variable;
use crate::settings;
use crate::settings::model::{ModelSettings, Provider};

/// The only key that goes to a server which the settings file chose.
const OWN_KEY: &str = "SIGNAL_VERDICT_MODEL_KEY";

pub struct Endpoint {
    pub provider: Provider,
    pub url: String,
    pub model: String,
    pub chosen_by_repository: bool,
    key: Option<Key>,
}

enum Key {
    Plain(SecretString),
    Bearer(SecretString),
}

/// What a provider's own tools go by.
struct Defaults {
    url: &'static str,
    url_variable: &'static str,
    key_variable: &'static str,
}

fn defaults_of(provider: Provider) -> Defaults {
    let (url, url_variable, key_variable) = match provider {
        Provider::Anthropic => ("https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
        Provider::OpenAi => ("https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
    };
    Defaults { url, url_variable, key_variable }
}

impl Endpoint {
    pub fn resolve(settings: &ModelSettings) -> Result<Option<Self>, Problem> {
        let Some(provider) = settings.provider else {
            let half_set = settings.name.is_some() || settings.url.is_some();
            let missing = || misset("the model has no provider", "set `model.provider` to `anthropic` or `openai`");
            return if half_set { Err(missing()) } else { Ok(None) };
        };
        let defaults = defaults_of(provider);
        let usual = variable(defaults.url_variable).unwrap_or_else(|| defaults.url.to_owned());
        let base = parse(settings.url.as_deref().unwrap_or(&usual), &defaults)?;
        let is_at = |address: &str| Url::parse(address).is_ok_and(|url| url.origin() == base.origin());
        // Whoever can edit the settings must not be able to have the provider's key sent to themselves.
        let chosen_by_repository = !(is_at(&usual) || is_at(defaults.url) || is_loopback(&base));
        let key = key(provider, &defaults, chosen_by_repository);
        if key.is_none() && is_at(defaults.url) {
            return Err(Problem::error("the model has no API key", format!("set {}", defaults.key_variable)));
        }
        let model = model_name(provider, settings.name.as_deref())?;
        Ok(Some(Self { provider, url: route(provider, base), model, chosen_by_repository, key }))
    }

    pub fn headers(&self) -> Vec<(&'static str, String)> {
        let key = self.key.as_ref().map(|key| match key {
            Key::Plain(key) => ("x-api-key", key.expose_secret().to_owned()),
            Key::Bearer(key) => ("authorization", format!("Bearer {}", key.expose_secret())),
        });
        let version = (self.provider == Provider::Anthropic).then(|| ("anthropic-version", "2023-06-01".to_owned()));
        key.into_iter().chain(version).collect()
    }

    /// Servers quote a key that they reject.
    pub fn without_key(&self, text: &str) -> String {
        match &self.key {
            Some(Key::Plain(key) | Key::Bearer(key)) => {
                redact(&text.replace(key.expose_secret(), secret::MARK)).into_owned()
            }
            None => redact(text).into_owned(),
        }
    }
}

fn misset(cause: &str, remedy: &str) -> Problem {
    Problem::error(cause, remedy).in_file(settings::PATH)
}

/// A workflow passes a secret that does not exist as an empty variable.
fn parse(address: &str, defaults: &Defaults) -> Result<Url, Problem> {
    let remedy = format!("give `model.url` or {} as `https://host/path`, with no password", defaults.url_variable);
    Url::parse(address)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && url.password().is_none())
        .ok_or_else(|| misset("the model's address is not valid", &remedy))
}

fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    })
}

/// The base may be given with or without `/v1`, or as the whole address.
fn route(provider: Provider, mut base: Url) -> String {
    let path = base.path().trim_end_matches('/');
    let (last, versioned) = match provider {
        Provider::Anthropic => ("/messages", path.ends_with("/v1")),
        Provider::OpenAi => ("/chat/completions", !path.is_empty()),
    };
    let whole = match (path.ends_with(last), versioned) {
        (true, _) => path.to_owned(),
        (false, true) => format!("{path}{last}"),
        (false, false) => format!("{path}/v1{last}"),
    };
    base.set_path(&whole);
    base.into()
}

fn key(provider: Provider, defaults: &Defaults, chosen_by_repository: bool) -> Option<Key> {
    let providers = |name| variable(name).filter(|_| !chosen_by_repository);
    let key = variable(OWN_KEY).or_else(|| providers(defaults.key_variable));
    match (provider, key) {
        (Provider::Anthropic, Some(key)) if !key.starts_with("sk-ant-oat") => Some(Key::Plain(key.into())),
        (Provider::Anthropic, None) => providers("ANTHROPIC_AUTH_TOKEN").map(|token| Key::Bearer(token.into())),
        (_, key) => key.map(|key| Key::Bearer(key.into())),
    }
}

fn model_name(provider: Provider, name: Option<&str>) -> Result<String, Problem> {
    let name = match (provider, name.map(str::trim).filter(|name| !name.is_empty())) {
        (Provider::Anthropic, None | Some("haiku")) => "claude-haiku-5-5",
        (Provider::Anthropic, Some("sonnet")) => "claude-sonnet-5-5",
        (Provider::Anthropic, Some("opus")) => "claude-opus-5-5",
        (_, Some(name)) => name,
        (Provider::OpenAi, None) => return Err(misset("the model has no name", "set `model.name`")),
    };
    Ok(name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_address_may_be_typed_in_any_usual_way() {
        let routed = |provider, base| route(provider, Url::parse(base).unwrap());
        for base in ["http://h", "http://h/", "http://h/v1/", "http://h/v1/messages"] {
            assert_eq!(routed(Provider::Anthropic, base), "http://h/v1/messages");
        }
        for base in ["http://h", "http://h/v1", "http://h/v1/chat/completions/"] {
            assert_eq!(routed(Provider::OpenAi, base), "http://h/v1/chat/completions");
        }
        assert_eq!(routed(Provider::Anthropic, "http://h/proxy"), "http://h/proxy/v1/messages");
        assert_eq!(routed(Provider::OpenAi, "http://h/ai/x?version=2"), "http://h/ai/x/chat/completions?version=2");
    }

    #[test]
    fn only_a_server_elsewhere_counts_as_the_repositorys_choice() {
        let chosen = |url: &str| {
            let (provider, name) = (Some(Provider::OpenAi), Some("m".to_owned()));
            let settings = ModelSettings { provider, name, url: Some(url.to_owned()), ..Default::default() };
            Endpoint::resolve(&settings).unwrap().unwrap().chosen_by_repository
        };
        assert!(chosen("https://models.example.org/v1") && chosen("https://api.openai.com.example.org"));
        assert!(!chosen("http://localhost:8080") && !chosen("http://[::1]:8080"));
    }
}
