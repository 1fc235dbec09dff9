//! One job's report for a terminal.

use super::JobReport;
use super::figures::costs;
use super::terminal::{paint_outcome, todo, wrap};
use super::todo::Todo;
use crate::formats::text::{one_line, shorten};
use crate::process::console::{BOLD, DIM, paint};

/// The JSON has them all.
const MOST_RUNS: usize = 20;
const MOST_OTHERS: usize = 10;

pub fn render(job: &JobReport) -> String {
    let summary = &job.summary;
    let file = summary.schedule.as_ref().map(|schedule| format!(", in {}:{}", schedule.file, schedule.line));
    let facts = [
        format!("Schedule: {}{}.", super::columns::schedule(summary), file.unwrap_or_default()),
        format!("State: {}. It {}.", summary.output, summary.output_why),
        format!("Use: {}.", summary.use_state),
    ];
    let costs = costs(summary).into_iter().map(|(label, words)| format!("{label}: {words}."));
    let facts =
        facts.into_iter().chain(costs).chain(summary.unseen.iter().cloned()).map(|fact| wrap("  ", &one_line(&fact)));
    let items = job.items.iter().map(|item| {
        let use_seen = if item.used { "used" } else { "no use seen" };
        format!("  {} {}\n    {} ({use_seen})", item.date, paint(DIM, one_line(&item.url)), item.title)
    });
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
        latest("Items", items.collect(), MOST_OTHERS),
        latest("Uses", uses.collect(), MOST_OTHERS),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n") + "\n"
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
