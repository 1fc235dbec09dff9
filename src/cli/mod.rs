//! The command line. Each command has a file here, which joins a check to delivery and output.

mod action;
mod backtest;
mod beats;
mod check;
mod demo;
mod explain;
#[cfg(debug_assertions)]
mod fit;
#[cfg(fuzzing)]
mod fuzz;
mod init;
mod judge;
mod online;
mod output;
mod overview;
mod reference;
mod report;
mod reschedule;
mod sync;
mod testimonials;
mod verdict;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use self::output::{Format, Output};
use crate::change::Check;
use crate::deliver::{self, Delivered};
use crate::fleet;
use crate::formats::date::Date;
use crate::problem::Problem;
use crate::repo::{self, Snapshot};
use crate::settings::Settings;

#[derive(Debug, Parser)]
#[command(version, about, max_term_width = 100)]
#[command(after_help = "Examples:
  signal-verdict demo                         See it work, with no set-up
  signal-verdict report                       What to do about each scheduled job
  signal-verdict init                         Set the weekly run up
  signal-verdict verdict --deliver dry-run    What this week's run would change

Exit codes: 0 done (a demotion is not an error), 1 failed or refused, 2 wrong usage.")]
struct Cli {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Global options")]
struct Global {
    /// The repository's root [default: the repository around the current folder]
    #[arg(long, global = true, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// Run as of this day; later files do not exist for the run [default: today in UTC]
    #[arg(long, global = true, value_name = "YYYY-MM-DD", value_parser = parse_day)]
    today: Option<Date>,
    /// How results are printed
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Debug, Subcommand)]
enum Command {
    Report(report::Args),
    Overview(overview::Args),
    Explain(explain::Args),
    Slow(reschedule::Slow),
    Gate(reschedule::Gate),
    Model(reschedule::Model),
    Pause(reschedule::Pause),
    Resume(reschedule::Resume),
    Init(init::Args),
    Verdict(verdict::Args),
    Sync(sync::Args),
    Check(check::Args),
    Backtest(backtest::Args),
    Beats(beats::Args),
    Testimonials(testimonials::Args),
    Judge(judge::Args),
    Demo(demo::Args),
    /// Run the command that the inputs of the GitHub Action name
    #[command(hide = true)]
    Action,
    #[cfg(debug_assertions)]
    #[command(hide = true)]
    Fit(fit::Args),
    Schema(reference::Schema),
    Completions(reference::Completions),
}

impl Command {
    fn run(self, context: &Context) -> anyhow::Result<Output> {
        match self {
            Self::Verdict(args) => verdict::run(args, context),
            Self::Sync(args) => sync::run(args, context),
            Self::Check(args) => check::run(args, context),
            Self::Explain(args) => explain::run(args, context),
            Self::Backtest(args) => backtest::run(args, context),
            Self::Init(args) => init::run(args, context),
            Self::Report(args) => report::run(args, context),
            Self::Overview(args) => overview::run(args, context),
            Self::Slow(args) => reschedule::slow(args, context),
            Self::Gate(args) => reschedule::gate(args, context),
            Self::Model(args) => reschedule::model(args, context),
            Self::Pause(args) => reschedule::pause(args, context),
            Self::Resume(args) => reschedule::resume(args, context),
            Self::Beats(args) => beats::run(args, context),
            Self::Testimonials(args) => testimonials::run(args, context),
            Self::Judge(args) => judge::run(args, context),
            Self::Demo(args) => demo::run(args, context),
            Self::Action => Err(Problem::error("the action cannot run itself", "name another `command`").into()),
            #[cfg(debug_assertions)]
            Self::Fit(args) => fit::run(args),
            Self::Schema(_) => reference::schema(),
            Self::Completions(args) => reference::completions(&args),
        }
    }
}

/// The flag of every command that changes files.
#[derive(Debug, Clone, Copy, Args)]
struct Delivery {
    /// What to do with the changes
    #[arg(long, value_enum, value_name = "MODE", default_value_t = deliver::Mode::Write, global = true)]
    deliver: deliver::Mode,
}

/// The global flags, resolved.
struct Context {
    root: PathBuf,
    /// The working tree. Every step shares it, so that no file is read twice.
    files: Snapshot,
    today: Date,
    /// Text needs neither the JSON nor a job summary. The action needs all three, and asks for JSON.
    format: Format,
    /// For GitHub. Without it, delivery looks in the environment and then in the checkout.
    token: Option<secrecy::SecretString>,
}

impl Context {
    fn new(global: &Global) -> anyhow::Result<Self> {
        let root = match &global.repo {
            Some(folder) => folder.clone(),
            None => repo::find_root(&std::env::current_dir()?, &fleet::root_markers()),
        };
        let missing =
            || Problem::error("there is no such folder", "give `--repo` the repository's root").in_file(root.display());
        let root = root.canonicalize().ok().filter(|root| root.is_dir()).ok_or_else(missing)?;
        Ok(Self {
            format: global.format,
            ..Self::at(root, global.today.unwrap_or_else(|| chrono::Utc::now().date_naive()))
        })
    }

    fn at(root: PathBuf, today: Date) -> Self {
        Self { files: Snapshot::on_disk(&root), root, today, format: Format::Json, token: None }
    }

    /// The working tree and its settings, for commands that change nothing.
    fn open(&self) -> anyhow::Result<(Snapshot, Settings)> {
        Ok(Settings::open(self.files.whole()?)?)
    }

    fn deliver<C: Check>(&self, check: &C, delivery: Delivery) -> anyhow::Result<Delivered<C::Findings>> {
        deliver::run(check, self.request(delivery.deliver))
    }

    fn request(&self, mode: deliver::Mode) -> deliver::Request<'_> {
        deliver::Request {
            root: &self.root,
            files: &self.files,
            today: self.today,
            mode,
            token: self.token.as_ref(),
            subject_prefix: |snapshot| Some(fleet::framework_of(snapshot)?.subject_prefix()),
        }
    }
}

fn parse_day(typed: &str) -> Result<Date, String> {
    let whole = crate::formats::date::find_numeric(typed).filter(|(_, span)| *span == (0..typed.len()));
    whole.map(|(date, _)| date).ok_or_else(|| "expected a day of the calendar as YYYY-MM-DD".to_owned())
}

pub fn main() -> ExitCode {
    crate::formats::secret::learn(crate::process::environment::variables());
    if judge::is_hook() {
        return judge::hook_main();
    }
    let cli = Cli::parse();
    if matches!(cli.command, Command::Action) {
        return action::main();
    }
    let result = crate::process::progress::during(|| cli.command.run(&Context::new(&cli.global)?));
    output::finish(result, cli.global.format)
}
