//! One job's report for a terminal.

use super::JobReport;
use super::figures::monthly;
use super::terminal::{paint_outcome, todo, wrap};
use super::todo::Todo;
use crate::fleet::Spent;
use crate::formats::text::{counted, one_line, shorten};
use crate::process::console::{BOLD, DIM, paint};

/// The JSON has them all.
const MOST_RUNS: usize = 20;
const MOST_OTHERS: usize = 10;

pub fn render(job: &JobReport) -> String {
    let summary = &job.summary;
    let schedule =
        summary.schedule.as_ref().map(|schedule| format!(" ({}:{})", one_line(schedule.file.as_str()), schedule.line));
    let spending = &summary.spending;
    let facts = [
        Some(format!("Schedule: {}{}", super::columns::schedule(summary), schedule.unwrap_or_default())),
        Some(format!("Output: {}. It {}.", summary.output, summary.output_why)),
        Some(format!("Use: {}.", summary.use_state)),
        spent(spending.last_30_days).map(|spent| format!("Last 30 days: {spent}.")),
        spent(spending.previous_30_days).map(|spent| format!("The 30 before: {spent}.")),
        monthly(summary).map(|usd| format!("A month: about {usd}.")),
    ];
    let facts =
        facts.into_iter().flatten().chain(summary.unseen.iter().cloned()).map(|fact| wrap("  ", &one_line(&fact)));
    let runs = job.runs.iter().map(|judged| {
        let run = &judged.run;
        let place = run.path.as_ref().map(|path| format!("{path}:{}", run.line.unwrap_or(1))).or(run.url.clone());
        let place = place.or(run.commit.as_ref().map(|commit| format!("{commit:.7}"))).unwrap_or_default();
        let judge = judged.judge.as_ref().map(|found| format!("  judge: {found}")).unwrap_or_default();
        let reason = if run.reason.is_empty() { String::new() } else { format!("\n    {}", shorten(&run.reason, 94)) };
        format!(
            "  {} {} {}{judge}{reason}",
            run.date,
            paint_outcome(run.outcome, format!("{:8}", run.outcome.to_string())),
            paint(DIM, one_line(&place))
        )
    });
    let uses = job.uses.iter().map(|found| {
        format!(
            "  {} {}\n{}",
            found.date,
            paint(DIM, one_line(&found.place.to_string())),
            wrap("    ", &shorten(&found.why, 280))
        )
    });
    let parts = [
        Some(format!("{}\n{}", paint(BOLD, &summary.name), facts.collect::<Vec<_>>().join("\n"))),
        summary.advice.as_ref().map(|advice| todo(&Todo { job: summary, advice }, "", None)),
        latest("Runs", runs.collect(), MOST_RUNS),
        latest(
            "Outputs",
            job.outputs.iter().map(|path| format!("  {}", one_line(path.as_str()))).collect(),
            MOST_OTHERS,
        ),
        latest("Uses", uses.collect(), MOST_OTHERS),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n") + "\n"
}

/// Such as `30 runs, 2 of them reruns, $9.00 on record`.
pub(super) fn spent(spent: Spent) -> Option<String> {
    let runs = counted(spent.runs? as usize, "run");
    let reruns = spent.reruns.filter(|reruns| *reruns > 0).map(|reruns| {
        let cost = spent.reruns_usd.map(|usd| format!(" for {usd}")).unwrap_or_default();
        format!(" ({}{cost})", counted(reruns as usize, "rerun"))
    });
    let priced =
        spent.priced_runs.filter(|priced| Some(*priced) != spent.runs).map(|priced| format!(" for {priced} of them"));
    let cost = spent.usd.map(|usd| format!(", {usd} on record{}", priced.unwrap_or_default()));
    Some(format!("{runs}{}{}", reruns.unwrap_or_default(), cost.unwrap_or_default()))
}

fn latest(title: &str, lines: Vec<String>, most: usize) -> Option<String> {
    let left_out = lines.len().saturating_sub(most);
    let note = if left_out > 0 {
        format!(" (the last {most} of {}; `--format json` has all)", lines.len())
    } else {
        String::new()
    };
    (!lines.is_empty()).then(|| format!("{}{note}\n{}", paint(BOLD, title), lines[left_out..].join("\n")))
}
