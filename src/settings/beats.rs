use std::num::NonZeroU16;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use url::Url;

use crate::formats::path::RepoPath;

/// Stands for a thread's query in a feed's address.
pub const QUERY_SLOT: &str = "{query}";

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct BeatSettings {
    /// Where news is searched. The default is `gdelt` and `hacker-news`.
    #[schemars(with = "Vec<Spelling>")]
    pub providers: Vec<Provider>,
    /// How long one request may take. The default is 30.
    pub timeout_seconds: NonZeroU16,
    /// Whether a configured model decides doubtful headlines and writes hooks. The default is true.
    pub ask_model: bool,
}

impl Default for BeatSettings {
    fn default() -> Self {
        Self {
            providers: vec![Service::Gdelt.into(), Service::HackerNews.into()],
            timeout_seconds: const { NonZeroU16::new(30).unwrap() },
            ask_model: true,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Provider {
    Remote(Remote),
    File(RepoPath),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Remote {
    pub endpoint: Endpoint,
    pub interval_ms: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Endpoint {
    /// With the address that replaces the service's own.
    Service(Service, Option<Url>),
    /// An address that may hold [`QUERY_SLOT`].
    Feed(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Service {
    Gdelt,
    HackerNews,
    /// Its terms allow personal, non-commercial use only.
    GoogleNews,
    /// Needs `BRAVE_API_KEY` in the environment.
    Brave,
}

impl From<Service> for Provider {
    fn from(service: Service) -> Self {
        Self::Remote(Remote { endpoint: Endpoint::Service(service, None), interval_ms: None })
    }
}

/// A service's name, or a service or feed with its options.
#[derive(JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "Provider")]
enum Spelling {
    Name(Service),
    Options(ProviderOptions),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct ProviderOptions {
    /// An RSS, Atom or JSON feed: a URL, in which `{query}` is replaced, or a path in the repository.
    feed: Option<String>,
    /// A search service.
    service: Option<Service>,
    /// Replaces the service's address.
    url: Option<String>,
    /// The least time between two requests. The default is the provider's own limit.
    interval_ms: Option<u32>,
}

impl Spelling {
    fn resolve(self) -> Result<Provider, String> {
        let options = match self {
            Self::Name(service) => return Ok(service.into()),
            Self::Options(options) => options,
        };
        let endpoint = match (options.service, options.feed, options.url) {
            (Some(service), None, url) => Endpoint::Service(service, url.as_deref().map(web_address).transpose()?),
            (None, Some(feed), None) if feed.contains("://") => web_address(&feed).map(|_| Endpoint::Feed(feed))?,
            (None, Some(path), None) => return path.parse().map(Provider::File).map_err(|error| error.to_string()),
            _ => return Err("a provider has either `feed`, or `service` with an optional `url`".to_owned()),
        };
        Ok(Provider::Remote(Remote { endpoint, interval_ms: options.interval_ms }))
    }
}

fn web_address(typed: &str) -> Result<Url, String> {
    let address = Url::parse(typed).ok().filter(|address| ["http", "https"].contains(&address.scheme()));
    address.ok_or_else(|| "a provider's URL must be a whole `http://` or `https://` address".to_owned())
}

/// An untagged enum would hide which key or name is misspelt.
impl<'de> Deserialize<'de> for Provider {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ProviderVisitor)
    }
}

struct ProviderVisitor;

impl<'de> Visitor<'de> for ProviderVisitor {
    type Value = Provider;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a service's name, `service: NAME` or `feed: URL`")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Provider, E> {
        Spelling::Name(Service::deserialize(StrDeserializer::<E>::new(name))?).resolve().map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Provider, A::Error> {
        let options = ProviderOptions::deserialize(MapAccessDeserializer::new(map))?;
        Spelling::Options(options).resolve().map_err(de::Error::custom)
    }
}
