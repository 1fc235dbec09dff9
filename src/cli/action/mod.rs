//! The GitHub Action: its inputs become a command line, and that command's result becomes the step's log,
//! annotations, outputs and summary.

mod inputs;
mod log;
mod outputs;
mod paths;
mod summary;

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use self::inputs::{ActionInputs, Request};
use super::{Cli, Command, Context, Output};
use crate::deliver::OwnClone;
use crate::formats::secret::redact;
use crate::problem::{MOST_PRINTED, Problem, Severity};
use crate::process::{console, environment};

const WRONG_USAGE: u8 = 2;

pub fn main() -> ExitCode {
    log::mask_secrets();
    let inputs = ActionInputs::from_environment();
    let request = inputs.request();
    let failure = if request.is_ok() { ExitCode::FAILURE } else { ExitCode::from(WRONG_USAGE) };
    let mut output = log::without_commands(|| {
        let output = request.map_err(Into::into).and_then(|request| run(request, &inputs));
        let output = output.unwrap_or_else(Output::failure);
        if !output.text.is_empty() {
            let _ = console::print(&output.text);
        }
        output
    });
    let summarized = append("GITHUB_STEP_SUMMARY", &redact(&summary::render(&inputs.command, &output)));
    output.problems.tolerate(summarized);
    let published = append("GITHUB_OUTPUT", &outputs::render(&output));
    output.problems.keep(published);
    let folder = inputs.folder_in_repository();
    output.problems.condensed(MOST_PRINTED).iter().for_each(|problem| log::annotate(problem, &folder));
    if output.problems.count(Severity::Error) == 0 { ExitCode::SUCCESS } else { failure }
}

fn run(request: Request, inputs: &ActionInputs) -> anyhow::Result<Output> {
    let (Cli { mut global, command }, mode) = match request {
        Request::Run(cli, mode) => (*cli, mode),
        Request::Help(text) => return Output::new(&serde_json::Map::new(), text),
    };
    let checkout = global.repo.get_or_insert_with(|| inputs.root.clone());
    let needs_checkout = !matches!(&command, Command::Overview(args) if !args.needs_checkout());
    let own_clone = if needs_checkout { OwnClone::if_needed(checkout, mode, inputs.token.as_ref())? } else { None };
    match own_clone.as_ref().and_then(OwnClone::root) {
        Some(root) => root.clone_into(checkout),
        None if needs_checkout => require_checkout(checkout)?,
        None => {}
    }
    command.run(&Context { token: inputs.token.clone(), format: super::Format::Json, ..Context::new(&global)? })
}

/// An empty workspace must not read as a repository with nothing in it.
fn require_checkout(root: &Path) -> Result<(), Problem> {
    if root.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Ok(());
    }
    Err(Problem::error(
        format!("no repository is checked out in {}", root.display()),
        "add an `actions/checkout` step before this one; if that step has a `path`, give this one the same",
    ))
}

/// Adds to the file that the runner names in `variable`, if it names one.
fn append(variable: &str, text: &str) -> Result<(), Problem> {
    let Some(path) = environment::path(variable) else { return Ok(()) };
    let file = OpenOptions::new().append(true).create(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| {
        Problem::error(format!("cannot write to the file in {variable}: {error}"), "check the runner's disk")
    })
}
