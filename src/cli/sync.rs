use super::{Context, Output};

/// The `sync` command
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Output> {
    anyhow::bail!("`sync` is not built yet")
}
