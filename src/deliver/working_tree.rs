//! A dry run, and write mode: deciding on the working tree, and again if someone else changed a file first.

use super::plan::Plan;
use super::{Delivered, Mode, Receipt, Request, announce, disk, log};
use crate::change::{Check, Decision, Given};
use crate::problem::Problem;
use crate::process::console;
use crate::repo::Snapshot;
use crate::settings::Settings;

const ATTEMPTS: u32 = 5;

pub fn run<C: Check>(check: &C, request: Request<'_>) -> anyhow::Result<Delivered<C::Findings>> {
    let Request { root, today, mode, .. } = request;
    let (mut observed, mut attempt) = (C::Observed::default(), 1);
    loop {
        let (snapshot, settings) = Settings::open(Snapshot::working_tree(root)?.steady())?;
        let given = Given { mode, ..Given::offline(&snapshot, &settings, today) };
        check.observe(given, &mut observed)?;
        let Decision { findings, changes, mut warnings } = check.decide(given, &observed)?;
        let plan = Plan::new(&snapshot, &changes, &log::daily_name(today))?;
        let message = changes.message.filter(|_| !plan.is_empty());
        let mut receipt = Receipt { changed: plan.paths(), ..Receipt::new(mode) };
        if mode == Mode::DryRun {
            (receipt.notification, receipt.diff) = (message.map(|message| message.text), Some(plan.diff()));
            return Ok(Delivered { findings, receipt, warnings });
        }
        match disk::replace_all(root, plan.replacements())? {
            disk::Written::All => {
                receipt.notification = message
                    .map(|message| announce(check.name(), request, &message, &snapshot, &settings, &mut warnings));
                return Ok(Delivered { findings, receipt, warnings });
            }
            disk::Written::NoneSinceChanged(path) if attempt == ATTEMPTS => {
                let cause = format!("it changed during each of {ATTEMPTS} attempts, so nothing was written");
                return Err(Problem::error(cause, "run again when nothing else is editing it").in_file(path).into());
            }
            disk::Written::NoneSinceChanged(path) => console::note(&format!("{path} changed meanwhile; deciding again.")),
        }
        attempt += 1;
    }
}
