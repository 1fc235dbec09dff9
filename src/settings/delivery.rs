use schemars::JsonSchema;
use serde::Deserialize;

use super::or_default;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct DeliverySettings {
    /// Who is asked to review each new pull request: logins, or teams as `ORG/TEAM`.
    #[serde(deserialize_with = "or_default")]
    pub reviewers: Vec<String>,
    /// Labels for every pull request, beside `needs-review`.
    #[serde(deserialize_with = "or_default")]
    pub labels: Vec<String>,
    /// Whether pull requests are opened as drafts. The default is false.
    pub draft: bool,
    /// The most pull requests that one run opens, beside the standing one. The default is 5.
    pub max_new_pull_requests: usize,
}

impl Default for DeliverySettings {
    fn default() -> Self {
        Self { reviewers: Vec::new(), labels: Vec::new(), draft: false, max_new_pull_requests: 5 }
    }
}
