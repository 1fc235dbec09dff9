use super::{Context, Delivery, Output};
use crate::checks::verdict::init::{Init, render};
use crate::process::console;

/// Find the trackers and essays, write the tracker file, settings and workflow, and show the backtest
#[derive(Debug, clap::Args)]
#[command(after_help = "It asks nothing, and only adds what is missing.

Examples:
  signal-verdict init --deliver dry-run    Show the choices, the backtest and the diff
  signal-verdict init                      Write the three files
  signal-verdict init --deliver pr         Propose the tracker file and settings as a pull request")]
pub struct Args {
    #[command(flatten)]
    delivery: Delivery,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let delivered = context.deliver(&Init { may_write_workflow: !console::in_workflow() }, args.delivery)?;
    let markdown = render::markdown(&delivered.findings);
    Ok(Output::delivered(delivered, render::text)?.with_summary(markdown))
}
