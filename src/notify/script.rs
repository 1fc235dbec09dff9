//! The repository's own `./notify` program.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::problem::Problem;
use crate::repo::{RepoPath, Snapshot};
use crate::settings::Limit;

const TIMEOUT: Duration = Duration::from_secs(30);

/// Runs `./notify` if there is one.
pub fn run(root: &Path, message_file: &RepoPath, text: &str) -> Result<(), Problem> {
    let path = RepoPath::fixed("notify");
    let Some(program) = Snapshot::on_disk(root).bytes(&path, Limit::State)? else { return Ok(()) };
    let failure =
        |cause: String| Problem::error(cause, format!("the message is kept in {message_file}")).in_file("./notify");
    let arguments = if takes_text_only(&program) { vec![text] } else { vec!["-f", message_file.as_str()] };
    // Its output could hold a webhook's address, and would break `--format json`.
    let mut command = Command::new(path.under(root));
    command.args(arguments).current_dir(root).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().map_err(|error| failure(format!("could not be started: {error}")))?;
    match child.wait_timeout(TIMEOUT) {
        Ok(Some(status)) if status.success() => Ok(()),
        Ok(Some(status)) => Err(failure(format!("failed with {status}"))),
        Ok(None) | Err(_) => {
            let _ = child.kill().and_then(|()| child.wait());
            Err(failure(format!("was stopped after {} seconds", TIMEOUT.as_secs())))
        }
    }
}

/// Aeon's older scripts take the text as their only argument, and would send the word `-f`.
fn takes_text_only(program: &[u8]) -> bool {
    let script = String::from_utf8_lossy(program);
    let reads_first = ["MSG=\"$1\"", "MSG=\"${1"].iter().any(|assignment| script.contains(assignment));
    let knows_flag = ["-f)", "-f|", "\"-f\"", "'-f'", "= -f", "--file"].iter().any(|test| script.contains(test));
    reads_first && !knows_flag
}
