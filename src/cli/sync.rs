use serde::Serialize;

use super::{Context, Output};
use crate::change::{Check, ProposalKey, Repo};
use crate::deliver::{self, Delivered, Mode};
use crate::formats::text::{counted, one_line};
use crate::problem::Problems;
use crate::weekly::{SyncProposals, Weekly};

/// Bring signal-verdict's open pull requests up to date with their base branch; opens no new one
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict sync                      Rebuild the pull requests that conflict after a merge
  signal-verdict sync --deliver dry-run    List the schedule changes that are due, without a network")]
pub struct Args {
    /// `commit` and `pr` both rebuild; `dry-run` and `write` only list what is due
    #[arg(long, value_enum, value_name = "MODE", default_value_t = Mode::Commit, hide_possible_values = true)]
    deliver: Mode,
}

#[derive(Serialize)]
struct Synced {
    open: usize,
}

#[derive(Serialize)]
struct Preview {
    due: Vec<ProposalKey>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    if matches!(args.deliver, Mode::DryRun | Mode::Write) {
        return preview(context);
    }
    let mut problems = Problems::default();
    let github = context.connect(&mut problems)?;
    let Delivered { receipt, mut warnings, .. } =
        deliver::sync(&SyncProposals(Weekly { github: github.as_ref() }), context.request(Mode::Commit))?;
    warnings.extend(problems);
    let open = receipt.pull_requests.iter().filter(|pull| pull.outcome != deliver::PullOutcome::Withdrawn).count();
    let delivered = Delivered { findings: Synced { open }, receipt, warnings };
    Output::delivered(delivered, |synced| match synced.open {
        0 => "signal-verdict has no open pull request.".to_owned(),
        open => format!("signal-verdict has {}.", counted(open, "open pull request")),
    })
}

fn preview(context: &Context) -> anyhow::Result<Output> {
    let (snapshot, settings) = context.open()?;
    let decision =
        SyncProposals::default().observe_and_decide(&Repo::new(snapshot.clone(), settings.clone(), context.today))?;
    let proposals = decision.changes.proposals;
    let titles: String = proposals.iter().map(|proposal| format!("- {}\n", one_line(&proposal.title))).collect();
    let count = match proposals.len() {
        0 => "No schedule change is".to_owned(),
        1 => "1 schedule change is".to_owned(),
        count => format!("{count} schedule changes are"),
    };
    let text = format!("{count} due. GitHub was not asked, and nothing was changed.\n{titles}");
    let due = proposals.into_iter().map(|proposal| proposal.key).collect();
    Ok(Output::new(&Preview { due }, text)?.with_problems(decision.warnings))
}
