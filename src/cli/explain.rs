use super::output::Output;
use super::{Context, parse_day};
use crate::checks::judge;
use crate::formats::date::{Date, Period};
use crate::problem::{Problem, Problems};
use crate::report::{JobReport, explain};
use crate::trackers::explain::Explanation;
use crate::verdict::{Depth, Verdict};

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
    let period = Period::new(from.unwrap_or(Date::MIN), to.map_or(context.today, |to| to.min(context.today)));
    if period.from > period.to {
        return Err(
            Problem::error(format!("`--from {}` is after {}", period.from, period.to), "give an earlier day").into()
        );
    }
    let mut problems = Problems::default();
    let (repo, observed) = context.observe(&mut problems)?;
    let verdict = Verdict::reach(&repo, &observed, Depth::History { runs_from: period.from }, &mut problems)?;
    let unknown =
        |problem: Problem| if verdict.is_suggested { problem } else { problem.in_file(crate::trackers::file::PATH) };
    let name = &verdict.evidence.fleet.jobs.find(&job).map_err(unknown)?.name;
    let job = verdict.job(name).ok_or_else(|| {
        Problem::error(
            format!("`{name}` is not scheduled, and has no run on record"),
            "take a name from `signal-verdict report`",
        )
    })?;
    let report = JobReport::of(job, &verdict, &judge::recorded(&repo.snapshot, repo.today, &mut problems), period);
    let mut output = Output::new(&report, explain::document(&report, repo.web.as_ref()).terminal())?;
    if let Some(tracker) = verdict.ledger.tracker(name) {
        let articles = Explanation::of(tracker, &verdict.evidence, from, period.to);
        output.text += &format!("\n\n{}", articles.to_terminal());
        output = output.with_fields(&articles)?;
    }
    Ok(output.with_problems(problems))
}
