use super::{Context, Output, parse_day};
use crate::change::Repo;
use crate::checks::judge;
use crate::formats::date::{Date, Period};
use crate::problem::{Problem, Problems};
use crate::report::{JobReport, explain};
use crate::trackers::explain::{Explanation, Question};
use crate::trackers::file;
use crate::weekly::overview::Overview;

/// Show a job's runs, outputs and uses, and for a tracker which articles cite it; changes nothing
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict explain port-watch
  signal-verdict explain port-watch --from 2026-04-06 --to 2026-04-19
  signal-verdict explain port-watch --format json")]
pub struct Args {
    /// A job's name, as `report` lists it
    job: String,
    /// Look from this day on [default: all runs, and articles from a tracker's First Run]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_day)]
    from: Option<Date>,
    /// Look up to this day [default: today]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_day)]
    to: Option<Date>,
}

pub fn run(Args { job, from, to }: Args, context: &Context) -> anyhow::Result<Output> {
    let ((snapshot, settings), mut problems) = (context.open()?, Problems::default());
    let period = Period::new(from.unwrap_or(Date::MIN), to.map_or(context.today, |to| to.min(context.today)));
    if period.from > period.to {
        return Err(
            Problem::error(format!("`--from {}` is after {}", period.from, period.to), "give an earlier day").into()
        );
    }
    let repo = &Repo::new(snapshot.clone(), settings.clone(), context.today);
    let overview = Overview::of(repo, &context.observe(repo, &mut problems)?, period.from, &mut problems)?;
    let job = overview.backtest.survey.fleet.jobs.find(&job);
    let job = job.map_err(|problem| if overview.suggested { problem } else { problem.in_file(file::PATH) })?;
    let verdict = overview.verdict.jobs.get(&job.name).ok_or_else(|| {
        Problem::error(
            format!("`{}` is not scheduled, and has no run on record", job.name),
            "take a name from `signal-verdict report`",
        )
    })?;
    let report = JobReport::of(job, verdict, &judge::recorded(&snapshot, context.today, &mut problems), period);
    let mut output = Output::new(&report, explain::render(&report))?;
    if overview.ledger.trackers.iter().any(|tracker| tracker.name == job.name) {
        let question = Question { tracker: job.name.as_str(), from, to: period.to };
        let citations = Explanation::of(question, &snapshot, &overview.settings, &overview.ledger, &mut problems)?;
        output.text += &format!("\n{}", citations.to_terminal());
        output = output.with_fields(&citations)?;
    }
    Ok(output.with_problems(problems))
}
