//! Carrying out a change set.

pub mod disk;
mod log;
mod plan;

use std::path::Path;

use serde::Serialize;

use crate::change::{Decision, Given, Job, Reviews};
use crate::date::Date;
use crate::problem::Problems;
use crate::repo::{RepoPath, Snapshot};
use crate::settings::Settings;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Print the diff and change nothing
    DryRun,
    /// Change the working tree only
    Write,
}

pub struct Delivered<F> {
    pub findings: F,
    pub receipt: Receipt,
    pub warnings: Problems,
}

/// What delivery did, or in a dry run would have done.
#[derive(Debug, Serialize)]
pub struct Receipt {
    pub deliver: Mode,
    pub changed: Vec<RepoPath>,
    pub notification: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

pub fn run<J: Job>(job: &J, root: &Path, today: Date, mode: Mode) -> anyhow::Result<Delivered<J::Findings>> {
    let _lock = (mode == Mode::Write).then(|| disk::lock(root));
    let (snapshot, settings) = Settings::open(Snapshot::working_tree(root)?)?;
    let given = Given { snapshot: &snapshot, settings: &settings, today, reviews: &Reviews::new() };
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
        deliver: mode,
        changed: plan.edits().map(|edit| edit.path.clone()).collect(),
        notification: message.map(|message| message.text),
        diff: (mode == Mode::DryRun).then(|| plan.diff()),
    };
    Ok(Delivered { findings, receipt, warnings })
}
