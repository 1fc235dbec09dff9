mod files;
mod view;

use std::path::PathBuf;

use self::view::View;
use super::{Context, Delivery, Output};
use crate::checks::testimonials::actions::{
    Accept, Action, Answer, Audit, Decline, Feedback, List, Logged, QuoteSources, Scan, ScoreQuote, Unknown,
};
use crate::checks::testimonials::{QuoteId, Remedied, RunStamp};

/// List, score and gate clients' quotes before anyone is asked for one
#[derive(Debug, clap::Args)]
#[command(
    arg_required_else_help = true,
    after_help = "Examples:
  signal-verdict testimonials scan calls/
  signal-verdict testimonials list --status pending
  signal-verdict testimonials score --speaker Dana --text \"Two days of payroll now take an hour.\""
)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    delivery: Delivery,
    #[command(flatten)]
    stray: Stray,
}

/// An unknown action and its arguments. They are parsed so that the refusal reaches the eval log.
#[derive(Debug, clap::Args)]
struct Stray {
    #[arg(hide = true)]
    words: Vec<String>,
    #[arg(long, hide = true, aliases = ["speaker", "source", "status"], allow_hyphen_values = true)]
    text: Vec<String>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Show the testimonials in the repository's list, or in the database
    #[command(after_help = "Example:\n  signal-verdict testimonials list --status pending")]
    List {
        /// Only the rows with this status, in any case
        #[arg(long, allow_hyphen_values = true)]
        status: Option<String>,
    },
    /// Score one quote for specificity, authenticity, impact and clarity
    #[command(after_help = "Example:
  signal-verdict testimonials score --speaker Dana --source call.vtt --text \"It takes an hour.\"")]
    Score {
        /// The quote, word for word (required)
        #[arg(long, allow_hyphen_values = true)]
        text: Option<String>,
        /// Who said it, or Unknown (required)
        #[arg(long, value_name = "NAME")]
        speaker: Option<String>,
        /// A transcript or list in which the quote must stand verbatim
        #[arg(long, value_name = "FILE")]
        source: Option<PathBuf>,
    },
    /// Find quotes in transcripts and the list; queue the HIGH ones and list the MEDIUM ones
    #[command(after_help = "Examples:
  signal-verdict testimonials scan calls/kickoff.vtt reviews.csv
  signal-verdict testimonials scan calls/ --deliver pr")]
    Scan(Files),
    /// Put a MEDIUM quote in the hand-off queue
    #[command(after_help = "Example:\n  signal-verdict testimonials accept 4be0c1d27a93")]
    Accept {
        /// The quote's id, as `scan` prints it
        #[arg(value_parser = parse_id)]
        id: QuoteId,
    },
    /// Record a refusal, so that neither the quote nor any cut of it comes up again
    #[command(after_help = "Examples:
  signal-verdict testimonials decline 4be0c1d27a93 --reason \"Their legal team said no\"
  signal-verdict testimonials decline --text \"Now I do it in an hour.\"")]
    Decline {
        /// The quote's id, as `scan` or `list` prints it
        #[arg(value_parser = parse_id, conflicts_with_all = ["text", "speaker"])]
        id: Option<QuoteId>,
        /// The quote itself, instead of an id
        #[arg(long, allow_hyphen_values = true)]
        text: Option<String>,
        /// Who said it
        #[arg(long, value_name = "NAME")]
        speaker: Option<String>,
        /// Why it was declined
        #[arg(long)]
        reason: Option<String>,
    },
    /// Have a second model grade the same quotes, and show where it disagrees
    #[command(after_help = "Example:\n  signal-verdict testimonials audit calls/ --limit 20")]
    Audit {
        #[command(flatten)]
        named: Files,
        /// The most quotes to send, each in a request of its own
        #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
        limit: u32,
    },
    /// Append a line to state/log/loader-feedback.log
    #[command(after_help = "Example:\n  signal-verdict testimonials feedback \"No rule for chat exports\" --logged")]
    Feedback {
        /// What was missing or fixed
        note: String,
        /// End the line with [FIXED]
        #[arg(long, conflicts_with = "logged")]
        fixed: bool,
        /// End the line with [LOGGED]
        #[arg(long)]
        logged: bool,
    },
}

#[derive(Debug, clap::Args)]
struct Files {
    /// Transcripts (WebVTT, SRT, `Name: text`), lists (CSV, JSON, JSON Lines, YAML), or folders of them
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Read only the files, and not the repository's list or the database
    #[arg(long)]
    no_list: bool,
}

fn parse_id(typed: &str) -> Result<QuoteId, String> {
    typed.to_owned().try_into()
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let run = Run {
        context,
        delivery: args.delivery,
        stamp: RunStamp::new(context.today, chrono::Utc::now(), fastrand::u32(..)),
    };
    let reader = || files::Reader::new(&context.root, &context.files);
    let sources = |named: Files| QuoteSources::new(reader().all(&named.files), !named.no_list);
    let Some(command) = args.command.filter(|_| args.stray.words.is_empty()) else {
        return run.logged(Unknown::new(args.stray.words.first().map_or("", String::as_str)));
    };
    anyhow::ensure!(args.stray.text.is_empty(), "the action's name must come before its options");
    match command {
        Command::List { status } => run.logged(List { status }),
        Command::Score { text, speaker, source } => {
            run.logged(ScoreQuote { text, speaker, source: source.map(|path| reader().one(&path)) })
        }
        Command::Scan(named) => run.logged(Scan(sources(named))),
        Command::Accept { id } => run.logged(Accept(id)),
        Command::Decline { id, text, speaker, reason } => run.logged(Decline { id, text, speaker, reason }),
        Command::Audit { named, limit } => run.logged(Audit::new(sources(named), limit as usize)),
        Command::Feedback { note, fixed, logged } => {
            let remedied = fixed.then_some(Remedied::Fixed).or(logged.then_some(Remedied::Logged));
            let delivered = context.deliver(&Feedback::new(&run.stamp, &note, remedied)?, run.delivery)?;
            let summary = crate::formats::markdown::escape::code(&delivered.findings.line);
            Ok(Output::delivered(delivered, |feedback| feedback.line.clone())?.with_summary(summary))
        }
    }
}

struct Run<'a> {
    context: &'a Context,
    delivery: Delivery,
    stamp: RunStamp,
}

impl Run<'_> {
    fn logged<A: Action<Findings: View>>(self, action: A) -> anyhow::Result<Output> {
        let delivered = self.context.deliver(&Logged { action, stamp: self.stamp }, self.delivery)?;
        let (text, summary) = match &delivered.findings {
            Answer::Ok(findings) => (findings.text(), findings.summary()),
            Answer::Refused { .. } => ("Refused.".to_owned(), "The run was refused, and logged as such.\n".to_owned()),
        };
        Ok(Output::delivered(delivered, |_| text)?.with_summary(summary))
    }
}
