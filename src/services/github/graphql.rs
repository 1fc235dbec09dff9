//! Failures of the GraphQL API. Octocrab's own type for them drops each error's `type`, which tells a missing
//! permission from a rate limit.

use secrecy::SecretString;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::error::{ApiError, asked_wait, quote, unexpected_json};
use crate::services::http::Reply;

#[derive(Debug, Deserialize)]
struct FieldError {
    #[serde(rename = "type")]
    kind: Option<Kind>,
    message: String,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum Kind {
    #[serde(alias = "INSUFFICIENT_SCOPES")]
    Forbidden,
    NotFound,
    #[serde(alias = "RATE_LIMIT")]
    RateLimited,
    #[serde(other)]
    Other,
}

/// Passes a reply that has data, and no error but fields that are absent or hidden from the token.
pub(super) fn check(reply: &Reply, token: &SecretString) -> Result<(), ApiError> {
    #[derive(Deserialize)]
    struct Outline {
        data: Option<IgnoredAny>,
        #[serde(default)]
        errors: Vec<FieldError>,
    }
    let Outline { data, errors } = serde_json::from_slice(&reply.body).map_err(|_| unexpected_json())?;
    let mut errors = errors.iter().map(|error| {
        let message = quote(&error.message, token);
        match error.kind {
            Some(Kind::Forbidden) => ApiError::Refused { status: 403, message },
            Some(Kind::NotFound) => ApiError::Refused { status: 404, message },
            Some(Kind::RateLimited) => ApiError::RateLimited(asked_wait(reply)),
            Some(Kind::Other) | None => ApiError::Unusable(message),
        }
    });
    match errors.clone().find(|error| !error.is_forbidden()) {
        Some(failure) => Err(failure),
        None if data.is_some() => Ok(()),
        None => Err(errors.next().unwrap_or_else(unexpected_json)),
    }
}
