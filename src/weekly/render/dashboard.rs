//! The text of the dashboard issue.

use std::collections::{BTreeMap, BTreeSet};

use super::advice::effect;
use crate::assess::{Advice, JobSummary};
use crate::change::ProposalKey;
use crate::formats::markdown;
use crate::formats::markdown::escape::{self, code, inert};
use crate::formats::text::{counted, list_with_more};
use crate::services::github::DASHBOARD_LABEL;
use crate::weekly::Verdict;
use crate::weekly::dashboard::{CHANGES, END, KEEP, START};

pub const TITLE: &str = "Scheduled jobs: which earn their schedule";

/// With these, the text stays under GitHub's 65,536 characters.
const MOST_JOBS: usize = 120;
const MOST_ADVICE: usize = 12;
const LONGEST_DIFF: usize = 1500;

/// What became of a proposal in this run.
pub struct Delivery<'a> {
    pub key: &'a ProposalKey,
    pub url: Option<&'a str>,
    /// Where the token may not push the change.
    pub diff: Option<&'a str>,
}

/// The whole text, with what people wrote around ours.
pub fn body(verdict: &Verdict, deliveries: &[Delivery<'_>]) -> String {
    let jobs: Vec<&JobSummary> = verdict.jobs.iter().filter(|job| job.is_current()).collect();
    let (shown, rest) = jobs.split_at(jobs.len().min(MOST_JOBS));
    let advised = jobs.iter().filter_map(|job| Some(advice(job, job.advice.as_ref()?, deliveries)));
    let advised = advised.take(MOST_ADVICE).collect::<Vec<_>>().join("\n");
    let parts = [
        format!(
            "signal-verdict rewrites this part on each run, and finds it by the label `{DASHBOARD_LABEL}`. \
             Close the issue to stop that."
        ),
        format!("## To do\n\n{}", if advised.is_empty() { "Nothing." } else { advised.trim_end() }),
        format!("## Jobs\n\n{}", table(shown)),
        if rest.is_empty() {
            String::new()
        } else {
            format!("`signal-verdict report` has the other {}.", counted(rest.len(), "job"))
        },
        unseen(&jobs),
        format!(
            "## Keep as it is\n\nTick a job, and it gets no advice and no pull request.\n\n{}",
            boxes(verdict, shown)
        ),
        verdict
            .changes_table
            .as_deref()
            .map(|table| format!("## Schedule changes\n\n{CHANGES}\n\n{table}"))
            .unwrap_or_default(),
    ];
    let ours: Vec<&str> = parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).collect();
    let old = verdict.dashboard.body();
    let (before, after) =
        match old.split_once(START).and_then(|(before, rest)| Some((before, rest.rsplit_once(END)?.1))) {
            Some((before, after)) => (before.to_owned(), after),
            None if old.trim().is_empty() => (String::new(), ""),
            // Without both marks, nothing tells our text from a person's.
            None => (
                [START, CHANGES, END, KEEP].into_iter().fold(format!("{old}\n\n"), |text, mark| {
                    text.replace(mark, if mark == KEEP { "<!-- " } else { "" })
                }),
                "",
            ),
        };
    format!("{before}{START}\n\n{}\n\n{END}{after}", ours.join("\n\n"))
}

fn advice(job: &JobSummary, advice: &Advice, deliveries: &[Delivery<'_>]) -> String {
    let delivery = deliveries.iter().find(|delivery| *delivery.key == advice.key(&job.name));
    let how = match (delivery.and_then(|delivery| delivery.url), &advice.command) {
        (Some(url), _) => format!(" [The pull request]({}) makes the change.", escape::url(url)),
        (None, Some(command)) => format!(" To make the change, run {} in a clone and push it.", code(command)),
        (None, None) => String::new(),
    };
    let diff =
        delivery.and_then(|delivery| delivery.diff).filter(|diff| diff.len() <= LONGEST_DIFF && !diff.contains("<!--"));
    let diff = diff.map(|diff| {
        let fence = "`".repeat(diff.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
        let lines: String = diff.lines().map(|line| format!("  {line}\n")).collect();
        format!("\n\n  {fence}diff\n{lines}  {fence}\n")
    });
    let effect = effect(advice).map(|effect| format!(": {effect}")).unwrap_or_default();
    format!(
        "- **{}** `{}`{effect}. {}{how}{}",
        advice.action,
        job.name,
        advice.why.in_markdown(),
        diff.unwrap_or_default()
    )
}

fn table(jobs: &[&JobSummary]) -> String {
    let row = |job: &&JobSummary| {
        let (recent, or_none) =
            (job.spending.last_30_days, |cell: Option<String>| cell.unwrap_or_else(|| "–".to_owned()));
        [
            format!("`{}`", job.name),
            or_none(job.schedule.as_ref().map(|schedule| schedule.words.clone())),
            job.output.to_string(),
            job.use_state.to_string(),
            or_none(recent.runs.map(|runs| runs.to_string())),
            or_none(job.spending.usd_a_month.map(|usd| format!("≈{usd}"))),
            or_none(job.advice.as_ref().map(|advice| advice.action.to_string())),
        ]
    };
    let titles = ["Job", "Schedule", "State", "Use", "Runs in 30 days", "A month", "Advice"];
    markdown::table(&titles, &[4, 5], jobs.iter().map(row))
}

fn unseen(jobs: &[&JobSummary]) -> String {
    let mut reasons = BTreeMap::<&str, Vec<String>>::new();
    for job in jobs {
        job.unseen.iter().for_each(|reason| reasons.entry(reason).or_default().push(format!("`{}`", job.name)));
    }
    reasons
        .iter()
        .take(MOST_ADVICE)
        .map(|(reason, names)| format!("- {} ({})\n", inert(reason), list_with_more(names, 5)))
        .collect()
}

/// A tick stays even where its job is not listed now.
fn boxes(verdict: &Verdict, jobs: &[&JobSummary]) -> String {
    let kept = verdict.dashboard.kept();
    let names: BTreeSet<_> = jobs.iter().map(|job| &job.name).chain(&kept).collect();
    names
        .iter()
        .map(|name| format!("- [{}] `{name}` {KEEP}{name} -->\n", if kept.contains(*name) { 'x' } else { ' ' }))
        .collect()
}
