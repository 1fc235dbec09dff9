use serde_json::json;

use super::{Context, Delivery, Format, Output};
use crate::deliver::{self, Delivered, Mode, PullOutcome};
use crate::formats::markdown::escape;
use crate::formats::text::one_line;
use crate::problem::{Problem, Problems};
use crate::services::github::Client;
use crate::verdict::dashboard::Dashboard;
use crate::weekly::{Summary, Weekly, dashboard as page};

/// The weekly run: judge every job, count the trackers' citations, and propose slower schedules
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  signal-verdict verdict --deliver dry-run    Show the week and the diff
  signal-verdict verdict                      Write the changes to the working tree
  signal-verdict verdict --deliver commit     Push them, and open pull requests")]
pub struct Args {
    #[command(flatten)]
    delivery: Delivery,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let mut problems = Problems::default();
    let github = context.connect(&mut problems)?;
    let delivered = context.deliver(&Weekly { github: github.as_ref() }, args.delivery)?;
    let client = github.filter(|_| matches!(delivered.receipt.deliver, Mode::Commit | Mode::Pr));
    let address = client.and_then(|client| problems.keep(update_dashboard(&client, &delivered))).flatten();
    let link =
        address.as_ref().map(|address| format!("\nThe [dashboard]({}) shows every job.\n", escape::url(address)));
    let document = delivered.findings.document();
    let markdown = (context.format == Format::Json).then(|| document.markdown() + &link.unwrap_or_default());
    let mut output = Output::wanted_as(context.format)
        .with_delivered(delivered, |_| document.terminal())?
        .with_fields(&json!({ "dashboard": address }))?;
    output.text.extend(address.map(|address| format!("\nDashboard: {}", one_line(&address))));
    output.summary = markdown;
    Ok(output.with_problems(problems))
}

/// The issue's address, if one is kept.
fn update_dashboard(client: &Client, delivered: &Delivered<Summary>) -> Result<Option<String>, Problem> {
    let pulls = delivered.receipt.pull_requests.iter().filter(|pull| pull.outcome != PullOutcome::Withdrawn);
    let deliveries: Vec<_> = pulls
        .map(|pull| page::Delivery {
            key: &pull.key,
            url: pull.url.as_deref(),
            diff: pull.diff.as_deref(),
            edit_url: pull.edit_url.as_deref(),
        })
        .collect();
    let before = match &delivered.findings.dashboard {
        Dashboard::Missing => delivered.findings.claim.as_ref().and_then(|claim| claim.issue()),
        Dashboard::Found(issue) if issue.is_open() => Some(issue),
        _ => return Ok(None),
    };
    let body = page::body(&delivered.findings, &deliveries, delivered.receipt.is_unheard);
    deliver::dashboard(client, before, page::TITLE, &body).map(Some)
}
