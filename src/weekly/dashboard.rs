//! The text of the dashboard issue.

use std::collections::BTreeSet;

use super::{Summary, told};
use crate::change::ProposalKey;
use crate::document::{Block, Document, phrase, text};
use crate::formats::text::counted;
use crate::report::{answer, notes, table};
use crate::verdict::dashboard::{CHANGES, END, KEEP, START};

pub const TITLE: &str = "Scheduled jobs: which earn their schedule";
/// GitHub takes 65,536 characters, and people may add their own.
const ROOM: usize = 62_000;
/// The most jobs and things to do that are shown, tried in turn until the text fits.
const SHOWN: [(usize, usize); 4] = [(120, 12), (40, 8), (10, 3), (0, 0)];
const LONGEST_DIFF: usize = 2500;

/// What became of a proposal in this run.
pub struct Delivery<'a> {
    pub key: &'a ProposalKey,
    pub url: Option<&'a str>,
    /// Where the token may not push the change: the change, and the page on which to make it.
    pub diff: Option<&'a str>,
    pub edit_url: Option<&'a str>,
}

/// The issue's whole text, with what people wrote around ours.
pub fn body(summary: &Summary, deliveries: &[Delivery<'_>], is_unheard: bool) -> String {
    let old = summary.dashboard.body();
    let (before, after) =
        match old.split_once(START).and_then(|(before, rest)| Some((before, rest.rsplit_once(END)?.1))) {
            Some((before, after)) => (before.to_owned(), after),
            None if old.trim().is_empty() => (String::new(), ""),
            // Without both marks, nothing tells our text from a person's.
            None => (
                [START, CHANGES, END, KEEP, told::COMMENT].into_iter().fold(format!("{old}\n\n"), |text, mark| {
                    text.replace(mark, if mark.ends_with(' ') { "<!-- " } else { "" })
                }),
                "",
            ),
        };
    let is_unheard = is_unheard || summary.claim.as_ref().is_some_and(|claim| claim.issue().is_none());
    let told = summary.telling.as_ref().map(|telling| if is_unheard { &telling.before } else { &telling.after });
    let told = told.map(|told| format!("\n{}", told.comment())).unwrap_or_default();
    let whole = |(jobs, things)| {
        format!("{before}{START}{told}\n\n{}\n\n{END}{after}", ours(summary, deliveries, jobs, things))
    };
    let mut drafts = SHOWN.into_iter().map(whole);
    drafts.find(|text| text.chars().count() <= ROOM).unwrap_or_else(|| whole(SHOWN[SHOWN.len() - 1]))
}

fn ours(summary: &Summary, deliveries: &[Delivery<'_>], most_jobs: usize, most_things: usize) -> String {
    let current = summary.jobs.iter().filter(|job| job.is_current()).count();
    let shown = &summary.jobs[..current.min(most_jobs)];
    let mut document = Document::default();
    document.say(format!(
        "As of {}. signal-verdict rewrites this part on each run. Close the issue to stop that.",
        summary.date
    ));
    let mut todo = answer::things_to_do(&summary.jobs, &summary.todo, most_things, summary.date, summary.web.as_ref());
    if let Some(Block::Steps(steps)) = todo.0.first_mut() {
        for (step, it) in steps.iter_mut().zip(&summary.todo).filter(|(_, it)| it.is_advice) {
            let key = summary
                .jobs
                .iter()
                .find(|job| job.name == it.jobs[0])
                .and_then(|job| Some(job.advice.as_ref()?.key(&job.name)));
            let Some(delivery) = deliveries.iter().find(|delivery| Some(delivery.key) == key.as_ref()) else {
                continue;
            };
            if let Some(url) = delivery.url {
                step.lines.pop();
                step.lines.push(phrase![text("The pull request").linked(Some(url.to_owned())), " makes the change."]);
            }
            step.lines.extend(
                delivery.edit_url.map(|url| phrase!["Or ", text("edit the file").linked(Some(url.to_owned())), "."]),
            );
            step.diff = delivery.diff.filter(|diff| diff.len() <= LONGEST_DIFF).map(str::to_owned);
        }
    }
    todo.say(summary.todo.is_empty().then_some("No advice."));
    document.section("To do", todo.0);
    let rest = (current > shown.len())
        .then(|| format!("`signal-verdict report` has the other {}.", counted(current - shown.len(), "job")));
    document.section(
        "Jobs",
        table::blocks(shown, &summary.totals, None).into_iter().chain([Block::Paragraph(rest.into())]),
    );
    document = document.then(notes::unseen(&summary.jobs));
    document
        .section("Keep as it is", [Block::Paragraph(text("Tick a job, and it gets no advice and no pull request."))]);

    // A tick stays even where its job is not listed now.
    let kept = summary.dashboard.kept();
    let names: BTreeSet<_> = shown.iter().map(|job| &job.name).chain(&kept).collect();
    let tick = |name| format!("- [{}] `{name}` {KEEP}{name} -->\n", if kept.contains(name) { 'x' } else { ' ' });
    let changes = summary.table.as_ref().map(|table| format!("\n### Schedule changes\n\n{CHANGES}\n\n{table}"));
    [document.markdown(), "\n".to_owned(), names.into_iter().map(tick).collect(), changes.unwrap_or_default()]
        .concat()
        .trim_end()
        .to_owned()
}
