use super::{Context, Output, parse_day};
use crate::formats::date::Date;
use crate::problem::{Problem, Problems};
use crate::trackers::backtest::{Backtest, Span};
use crate::trackers::file::TrackerFile;
use crate::usage::citations::Keep;
use crate::weekly::render::{summary, terminal};

/// Show which trackers past weeks' articles cited, and the verdicts that would have followed; changes nothing
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict backtest
  signal-verdict backtest --from 2026-04-06 --to 2026-05-04")]
pub struct Args {
    /// Replay the Mondays from this day on [default: after the earliest First Run]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_day)]
    from: Option<Date>,
    /// Replay the Mondays up to this day [default: today, or the week of the last article or log]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_day)]
    to: Option<Date>,
}

pub fn run(Args { from, to }: Args, context: &Context) -> anyhow::Result<Output> {
    let last = to.unwrap_or(context.today);
    if let Some(from) = from.filter(|from| *from > last) {
        return Err(Problem::error(format!("`--from {from}` is after {last}"), "give an earlier day").into());
    }
    let ((snapshot, settings), mut problems) = (context.open()?, Problems::default());
    let file = TrackerFile::require(&snapshot, &settings, &mut problems)?;
    let span = Span { from, to, today: context.today, runs_from: crate::formats::date::Date::MAX };
    let backtest = Backtest::run(
        &crate::change::Repo::new(snapshot, settings, context.today),
        &Default::default(),
        &file.ledger,
        span,
        Keep::Citations,
        &mut problems,
    )?;
    Ok(Output::new(&backtest, terminal::backtest(&backtest))?
        .with_summary(summary::backtest(&backtest))
        .with_problems(problems))
}
