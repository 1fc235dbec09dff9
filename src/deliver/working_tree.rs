//! A dry run, and write mode: deciding on the working tree, and again if someone else changed a file first.

use super::message::announce;
use super::plan::Plan;
use super::{Delivered, Mode, Receipt, Request, disk, log};
use crate::change::{Check, Decision, Repo};
use crate::formats::secret::redact;
use crate::problem::Problem;
use crate::process::console;
use crate::settings::Settings;

const ATTEMPTS: u32 = 5;

pub fn run<C: Check>(check: &C, request: Request<'_>) -> anyhow::Result<Delivered<C::Findings>> {
    let Request { root, today, mode, .. } = request;
    let (mut observed, mut attempt) = (C::Observed::default(), 1);
    loop {
        let (snapshot, settings) = Settings::open(request.files.whole()?)?;
        let repo = &Repo { mode, ..Repo::new(snapshot.clone(), settings.clone(), today) };
        check.observe(repo, &mut observed)?;
        let Decision { findings, mut changes, mut warnings } = check.decide(repo, &observed)?;
        changes.log = changes.log_once_sent.take().or(changes.log);
        let plan = Plan::new(&snapshot, &changes, &log::daily_name(today))?;
        let message = changes.message.filter(|_| !plan.is_empty());
        let mut receipt = Receipt { changed: plan.paths(), ..Receipt::new(mode) };
        if mode == Mode::DryRun {
            (receipt.notification, receipt.diff) =
                (message.map(|message| redact(&message.text).into_owned()), Some(plan.diff()));
            return Ok(Delivered { findings, receipt, warnings });
        }
        match disk::replace_all(root, plan.replacements())? {
            disk::Written::All => {
                if let Some(message) = message {
                    announce(check.name(), request, &message, &snapshot, &settings, &mut receipt, &mut warnings);
                }
                return Ok(Delivered { findings, receipt, warnings });
            }
            disk::Written::NoneSinceChanged(path) if attempt == ATTEMPTS => {
                let cause = format!("it changed during each of {ATTEMPTS} attempts, so nothing was written");
                return Err(Problem::error(cause, "run again when nothing else is editing it").in_file(path).into());
            }
            disk::Written::NoneSinceChanged(path) => {
                console::note(&format!("{path} changed meanwhile; starting again."))
            }
        }
        request.files.forget();
        attempt += 1;
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::fs;
    use std::path::Path;

    use super::*;
    use crate::change::{ChangeSet, FileEdit};
    use crate::formats::path::RepoPath;
    use crate::problem::Problems;

    /// Adds a line to a file, to which a rival adds one of its own just after each of the first readings.
    struct Raced<'a> {
        root: &'a Path,
        rivals: Cell<u32>,
    }

    impl Check for Raced<'_> {
        type Observed = ();
        type Findings = ();

        fn name(&self) -> &'static str {
            "raced"
        }

        fn decide(&self, repo: &Repo, _: &()) -> anyhow::Result<Decision<()>> {
            let path = RepoPath::fixed("notes.md");
            let text = repo.snapshot.document(&path)?.map(|file| file.text().to_owned()).unwrap_or_default();
            if self.rivals.replace(self.rivals.get().saturating_sub(1)) > 0 {
                fs::write(path.under(self.root), format!("{text}theirs\n"))?;
            }
            let edits = vec![FileEdit { path, bytes: format!("{text}ours\n").into() }];
            let changes = ChangeSet { edits, ..ChangeSet::default() };
            Ok(Decision { findings: (), changes, warnings: Problems::default() })
        }
    }

    #[test]
    fn a_file_that_changed_meanwhile_is_decided_on_again_and_in_the_end_refused() {
        for (rivals, ours) in [(0, "ours\n"), (2, "ours\n"), (ATTEMPTS, "")] {
            let folder = tempfile::tempdir().unwrap();
            let request = Request {
                root: folder.path(),
                files: &crate::repo::Snapshot::on_disk(folder.path()),
                today: Default::default(),
                mode: Mode::Write,
                token: None,
                subject_prefix: |_| None,
            };
            let result = run(&Raced { root: folder.path(), rivals: rivals.into() }, request);
            assert_eq!(result.is_err(), ours.is_empty());
            let text = fs::read_to_string(folder.path().join("notes.md")).unwrap();
            assert_eq!(text, "theirs\n".repeat(rivals as usize) + ours);
        }
    }
}
