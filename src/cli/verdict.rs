use super::{Context, Output};

/// The `verdict` command
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Output> {
    anyhow::bail!("`verdict` is not built yet")
}
