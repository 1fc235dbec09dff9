//! The inputs of `action.yml`. Their defaults are here, since not every runner passes an input that was left out.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::builder::PossibleValue;
use clap::{ArgMatches, CommandFactory, FromArgMatches, ValueEnum};
use secrecy::SecretString;

use super::paths::Folders;
use crate::change::Mode;
use crate::cli::{Cli, parse_day};
use crate::formats::text::{did_you_mean, list, nearest, one_line};
use crate::problem::Problem;
use crate::process::environment::{self, secret, variable};

const DEFAULT_COMMAND: &str = "verdict";
const DEFAULT_MODE: &str = "commit";

pub struct ActionInputs {
    pub command: String,
    pub root: PathBuf,
    pub token: Option<SecretString>,
    args: String,
    deliver: String,
    today: Option<String>,
}

pub enum Request {
    /// A command that changes nothing counts as a dry run.
    Run(Box<Cli>, Mode),
    /// The answer to `--help` or `--version`.
    Help(String),
}

impl ActionInputs {
    pub fn from_environment() -> Self {
        let workspace = environment::path("GITHUB_WORKSPACE").unwrap_or_else(|| PathBuf::from("."));
        Self {
            command: variable("INPUT_COMMAND").unwrap_or_else(|| DEFAULT_COMMAND.to_owned()),
            root: variable("INPUT_PATH").map_or_else(|| workspace.clone(), |path| workspace.join(path)),
            token: secret("INPUT_TOKEN"),
            args: variable("INPUT_ARGS").unwrap_or_default(),
            deliver: variable("INPUT_DELIVER").unwrap_or_else(|| DEFAULT_MODE.to_owned()),
            today: variable("INPUT_TODAY"),
        }
    }

    /// The inputs are defaults for the flags of the same meaning, so a flag in `args` wins.
    pub fn request(&self) -> Result<Request, Problem> {
        let today = self.today.as_deref().map(|typed| {
            parse_day(typed).map_err(|why| Problem::error(format!("the input `today` is `{typed}`"), why))
        });
        let today = today.transpose()?;
        let grammar = with_default_mode(Cli::command(), mode_name(&self.deliver)?);
        let line = [vec![grammar.get_name().to_owned()], words("command", &self.command)?, words("args", &self.args)?]
            .concat();
        let line = match Folders::from_environment() {
            Some(folders) => folders.translate(line)?,
            None => line,
        };
        let parsed =
            grammar.try_get_matches_from(line).and_then(|found| Ok((Cli::from_arg_matches(&found)?, mode_in(&found))));
        let (mut cli, mode) = match parsed {
            Ok(parsed) => parsed,
            Err(error) if error.use_stderr() => return Err(usage_problem(&error)),
            Err(help) => return Ok(Request::Help(help.to_string())),
        };
        cli.global.today = cli.global.today.or(today);
        Ok(Request::Run(Box::new(cli), mode))
    }

    /// Where the root is inside its git repository, which is what GitHub reads an annotation's path against.
    pub fn folder_in_repository(&self) -> PathBuf {
        let root = self.root.canonicalize().unwrap_or_default();
        let top = root.ancestors().find(|folder| folder.join(".git").exists());
        top.and_then(|top| root.strip_prefix(top).ok()).map(Path::to_owned).unwrap_or_default()
    }
}

/// Quoted as in a shell, but nothing is expanded or run. A JSON array carries any text as it is.
fn words(name: &str, typed: &str) -> Result<Vec<String>, Problem> {
    let unreadable = |why: &str, remedy| Problem::error(format!("the input `{name}` {why}"), remedy);
    if typed.starts_with('[') {
        return serde_json::from_str(typed).map_err(|error| {
            unreadable(&format!("is not a JSON array of strings: {error}"), "put each argument in double quotes")
        });
    }
    shlex::split(&typed.replace("\r\n", "\n")).ok_or_else(|| {
        unreadable("ends inside a quote or an escape", "close the quote, or give a JSON array of strings")
    })
}

fn mode_name(typed: &str) -> Result<&'static str, Problem> {
    static MODES: LazyLock<Vec<PossibleValue>> =
        LazyLock::new(|| Mode::value_variants().iter().filter_map(Mode::to_possible_value).collect());
    let names: Vec<&str> = MODES.iter().map(PossibleValue::get_name).collect();
    names.iter().copied().find(|name| name.eq_ignore_ascii_case(typed)).ok_or_else(|| {
        let remedy = did_you_mean(nearest(typed, names.iter().copied()), &format!("use one of {}", list(&names)));
        Problem::error(format!("the input `deliver` is `{typed}`, which is no way to deliver"), remedy)
    })
}

/// Commands that change nothing have no `--deliver`, and so ignore the input.
fn with_default_mode(command: clap::Command, mode: &'static str) -> clap::Command {
    command
        .mut_args(|arg| if arg.get_long() == Some("deliver") { arg.default_value(mode) } else { arg })
        .mut_subcommands(|subcommand| with_default_mode(subcommand, mode))
}

fn mode_in(found: &ArgMatches) -> Mode {
    let own = found.try_get_one("deliver").ok().flatten().copied();
    own.or_else(|| found.subcommand().map(|(_, found)| mode_in(found))).unwrap_or(Mode::DryRun)
}

/// Keeps clap's complaint and its tip, without the usage text that follows them.
fn usage_problem(error: &clap::Error) -> Problem {
    let text = error.to_string();
    let complaint = text.strip_prefix("error: ").map_or("a subcommand is missing", |complaint| {
        ["\nUsage:", "\nFor more information"]
            .iter()
            .fold(complaint, |kept, end| kept.split(end).next().unwrap_or(kept))
    });
    Problem::error(
        one_line(&complaint.replace("\n\n  tip:", ";")),
        "correct the inputs `command` and `args`; `args: --help` lists what a command takes",
    )
}
