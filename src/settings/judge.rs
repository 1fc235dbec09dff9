use std::num::{NonZeroU16, NonZeroU32};

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct JudgeSettings {
    /// Whether a configured model is asked. With false, the transcript's structure decides. The default is true.
    use_model: Option<bool>,
    /// The most characters of evidence for one session. The default is 30500.
    evidence_chars: Option<NonZeroU32>,
    /// A single record of a transcript over this many MiB is skipped and counted. The default is 16.
    record_mib: Option<NonZeroU16>,
}

impl JudgeSettings {
    pub fn uses_model(&self) -> bool {
        self.use_model.unwrap_or(true)
    }

    pub fn evidence_chars(&self) -> usize {
        self.evidence_chars.map_or(30_500, |chars| chars.get() as usize)
    }

    pub fn record_bytes(&self) -> usize {
        usize::from(self.record_mib.map_or(16, NonZeroU16::get)).saturating_mul(1 << 20)
    }
}
