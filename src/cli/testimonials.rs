use super::{Context, Output};

/// The `testimonials` command
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Output> {
    anyhow::bail!("`testimonials` is not built yet")
}
