mod demo;
mod view;

use clap::Subcommand;

pub use self::demo::demo;
use super::{Context, Delivery, Output};
use crate::checks::beats::{self, Change, Correction, CountBeats, Edit, Edited};
use crate::formats::date::Period;
use crate::problem::Problems;

const EXAMPLES: &str = "Examples:
  signal-verdict beats                       Search the news and update the beat file
  signal-verdict beats --deliver dry-run     Show what would change
  signal-verdict beats --rejected            Also list every rejected result, with its reason
  signal-verdict beats add \"Skerry Ferries strike\"
  signal-verdict beats suggest";

/// Count the developments of news storylines until one is ready to write about
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// List every rejected result with its reason, and not only the nearest misses
    #[arg(long)]
    rejected: bool,
    #[command(flatten)]
    delivery: Delivery,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Start tracking a storyline, reopen a closed one, or change a query
    #[command(
        after_help = "Example:\n  signal-verdict beats add \"The ferry dispute\" --query \"Skerry Ferries strike\""
    )]
    Add {
        /// The thread's name
        #[arg(value_parser = words)]
        name: String,
        /// What to search for [default: two to five words of the name]
        #[arg(long, value_parser = words)]
        query: Option<String>,
        /// One line about the storyline, whose words help to recognise its news
        #[arg(long, value_parser = words)]
        topic: Option<String>,
    },
    /// Stop tracking a storyline, and keep its beats
    #[command(after_help = "Example:\n  signal-verdict beats close \"The ferry dispute\" --reason \"settled\"")]
    Close {
        /// The thread's name
        #[arg(value_parser = words)]
        name: String,
        /// Why it is closed
        #[arg(long, value_parser = words)]
        reason: Option<String>,
        /// Record it as written about, rather than as stale
        #[arg(long)]
        converted: bool,
    },
    /// Strike a false beat, so that neither it nor a rewording counts again
    #[command(after_help = "Example:\n  signal-verdict beats strike \"The ferry dispute\" 2026-05-09")]
    Strike(Headline),
    /// Make a beat of a result that was rejected, or of one that was struck
    #[command(after_help = "Example:\n  signal-verdict beats promote \"The ferry dispute\" \"sends a mediator\"")]
    Promote(Headline),
    /// List storylines that recur in the logs with new links; changes nothing
    #[command(after_help = "Example:\n  signal-verdict beats suggest --days 60")]
    Suggest {
        /// How many days of logs to read
        #[arg(long, default_value_t = 30)]
        days: u16,
    },
}

#[derive(Debug, clap::Args)]
struct Headline {
    /// The thread's name
    #[arg(value_parser = words)]
    name: String,
    /// The headline's date, its link, or some words of it
    #[arg(value_parser = words)]
    headline: String,
}

fn words(typed: &str) -> Result<String, &'static str> {
    typed.contains(char::is_alphanumeric).then(|| typed.to_owned()).ok_or("expected at least one word")
}

pub fn run(Args { command, rejected, delivery }: Args, context: &Context) -> anyhow::Result<Output> {
    let edit = match command {
        None => return track(context, rejected, delivery),
        Some(Command::Strike(headline)) => return correct(context, Change::Strike, headline, delivery),
        Some(Command::Promote(headline)) => return correct(context, Change::Promote, headline, delivery),
        Some(Command::Suggest { days }) => return suggest(context, days),
        Some(Command::Add { name, query, topic }) => Edit::Add { name, query, topic },
        Some(Command::Close { name, reason, converted }) => Edit::Close { name, reason, converted },
    };
    Output::delivered(context.deliver(&edit, delivery)?, |Edited { thread }| view::edited(thread))
}

fn track(context: &Context, all_rejected: bool, delivery: Delivery) -> anyhow::Result<Output> {
    let delivered = context.deliver(&CountBeats, delivery)?;
    let summary = view::summary(&delivered.findings);
    Ok(Output::delivered(delivered, |findings| view::findings(findings, all_rejected))?.with_summary(summary))
}

fn correct(context: &Context, change: Change, which: Headline, delivery: Delivery) -> anyhow::Result<Output> {
    let correction = Correction { change, thread: which.name, headline: which.headline };
    Output::delivered(context.deliver(&correction, delivery)?, |corrected| view::corrected(change, corrected))
}

fn suggest(context: &Context, days: u16) -> anyhow::Result<Output> {
    let (snapshot, settings) = context.open()?;
    let mut problems = Problems::default();
    let period = Period::new(context.today, context.today).with_lead(days.into());
    let suggestions = beats::suggest(&snapshot, &settings, period, &mut problems);
    let text = view::suggestions(&suggestions, days);
    Ok(Output::new(&serde_json::json!({ "suggestions": suggestions }), text)?.with_problems(problems))
}
