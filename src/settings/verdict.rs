use std::num::NonZeroU16;

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct VerdictSettings {
    /// Demote a tracker that has passed once it goes uncited for this many days. Without it, a pass is for ever.
    pub rolling_window_days: Option<NonZeroU16>,
    /// Open pull requests for the advice of every job. It is on by default, except where there is an `aeon.yml` or a tracker file.
    pub propose: Option<bool>,
    /// Keep one issue that shows every job. It is on by default, except where there is an `aeon.yml` or a tracker file.
    pub dashboard: Option<bool>,
}
