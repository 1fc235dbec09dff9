use std::fmt;
use std::num::NonZeroU16;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

const DEFAULT_TIMEOUT_SECONDS: u16 = 30;

// Addresses come from the environment, beside their secrets: an agent can edit the settings file,
// and must not be able to send a bot's token elsewhere.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct NotifySettings {
    /// Whether the repository's `./notify` program is run where there is one. The default is true.
    pub script: bool,
    /// The channels that are sent to when `./notify` is not run, if their variables are set. The default is all.
    channels: Option<Vec<Channel>>,
    /// How long `./notify`, or one request to a channel, may take. The default is 30.
    timeout_seconds: Option<NonZeroU16>,
}

impl Default for NotifySettings {
    fn default() -> Self {
        Self { script: true, channels: None, timeout_seconds: None }
    }
}

impl NotifySettings {
    /// Each channel once, however often it is listed.
    pub fn channels(&self) -> impl Iterator<Item = Channel> {
        let all = [Channel::Telegram, Channel::Discord, Channel::Slack, Channel::Email];
        all.into_iter().filter(|channel| self.channels.as_ref().is_none_or(|listed| listed.contains(channel)))
    }

    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.map_or(DEFAULT_TIMEOUT_SECONDS, NonZeroU16::get).into())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    #[serde(alias = "Telegram")]
    Telegram,
    #[serde(alias = "Discord")]
    Discord,
    #[serde(alias = "Slack")]
    Slack,
    #[serde(alias = "Email", alias = "e-mail")]
    Email,
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Telegram => "Telegram",
            Self::Discord => "Discord",
            Self::Slack => "Slack",
            Self::Email => "e-mail",
        })
    }
}
