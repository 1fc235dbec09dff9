//! The pull requests that the table of schedule changes calls for, and those that it no longer does.

use super::changes::{Change, Status, job_of};
use super::rules::{Action, Finding};
use super::{Advice, FleetVerdict, JobVerdict};
use crate::change::{FileEdit, Proposal, Repo, ReviewState, Withdrawal};
use crate::fleet::StaleComment;
use crate::fleet::{Fleet, Job, Outcome, Run, ScheduleEdit};
use crate::formats::markdown::escape::{self, code};
use crate::formats::markdown::labelled_table;
use crate::formats::name::JobName;
use crate::formats::text::{list, rounded, shorten};
use crate::problem::Problems;
use crate::settings;

const RUNS_SHOWN: usize = 5;
const USES_SHOWN: usize = 3;

impl FleetVerdict {
    /// A change that cannot be made safely gives a warning in place of a pull request.
    pub fn proposals<'a>(&'a self, fleet: &Fleet, repo: &Repo, problems: &mut Problems) -> Vec<Proposal> {
        let advised = |change: &'a Change| {
            let (job, verdict) = (fleet.jobs.get(&change.job)?, self.jobs.get(&change.job)?);
            Some((change, job, verdict, Advice::of_change(job, verdict, change)))
        };
        let mut open: Vec<(&Change, &Job, &JobVerdict, Advice)> = self.open_changes().filter_map(advised).collect();
        open.sort_by(|a, b| Advice::dearer_first(&a.3, &b.3));
        let proposal = |(change, job, verdict, advice): (&Change, &Job, &JobVerdict, Advice)| {
            let edited = problems.tolerate(job.edit(
                &repo.snapshot,
                &ScheduleEdit { chain: job.edited_chain().map(|chain| chain.name.clone()), ..edit(job, change) },
            ))?;
            let slowed_to = change.to.as_deref().filter(|_| change.action == Action::Slow);
            let stale = slowed_to.and_then(|to| StaleComment::beside(to, job.edited_schedule()?.line, edited.first()?));
            Some(Proposal {
                key: change.key(),
                since: change.date,
                title: title(change),
                body: body(job, change, verdict, &advice, stale, repo),
                edits: edited.iter().map(FileEdit::from).collect(),
                command: advice.command.clone(),
            })
        };
        open.into_iter().filter_map(proposal).collect()
    }

    pub fn withdrawals(&self, repo: &Repo) -> Vec<Withdrawal> {
        let open = repo.reviews.iter().filter(|(_, review)| review.state == ReviewState::Open).map(|(key, _)| key);
        let unwanted = open
            .filter(|key| self.open_changes().all(|change| change.key() != **key))
            .filter(|key| job_of(key).is_some_and(|job| !self.is_in_doubt(&job)));
        unwanted
            .filter_map(|key| Some(Withdrawal { key: key.clone(), comment: self.reason_to_close(&job_of(key)?) }))
            .collect()
    }

    /// Where no table is kept, a failed request leaves no advice and no row. That is no reason to withdraw.
    fn is_in_doubt(&self, name: &JobName) -> bool {
        let lacks_evidence =
            |job: &JobVerdict| !job.is_pinned && (job.activity.lacks_runs || !job.activity.unseen_items.is_empty());
        self.changes.iter().all(|change| change.job != *name)
            && self.jobs.get(name).is_some_and(|job| job.is_scheduled && lacks_evidence(job))
    }

    fn open_changes(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.status == Status::Proposed)
    }

    fn reason_to_close(&self, name: &JobName) -> String {
        let last = self.changes.iter().rfind(|change| change.job == *name);
        let reason = match (self.jobs.get(name), last.map(|change| change.status)) {
            (None, _) => "is no longer scheduled".to_owned(),
            (Some(verdict), _) if verdict.is_pinned => "is to be kept as it is".to_owned(),
            (_, Some(Status::Declined)) => "has this change marked as declined".to_owned(),
            (_, Some(Status::Proposed)) => "needs another change now".to_owned(),
            (Some(verdict), _) => {
                format!("no longer needs this change. It {}", escape::inert(&verdict.condition.summary))
            }
        };
        format!("Closing this: `{name}` {reason}.")
    }
}

