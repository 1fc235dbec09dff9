//! One small client for Anthropic's Messages API and OpenAI-compatible servers. It is off unless configured.
//!
//! A [`Prompt`] takes its instructions as a constant, so the fence is the only way in for other text.

mod endpoint;
mod prompt;
mod redact;
mod reply;
mod wire;

use std::time::Duration;

pub use prompt::Prompt;
pub use redact::redact;
pub use reply::first_json_block;

use self::endpoint::Endpoint;
use self::wire::LengthField;
use crate::formats::limits::Limits;
use crate::problem::Problem;
use crate::services::http::{self, Client, Failure, Reply, Request};
use crate::services::wait::Wait;
use crate::settings::model::ModelSettings;
use crate::settings::{self, Settings};

pub struct Model {
    endpoint: Endpoint,
    client: Client,
    wait: Wait,
    attempts: u32,
    input_tokens: usize,
    output_tokens: u32,
}

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("the prompt takes {used} tokens, and the budget is {budget}")]
    OverBudget { used: usize, budget: usize },
    #[error("the model could not be reached: {0}")]
    Unreachable(#[from] Failure),
    #[error("the model's server answered {status}: {detail}")]
    Refused { status: u16, detail: String },
    #[error("the server's reply is not in the provider's format")]
    Malformed,
    #[error("the system gave no random bytes for the fence: {0}")]
    NoNonce(getrandom::Error),
}

impl Model {
    /// `None` if the settings name no provider.
    pub fn configured(settings: &Settings) -> Result<Option<Self>, Problem> {
        Self::new(&settings.model, settings.limits)
    }

    pub fn new(settings: &ModelSettings, limits: Limits) -> Result<Option<Self>, Problem> {
        let timeout = Duration::from_secs(settings.timeout_seconds.map_or(60, |seconds| seconds.get().into()));
        let wait = Wait::from_env()?;
        Ok(Endpoint::resolve(settings)?.map(|endpoint| Self {
            endpoint,
            client: Client::new(timeout, limits),
            wait,
            attempts: settings.attempts.map_or(3, |attempts| attempts.get().into()),
            input_tokens: settings.input_budget(),
            output_tokens: settings.output_tokens.map_or(4000, Into::into),
        }))
    }

    pub fn name(&self) -> &str {
        &self.endpoint.model
    }

    /// Whether only the repository's settings vouch for the server.
    pub fn is_chosen_by_repository(&self) -> bool {
        self.endpoint.chosen_by_repository
    }

    /// How many more characters `prompt` can take within the budget.
    pub fn room_after(&self, prompt: &Prompt) -> usize {
        prompt.room_within(self.input_tokens)
    }

    /// The reply's text, which is as untrusted as what the prompt held. It is empty if the model declined.
    pub fn ask(&self, prompt: &Prompt) -> Result<String, ModelError> {
        let used = prompt.tokens();
        if used > self.input_tokens {
            return Err(ModelError::OverBudget { used, budget: self.input_tokens });
        }
        let (system, user) = (prompt.system(), prompt.user().map_err(ModelError::NoNonce)?);
        let send = |field| self.send(&wire::body(&self.endpoint, &system, &user, (field, self.output_tokens)));
        let mut reply = send(LengthField::MaxTokens)?;
        if wire::wants_newer_length_field(&reply) {
            reply = send(LengthField::MaxCompletionTokens)?;
        }
        if !reply.status.is_success() {
            let detail = self.endpoint.without_key(&wire::error_message(&reply));
            return Err(ModelError::Refused {
                status: reply.status.as_u16(),
                detail: crate::formats::text::shorten(&detail, 200),
            });
        }
        wire::text(self.endpoint.provider, &reply.body).ok_or(ModelError::Malformed)
    }

    fn send(&self, body: &serde_json::Value) -> Result<Reply, Failure> {
        let headers = self.endpoint.headers();
        let headers: Vec<(&str, &str)> = headers.iter().map(|(name, value)| (*name, value.as_str())).collect();
        let request = Request { url: &self.endpoint.url, headers: &headers, json: Some(body) };
        self.client.send_retrying(request, self.wait.retries(self.attempts), |result| {
            http::is_transient(result) && !result.as_ref().is_ok_and(wire::is_out_of_credit)
        })
    }
}

impl From<ModelError> for Problem {
    fn from(error: ModelError) -> Self {
        let setting = |advice: &str| format!("{advice} in {}", settings::PATH);
        let remedy = match &error {
            ModelError::OverBudget { .. } => setting("raise `model.input-tokens`"),
            ModelError::Unreachable(Failure::Timeout) => setting("raise `model.timeout-seconds`"),
            ModelError::Refused { status: 401 | 403, .. } => "check the API key in the environment".to_owned(),
            ModelError::Refused { status: 402 | 408 | 429 | 500.., .. } => {
                "check the account's credit and limits, or try again later".to_owned()
            }
            ModelError::Refused { status: 404, .. } => {
                setting("the model may have been retired: check `model.name` and `model.url`")
            }
            ModelError::NoNonce(_) => "try again".to_owned(),
            _ => setting("check `model.provider`, `model.url` and `model.name`"),
        };
        Self::error(error.to_string(), remedy)
    }
}
