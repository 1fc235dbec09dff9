//! Carrying out a change set.

pub mod disk;
mod log;
mod plan;
mod receipt;

use std::path::Path;

use secrecy::SecretString;

pub use self::receipt::{Commit, PullOutcome, PullRequest, Receipt};
pub use crate::change::Mode;
use crate::change::{Decision, Given, Job, Reviews};
use crate::date::Date;
use crate::problem::Problems;
use crate::repo::{RepoPath, Snapshot};
use crate::settings::Settings;

pub struct Delivered<F> {
    pub findings: F,
    pub receipt: Receipt,
    pub warnings: Problems,
}

pub fn run<J: Job>(
    job: &J,
    root: &Path,
    today: Date,
    mode: Mode,
    _token: Option<&SecretString>,
) -> anyhow::Result<Delivered<J::Findings>> {
    anyhow::ensure!(matches!(mode, Mode::DryRun | Mode::Write), "this mode is not built yet");
    let _lock = (mode == Mode::Write).then(|| disk::lock(root));
    let (snapshot, settings) = Settings::open(Snapshot::working_tree(root)?)?;
    let given = Given { mode, ..Given::offline(&snapshot, &settings, today) };
    let Decision { findings, changes, mut warnings } = job.decide(given)?;
    let plan = plan::Plan::new(&snapshot, &changes, &log::daily_path(today))?;
    let mut message = changes.message.filter(|_| !plan.is_empty());
    if mode == Mode::Write {
        disk::write_all(root, plan.edits())?;
        if let Some(message) = &mut message {
            *message = crate::model::voice::reword(message, &snapshot, &settings, &mut warnings);
            warnings.extend(crate::notify::send(root, &settings, job.name(), today, &message.text));
        }
    }
    let receipt = Receipt {
        changed: plan.edits().map(|edit| edit.path.clone()).collect(),
        notification: message.map(|message| message.text),
        diff: (mode == Mode::DryRun).then(|| plan.diff()),
        ..Receipt::new(mode)
    };
    Ok(Delivered { findings, receipt, warnings })
}
