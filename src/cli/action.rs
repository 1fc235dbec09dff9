use super::{Context, Output};

/// The `action` command
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Output> {
    anyhow::bail!("`action` is not built yet")
}
