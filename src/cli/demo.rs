use super::{Context, Output};

/// The `demo` command
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Output> {
    anyhow::bail!("`demo` is not built yet")
}
