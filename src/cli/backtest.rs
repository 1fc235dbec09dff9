use super::{Context, Output};

/// The `backtest` command
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Output> {
    anyhow::bail!("`backtest` is not built yet")
}