fn edit(job: &Job, change: &Change) -> ScheduleEdit {
    let Some(to) = &change.to else { return ScheduleEdit::switch(false) };
    let is_off = job.edited_schedule().is_some_and(|schedule| !schedule.enabled);
    ScheduleEdit { enabled: is_off.then_some(true), ..ScheduleEdit::to(to) }
}

fn title(change: &Change) -> String {
    let (job, why) = (&change.job, change.finding.in_words());
    match change.action {
        Action::Restore => format!("Restore the schedule of {job}"),
        Action::Pause => format!("Pause {job}: {why}"),
        Action::Slow | Action::Repair => format!("Slow {job}: {why}"),
    }
}

fn body(
    job: &Job,
    change: &Change,
    verdict: &JobVerdict,
    advice: &Advice,
    stale: Option<StaleComment>,
    repo: &Repo,
) -> String {
    let name = &job.name;
    let effect = match (change.action, change.finding) {
        (Action::Restore, _) => "put its old schedule back",
        (Action::Pause, Finding::Blocked | Finding::Failing) => {
            "switch it off until it is repaired. Or repair it now, and this pull request closes by itself"
        }
        (Action::Pause, _) => "switch it off",
        _ => "run it less often. If it earns its old schedule back, another pull request restores it",
    };
    let pin = format!(
        "\n- **Pin** it so that it gets no advice: add `jobs: {{ {name}: {{ pinned: true }} }}` to `{}`.",
        settings::PATH
    );
    let pin = if change.action == Action::Restore { "" } else { &pin };
    let parts = [
        format!("`{name}`: {}", advice.why.in_markdown()),
        figures(job, change, verdict, advice),
        stale.as_ref().map(StaleComment::in_markdown).unwrap_or_default(),
        latest_runs(verdict, repo),
        uses(verdict),
        format!(
            "**Your call**\n- **Merge** to {effect}.\n- **Close** to decline. This will not be proposed again.{pin}"
        ),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn figures(job: &Job, change: &Change, verdict: &JobVerdict, advice: &Advice) -> String {
    let crons = format!("{} → {}", code(&change.from), change.to.as_deref().map_or_else(|| "off".to_owned(), code));
    let recent = verdict.spending.last_30_days;
    let rows = [
        ("Schedule", Some(advice.change.as_ref().map_or_else(|| crons.clone(), |words| format!("{words} ({crons})")))),
        ("File", job.edited_schedule().map(|schedule| code(schedule.file.as_str()))),
        ("Also touches", (!advice.also_touches.is_empty()).then(|| list(&advice.also_touches))),
        ("Recorded in the last 30 days", recent.usd.map(|usd| usd.to_string())),
        ("Runs saved", advice.saves_runs.map(|runs| format!("about {} a month", rounded(runs)))),
        ("Minutes saved", advice.saves_minutes.map(|minutes| format!("about {minutes} a month"))),
        ("Saving", advice.saves_usd.map(|usd| format!("**about {usd} a month**"))),
    ];
    labelled_table(rows.into_iter().filter_map(|(label, value)| Some((label, value?))))
}

fn latest_runs(verdict: &JobVerdict, repo: &Repo) -> String {
    let line = |run: &Run| {
        let address = run.address(repo.web.as_ref());
        let day = address
            .map_or_else(|| run.date.to_string(), |address| format!("[{}]({})", run.date, escape::url(&address)));
        let reason = Some(&run.reason).filter(|reason| !reason.is_empty() && run.outcome != Outcome::Produced);
        format!(
            "\n- {day}, {}{}",
            run.outcome,
            reason.map(|reason| format!(": {}", code(&shorten(reason, 160)))).unwrap_or_default()
        )
    };
    let lines: String = verdict.activity.runs.iter().rev().take(RUNS_SHOWN).map(line).collect();
    if lines.is_empty() {
        lines
    } else {
        format!("**Latest runs** (`signal-verdict explain {}` shows all){lines}", verdict.name)
    }
}

fn uses(verdict: &JobVerdict) -> String {
    let found = verdict.usage.uses.iter().rev().take(USES_SHOWN);
    let lines: String = found.map(|found| format!("\n- {}: {}", found.date, code(&shorten(&found.why, 200)))).collect();
    if lines.is_empty() { lines } else { format!("**Latest uses**{lines}") }
}
