use super::{Context, Delivery, Output};
use crate::init::{Init, render};
use crate::process::console;

/// Find the scheduled jobs and trackers, and write the files that the weekly run needs
#[derive(Debug, clap::Args)]
#[command(after_help = "It asks nothing, and only adds what is missing.

Examples:
  signal-verdict init --deliver dry-run    Show the choices, the backtest and the diff
  signal-verdict init                      Write the files
  signal-verdict init --deliver pr         Propose them as a pull request; you add the workflow")]
pub struct Args {
    #[command(flatten)]
    delivery: Delivery,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let delivered = context.deliver(&Init { may_write_workflow: !console::in_workflow() }, args.delivery)?;
    let markdown = render::markdown(&delivered.findings);
    Ok(Output::delivered(delivered, render::text)?.with_summary(markdown))
}
