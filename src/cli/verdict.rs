use super::{Context, Delivery, Output};
use crate::checks::verdict::Weekly;
use crate::checks::verdict::render::{summary, terminal};

/// Count this week's citations, update the tracker file, and demote trackers that were never cited
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict verdict --deliver dry-run    Show the week and the diff
  signal-verdict verdict                      Write the changes to the working tree
  signal-verdict verdict --deliver commit     Push them, and open demotion pull requests")]
pub struct Args {
    #[command(flatten)]
    delivery: Delivery,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let delivered = context.deliver(&Weekly, args.delivery)?;
    let markdown = summary::verdict(&delivered.findings);
    Ok(Output::delivered(delivered, terminal::verdict)?.with_summary(markdown))
}
