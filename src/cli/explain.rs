use super::{Context, Output};

/// The `explain` command
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Output> {
    anyhow::bail!("`explain` is not built yet")
}
