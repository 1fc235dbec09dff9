use std::num::{NonZeroU8, NonZeroU16, NonZeroU32};

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ModelSettings {
    /// Which API the model speaks. Without it, no model is ever called.
    pub provider: Option<Provider>,
    /// The model's name. On Anthropic's API the default is `haiku`, which stands for `claude-haiku-5-5`.
    pub name: Option<String>,
    /// The API's base address, such as `http://localhost:8080/v1`. The default is the provider's own.
    pub url: Option<String>,
    /// How long one attempt may take. The default is 60.
    pub timeout_seconds: Option<NonZeroU16>,
    /// How often a request is tried in all. The default is 3.
    pub attempts: Option<NonZeroU8>,
    /// A larger prompt is not sent. A token is counted as 4 characters, and the default is 8000.
    pub input_tokens: Option<NonZeroU32>,
    /// The longest reply that is asked for. The default is 4000.
    pub output_tokens: Option<NonZeroU32>,
    /// Whether notifications are reworded in the voice that `soul/` describes. The default is true.
    pub voice: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    /// Anthropic's Messages API.
    #[serde(alias = "Anthropic")]
    Anthropic,
    /// OpenAI's chat completions, or any server that speaks them.
    #[serde(alias = "OpenAI")]
    OpenAi,
}

impl ModelSettings {
    pub fn input_budget(&self) -> usize {
        self.input_tokens.map_or(8000, |tokens| tokens.get() as usize)
    }
}
