//! The `beats` command: the weekly count, and the changes that record it.

use super::count::{Count, Observed};
use super::findings::{Findings, Outcome};
use super::thread::Thread;
use super::{NAME, log, message, observe};
use crate::change::{ChangeSet, Check, Decision, Repo};
use crate::problem::Problems;

pub struct CountBeats;

impl Check for CountBeats {
    type Observed = Observed;
    type Findings = Findings;

    fn name(&self) -> &'static str {
        NAME
    }

    fn observe(&self, repo: &Repo, observed: &mut Observed) -> anyhow::Result<()> {
        observe::ask(repo, observed)
    }

    fn decide(&self, repo: &Repo, observed: &Observed) -> anyhow::Result<Decision<Findings>> {
        let mut warnings = Problems::default();
        let Count { file, findings, earlier } = Count::make(repo, observed, &mut warnings)?;
        warnings.extend(observed.warnings.iter().cloned());
        let threads: Vec<Thread> = findings.threads.iter().map(|report| report.thread.clone()).collect();
        let document = file.with_threads(&threads, repo.today)?;
        let is_repeat = earlier.as_ref().is_some_and(|earlier| earlier.had(findings.outcome)) && file.holds(&document);
        // With nothing to track, a new date at the top would be the whole diff.
        let is_untouched = findings.outcome == Outcome::Skip && repo.snapshot.exists(document.path());
        let changes = ChangeSet {
            subject: format!("chore({NAME}): count beats for {}", repo.today),
            edits: if is_untouched { Vec::new() } else { vec![(&document).into()] },
            log: (!is_repeat).then(|| log::section(&findings, earlier.as_ref())),
            message: message::compose(&findings, repo.today),
            ..ChangeSet::default()
        };
        Ok(Decision { findings, changes, warnings })
    }
}
