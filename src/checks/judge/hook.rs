//! What Claude Code tells a hook on stdin.

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use serde::Deserialize;

use crate::problem::Problem;
use crate::process::environment;

const MOST_BYTES: u64 = 16 << 20;

#[derive(Debug, Deserialize)]
pub struct HookInput {
    pub session_id: Option<String>,
    transcript_path: PathBuf,
    pub cwd: Option<PathBuf>,
}

impl HookInput {
    pub fn from_stdin() -> Result<Self, Problem> {
        let failure = |cause: String| {
            Problem::error(cause, "`--hook` is for Claude Code's SessionEnd hook; by hand, use `--transcript`")
        };
        if io::stdin().is_terminal() {
            return Err(failure("stdin is a terminal".to_owned()));
        }
        // The object's end is the input's end, even if the pipe stays open.
        let mut input = serde_json::Deserializer::from_reader(io::stdin().lock().take(MOST_BYTES));
        Self::deserialize(&mut input).map_err(|error| failure(format!("stdin does not hold a hook's JSON: {error}")))
    }

    pub fn transcript(&self) -> PathBuf {
        match (self.transcript_path.strip_prefix("~"), environment::home()) {
            (Ok(below), Some(home)) => home.join(below),
            _ => self.cwd.clone().unwrap_or_default().join(&self.transcript_path),
        }
    }
}
