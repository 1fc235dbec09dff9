use super::output::Format;
use super::{Context, Output, parse_day};
use crate::formats::date::Date;
use crate::problem::{Problem, Problems};
use crate::trackers::backtest::{Backtest, Span};
use crate::trackers::file::TrackerFile;
use crate::trackers::show;
use crate::usage::citations::Keep;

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
    let repo = crate::change::Repo::new(snapshot, settings, context.today);
    // Only the JSON quotes the articles.
    let keep = if context.format == Format::Json { Keep::Citations } else { Keep::Weeks };
    let backtest = Backtest::run(&repo, &file.ledger, Span { from, to }, keep, &mut problems)?;
    let last_monday = backtest.weeks.last().map(|week| week.date);
    let started = file.ledger.trackers.iter().filter(|tracker| Some(tracker.start()) <= last_monday);
    let skipped = started.filter(|tracker| backtest.trackers.iter().all(|score| score.name != tracker.name));
    problems.extend(skipped.filter_map(|tracker| file.warning_of_skipping(&tracker.name)));
    let document = show::backtest(&backtest);
    let output = Output::wanted_as(context.format).with_text(document.terminal()).with_fields(&backtest)?;
    Ok(output.with_summary(document.markdown()).with_problems(problems))
}
