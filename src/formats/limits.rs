//! Bounds on what is read.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::problem::Problem;

/// Where a limit is raised.
pub const SETTINGS_FILE: &str = ".github/signal-verdict.yml";

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Limits {
    /// An article or log over this many MiB is skipped with a warning. The default is 8.
    content_mib: u32,
    /// A state file over this many MiB is refused. The default is 16.
    state_mib: u32,
    /// An HTTP reply over this many MiB is refused. The default is 16.
    reply_mib: u32,
    /// Markdown or YAML that nests deeper than this is refused. The default is 128.
    pub nesting: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { content_mib: 8, state_mib: 16, reply_mib: 16, nesting: 128 }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Limit {
    Content,
    State,
    Reply,
}

impl Limits {
    fn setting(&self, limit: Limit) -> (u32, &'static str) {
        match limit {
            Limit::Content => (self.content_mib, "content-mib"),
            Limit::State => (self.state_mib, "state-mib"),
            Limit::Reply => (self.reply_mib, "reply-mib"),
        }
    }

    pub fn bytes(&self, limit: Limit) -> u64 {
        u64::from(self.setting(limit).0) << 20
    }

    pub fn exceeded(&self, limit: Limit) -> Problem {
        let (mib, key) = self.setting(limit);
        Problem::error(
            format!("it is larger than {mib} MiB"),
            format!("make it smaller, or raise `limits.{key}` in {}", SETTINGS_FILE),
        )
    }

    pub fn too_deep(&self) -> Problem {
        let remedy = format!("flatten it, or raise `limits.nesting` in {}", SETTINGS_FILE);
        Problem::error(format!("it nests deeper than {} levels", self.nesting), remedy)
    }
}
