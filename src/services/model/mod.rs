//! One small client for Anthropic's Messages API and OpenAI-compatible servers. It is off unless configured.
//!
//! A [`Prompt`] takes its instructions as a constant, so the fence is the only way in for other text.

mod endpoint;
mod prompt;
mod refusal;
mod reply;
mod wire;

use std::time::Duration;

use serde_json::Value;

pub use prompt::Prompt;
pub use reply::first_json_block;

use self::endpoint::Endpoint;
use self::refusal::Refusal;
use self::wire::LengthField;
use crate::formats::limits::Limits;
use crate::problem::Problem;
use crate::services::http::{Client, Failure, Request};
use crate::services::wait::Wait;
use crate::settings::model::ModelSettings;
use crate::settings::{self, Settings};

/// Gemini names the limit only after some 300 characters.
const LONGEST_DETAIL: usize = 500;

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
    #[error("the model's quota or credit is spent ({status}): {detail}")]
    QuotaSpent { status: u16, detail: String },
    #[error("the model's reply was cut off before its answer was whole")]
    CutOff,
    #[error("the model's reply holds no answer, at most its thinking")]
    NoAnswer,
    #[error("the server's reply is not in the provider's format")]
    Malformed,
    #[error("the system gave no random bytes for the fence: {0}")]
    NoNonce(getrandom::Error),
}

impl ModelError {
    /// Whether another prompt may still get its answer.
    pub fn is_of_one_prompt(&self) -> bool {
        matches!(self, Self::OverBudget { .. } | Self::CutOff | Self::NoAnswer)
    }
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
        if reply.as_ref().is_err_and(Refusal::wants_newer_length_field) {
            reply = send(LengthField::MaxCompletionTokens)?;
        }
        let reply = reply.map_err(|Refusal { status, message, is_quota_spent, .. }| {
            let detail = crate::formats::text::shorten(&self.endpoint.without_key(&message), LONGEST_DETAIL);
            if is_quota_spent {
                ModelError::QuotaSpent { status, detail }
            } else {
                ModelError::Refused { status, detail }
            }
        })?;
        wire::answer(self.endpoint.provider, &reply)
    }

    /// The last attempt's result.
    fn send(&self, body: &Value) -> Result<Result<Value, Refusal>, Failure> {
        let headers = self.endpoint.headers();
        let headers: Vec<(&str, &str)> = headers.iter().map(|(name, value)| (*name, value.as_str())).collect();
        let request = Request { url: &self.endpoint.url, headers: &headers, json: Some(body) };
        let mut retries = self.wait.retries(self.attempts);
        loop {
            let result = self.client.send(request).map(|reply| {
                let body = serde_json::from_str(&String::from_utf8_lossy(&reply.body)).unwrap_or_default();
                Refusal::of(&reply, &body).map_or(Ok(body), Err)
            });
            let goes_again = match &result {
                Ok(Ok(_)) => false,
                Ok(Err(refusal)) => refusal.may_pass() && retries.wait(refusal.asked_wait),
                Err(failure) => failure.may_pass() && retries.wait(None),
            };
            if !goes_again {
                return result;
            }
        }
    }
}

impl From<ModelError> for Problem {
    fn from(error: ModelError) -> Self {
        let setting = |advice: &str| format!("{advice} in {}", settings::PATH);
        let remedy = match &error {
            ModelError::OverBudget { .. } => setting("raise `model.input-tokens`"),
            ModelError::CutOff | ModelError::NoAnswer => setting("raise `model.output-tokens` or change `model.name`"),
            ModelError::QuotaSpent { .. } => "add credit, raise the limit, or wait until it is reset".to_owned(),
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
