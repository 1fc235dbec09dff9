//! Commands that describe the program itself, for editors and shells.

use clap::CommandFactory;
use serde_json::json;

use super::{Cli, Output};
use crate::settings::Settings;

/// Print the JSON Schema of the settings file
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict schema > settings.schema.json")]
pub struct Schema {}

/// Print a shell's completion script
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict completions bash > signal-verdict.bash
  signal-verdict completions zsh > _signal-verdict")]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn schema() -> anyhow::Result<Output> {
    let schema = schemars::schema_for!(Settings);
    Output::new(&json!({ "schema": schema }), serde_json::to_string_pretty(&schema)?)
}

pub fn completions(args: &Completions) -> anyhow::Result<Output> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
    let script = String::from_utf8(script)?;
    Output::new(&json!({ "script": script }), script.clone())
}
