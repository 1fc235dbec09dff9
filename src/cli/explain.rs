use super::{Context, Output, parse_day};
use crate::checks::verdict::explain::{Explanation, Question};
use crate::checks::verdict::state::TrackerFile;
use crate::formats::date::Date;
use crate::problem::Problems;

/// Show each article that could cite a tracker, and why it counted or not; changes nothing
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict explain port-watch
  signal-verdict explain port-watch --from 2026-04-06 --to 2026-04-19
  signal-verdict explain port-watch --format json")]
pub struct Args {
    /// A tracker of the tracker file
    tracker: String,
    /// Look at articles from this day on [default: the tracker's First Run]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_day)]
    from: Option<Date>,
    /// Look at articles up to this day [default: today]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_day)]
    to: Option<Date>,
}

pub fn run(Args { tracker, from, to }: Args, context: &Context) -> anyhow::Result<Output> {
    let ((snapshot, settings), mut problems) = (context.open()?, Problems::default());
    let file = TrackerFile::require(&snapshot, &settings, &mut problems)?;
    let question = Question { tracker: &tracker, from, to: to.map_or(context.today, |to| to.min(context.today)) };
    let explanation = Explanation::of(question, &snapshot, &settings, &file.ledger, &mut problems)?;
    Ok(Output::new(&explanation, explanation.to_terminal())?.with_problems(problems))
}
